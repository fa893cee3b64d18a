#!/usr/bin/env python3
"""Compiles damaged copies of valid shaders, and reports each crash, hang, misplaced error and invalid output.

The shaders are the rows of a conformance manifest. Each mutant has a token or a line dropped, swapped or replaced, or
is cut short. With --vary it also gets other flags, and often the other target. Mutant N is the same in every run with
the same seed, and the first of each kind of fault is kept.
"""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from manifest import Row, accepted_rows

TOKEN = re.compile(r'\s+|"[^"\n]*"|[\w.]*\d\.\w*|\w+|[-+*/%&|^<>=!]=|\+\+|--|&&|\|\||<<|::|.', re.DOTALL)
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
NUMERIC_TYPE = re.compile(r"(float|int|uint|half|bool|double)\d?(x\d)?$")
SCALARS = ["bool", "double", "uint64_t", "min16float", "min16int", "int", "uint", "float", "half"]
SHAPES = ["", "", "1", "2", "3", "4", "2x2", "1x3"]
NUMBERS = ["0", "1", "5", "33", "-1", "4096", "4000000000", "1e39", "0.5"]
LAYOUTS = {"-fvk-use-dx-layout", "-fvk-use-scalar-layout"}
# --vary takes one of each list now and then.
COMMON_FLAGS = [["-Od", "-O1"], ["-Zi"], ["-Zpr"], ["-Gis"], ["-enable-16bit-types"], ["-HV 2018", "-HV 2021"]]
DXIL_FLAGS = [["-pack-optimized"], ["-all-resources-bound"], ["-res-may-alias"], ["-Gfa", "-Gfp"]]
SPIRV_FLAGS = [
    [f"-fspv-target-env=vulkan{version}" for version in ("1.0", "1.1", "1.2", "1.3")],
    [f"-fvk-use-{rules}-layout" for rules in ("dx", "gl", "scalar")],
    ["-fspv-reflect"],
    ["-fspv-flatten-resource-arrays"],
    ["-fspv-preserve-bindings -fspv-preserve-interface"],
    ["-fspv-debug=vulkan-with-source"],
]
ACCEPTED, REFUSED = "accepted", "refused"


def replacement(token: str, others: list[str], chance: random.Random) -> str:
    """Something of the same sort, which often leaves a program that gets past the parser."""
    if NUMERIC_TYPE.match(token):
        return chance.choice(SCALARS) + chance.choice(SHAPES)
    if token[0].isdigit():
        return chance.choice(NUMBERS)
    return chance.choice([other for other in others if other[0].isalpha() == token[0].isalpha()])


def mutate(text: str, chance: random.Random) -> str:
    text = COMMENT.sub(" ", text)
    kind = chance.choices(["drop", "swap", "replace", "cut"], [3, 2, 10, 1])[0]
    by_line = chance.random() < 0.25
    pieces = text.splitlines(keepends=True) if by_line else TOKEN.findall(text)
    filled = [index for index, piece in enumerate(pieces) if piece.strip()]
    if not filled:
        return text
    words = [index for index in filled if pieces[index][0].isalnum()]
    first, second = (chance.choice(words if words and chance.random() < 0.7 else filled) for _ in range(2))
    if kind == "drop":
        pieces[first] = " "
    elif kind == "swap":
        pieces[first], pieces[second] = pieces[second], pieces[first]
    elif kind == "cut":
        del pieces[first:]
    else:
        others = [pieces[index] for index in filled]
        pieces[first] = pieces[second] if by_line else replacement(pieces[first], others, chance)
    return "".join(pieces)


def vary(flags: tuple[str, ...], chance: random.Random) -> tuple[str, ...]:
    text = shlex.join(flags)
    if chance.random() < 0.5:
        text = re.sub(r"(?<=[sb]_6_)\d", str(chance.randrange(9)), text)
    if chance.random() < 0.5:
        without = re.sub(r"-spirv|-fspv-\S+|-fvk-use-\S+", "", text)
        text = without if "-spirv" in flags else f"{text} -spirv -fspv-target-env=vulkan1.2"
    kinds = COMMON_FLAGS + (SPIRV_FLAGS if "-spirv" in text else DXIL_FLAGS)
    return tuple(shlex.split(" ".join([text, *(chance.choice(kind) for kind in kinds if chance.random() < 0.15)])))


def arguments(row: Row, source: Path, options: argparse.Namespace) -> list[str]:
    """For a mutant that lies elsewhere than its original's headers."""
    return [*row.flags, "-I", str((options.cases / row.file).parent), str(source)]


def validation(flags: tuple[str, ...], tools: Path) -> list[str]:
    if "-spirv" not in flags:
        return [str(tools / "ref-dxc"), "--validate"]
    named = [flag.partition("=")[2] for flag in flags if flag.startswith("-fspv-target-env=")]
    environment = (named or ["vulkan1.0"])[-1].replace("spirv", "spv").replace("universal", "spv")
    layout = "--scalar-block-layout" if LAYOUTS.intersection(flags) else "--relax-block-layout"
    return [str(tools / "spirv-val"), "--target-env", environment, layout]


def first_error(text: str) -> str:
    lines = (line for line in text.splitlines() if "error" in line and "alidation" not in line)
    return next(lines, text.strip())[:240]


def judge(row: Row, source: Path, options: argparse.Namespace) -> str:
    """ACCEPTED, REFUSED, or else what is wrong."""
    output = source.with_suffix(".out")
    run = partial(subprocess.run, capture_output=True, text=True, errors="replace", cwd=options.cases, check=False)
    command = [options.cc, "-Fo", str(output), *arguments(row, source, options)]
    try:
        compiled = run(command, timeout=options.timeout)
    except subprocess.TimeoutExpired:
        return "hang"
    if compiled.returncode not in (0, 1) or "internal compiler error" in compiled.stderr:
        return f"crash ({compiled.returncode}): {first_error(compiled.stderr)}"
    if compiled.returncode:
        is_placed = re.search(r":\d+:\d+: error: |missing entry point|^hlslc: error", compiled.stderr, re.MULTILINE)
        return REFUSED if is_placed else f"no place: {first_error(compiled.stderr)}"
    if any(flag.startswith("rootsig_") for flag in row.flags):
        return ACCEPTED
    validated = run([*validation(row.flags, options.tools), str(output)])
    return f"invalid: {first_error(validated.stderr + validated.stdout)}" if validated.returncode else ACCEPTED


def attempt(rows: list[Row], options: argparse.Namespace, number: int) -> tuple[str, Row, str]:
    chance = random.Random(f"{options.seed} {number}")
    row = chance.choice(rows)
    text = mutate((options.cases / row.file).read_text(errors="replace"), chance)
    if options.vary:
        row = replace(row, flags=vary(row.flags, chance))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "mutant.hlsl")
        source.write_text(text)
        return judge(row, source, options).replace(f"{folder}/", ""), row, text


def parse_arguments() -> argparse.Namespace:
    def absolute(text: str) -> Path:
        return Path(text).expanduser().resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=absolute, help="the folder of shaders, beside its CASES.tsv")
    parser.add_argument("--cc", type=absolute, required=True, help="the compiler")
    parser.add_argument("--tools", type=absolute, default="~/.cache/hlsl-conformance/bin", help="ref-dxc and spirv-val")
    parser.add_argument("--count", type=int, default=20000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--vary", action="store_true", help="change the flags too")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--timeout", type=float, default=60, metavar="SECONDS")
    parser.add_argument("--most-bytes", type=int, default=20000, help="leave out longer shaders")
    parser.add_argument("--keep", type=Path, default="target/mutants", help="where faulty mutants go")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    rows = accepted_rows(options.cases.with_suffix(".tsv"))
    rows = [row for row in rows if (options.cases / row.file).stat().st_size <= options.most_bytes]
    counts: Counter[str] = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(attempt, rows, options), range(options.count), chunksize=100)
        for number, (verdict, row, text) in enumerate(results):
            kind = re.sub(r"'[^']*'|\d+|%\w+", "", verdict)
            if verdict not in (ACCEPTED, REFUSED) and not counts[kind]:
                kept = options.keep / f"{options.seed}-{number}.hlsl"
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_text(text)
                print(f"{verdict}\n  {shlex.join(arguments(row, kept, options))}", flush=True)
            counts[kind] += 1
    faults = options.count - counts[ACCEPTED] - counts[REFUSED]
    print(f"{options.count} mutants: {counts[ACCEPTED]} accepted and valid, {counts[REFUSED]} refused, {faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
