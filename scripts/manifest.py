"""Reads a manifest of the conformance suite's `run-compile`: a table of shaders with their flags."""

import csv
import shlex
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    group: str
    file: str  # Relative to the folder of shaders.
    flags: tuple[str, ...]
    is_traced: bool  # Whether its behaviour is compared with DXC's.


def accepted_rows(manifest: Path) -> list[Row]:
    """The rows that must compile."""
    records = csv.DictReader(manifest.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    return [
        Row(record["group"], record["file"], tuple(shlex.split(record["flags"])), record.get("trace") == "trace")
        for record in records
        if record["expectation"] == "accept"
    ]
