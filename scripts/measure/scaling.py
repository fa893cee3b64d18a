"""Generated shaders that grow in one way each."""

from collections.abc import Callable
from pathlib import Path

from .shaders import Shader


def repeat(count: int, line: str) -> str:
    """Copies of a line, in which `@` is the copy's number and `$` the next one's."""
    return "".join(line.replace("@", str(i)).replace("$", str(i + 1)) + "\n" for i in range(count))


def shader(declarations: str, body: str) -> str:
    main = f"[numthreads(1, 1, 1)] void main() {{\nuint x = Out[0], y = Out[1];\n{body}\nOut[0] = x; Out[1] = y;\n}}\n"
    return f"RWStructuredBuffer<uint> Out;\n{declarations}\n{main}"


# Each kind's smaller size, and its text for a size.
KINDS: dict[str, tuple[int, Callable[[int], str]]] = {
    "statements": (500, lambda n: shader("", repeat(n, "x = x * y + @; y ^= x >> 3;"))),
    "variables": (400, lambda n: shader("", repeat(n, "uint v@ = x + @; x *= y;") + repeat(n, "y ^= ++v@;"))),
    "branches": (200, lambda n: shader("", repeat(n, "if (x > @) { Out[@] = y; x += y; } else y *= 3;"))),
    "loops": (100, lambda n: shader("", repeat(n, "for (uint i@ = x; i@ < y; i@++) x += Out[i@];"))),
    "early returns": (
        300,
        lambda n: shader(f"uint f(uint x) {{ {repeat(n, 'if (Out[@] == x) return @;')} return x; }}", "x = f(x);"),
    ),
    "switch cases": (500, lambda n: shader("", f"switch (x) {{ {repeat(n, 'case @: y = y * @ + x; break;')} }}")),
    "functions": (
        500,
        lambda n: shader(repeat(n, "uint f@(inout uint a) { return a++ * @; }"), repeat(n, "x ^= f@(y);")),
    ),
    "call depth": (
        300,
        lambda n: shader(
            "uint f0(uint a) { return a; }\n" + repeat(n, "uint f$(uint a) { return f@(a * a + @) ^ a; }"),
            f"x = f{n}(x);",
        ),
    ),
    "macro expansions": (
        400,
        lambda n: shader(
            "#define MIX(a, b) ((a) * 3 + (b))\n#define STEP(i) x = MIX(MIX(x, i), y);", repeat(n, "STEP(@)")
        ),
    ),
    "unrolled iterations": (
        400,
        lambda n: shader(
            "",
            f"uint a[{n}]; [unroll] for (uint i = 0; i < {n}; i++) a[i] = x = x * y + Out[i];\n"
            f"[unroll] for (uint j = 0; j < {n}; j++) Out[j] = a[{n} - 1 - j];",
        ),
    ),
    "nested branches": (20, lambda n: shader("", repeat(n, "if (Out[@] > x) { x += y * @;") + repeat(n, "y ^= x; }"))),
    "nested loops": (
        20,
        lambda n: shader("", repeat(n, "for (uint i@ = x; i@ < y; i@++) { x += Out[i@];") + repeat(n, "y ^= x; }")),
    ),
    "chained branches": (100, lambda n: shader("", repeat(n, "if (Out[@] == x) Out[y++] = @; else") + "x = 0;")),
    "calls within branches": (
        100,
        lambda n: shader(
            "uint f0(uint a) { return a; }\n"
            + repeat(n, "uint f$(uint a) { if (Out[a] == @) return a; return f@(a * a + @) ^ a; }"),
            f"x = f{n}(x);",
        ),
    ),
    "arrays": (
        100,
        lambda n: shader(
            "void fill(inout uint a[4], uint i) { a[i % 4] = Out[i]; }\n" + repeat(n, "static uint a@[4];"),
            repeat(n, "fill(a@, x++);") + repeat(n, "y += a@[y % 4];"),
        ),
    ),
    "struct members": (
        200,
        lambda n: shader(
            f"struct S {{ {repeat(n, 'uint m@;')} }};\nRWByteAddressBuffer Items;\nS pass(S s) {{ return s; }}",
            "S s = pass(Items.Load<S>(x));\n" + repeat(n, "s.m@ += y;") + "Items.Store(y, s);",
        ),
    ),
    "constants": (
        400,
        lambda n: shader(f"cbuffer C {{ {repeat(n, 'uint c@;')} }};", repeat(n, "x = x * y + c@;")),
    ),
    "resources": (300, lambda n: shader(repeat(n, "Texture2D<uint> t@;"), repeat(n, "x += t@[uint2(x, y)];"))),
}


def write(kind: str, factor: int, flags: tuple[str, ...], folder: Path) -> Shader:
    size, text = KINDS[kind]
    name = f"{kind.replace(' ', '-')}-{factor}.hlsl"
    (folder / name).write_text(text(size * factor))
    return Shader(folder, name, ("-T", "cs_6_0", *flags))
