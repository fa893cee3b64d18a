//! The preprocessor, through the text that it prints and the diagnostics that it gives.

mod support;

use hlsl_language::SourceOptions;
use hlsl_syntax::{NoIncludes, Position, preprocess};
use support::{Files, headlines, run};

fn preprocess_files(files: &[(&str, &str)], options: &SourceOptions) -> (String, String) {
    let (text, messages) = run((files[0].0, files[0].1.as_bytes()), options, |input, sources, diagnostics| {
        preprocess(input, &mut Files(files), sources, diagnostics)
    });
    let words = text.lines().filter(|line| !line.starts_with("#line")).flat_map(str::split_whitespace);
    (words.collect::<Vec<_>>().join(" "), messages)
}

#[track_caller]
fn expands(source: &str, expected: &str) {
    assert_eq!(preprocess_files(&[("a", source)], &SourceOptions::default()), (expected.into(), String::new()));
}

fn messages(source: &str) -> String {
    preprocess_files(&[("a", source)], &SourceOptions::default()).1
}

#[track_caller]
fn refuses(source: &str, expected: &str) {
    assert_eq!(headlines(&messages(source)), [expected]);
}

#[test]
fn a_macro_does_not_expand_inside_itself() {
    expands("#define A B A\n#define B A B\nA", "A B A");
    expands("#define A A x\n#define F(v) v\nF(F(A))", "A x");
    expands("#define F(v) v G\n#define G(v) F(v)\nF(1)(2)", "1 2 G");
    expands("#define F(v) v\n#define OPEN F(OPEN\nOPEN)", "OPEN");
}

#[test]
fn a_function_macro_needs_its_parenthesis() {
    expands("#define F(v) a v b\nF F\n(1) F", "F a 1 b F");
    expands("#define F (v)\n#define G() 1\nF G()", "(v) 1");
}

#[test]
fn pasting_and_stringifying_take_arguments_as_written() {
    expands("#define A 1\n#define J(a, b) a ## b\n#define K(a, b) J(a, b)\nJ(A, A) K(A, A)", "AA 11");
    expands("#define J(a, b, c) [a ## b ## c]\nJ(,,) J(1,,) J(,2,) J(1,,3) J(x y,z,w v)", "[] [1] [2] [13] [x yzw v]");
    expands("#define J(a, b) a ## b\n1 J(>, >=) J(1, .5f)", "1 >>= 1.5f");
    expands("#define S(v) #v\nS( a  +/**/\"\\n\" ) S()", r#""a + \"\\n\"" """#);
    refuses("#define J(a, b) a ## b\nJ(x, +)", "a:2:1: error: pasting formed 'x+', an invalid preprocessing token");
}

#[test]
fn variadic_macros_keep_their_commas() {
    expands("#define F(a, ...) a(__VA_ARGS__)\nF(f) F(g, 1, (2, 3))", "f() g(1, (2, 3))");
    expands("#define F(a, rest...) f(a, ## rest)\nF(1) F(1, 2)", "f(1) f(1,2)");
}

#[test]
fn an_argument_is_expanded_once() {
    expands("#define TWICE(v) v v\nTWICE(__COUNTER__) __COUNTER__", "0 0 1");
}

#[test]
fn conditions_use_the_arithmetic_of_c() {
    for condition in [
        "-1 > 0u",
        "(2 + 3 * 4 << 1) == 28 && -7 / 2 == -3 && -8 >> 1 == -4",
        "1 || 1 / 0",
        "__GNUC__ == 4 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && defined(__FLT_MAX__)",
        "(0 ? 1 % 0 : 'a') == 97",
        "true && !UNDEFINED && !defined UNDEFINED && defined(__hlsl_dx_compiler) && DEFINED",
        "__HLSL_VERSION == 2021 && __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE && !defined(__spirv__)",
        "__has_include(\"a\") && !__has_include(<b/c.h>) && !__has_feature(x)",
    ] {
        expands(&format!("#define DEFINED defined(DEFINED)\n#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    refuses("#if 1 / 0\n#endif", "a:1:7: error: division by zero in preprocessor expression");
    refuses("#if 1 +\n#endif", "a:1:8: error: expected value in preprocessor expression");
}

#[test]
fn skipped_groups_need_not_be_valid() {
    expands("#if 0\ndon't\n#if (\n#bad\n#endif\n/*\n#endif */ \"/*\"\n#elif 1\na\n#elif 1/0\n#else\nb\n#endif", "a");
    refuses("#if 0\n", "a:1:2: error: unterminated conditional directive");
    refuses("#if 1\n#else\n#else\n#endif", "a:3:2: error: #else after #else");
}

#[test]
fn lines_are_spliced_anywhere() {
    expands("a_rather_long\\\n_name_in_two_lines+1.\\\n#INF+b+c+d", "a_rather_long_name_in_two_lines +1.#INF +b+c+d");
    expands("#define LO\\\r\nNG 1 +\\ \n+ \"a\\\nb\" // c \\\n d\nLONG", "1 ++ \"ab\"");
}

#[test]
fn other_encodings_are_read() {
    let utf16: Vec<u8> = "\u{feff}a /* é */ b".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"\xef\xbb\xbfa b", b"a /* \xa9\xe9 */ b"] {
        let (text, _) = run(("a", bytes), &SourceOptions::default(), |input, sources, diagnostics| {
            preprocess(input, &mut NoIncludes, sources, diagnostics)
        });
        assert_eq!(text, "#line 1 \"a\"\na b\n");
    }
}

#[test]
fn includes_are_searched_from_the_innermost_file_outwards() {
    let files = [
        ("src/main", "#define NAME <both>\n#include \"sub\\inner\"\n#include NAME"),
        ("src/sub/inner", "#include \"both\"\n#include \"outer\"\n#include \"listed\"\nVALUE __FILE__"),
        ("src/sub/both", "near"),
        ("src/outer", "outer"),
        ("include/both", "far"),
        ("include/listed", "listed"),
    ];
    let mut options = SourceOptions::default();
    options.defines = vec![("VALUE".into(), "7".into())];
    options.include_directories = vec!["include".into()];
    assert_eq!(preprocess_files(&files, &options).0, "near outer listed 7 \"src/sub/inner\" far");
}

#[test]
fn a_header_is_read_once_only_if_it_is_guarded() {
    let twice = |header| {
        let main = "#include \"h\"\n#include \"d/../h\"\n#include \"h\"";
        preprocess_files(&[("a", main), ("h", header), ("d/../h", header)], &SourceOptions::default()).0
    };
    assert_eq!(twice("#pragma once\nx"), "x");
    assert_eq!(twice("_Pragma(\"once\") x"), "x");
    assert_eq!(twice("#ifndef H\n#define H\nx\n#endif"), "x");
    assert_eq!(twice("#ifndef H\n#define H\nx\n#endif\ny"), "x y y y");
    assert_eq!(twice("#ifndef H\n#define H\nx\n#else\ny\n#endif"), "x y y");
}

#[test]
fn macros_can_be_saved() {
    expands("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1");
}

#[test]
fn runaway_input_is_stopped() {
    refuses("#include \"a\"\n#include \"a\"", "a:1:10: error: #include is nested more than 200 deep");
    let nested = format!("#define F(v) v\n{}1{}", "F(".repeat(300), ")".repeat(300));
    assert!(messages(&nested).contains("error: macro arguments are nested more than 256 deep"));
    let growing = format!("#define F(v) {}\nF(F(F(F(1))))", "v ".repeat(100));
    assert!(messages(&growing).contains("tokens"));
    let wide = format!("#define F(v) v\n{}1{}", "F(".repeat(100_000), ")".repeat(100_000));
    assert!(messages(&wide).contains("error: these nested macro arguments have more than 4194304 tokens"));
    refuses("/* a", "a:1:1: error: unterminated /* comment");
    refuses("#define F(v) v\nF(1", "a:2:1: error: unterminated call of the macro 'F'");
}

#[test]
fn a_diagnostic_shows_its_includes_and_macros() {
    let files = [("a", "\n#include \"h\""), ("h", "#define F(v) v\n#define G F(1, 2)\n\tG")];
    let expected = "In file included from a:2:\nh:3:2: error: too many arguments provided to the macro 'F'\n\tG\n\t^\n\
        h:2:11: note: expanded from macro 'G'\n#define G F(1, 2)\n          ^\n";
    assert_eq!(preprocess_files(&files, &SourceOptions::default()).1, expected);
}

#[test]
fn line_directives_move_positions_both_ways() {
    expands("#line 40 \"b\"\n__LINE__ __FILE__\n# 7\n__LINE__ __FILE__", "40 \"b\" 7 \"b\"");
    run(("a", b"#line 40 \"b\"\n\n#error here"), &SourceOptions::default(), |input, sources, diagnostics| {
        preprocess(input, &mut NoIncludes, sources, diagnostics);
        let (span, position) = (diagnostics.iter().next().unwrap().span, Position { file: "b", line: 41, column: 2 });
        assert_eq!((sources.position(span), sources.find(position)), (Some(position), Some(span)));
        assert_eq!(sources.find(Position { file: "a", line: 3, column: 2 }), None);
    });
}

#[test]
fn pragmas_control_warnings() {
    let source = "#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-W#warnings\"\n#warning hidden\n\
        #pragma dxc diagnostic pop\n#warning shown";
    refuses(source, "a:5:2: warning: shown [-W#warnings]");
}
