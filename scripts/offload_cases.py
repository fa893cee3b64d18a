"""Reads the cases of llvm/offload-test-suite, and the shaders in them."""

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
    parser.add_argument("cases", type=Path, help="the folder of cases; a CASES.tsv narrows them to the judged ones")
    parser.add_argument("--filter", default=CORE_CASES, metavar="REGEX", help="default: %(default)s")


def judged_targets(cases: Path) -> dict[str, list[str]]:
    """The targets of each case. Without a manifest, every case has both."""
    manifest = cases.with_suffix(".tsv")
    if not manifest.exists():
        return {path.relative_to(cases).as_posix(): list(TARGET_FLAGS) for path in sorted(cases.rglob("*.test"))}
    (_, *targets), *rows = (line.split("\t") for line in manifest.read_text().splitlines())
    return {
        name: [target for target, verdict in zip(targets, verdicts, strict=True) if verdict == "judged"]
        for name, *verdicts in rows
    }


def read(cases: Path, pattern: str, scratch: Path) -> Iterator[Shader]:
    """Unpacks the cases whose path matches into `scratch`, and yields each compilation that they make."""
    for name, targets in judged_targets(cases).items():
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
