"""Reads the shaders of llvm/offload-test-suite's cases, for the benchmark and the round-trip check."""

import argparse
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TARGET_FLAGS = {"dxil": [], "spirv": ["-spirv", "-fspv-target-env=vulkan1.3"]}
CORE_CASES = (
    r"^(Basic|UseCase|Feature/(CBuffer|ConstantBufferT|StructuredBuffer|TypedBuffer|ByteAddressBuffer|Groupshared))/"
)


@dataclass(frozen=True)
class Shader:
    name: str
    target: str
    arguments: list[str]  # DXC's flags without -Fo, then the file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", type=Path, help="the folder of cases; CASES.tsv says which are judged on each target")
    parser.add_argument("--filter", default=CORE_CASES, metavar="REGEX", help="default: %(default)s")


def read(cases: Path, pattern: str, scratch: Path) -> Iterator[Shader]:
    """Unpacks the judged cases whose path matches into `scratch`, and yields each compilation that they make."""
    header, *rows = (line.split("\t") for line in cases.with_suffix(".tsv").read_text().splitlines())
    for name, *verdicts in rows:
        targets = [target for target, verdict in zip(header[1:], verdicts, strict=True) if verdict == "judged"]
        if targets and re.search(pattern, name):
            text = (cases / name).read_text()
            unpack(text, scratch / name)
            for command in re.findall(r"RUN: *%dxc_target (.*)", text):
                for target in targets:
                    words = [word.replace("%t", str(scratch / name)) for word in arguments_of(command, target)]
                    yield Shader(name, target, TARGET_FLAGS[target] + words)


def arguments_of(command: str, target: str) -> list[str]:
    """The words of a command without its output, and with lit's `%if API %{ … %}` decided."""
    api = "Vulkan" if target == "spirv" else "DirectX"
    decided = re.sub(r"%if (\w+) %\{(.*?)%\}", lambda found: found[2] if found[1] == api else "", command)
    return shlex.split(re.sub(r"-Fo +\S+", "", decided))


def unpack(text: str, folder: Path) -> None:
    """Writes the parts of a file in the format of LLVM's split-file."""
    _, *pieces = re.split(r"^(?:#|//)--- *(\S+).*\n", text, flags=re.MULTILINE)
    for name, contents in zip(pieces[::2], pieces[1::2], strict=True):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(contents)
