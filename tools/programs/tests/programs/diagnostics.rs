//! The forms of diagnostics, the flags that control warnings, and the reproducer.

use crate::support::{Folder, SHADER};
use serde_json::{Value, json};

const COMPILE: &str = "hlslc -T cs_6_0 -Fo out main.hlsl";

fn with_header(header: &str) -> Folder {
    let folder = Folder::new();
    folder.write("header.h", header);
    folder.write("main.hlsl", format!("#include \"header.h\"\n{SHADER}"));
    folder
}

#[test]
fn each_format_has_its_heading() {
    let folder = with_header("int a = b;");
    for (format, heading) in [("clang", "header.h:1:9:"), ("msvc", "header.h(1,9):"), ("vi", "header.h +1:9:")] {
        assert_eq!(
            folder.fail(&format!("{COMPILE} -fdiagnostics-format={format}")),
            format!(
                "In file included from main.hlsl:1:\n{heading} error: use of undeclared identifier 'b'\nint a = b;\n        ^\n"
            )
        );
    }
}

#[test]
fn json_has_one_object_on_each_line() {
    let folder = with_header("#define V int2(1, 2)\nstatic int a = V;\nstatic int a;");
    let errors = folder.fail(&format!("{COMPILE} -fdiagnostics-format=json"));
    let objects: Vec<Value> = errors.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let at = |file, line, column| json!({ "file": file, "line": line, "column": column });
    assert_eq!(
        (objects.len(), &objects[0]["severity"], &objects[0]["flag"]),
        (2, &json!("warning"), &json!("conversion"))
    );
    let expected = json!({
        "severity": "error", "flag": null, "message": "redefinition of 'a'", "location": at("header.h", 3, 12),
        "included_from": [at("main.hlsl", 1, 10)],
        "notes": [{ "message": "previous definition is here", "location": at("header.h", 2, 12) }],
    });
    assert_eq!(objects[1], expected);
}

#[test]
fn only_a_flag_colours_a_pipe_and_the_source_never_does() {
    let folder = with_header("int a = b; // \x1b[2J");
    assert!(!folder.fail(COMPILE).contains('\x1b'));
    let coloured = folder.fail(&format!("{COMPILE} -fdiagnostics-color"));
    assert!(coloured.contains("\x1b[1;31merror:\x1b[0m") && !coloured.contains("\x1b[2J"));
}

#[test]
fn flags_and_pragmas_decide_what_a_warning_is() {
    let (lossy, unset) = ("static int a = 1.5;", "int f() { int a; return a; }");
    let (typename, literal) = ("template <class T> T::U f();", "static uint a = 0x80000000;");
    let pragma = |action| format!("#pragma dxc diagnostic {action} \"-Wconversion\"\n{lossy}");
    for (header, flags, expected) in [
        (lossy, "", "warning"),
        (lossy, "-WX", "error"),
        (lossy, "-WX -Wno-error=conversion", "warning"),
        (lossy, "-WX -Wno-conversion", ""),
        (lossy, "-Wno-everything -Wliteral-conversion", "warning"),
        (lossy, "-WX -no-warnings", ""),
        (unset, "-WX", "warning"),
        (unset, "-Werror=uninitialized", "error"),
        (typename, "-no-warnings", "error"),
        (typename, "-Wno-error=dxc-compat", "warning"),
        (typename, "-Wno-dxc-compat", ""),
        (literal, "-WX", ""),
        (literal, "-Whlsl-legacy-literal", "warning"),
        (&pragma("ignored"), "-WX", ""),
        (&pragma("warning"), "-WX", "warning"),
        (&pragma("error"), "-Wno-conversion", "error"),
    ] {
        let finished = with_header(header).run(format!("{COMPILE} {flags}").trim_end());
        let given = ["error", "warning"].into_iter().find(|kind| finished.errors.contains(&format!(" {kind}: ")));
        let status = Some(i32::from(expected == "error"));
        assert_eq!((given.unwrap_or(""), finished.status), (expected, status), "{header} with {flags}");
    }
}

#[test]
fn a_reproducer_compiles_alone_to_the_same_bytes() {
    let folder = with_header("#define ROOT \"DescriptorTable(\" \"UAV(u0))\"");
    let command = "hlslc -T cs_6_0 -rootsig-define ROOT -Fo -";
    let expected = folder.succeed(&format!("{command} --reproducer bug.hlsl main.hlsl"));
    folder.write("header.h", "#error gone");
    assert_eq!(folder.succeed(&format!("{command} bug.hlsl")), expected);
    assert!(String::from_utf8(folder.read("bug.hlsl")).unwrap().contains(r#""-rootsig-define", "ROOT""#));
}
