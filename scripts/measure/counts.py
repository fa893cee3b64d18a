"""Counts what a compiled shader does: its instructions, and those that reach memory."""

import re
import struct
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

KINDS = ["instructions", "samples", "loads", "stores", "local arrays"]

DXIL_PATTERNS = {
    "instructions": r"^  (?![ \];])",
    "samples": r"call .*@dx\.op\.(sample|textureGather)",
    "loads": r"call .*@dx\.op\.(bufferLoad|rawBufferLoad|textureLoad|cbufferLoad)",
    "stores": r"call .*@dx\.op\.(bufferStore|rawBufferStore|textureStore)",
    "local arrays": r"= (alloca|internal (unnamed_addr )?global) \[",
}

# SPIR-V's opcodes and storage classes.
TYPE_ARRAY, TYPE_STRUCT, TYPE_POINTER, FUNCTION, VARIABLE, LOAD, STORE, IMAGE_WRITE = 28, 30, 32, 54, 59, 61, 62, 99
ACCESS_CHAINS = {65, 66}
SAMPLES = {*range(87, 95), 96, 97, *range(305, 313), 314, 315}
IMAGE_LOADS = {95, 98, 313, 320}
NOT_CODE = {8, 54, 55, 56, 248, 317}  # Lines, labels, and the bounds and parameters of functions.
BUFFERS = {2, 9, 12}  # Uniform, PushConstant and StorageBuffer.
LOCALS = {6, 7}  # Private and Function.


def of_listing(listing: str) -> Counter[str]:
    return Counter({kind: len(re.findall(pattern, listing, re.MULTILINE)) for kind, pattern in DXIL_PATTERNS.items()})


def instructions(module: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    words = struct.unpack(f"<{len(module) // 4}I", module)
    position = 5
    while position < len(words):
        length = words[position] >> 16
        yield words[position] & 0xFFFF, words[position + 1 : position + length]
        position += length


def of_spirv(module: bytes) -> Counter[str]:
    counts: Counter[str] = Counter()
    with_arrays: set[int] = set()  # Types that hold an array, and pointers to them.
    in_buffers: set[int] = set()  # Pointers.
    is_code = False
    for opcode, operands in instructions(module):
        is_code |= opcode == FUNCTION
        counts["instructions"] += is_code and opcode not in NOT_CODE
        counts["samples"] += opcode in SAMPLES
        counts["loads"] += opcode in IMAGE_LOADS or (opcode == LOAD and operands[2] in in_buffers)
        counts["stores"] += opcode == IMAGE_WRITE or (opcode == STORE and operands[0] in in_buffers)
        parts = {TYPE_STRUCT: operands[1:], TYPE_POINTER: operands[2:]}.get(opcode, ())
        if opcode == TYPE_ARRAY or with_arrays.intersection(parts):
            with_arrays.add(operands[0])
        if opcode == VARIABLE:
            counts["local arrays"] += operands[2] in LOCALS and operands[0] in with_arrays
        if (opcode == VARIABLE and operands[2] in BUFFERS) or (opcode in ACCESS_CHAINS and operands[2] in in_buffers):
            in_buffers.add(operands[1])
    return counts


def count(output: Path, hlslc: str) -> Counter[str]:
    """The counts of a DXIL container or a SPIR-V module from either compiler."""
    contents = output.read_bytes()
    if not contents.startswith(b"DXBC"):
        return of_spirv(contents)
    return of_listing(subprocess.run([hlslc, "-dumpbin", output], capture_output=True, check=True, text=True).stdout)
