#!/usr/bin/env python3
"""Measures hlslc beside DXC, and prints the tables of docs/performance.md. That page gives the method."""

import argparse
import dataclasses
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from measure import counts, plot, process, runaways, scaling, shaders
from measure.library import Library
from measure.shaders import ROOT, TARGETS, Shader

Table = list[list[str]]
PAGE, PLOT = ROOT / "docs/performance.md", ROOT / "docs/performance.svg"


def comparison(times: list[list[float]]) -> list[str]:
    """Our time, DXC's and the speed-up, as geometric means, and the least speed-up."""
    ours, dxc = (geometric_mean(side) for side in zip(*times, strict=True))
    return [f"{ours:.1f} ms", f"{dxc:.1f} ms", f"{dxc / ours:.1f}x", f"{min(dxc / ours for ours, dxc in times):.1f}x"]


class Benchmark:
    """Each table is a method, which yields its heading and then its rows."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch, self.output = options, scratch, scratch / "output"
        self.hlslc: str = options.hlslc
        self.compilers: list[str] = [options.hlslc, options.dxc]
        self.sets = {"`benchmarks/`": shaders.own()}
        self.counted = dict(self.sets)
        if cases := options.conformance and options.conformance.resolve() / "cases":
            self.sets = {"Samples": shaders.of_manifest(cases / "speed.tsv", cases / "compile"), **self.sets}
            self.counted = {"Samples": shaders.of_manifest(cases / "compile.tsv", cases / "compile", "samples")}
        for name, manifest, folder in options.tree:
            self.sets[name] = self.counted[name] = shaders.of_manifest(Path(manifest), Path(folder).resolve())
        self.times: dict[Shader, list[float]] = {}

    @staticmethod
    def groups(sets: dict[str, list[Shader]]) -> Iterator[tuple[str, str, list[Shader]]]:
        for name, members in sets.items():
            for target in TARGETS:
                if group := [shader for shader in members if shader.target == target]:
                    yield name, target, group

    def time(self, shader: Shader) -> list[float]:
        if shader not in self.times:
            measures = [partial(process.milliseconds, compiler, shader, self.output) for compiler in self.compilers]
            self.times[shader] = process.least(self.options.runs, measures)
        return self.times[shader]

    def memory(self, group: list[Shader]) -> list[str]:
        peaks = ([process.mebibytes(compiler, shader, self.output) for shader in group] for compiler in self.compilers)
        return [f"{geometric_mean(side):.0f} MiB" for side in peaks]

    def machine(self) -> Iterator[list[str]]:
        processors = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
        huge_pages = Path("/sys/kernel/mm/transparent_hugepage/enabled")
        yield ["Processor", "System", "Transparent huge pages", "Runs"]
        yield [
            f"{processors[0]}, {len(processors)} cores",
            platform.freedesktop_os_release()["PRETTY_NAME"],
            re.findall(r"\[(\w+)]", huge_pages.read_text())[0] if huge_pages.exists() else "none",
            str(self.options.runs),
        ]

    def processes(self) -> Iterator[list[str]]:
        yield ["Shaders", "Target", "Count", "hlslc", "DXC", "Speed-up", "Least", "hlslc memory", "DXC memory"]
        for name, target, group in self.groups(self.sets):
            yield [name, target, str(len(group)), *comparison(list(map(self.time, group))), *self.memory(group)]

    def large(self) -> Iterator[list[str]]:
        yield ["Shader", "Target", "hlslc", "DXC", "Speed-up", "hlslc `-Od`", "DXC `-Od`", "Speed-up"]
        for shader in shaders.own():
            levels = [shader, dataclasses.replace(shader, flags=(*shader.flags, "-Od"))]
            cells = [cell for level in levels for cell in comparison([self.time(level)])[:3]]
            yield [Path(shader.file).stem, shader.target, *cells]

    def libraries(self) -> Iterator[list[str]]:
        yield ["Shaders", "Target", "hlsl-mlir", "DXC", "Speed-up", "Least"]
        loaded = [Library(self.options.library.resolve()), Library(self.options.dxc_library.resolve())]
        for name, target, group in self.groups(self.sets):
            measures = ([partial(library.milliseconds, shader) for library in loaded] for shader in group)
            yield [name, target, *comparison([process.least(self.options.runs, pair) for pair in measures])]

    def phases(self) -> Iterator[list[str]]:
        columns = {
            f"{name}, {target}": process.phases(self.hlslc, group, self.output)
            for name, target, group in self.groups(self.sets)
        }
        yield ["Step", *columns]
        steps = dict.fromkeys(step for shares in columns.values() for step in shares)
        for step in sorted(steps, key=lambda step: {"export": 1, "free": 2}.get(step, 0)):
            shares = [column.get(step, 0) for column in columns.values()]
            if max(shares) >= 1:
                yield [step, *(f"{share:.0f}%" if share else "" for share in shares)]

    def count(self, compiler: str, shader: Shader) -> Counter[str]:
        process.milliseconds(compiler, shader, self.output)
        return counts.count(self.output, self.hlslc)

    def code(self) -> Iterator[list[str]]:
        yield ["Shaders", "Target", "Count", "Instructions", "Worst", *(kind.capitalize() for kind in counts.KINDS[1:])]
        for name, target, group in self.groups(self.counted):
            pairs = [[self.count(compiler, it) for compiler in self.compilers] for it in group if it.is_optimised]
            sizes = [(ours["instructions"], dxc["instructions"]) for ours, dxc in pairs]
            ratios = [max(ours, 1) / dxc for ours, dxc in sizes if dxc >= 20]
            ours, dxc = (sum(side, Counter[str]()) for side in zip(*pairs, strict=True))
            totals = (f"{ours[kind]} / {dxc[kind]}" for kind in counts.KINDS[1:])
            yield [name, target, str(len(pairs)), f"{geometric_mean(ratios):.3f}", f"{max(ratios):.2f}", *totals]

    def scaling(self) -> Iterator[list[str]]:
        yield ["What grows", "From", *(f"{cost}, {target}" for target in TARGETS for cost in ("Time", "Memory"))]
        for kind, (size, _) in scaling.KINDS.items():
            row = [kind.capitalize(), str(size)]
            for flags in ((), ("-spirv",)):
                sizes = [scaling.write(kind, factor, flags, self.scratch) for factor in (1, 10)]
                for cost, runs in ((process.milliseconds, self.options.runs), (process.mebibytes, 1)):
                    small, large = process.least(runs, [partial(cost, self.hlslc, it, self.output) for it in sizes])
                    row.append(f"{large / small:.1f}x")
            yield row

    def refusals(self) -> Iterator[list[str]]:
        yield ["Programs", "Slowest", "Its time", "Largest", "Its memory"]
        times, peaks = [], []
        for name, text in runaways.programs().items():
            for flags in ((), ("-spirv",)):
                seconds, mebibytes = process.refusal(self.hlslc, runaways.write(text, flags, self.scratch), self.output)
                times.append((seconds, name.capitalize()))
                peaks.append((mebibytes, name.capitalize()))
        (seconds, slowest), (mebibytes, largest) = max(times), max(peaks)
        yield [f"{len(times) // 2}, for both targets", slowest, f"{seconds:.2f} s", largest, f"{mebibytes:.0f} MiB"]

    def tables(self) -> dict[str, Callable[[], Iterator[list[str]]]]:
        methods = [self.machine, self.processes, self.large, self.libraries, self.phases, self.code, self.scaling]
        methods.append(self.refusals)
        return {method.__name__: method for method in methods if method != self.libraries or self.options.dxc_library}

    def plot(self) -> str:
        groups = list(self.groups(self.sets))
        times = {
            target: [self.time(it) for _, of, group in groups if of == target for it in group] for target in TARGETS
        }
        return plot.draw({target: [(dxc, ours) for ours, dxc in pairs] for target, pairs in times.items()})


def markdown(table: Table) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [table[0], ["---"] * len(table[0]), *table[1:]])


def replace_table(name: str, text: str) -> None:
    marker = f"<!-- benchmark: {name} -->\n"
    before, after = PAGE.read_text().split(marker)
    PAGE.write_text(before + marker + text + re.sub(r"\A(\|.*\n)*", "", after))


def program(name: str) -> str:
    if path := shutil.which(name):
        return str(Path(path).absolute())
    raise argparse.ArgumentTypeError(f"{name} is not a program")


def main() -> int:
    parser, release = argparse.ArgumentParser(description=__doc__), ROOT / "target/release"
    add = parser.add_argument
    add("--dxc", type=program, default="dxc", help="the DXC to compare with (default: dxc)")
    add("--dxc-library", type=Path, help="its libdxcompiler.so, for the times within one process")
    add("--hlslc", type=program, default=str(release / "hlslc"), help="default: the release build")
    add("--library", type=Path, default=release / "libdxcompiler.so", help="default: the release build")
    add("--conformance", type=Path, help="the folder of the conformance suites, for the DirectX samples")
    add("--tree", nargs=3, action="append", default=[], metavar=("NAME", "MANIFEST", "FOLDER"), help="more shaders")
    add("--runs", type=int, default=5, help="for each shader and compiler (default: %(default)s)")
    add("--only", metavar="REGEX", default="", help="the names of the tables to make")
    add("--update-docs", action="store_true", help="also write the tables and the plot into docs/")
    options = parser.parse_args()
    if not shutil.which("time") or options.runs < 1:
        parser.error("this needs GNU time, and at least one run")

    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for name, rows in benchmark.tables().items():
            if re.search(options.only, name):
                text = markdown(list(rows()))
                print(f"{name}\n\n{text}", flush=True)
                if options.update_docs:
                    replace_table(name, text)
        if options.update_docs and re.search(options.only, "processes"):
            PLOT.write_text(benchmark.plot())
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"benchmark.py: {error}")
