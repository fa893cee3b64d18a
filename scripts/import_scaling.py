#!/usr/bin/env python3
"""Measures how the time and the output of hlsl-translate, on PATH, grow for control flow that is ten times larger.

Each family of graphs is written as a kernel in LLVM IR with a phi in every block, and translated to each target.
"""

import argparse
import random
import resource
import subprocess
import sys
from collections.abc import Callable

MOST_GROWTH = 12
HANDLE = 'target("dx.RawBuffer", i32, 1, 0)'

# The successors of a block, from its number and the number of blocks. One past the last is the end.
FAMILIES: dict[str, Callable[[int, int], list[int]]] = {
    "diamonds": lambda i, n: [i + 1, i + 2] if i % 3 == 0 else [i + 3 - i % 3],
    "loops": lambda i, n: [[i - 2, i + 1], [i + 1], [i + 1, i + 2]][i % 3] if i > 0 else [1],
    "early exits": lambda i, n: [i + 1, n],
    "continues": lambda i, n: [i + 1, 1] if i > 0 else [1],
    "ladder": lambda i, n: [i + 1, i + 2],
    "falling cases": lambda i, n: [i + 1] if i > 0 else list(range(1, n)),
    "two-entry loops": lambda i, n: [[i + 1, i + 2], [i + 1], [i - 1, i + 1]][i % 3],
    "many-entry loop": lambda i, n: [1 + i % (n - 1), n] if i > 0 else list(range(1, n)),
    "random": lambda i, n: [i + 1, random.Random(i).randrange(1, n)],
}


def kernel(successors: list[list[int]]) -> str:
    predecessors: list[list[int]] = [[] for _ in range(len(successors) + 1)]
    for block, targets in enumerate(successors):
        for target in targets:
            predecessors[target].append(block)
    lines = ['define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {']
    for block, sources in enumerate(predecessors):
        lines.append(f"b{block}:")
        if block == 0:
            lines += [
                f"%h = call {HANDLE} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)",
                f"%out = call ptr @llvm.dx.resource.getpointer({HANDLE} %h, i32 0)",
                "%x0 = load i32, ptr %out",
            ]
        else:
            lines.append(f"%x{block} = phi i32 " + ", ".join(f"[%y{source}, %b{source}]" for source in sources))
        lines += [f"%m{block} = mul i32 %x{block}, 1664525", f"%y{block} = xor i32 %m{block}, 12345"]
        match successors[block : block + 1]:
            case []:
                lines += [f"store i32 %y{block}, ptr %out", "ret void", "}"]
            case [[only]]:
                lines.append(f"br label %b{only}")
            case [[first, second]]:
                lines += [
                    f"%c{block} = icmp slt i32 %y{block}, 0",
                    f"br i1 %c{block}, label %b{first}, label %b{second}",
                ]
            case [[default, *others]]:
                cases = " ".join(f"i32 {value}, label %b{target}" for value, target in enumerate(others))
                lines.append(f"switch i32 %y{block}, label %b{default} [{cases}]")
    return "\n".join(lines)


def measure(family: str, blocks: int, export: str, repeats: int) -> tuple[float, int]:
    """The least CPU time of some runs, and the size of the output."""
    graph = [sorted({min(target, blocks) for target in FAMILIES[family](block, blocks)}) for block in range(blocks)]
    text, times, size = kernel(graph).encode(), [], 0
    for _ in range(repeats):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = ["hlsl-translate", "--import-llvm", f"--export-{export}"]
        size = len(subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times), size


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blocks", type=int, default=300, help="of the smaller graph (default: %(default)s)")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    options = parser.parse_args()
    worst = 0.0
    for family in options.families:
        for export in ("dxil", "spirv"):
            small, large = (measure(family, options.blocks * scale, export, options.repeats) for scale in (1, 10))
            time, size = large[0] / small[0], large[1] / small[1]
            print(
                f"{family:16} {export:6} {large[0] * 1000:8.0f} ms {time:6.1f}x {large[1]:9} bytes {size:6.1f}x",
                flush=True,
            )
            worst = max(worst, time, size)
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
