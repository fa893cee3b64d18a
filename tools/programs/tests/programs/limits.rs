//! Each limit of `docs/limits.md` lets a program on its near side compile, and refuses one on its far side.
//! The near side is the limit itself, except where an unoptimised build would take many seconds over that.

use crate::support::{Folder, SHADER};

const COMPILE: &str = "hlslc -T cs_6_0 -spirv -Fo out main.hlsl";

/// `source` makes a program of a size.
fn check(folder: &Folder, [within, beyond]: [usize; 2], message: &str, source: impl Fn(usize) -> String) {
    folder.write("main.hlsl", source(within));
    folder.succeed(COMPILE);
    folder.write("main.hlsl", source(beyond));
    let errors = folder.fail(COMPILE);
    let first = errors.lines().find(|line| line.contains("error: ")).unwrap();
    assert!(first.starts_with("main.hlsl:") && first.contains(message), "{first}");
}

/// As [`check`], for declarations before a shader that does not use them.
fn check_declarations(sizes: [usize; 2], message: &str, declarations: impl Fn(usize) -> String) {
    check(&Folder::new(), sizes, message, |size| format!("{}\n{SHADER}", declarations(size)));
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// `first`, and then lines in which `§` is the line's number and `@` that of the line before.
fn chain(first: &str, link: &str, count: usize) -> String {
    let link = |number: usize| link.replace('§', &number.to_string()).replace('@', &(number - 1).to_string());
    std::iter::once(first.to_owned()).chain((1..=count).map(link)).collect::<Vec<_>>().join("\n")
}

fn entry_point(body: &str) -> String {
    format!("\n[numthreads(1, 1, 1)] void main() {{ {body} }}")
}

#[test]
fn include_depth() {
    check(&Folder::new(), [200, 201], "nested more than 200 deep", |depth| {
        format!("#if __INCLUDE_LEVEL__ < {depth}\n#include \"main.hlsl\"\n#else\n{SHADER}#endif\n")
    });
}

#[test]
fn inclusions() {
    let folder = Folder::new();
    folder.write("empty.h", "");
    check(&folder, [1 << 16, (1 << 16) + 1], "more than 65536 times", |count| {
        "#include \"empty.h\"\n".repeat(count) + SHADER
    });
}

#[test]
fn source_size() {
    let folder = Folder::new();
    folder.write("large.h", format!("//{}", " ".repeat((1 << 20) - 3) + "."));
    check(&folder, [127, 128], "more than 128 MiB", |count| "#include \"large.h\"\n".repeat(count) + SHADER);
}

#[test]
fn tokens() {
    check_declarations([(1 << 22) - 100, 1 << 22], "more than 4194304 tokens", |count| ";".repeat(count));
}

#[test]
fn macro_work() {
    check_declarations([20, 21], "copies more than 33554432 tokens", |levels| {
        chain("#define M0", "#define M§ M@ M@", levels) + &format!("\nM{levels}")
    });
}

#[test]
fn macro_arguments() {
    check_declarations([256, 257], "nested more than 256 deep", |depth| {
        format!("#define F(x) x\n#define END ;\n{}", nested("F(", "END", ")", depth))
    });
}

#[test]
fn tokens_in_nested_macro_arguments() {
    check_declarations([(1 << 21) - 5, (1 << 21) - 4], "arguments have more than 4194304 tokens", |count| {
        format!("#define F(x) x\nF(F(F({})))", ";".repeat(count))
    });
}

#[test]
fn conditions() {
    check_declarations([256, 257], "nested more than 256 deep", |depth| {
        format!("#if {}\n#endif", nested("(", "1", ")", depth))
    });
}

#[test]
fn brackets() {
    check_declarations([256, 257], "256 levels", |depth| format!("static int x = {};", nested("(", "1", ")", depth)));
}

#[test]
fn operators() {
    check_declarations([4096, 4097], "4096 operators", |count| format!("static int x = 1{};", " + 1".repeat(count)));
}

#[test]
fn dimensions() {
    check_declarations([64, 65], "too many dimensions", |count| format!("typedef int T{};", "[1]".repeat(count)));
}

#[test]
fn instantiation_depth() {
    check_declarations([255, 256], "maximum depth of 256", |depth| {
        format!(
            "template <int N> struct S {{ static const int value = S<N - 1>::value; }};
            template <> struct S<0> {{ static const int value = 0; }};
            static int x = S<{depth}>::value;"
        )
    });
}

#[test]
fn instantiations() {
    check_declarations([15, 16], "more than 65536 times", |levels| {
        format!(
            "template <int N, int K> struct S {{ static const int v = S<N - 1, 2 * K>::v + S<N - 1, 2 * K + 1>::v; }};
            template <int K> struct S<0, K> {{ static const int v = 1; }};
            static int x = S<{levels}, 0>::v;"
        )
    });
}

#[test]
fn default_arguments_count_as_instantiations() {
    check_declarations([16, 17], "more than 65536 times", |levels| {
        chain("int f0() { return 1; }", "int f§(int x = f@() + f@()) { return x; }", levels)
            + &format!("\nint unused() {{ return f{levels}(); }}")
    });
}

#[test]
fn type_depth() {
    check_declarations([255, 256], "nested more than 256 deep", |depth| {
        chain("struct S0 { int x; };", "struct S§ { S@ x; };", depth)
    });
}

#[test]
fn members() {
    check_declarations([15, 16], "more than 65536 members", |depth| {
        chain("struct S0 {};", "struct S§ { S@ x, y; };", depth)
    });
}

#[test]
fn type_size() {
    check_declarations([1 << 28, (1 << 28) + 1], "more than 268435456 scalars", |count| {
        format!("typedef int T[{count}];")
    });
}

#[test]
fn variable_size() {
    check_declarations([1 << 20, (1 << 20) + 1], "more than 1048576 scalars", |count| {
        format!("static int x[{count}];")
    });
}

#[test]
fn scalars_taken_apart() {
    check_declarations([2, 3], "more than 2097152 scalars in all", |count| {
        let copies = "{ Large copy = {large}; }".repeat(count);
        format!("typedef int Large[1 << 20]; static Large large; void f() {{ {copies} }}")
    });
}

#[test]
fn parts_of_a_uniform_that_holds_resources() {
    check_declarations([(1 << 16) - 1, 1 << 16], "small, fixed size", |count| {
        format!("struct S {{ Texture2D texture; int numbers[{count}]; }}; S s;")
    });
}

#[test]
fn copies_of_resources() {
    check(&Folder::new(), [1 << 12, (1 << 18) + 1], "more than 262144 scalars", |count| {
        format!("struct S {{ uint x[{count}]; }}; RWStructuredBuffer<S> b;") + &entry_point("b[0] = b[1];")
    });
}

#[test]
fn inlining() {
    check(&Folder::new(), [14, 23], "more than 4194304 operations", |levels| {
        chain("void f0() {}", "void f§() { f@(); f@(); }", levels) + &entry_point(&format!("f{levels}();"))
    });
}

#[test]
fn a_loop_too_long_to_unroll_stays_a_loop() {
    let folder = Folder::new();
    let size = |count: u32| {
        let body = format!("[unroll] for (uint i = 0; i < {count}; i++) Out[i] = i;");
        folder.write("main.hlsl", "RWBuffer<uint> Out;".to_owned() + &entry_point(&body));
        folder.succeed("hlslc -T cs_6_0 -Fo - main.hlsl").len()
    };
    assert!(size(2000) > 20_000 && size(4_000_000_000) < 5000);
}

#[test]
fn errors() {
    let folder = Folder::new();
    for (count, is_cut) in [(100, false), (101, true)] {
        folder.write("main.hlsl", entry_point(&"x;".repeat(count)));
        let errors = folder.fail(COMPILE);
        assert_eq!((errors.matches("undeclared").count(), errors.contains("more than 100 errors")), (100, is_cut));
    }
}
