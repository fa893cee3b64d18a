"""The cost of a compiler that runs as a process of its own."""

import contextlib
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .shaders import Shader

QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


def least(runs: int, measures: Sequence[Callable[[], float]]) -> list[float]:
    """The least result of each measure. They take turns, and none always goes first."""
    results: list[list[float]] = [[] for _ in measures]
    for run in range(runs):
        for index in sorted(range(len(measures)), reverse=run % 2 == 1):
            results[index].append(measures[index]())
    return [min(found) for found in results]


def milliseconds(compiler: str, shader: Shader, output: Path) -> float:
    # Replacing a file makes some file systems wait for the disk, which is no cost of either compiler.
    output.unlink(missing_ok=True)
    command = shader.command(compiler, output)
    with contextlib.chdir(shader.folder):
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(compiler, command, os.environ, file_actions=QUIET), 0)
        elapsed = time.perf_counter() - start
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), " ".join(command))
    return 1e3 * elapsed


def mebibytes(compiler: str, shader: Shader, output: Path) -> float:
    """The peak resident set. It comes from GNU time, since a child of Python would inherit Python's peak."""
    command = ["time", "--format", "\n%M", *shader.command(compiler, output)]
    return int(subprocess.run(command, cwd=shader.folder, capture_output=True, check=True).stderr.split()[-1]) / 1024


def refusal(hlslc: str, shader: Shader, output: Path) -> tuple[float, float]:
    """The seconds and the peak mebibytes that it takes to refuse a shader at one of its lines."""
    command = ["time", "--format", "\n%e %M", *shader.command(hlslc, output)]
    result = subprocess.run(command, cwd=shader.folder, capture_output=True, text=True)
    if result.returncode != 1 or not re.search(r":\d+:\d+: error: ", result.stderr):
        raise subprocess.CalledProcessError(result.returncode, " ".join(command))
    seconds, kibibytes = result.stderr.split()[-2:]
    return float(seconds), int(kibibytes) / 1024


def phases(hlslc: str, group: list[Shader], output: Path) -> dict[str, float]:
    """The mean share of each step of `-ftime-report`, in percent."""
    shares: dict[str, float] = {}
    for shader in group:
        command = [*shader.command(hlslc, output), "-ftime-report"]
        report = subprocess.run(command, cwd=shader.folder, capture_output=True, check=True, text=True).stdout
        for _, _, share, step in (line.split() for line in report.splitlines()[:-1]):
            shares[step] = shares.get(step, 0) + float(share.rstrip("%")) / len(group)
    return shares
