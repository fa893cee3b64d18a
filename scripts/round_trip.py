#!/usr/bin/env python3
"""Checks that the printed IR holds all of a compilation, with the programs on PATH.

A shader must give the bytes that hlslc gives when it goes through hlsl-translate and hlsl-opt: at once, by way of the
resource dialect, and when it is printed and read back after every pass, as text and as bytecode.

    round_trip.py shader FLAG... FILE     one shader, for the target that the flags name
    round_trip.py cases FOLDER            the shaders of llvm/offload-test-suite
"""

import argparse
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import offload_cases

MOST_PASSES = 100


def run(*command: str, given: bytes = b"") -> bytes:
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def pass_by_pass(module: bytes, dialect: str, *flags: str) -> bytes:
    """Runs one planned pass in each process. A pass always changes the facts, so no change means that none is left."""
    for _ in range(MOST_PASSES):
        module, before = run("hlsl-opt", f"--lower-to={dialect} limit=1", *flags, given=module), module
        if module == before:
            return module
    raise ValueError("reading the IR back keeps changing it")


def complaint(arguments: list[str]) -> str | None:
    dialect, export = ("spirv", "--export-spirv") if "-spirv" in arguments else ("dx", "--export-dxil")
    wants_lines = any(flag.startswith(("-Zi", "-fspv-debug")) for flag in arguments)
    printing = ["--mlir-print-debuginfo"] if wants_lines else []
    try:
        expected = run("hlslc", "-Fo", "-", *arguments)
        module = run("hlsl-translate", "--import-hlsl", *printing, *arguments)
        shared = run("hlsl-opt", "--lower-to=resource", *printing, given=module)
        ways = {
            "at once": run("hlsl-opt", f"--lower-to={dialect}", *printing, given=module),
            "by way of resource": run("hlsl-opt", f"--lower-to={dialect}", *printing, given=shared),
            "pass by pass as text": pass_by_pass(module, dialect, *printing),
            "pass by pass as bytecode": pass_by_pass(module, dialect, "--emit-bytecode"),
        }
        wrong = [way for way, lowered in ways.items() if run("hlsl-translate", export, given=lowered) != expected]
    except subprocess.CalledProcessError as error:
        return f"{' '.join(error.cmd)} failed: {error.stderr.decode(errors='replace')[:1000]}"
    except ValueError as error:
        return str(error)
    return f"other bytes than from hlslc when lowered {', '.join(wrong)}" if wrong else None


def check_cases(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="round_trip.py cases")
    offload_cases.add_arguments(parser)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        shaders = list(offload_cases.read(options.cases, options.filter, Path(scratch)))
        complaints = list(pool.map(lambda shader: complaint(shader.arguments), shaders))
    failures = [(shader, text) for shader, text in zip(shaders, complaints, strict=True) if text]
    for shader, text in failures:
        print(f"FAIL {shader.name} [{shader.target}]: {text}")
    print(f"round-trip: {len(shaders) - len(failures)} passed, {len(failures)} failed")
    return int(bool(failures) or not shaders)


def main() -> int | str | None:
    match sys.argv[1:]:
        case ["shader", *arguments]:
            return complaint(arguments)
        case ["cases", *arguments]:
            return check_cases(arguments)
    return __doc__


if __name__ == "__main__":
    sys.exit(main())
