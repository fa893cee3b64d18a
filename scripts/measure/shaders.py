"""The sets of shaders that are measured."""

from dataclasses import dataclass
from pathlib import Path

from manifest import accepted_rows

ROOT = Path(__file__).resolve().parents[2]
TARGETS = ["DXIL", "SPIR-V"]


@dataclass(frozen=True)
class Shader:
    folder: Path  # Where the compiler runs.
    file: str
    flags: tuple[str, ...]

    @property
    def target(self) -> str:
        return TARGETS["-spirv" in self.flags]

    @property
    def is_optimised(self) -> bool:
        return not {"-Od", "/Od", "-O0"}.intersection(self.flags)

    def command(self, compiler: str, output: Path) -> list[str]:
        return [compiler, *self.flags, "-Fo", str(output), self.file]


def own() -> list[Shader]:
    """Those in `benchmarks/`, whose first lines give their flags."""
    return [
        Shader(path.parent, path.name, (*path.read_text().splitlines()[0].split()[2:], *target))
        for path in sorted((ROOT / "benchmarks").glob("*.hlsl"))
        for target in ([], ["-spirv"])
    ]


def of_manifest(manifest: Path, folder: Path, group: str | None = None) -> list[Shader]:
    return [Shader(folder, row.file, row.flags) for row in accepted_rows(manifest) if group in (None, row.group)]
