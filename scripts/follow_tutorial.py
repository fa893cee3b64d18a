#!/usr/bin/env python3
"""Follows docs/tutorial.md: runs its commands in one shell, and checks its code and what it says they print."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
END = "=== the end of a block ==="


def first_missing(expected: str, output: str) -> str | None:
    """The first expected line that the output lacks. They must come in order, each as part of a line."""
    lines = iter(output.splitlines())
    return next((wanted for wanted in expected.splitlines() if not any(wanted in line for line in lines)), None)


def main() -> None:
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / "docs/tutorial.md").read_text(), re.MULTILINE | re.DOTALL)
    source = "".join(path.read_text() for path in (ROOT / "examples/group-sum/src").rglob("*.rs"))
    for language, text in blocks:
        if language == "rust" and text not in source:
            sys.exit(f"the example no longer has this code:\n{text}")

    script = "".join(f"{text}echo {END}\n" for language, text in blocks if language == "sh")
    os.environ.pop("CARGO_TARGET_DIR", None)  # The tutorial names Cargo's usual folder.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TMPDIR"] = scratch  # The crate that the tutorial builds there takes gigabytes.
        shell = subprocess.run(["bash", "-ec", f"exec 2>&1\n{script}"], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if shell.returncode != 0:
        sys.exit(f"{shell.stdout}\na command of the tutorial failed")
    outputs, output = iter(shell.stdout.split(END)), ""
    for language, text in blocks:
        if language == "sh":
            output = next(outputs)
        elif language == "text" and (missing := first_missing(text, output)):
            sys.exit(f"{output}\nthe tutorial expects '{missing}' in that")
    print("the tutorial is true")


if __name__ == "__main__":
    main()
