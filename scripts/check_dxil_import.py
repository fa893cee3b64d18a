#!/usr/bin/env python3
"""Holds the import of DXC's DXIL to DXC's validator, dxil-trace, opt and spirv-val, which must all be on PATH.

Each accepted DXIL row of a manifest is compiled by ref-dxc, and then hlsl-translate must give LLVM IR that verifies,
DXIL that validates and behaves the same, and SPIR-V that validates.
"""

import argparse
import hashlib
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from manifest import Row, accepted_rows

CHECKS = ("llvm", "dxil", "trace", "spirv")
SHIFTS = [
    word for name, shift in zip("tus", "123", strict=True) for word in (f"-fvk-{name}-shift", f"{shift}000", "all")
]


def complaint(*command: str | Path, folder: Path | None = None) -> str | None:
    try:
        finished = subprocess.run(command, capture_output=True, cwd=folder, timeout=120, check=False)
    except subprocess.TimeoutExpired:
        return f"{command[0]} timed out"
    text = " ".join((finished.stderr + finished.stdout).decode(errors="replace").split())
    return f"{command[0]}: {text[:400]}" if finished.returncode else None


def reference(row: Row, cases: Path, cache: Path) -> Path | None:
    """DXC's output for a row, which is made only once."""
    key = hashlib.sha256(repr((row.file, row.flags)).encode()).hexdigest()[:8]
    output = cache / f"{Path(row.file).stem}-{key}.dxil"
    is_made = output.exists() or not complaint("ref-dxc", *row.flags, "-Fo", output, row.file, folder=cases)
    return output if is_made else None


def check(row: Row, original: Path, checks: list[str]) -> dict[str, str | None]:
    """The complaint of each check that applies."""
    with tempfile.TemporaryDirectory() as scratch:
        llvm, dxil, spirv = (Path(scratch, name) for name in ("out.ll", "out.dxil", "out.spv"))

        def translate(export: str, output: Path, *flags: str) -> str | None:
            return complaint("hlsl-translate", "--import-dxil", export, *flags, original, "-o", output)

        found = {}
        if "llvm" in checks:
            found["llvm"] = translate("--export-llvm", llvm) or complaint(
                "opt", "-passes=verify", "-disable-output", llvm
            )
        if "dxil" in checks:
            found["dxil"] = translate("--export-dxil", dxil) or complaint("ref-dxc", "--validate", dxil)
        if "trace" in checks and row.is_traced and dxil.exists():
            found["trace"] = complaint("dxil-trace", "compare", original, dxil)
        if "spirv" in checks:
            validate = ("spirv-val", "--target-env", "vulkan1.3", spirv)
            found["spirv"] = translate("--export-spirv", spirv, *SHIFTS) or complaint(*validate)
        return found


def read_rows(options: argparse.Namespace) -> list[Row]:
    rows = [
        replace(row, flags=(*row.flags, *shlex.split(options.flags)))
        for row in accepted_rows(options.cases.with_suffix(".tsv"))
        if "-spirv" not in row.flags
        and re.fullmatch(options.group, row.group)
        and re.search(options.filter, f"{row.file} {shlex.join(row.flags)}")
    ]
    return rows[:: options.every]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, help="a folder of shaders, whose manifest is CASES.tsv")
    parser.add_argument("--group", default="samples", metavar="REGEX", help="default: %(default)s")
    parser.add_argument("--filter", default="", metavar="REGEX", help="only the rows whose file or flags match")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only each Nth of those")
    parser.add_argument("--flags", default="", help="more flags for DXC, as in --flags=-Od")
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument("--cache", type=Path, default=Path("target/dxil-import"), help="where DXC's outputs are kept")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)

    def judge(row: Row) -> dict[str, str | None]:
        original = reference(row, options.cases, options.cache.absolute())
        found = check(row, original, options.checks) if original else {}
        for text in dict.fromkeys(filter(None, found.values())):
            print(f"FAIL {original} [{','.join(name for name in found if found[name] == text)}] {text}", flush=True)
        return found

    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = [item for found in pool.map(judge, read_rows(options)) for item in found.items()]
    made, passed = Counter(name for name, _ in outcomes), Counter(name for name, text in outcomes if not text)
    print(", ".join(f"{name} {passed[name]}/{made[name]}" for name in made))
    return int(not made or passed != made)


if __name__ == "__main__":
    sys.exit(main())
