"""Programs that ask for more than a limit of docs/limits.md allows, most of them by far."""

from pathlib import Path

from .scaling import repeat, shader
from .shaders import Shader

DEEP = 1_000_000


def declared(declarations: str) -> str:
    return shader(declarations, "")


def nested(opening: str, inner: str, closing: str, depth: int = DEEP) -> str:
    return opening * depth + inner + closing * depth


def programs() -> dict[str, str]:
    """Each is in a file named `runaway.hlsl`."""
    itself = '#include "runaway.hlsl"\n'
    return {
        "include depth": itself,
        "inclusions": f"#if __INCLUDE_LEVEL__ < 100\n{itself * 2}#endif\n",
        "source text": f"//{'.' * 2**20}\n#if __INCLUDE_LEVEL__ < 100\n{itself * 2}#endif\n",
        "tokens": "#define M0 ;;;;;;;;;;;;;;;;\n" + repeat(60, "#define M$ M@ M@") + "M60",
        "macro work": "#define M0\n" + repeat(60, "#define M$ M@ M@") + "M60",
        "macro arguments": "#define TWICE(x) x x\n" + nested("TWICE(", ";", ")", 60),
        "pasted text": "#define JOIN(x) x##x\n#define TWICE(x) JOIN(x)\n" + nested("TWICE(", "a", ")", 60),
        "macro depth": "#define F(x) x\n" + nested("F(", ";", ")", 100_000),
        "condition depth": f"#if {nested('(', '1', ')')}\n#endif",
        "brackets": shader("", f"x = {nested('(', '1', ')')};"),
        "blocks": shader("", nested("{", "", "}")),
        "operators": shader("", f"x = y{' + y' * DEEP};"),
        "dimensions": declared(f"typedef int T{'[1]' * DEEP};"),
        "instantiation depth": declared("template <int N> struct S { S<N + 1> next; }; static S<0> s;"),
        "instantiations": declared(
            "template <int N, uint K> struct S { static const int v = S<N - 1, 2 * K>::v + S<N - 1, 2 * K + 1>::v; };\n"
            "template <uint K> struct S<0, K> { static const int v = 1; };\nstatic int v = S<30, 0>::v;"
        ),
        "default arguments": shader(
            "int f0() { return 1; }\n" + repeat(60, "int f$(int a = f@() + f@()) { return a; }"), "x = f60();"
        ),
        "type depth": declared("struct S0 { int x; };\n" + repeat(100_000, "struct S$ { S@ x; };")),
        "members": declared("struct S0 {};\n" + repeat(60, "struct S$ { S@ x, y; };")),
        "type size": declared("typedef int T[65536][65536][65536][65536];"),
        "variable size": shader("", "uint a[100000000] = (uint[100000000])0; x = a[y];"),
        "flattened scalars": shader("", repeat(2000, "uint a@[1 << 20] = (uint[1 << 20])y; x += a@[y];")),
        "uniform parts": declared("struct S { Texture2D t[1000]; }; struct U { S s[100000]; }; U u;"),
        "resource copy": shader("struct S { uint x[100000000]; }; RWStructuredBuffer<S> b;", "b[0] = b[1];"),
        "resource copies": shader(
            "struct S { uint x[1 << 18]; }; RWStructuredBuffer<S> b;", repeat(1000, "b[@] = b[$];")
        ),
        "inlining": shader("void f0() { Out[0]++; }\n" + repeat(60, "void f$() { f@(); f@(); }"), "f60();"),
        "errors": shader("", "z;" * DEEP),
    }


def write(text: str, flags: tuple[str, ...], folder: Path) -> Shader:
    (folder / "runaway.hlsl").write_text(text)
    return Shader(folder, "runaway.hlsl", ("-T", "cs_6_0", *flags))
