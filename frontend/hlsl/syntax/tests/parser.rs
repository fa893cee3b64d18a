//! How the parser settles ambiguities, and how it fails.

mod support;

use hlsl_language::{LanguageVersion, SourceOptions};
use hlsl_syntax::ast::*;
use hlsl_syntax::{Interner, parse};
use support::{Files, headlines, run};

fn parse_as<T>(version: LanguageVersion, source: &str, look: impl FnOnce(&[Declaration<'_>]) -> T) -> (T, String) {
    let mut options = SourceOptions::default();
    options.version = version;
    run(("a", source.as_bytes()), &options, |input, sources, diagnostics| {
        let arena = bumpalo::Bump::new();
        look(parse(input, &mut Files(&[]), &Interner::new(&arena), sources, diagnostics).declarations)
    })
}

#[track_caller]
fn inspect<T>(source: &str, look: impl FnOnce(&[Declaration<'_>]) -> T) -> T {
    let (result, messages) = parse_as(LanguageVersion::V2021, source, look);
    assert!(!messages.contains("error"), "{messages}");
    result
}

#[track_caller]
fn refuses(source: &str, expected: &[&str]) {
    assert_eq!(headlines(&parse_as(LanguageVersion::V2021, source, |_| ()).1), expected);
}

/// An expression with every operation in parentheses, and `<n>` for n template arguments.
fn show(expression: &Expression<'_>) -> String {
    let segment = |it: &Segment<'_>| match it.arguments {
        Some(arguments) => format!("{}<{}>", it.name.symbol, arguments.len()),
        None => it.name.symbol.to_string(),
    };
    let list = |items: &[Expression<'_>]| items.iter().map(show).collect::<Vec<_>>().join(", ");
    match expression.kind {
        ExpressionKind::Integer(literal) => literal.value.to_string(),
        ExpressionKind::Float(value, _) => format!("{value:?}"),
        ExpressionKind::Name(path) => segment(&path.last),
        ExpressionKind::Unary(operator, operand) => format!("({}{})", operator.spelling(), show(operand)),
        ExpressionKind::Binary(operator, left, right) => format!("({} {operator} {})", show(left), show(right)),
        ExpressionKind::Assign(operator, left, right) => {
            format!("({} {}= {})", show(left), operator.map(|it| it.to_string()).unwrap_or_default(), show(right))
        }
        ExpressionKind::Conditional(test, yes, no) => format!("({} ? {} : {})", show(test), show(yes), show(no)),
        ExpressionKind::Call(callee, arguments) => format!("{}({})", show(callee), list(arguments)),
        ExpressionKind::Construct(_, arguments) => format!("construct({})", list(arguments)),
        ExpressionKind::Cast(_, operand) => format!("cast({})", show(operand)),
        ExpressionKind::Member { object, member, .. } => format!("{}.{}", show(object), segment(member)),
        other => panic!("{other:?}"),
    }
}

/// The last statement of the last function, looking into records and templates.
fn last_statement(declarations: &[Declaration<'_>]) -> Option<String> {
    declarations.iter().rev().find_map(|declaration| match declaration {
        Declaration::Template(template) => last_statement(&[template.declaration]),
        Declaration::Record(record) => last_statement(record.members?),
        Declaration::Function(function) => match function.body?.statements.last()?.kind {
            StatementKind::Expression(expression) => Some(show(expression)),
            StatementKind::Declarations(declarations) => Some(format!("declares {}", declarations.len())),
            other => panic!("{other:?}"),
        },
        _ => None,
    })
}

#[track_caller]
fn reads(before: &str, statements: &str, expected: &str) {
    assert_eq!(inspect(&format!("{before} void main() {{ {statements}; }}"), last_statement).unwrap(), expected);
}

#[test]
fn operators_have_the_precedence_of_c() {
    reads("", "a = b >>= c || d && e >= f >> 1 - g * -h", "(a = (b >>= (c || (d && (e >= (f >> (1 - (g * (-h)))))))))");
    reads("", "a - b - c ? d : e ? f : g = h", "(((a - b) - c) ? d : (e ? f : (g = h)))");
}

#[test]
fn a_literal_can_be_swizzled() {
    reads("", "1.xx + 1..rr + 2.5f.x", "((1.xx + 1.0.rr) + 2.5.x)");
}

#[test]
fn only_a_type_in_parentheses_is_a_cast() {
    reads("", "(T)-x", "(T - x)");
    reads("typedef int T;", "(T)-x", "cast((-x))");
    reads("typedef int T;", "int T; (T)-x", "(T - x)");
    reads("typedef int T;", "{ int T; } (T)-x", "cast((-x))");
    reads("", "float vector, sample; (vector)-(sample)-x", "((vector - sample) - x)");
    reads("", "(float2(1, 2)).x + (float[2])-x", "(construct(1, 2).x + cast((-x)))");
    reads(
        "namespace N { struct B { enum E { V }; }; } using namespace N; struct D : B {};",
        "(D::E)-(D::V)-1",
        "(cast((-V)) - 1)",
    );
    reads("template<typename T>", "(T::x)-(typename T::y)-1", "(x - cast((-1)))");
}

#[test]
fn only_a_template_takes_arguments() {
    reads("", "g(f < a, b > (c))", "g((f < a), (b > c))");
    reads("template<int A, int B> int f(int);", "g(f < a, b > (c))", "g(f<2>(c))");
    reads("template<int A> int f(int);", "f<(a > b)>(c) > d", "(f<1>(c) > d)");
    reads(
        "",
        "g(a.x < float(b), c > d) + a.Load<vector<int, 2>>(0)",
        "(g((a.x < construct(b)), (c > d)) + a.Load<1>(0))",
    );
    reads("", "misspelt<float>(a)", "misspelt<1>(a)");
    reads("", "vk::RawBufferLoad<float>(a)", "RawBufferLoad<1>(a)");
    reads("", "Buffer<vector<int, 2>>a=b, c", "declares 2");
}

#[test]
fn a_declared_name_may_stand_in_parentheses() {
    reads("typedef int (T); float (f)(float (a));", "T (b) = 1, (c)[2]", "declares 2");
    reads("", "f(b)", "f(b)");
}

#[test]
fn calling_a_conversion_function_is_a_cast() {
    reads("", "s.operator float().x", "cast(s).x");
}

#[test]
fn a_method_sees_the_members_that_follow_it() {
    let source = "struct S { void f() { (T)-g<1>(2); } typedef int T; template<int N> int g(int); };";
    assert_eq!(inspect(source, last_statement).unwrap(), "cast((-g<1>(2)))");
}

#[test]
fn a_colon_starts_a_width_or_an_annotation() {
    inspect("struct S { int a : 3, : 2 * N, b : NAME; }; Buffer c : register(ps, T2[1], space3);", |declarations| {
        let [Declaration::Record(record), Declaration::Variable(buffer)] = declarations else { panic!() };
        let widths = record.members.unwrap().iter().map(|member| match member {
            Declaration::Variable(field) => field.bit_width.map(show),
            other => panic!("{other:?}"),
        });
        assert_eq!(widths.collect::<Vec<_>>(), [Some("3".into()), Some("(2 * N)".into()), None]);
        let [Annotation::Register(register)] = buffer.annotations else { panic!() };
        assert_eq!((register.slot, register.space), (Some(('t', 2)), Some(3)));
    });
}

#[test]
fn pack_matrix_applies_to_the_types_that_follow_it() {
    let source = "float2x2 a; static\n#pragma pack_matrix(row_major)\nfloat2x2\n#pragma pack_matrix(column_major)\nb;";
    inspect(source, |declarations| {
        let [Declaration::Variable(first), Declaration::Variable(second)] = declarations else { panic!() };
        assert_eq!((first.ty.pack_matrix, second.ty.pack_matrix), (None, Some(Orientation::RowMajor)));
    });
}

#[test]
fn effect_syntax_leaves_only_the_variables() {
    let source = "float a <string name = \"x\";> = 1; sampler b = sampler_state { Texture = <t>; }; \
        SamplerState c { Filter = POINT; }; BlendState d { On[0] = TRUE; }; technique10 e { pass f { g(); } }";
    assert_eq!(inspect(source, |declarations| declarations.len()), 3);
}

#[test]
fn parsing_goes_on_after_an_error() {
    refuses(
        "void f() {\n  a = ;\n  for (int i = ); i; ) { b; }\n  c\n  if (d) { e(; }\n}\n}\nlong g;\nint *h;",
        &[
            "a:2:7: error: expected expression",
            "a:3:16: error: expected expression",
            "a:3:22: error: expected expression",
            "a:5:3: error: expected identifier",
            "a:7:1: error: expected a type",
            "a:8:1: error: 'long' is a reserved keyword in HLSL",
            "a:9:5: error: pointers are unsupported in HLSL",
        ],
    );
    refuses(
        "struct S {}\nvoid f() { g()\n}",
        &["a:1:12: error: expected ';' after the definition of a type", "a:2:15: error: expected ';' after expression"],
    );
}

#[test]
fn newer_syntax_needs_a_newer_version() {
    let messages = parse_as(LanguageVersion::V2018, "template<typename T> void f();", |_| ()).1;
    assert_eq!(headlines(&messages), ["a:1:1: error: templates need HLSL 2021 or later (-HV 2021)"]);
}

#[test]
fn a_long_block_is_not_a_deep_one() {
    reads("namespace N { typedef int T; }", &("N::T a; ".repeat(5000) + "N::T b, c"), "declares 2");
}

#[test]
fn nesting_is_bounded() {
    let check = || {
        for piece in
            ["(", "-", "{", "a + ", "a = ", "a ? b : ", "a[", "if (a) ", "if (a); else ", "struct S { ", "(vector<"]
        {
            let messages = parse_as(LanguageVersion::V2021, &format!("void f() {{ {}", piece.repeat(10_000)), |_| ()).1;
            assert!(messages.contains("error: "), "{piece}");
        }
    };
    std::thread::Builder::new().stack_size(16 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn no_prefix_or_gap_makes_the_parser_panic_or_loop() {
    let source = "#define F(x, ...) #x x ## 1\n#if defined(F) && 'a'\nnamespace N { template<typename T, int M = 2> \
        struct S : B<T> { T a : 3; T operator>>(T b) const { return (T)b.template c<1>(\"é\\x41\") >= 1.5e3f; } }; }\n\
        #endif\ncbuffer C : register(b1, space2) { float2 d : packoffset(c1.y); } enum class E : uint { G = F(1) };\n\
        [numthreads(1, 1, 1)] void f(in out float e[2] : E) { [unroll] for (int i; ; ) switch (i) { case 1: break; } }";
    for (index, character) in source.char_indices() {
        let (before, after) = (&source[..index], &source[index + character.len_utf8()..]);
        for text in [before.to_owned(), [before, after].concat(), [before, "\\\n", after].concat()] {
            let messages = parse_as(LanguageVersion::V2021, &text, |_| ()).1;
            assert!(messages.is_empty() || messages.starts_with("a:"), "{messages}");
        }
    }
}
