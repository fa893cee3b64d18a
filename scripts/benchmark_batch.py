#!/usr/bin/env python3
"""Times `hlslc --batch` beside one DXC process for each permutation, on the same cores, and checks its outputs.

The flags apply to both compilers. The lines of the configuration may use -T, -m, -E and -D.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any


def run_batch(command: list[str]) -> tuple[float, float, str]:
    """Seconds, peak mebibytes and the first line of the summary."""
    start = time.perf_counter()
    result = subprocess.run(["time", "--format", "\n%M", *command], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(result.stderr)
    return seconds, int(result.stderr.split()[-1]) / 1024, result.stdout.splitlines()[0]


def run_singly(compiler: str, flags: list[str], shaders: list[dict[str, Any]], folder: Path) -> float:
    def compile_one(numbered: tuple[int, dict[str, Any]]) -> None:
        number, shader = numbered
        own = ["-T", shader["profile"], "-E", shader["entry_point"], *(f"-D{it}" for it in shader["defines"].split())]
        own += ["-spirv"] * (shader["target"] == "spirv") + ["-Fo", str(folder / str(number)), shader["source"]]
        subprocess.run([compiler, *flags, *own], stderr=subprocess.DEVNULL, check=True)

    folder.mkdir()
    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_one, enumerate(shaders)))
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hlslc", default="target/release/hlslc")
    parser.add_argument("--dxc", default=str(Path.home() / ".cache/hlsl-conformance/bin/ref-dxc"))
    parser.add_argument("config")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        command = [given.hlslc, "--batch", given.config, "--out-dir", str(scratch / "batch"), *given.flags]
        cold, unchanged = run_batch(command), run_batch(command)
        shaders = json.loads((scratch / "batch/index.json").read_text())["shaders"]
        singly = run_singly(given.hlslc, given.flags, shaders, scratch / "hlslc")
        outputs = [(scratch / "batch" / shader["file"]).read_bytes() for shader in shaders]
        for number, output in enumerate(outputs):
            if output != (scratch / "hlslc" / str(number)).read_bytes():
                sys.exit(f"{shaders[number]['file']} differs from its single compile")
        dxc = run_singly(given.dxc, given.flags, shaders, scratch / "dxc")

    print(f"{len(shaders)} permutations, {len(set(outputs))} distinct outputs, each equal to its single compile")
    print(f"DXC, a process each    {dxc:8.2f} s")
    print(f"hlslc, a process each  {singly:8.2f} s  {dxc / singly:7.1f} times")
    for title, (seconds, mebibytes, summary) in [("cold", cold), ("unchanged", unchanged)]:
        print(f"batch, {title:15} {seconds:8.2f} s  {dxc / seconds:7.1f} times  {mebibytes:.0f} MiB  ({summary})")


if __name__ == "__main__":
    main()
