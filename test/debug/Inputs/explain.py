"""Prints the code in a DXIL listing or in SPIR-V assembly with its debug information spelt out, the same way for both.

    INSTRUCTION @ FILE:LINE in SCOPE < LINE in SCOPE    with each call that it was inlined at
    NAME[PIECE] = VALUE                                 a piece is an offset and a size in bits, or indices
    NAME[PIECE] is in POINTER

A scope is a function's name, followed by {LINE for each block.
"""

import re
import sys
from pathlib import PurePath


def explain_dxil(text):
    nodes = {
        number: dict(re.findall(r'(\w+): "?([^,")]*)', fields))
        for number, fields in re.findall(r"^(!\d+) = (?:distinct )?!DI\w+\((.*)", text, re.M)
    }

    def scope(node):
        return node.get("name") or scope(nodes[node["scope"]]) + (f"{{{node['line']}" if "line" in node else "")

    def place(node):
        caller = f" < {place(nodes[node['inlinedAt']])}" if "inlinedAt" in node else ""
        return f"{node['line']} in {scope(nodes[node['scope']])}{caller}"

    record = r'dbg\.(\w+)\(metadata [^,]* ([^ ,]+),.*var:"(.*)" !DIExpression\((?:DW_OP_bit_piece, )?(.*)\)'
    for line in text.splitlines():
        if found := re.search(record, line):
            kind, value, name, piece = found.groups()
            print(name + (piece and f"[{piece}]"), "=" if kind == "value" else "is in", value)
        elif found := re.match(r"  (.*), !dbg (!\d+)(.*)", line):
            node = nodes[found[2]]
            file = PurePath(nodes[nodes[node["scope"]]["file"]]["filename"]).name
            print(f"{found[1]}{found[3]} @ {file}:{place(node)}")
        elif line.startswith("  "):
            print(line.strip())


def explain_spirv(text):
    strings = dict(re.findall(r'(%\w+) = OpString "([^"\n]*)"', text))
    extended = r"(%\w+) = OpExtInst %void %\w+ (Debug.*)"
    nodes = {number: rest.replace("%uint_", "").split() for number, rest in re.findall(extended, text)}

    def scope(number):
        kind, *operands = nodes[number]
        return strings[operands[0]] if kind == "DebugFunction" else f"{scope(operands[3])}{{{operands[1]}"

    def place(line, within, inlined_at=None):
        return f"{line} in {scope(within)}" + (f" < {place(*nodes[inlined_at][1:])}" if inlined_at else "")

    file, row, within = "", "", []
    for line in text[re.search(r"= OpFunction ", text).end() :].splitlines()[1:]:
        found = re.search(extended, line)
        match nodes[found[1]] if found else line.split():
            case ["DebugScope", *within]:
                pass
            case ["DebugLine", source, row, *_]:
                file = strings[nodes[source][1]]
            case ["OpLine", name, row, _]:
                file = strings[name]
            case ["DebugValue" | "DebugDeclare" as kind, variable, _, _, *indices]:
                name = strings[nodes[variable][1]] + (f"[{', '.join(indices)}]" if indices else "")
                print(name, "=" if kind == "DebugValue" else "is in", found[2].split()[2])
            case [_, "=", "OpLabel"]:
                file, row, within = "", "", []
            case _:
                print(f"{line.strip()} @ {PurePath(file).name}:{place(row, *within) if within else row}")


listing = sys.stdin.read()
(explain_spirv if listing.startswith("; SPIR-V") else explain_dxil)(listing)
