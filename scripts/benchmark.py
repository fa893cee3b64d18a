#!/usr/bin/env python3
"""Measures the whole-process time and peak memory of hlslc beside DXC's, on each target.

The two compilers take turns on each shader, and a shader's time is the least of its runs. Peak memory comes from one
more run under GNU time (Debian: time), since a child of Python would inherit Python's peak.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import cases

QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float


@dataclass(frozen=True)
class Result:
    shader: cases.Shader
    ours: Cost
    dxc: Cost

    @property
    def speed_up(self) -> float:
        return self.dxc.milliseconds / self.ours.milliseconds


def milliseconds(command: list[str], output: Path) -> float:
    # Replacing a file makes some file systems wait for the disk, which is no cost of either compiler.
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, os.environ, file_actions=QUIET), 0)
    elapsed = time.perf_counter() - start
    if status != 0 or not output.exists():
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), " ".join(command))
    return 1e3 * elapsed


def mebibytes(command: list[str]) -> float:
    finished = subprocess.run(["time", "--format", "\n%M", *command], capture_output=True, check=True)
    return int(finished.stderr.split()[-1]) / 1024


def flags_for_dxc(shader: cases.Shader) -> list[str]:
    """DXC 1.8 refuses the flags of the other target, which hlslc accepts."""
    refused = ("-Gis",) if shader.target == "spirv" else ("-fvk-", "-fspv-")
    return [argument for argument in shader.arguments if not argument.startswith(refused)]


def measure(shader: cases.Shader, hlslc: str, dxc: str, runs: int, output: Path) -> Result:
    commands = [[hlslc, "-Fo", str(output), *shader.arguments], [dxc, "-Fo", str(output), *flags_for_dxc(shader)]]
    times: list[list[float]] = [[], []]
    for turn in range(2 * runs):
        side = (turn + 1) // 2 % 2  # A B B A, so that neither always goes first
        times[side].append(milliseconds(commands[side], output))
    ours, theirs = (Cost(min(taken), mebibytes(command)) for taken, command in zip(times, commands, strict=True))
    return Result(shader, ours, theirs)


def summary(target: str, results: list[Result]) -> list[str]:
    mean = statistics.geometric_mean
    sides = [[result.ours for result in results], [result.dxc for result in results]]
    return [
        target,
        str(len(results)),
        *(f"{mean(cost.milliseconds for cost in side):.1f} ms" for side in sides),
        f"{mean(result.speed_up for result in results):.2f}x",
        f"{min(result.speed_up for result in results):.2f}x",
        *(f"{mean(cost.mebibytes for cost in side):.1f} MiB" for side in sides),
    ]


def show(results: list[Result]) -> None:
    table = [["Target", "Shaders", "hlslc", "DXC", "Speed-up", "Least speed-up", "hlslc memory", "DXC memory"]]
    table.append(["---"] * len(table[0]))
    for target in cases.TARGET_FLAGS:
        if subset := [result for result in results if result.shader.target == target]:
            table.append(summary(target, subset))
    for row in table:
        print(f"| {' | '.join(row)} |")


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise argparse.ArgumentTypeError(f"{name} is not a program")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cases.add_arguments(parser)
    release = Path(__file__).resolve().parents[1] / "target/release/hlslc"
    parser.add_argument("--dxc", type=program, default="dxc", help="the DXC to compare with (default: dxc)")
    parser.add_argument("--hlslc", type=program, default=str(release), help="default: the release build")
    parser.add_argument("--runs", type=int, default=10, help="for each shader and compiler (default: %(default)s)")
    parser.add_argument("--verbose", action="store_true", help="print each shader's figures")
    options = parser.parse_args()
    if not shutil.which("time"):
        parser.error("GNU time is not installed")

    results, failures = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        for shader in cases.read(options.cases, options.filter, Path(scratch)):
            try:
                result = measure(shader, options.hlslc, options.dxc, max(options.runs, 1), Path(scratch, "output"))
            except subprocess.CalledProcessError as error:
                print(f"{shader.name} is left out: {error}", file=sys.stderr)
                failures += 1
                continue
            results.append(result)
            if options.verbose:
                times = f"{result.ours.milliseconds:6.1f} ms against {result.dxc.milliseconds:6.1f} ms"
                print(f"{result.speed_up:5.2f}x {times}  {shader.target:5} {shader.name}")
    show(results)
    return int(failures > 0 or not results)


if __name__ == "__main__":
    sys.exit(main())
