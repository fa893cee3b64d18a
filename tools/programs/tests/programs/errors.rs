//! Each kind of bad input gets its whole message and exit status 1, and leaves an earlier output intact.

use crate::support::{Folder, SHADER};

/// The error for a shader, which must be the same on both targets.
fn refusal(source: &str) -> String {
    let folder = Folder::new();
    folder.write("bad.hlsl", source);
    let errors = folder.fail("hlslc -T cs_6_0 -Fo out bad.hlsl");
    assert_eq!(folder.fail("hlslc -T cs_6_0 -spirv -Fo out bad.hlsl"), errors);
    errors
}

#[test]
fn a_syntax_error_shows_its_line() {
    assert_eq!(
        refusal(&SHADER.replace("= 7", "= (7")),
        "bad.hlsl:3:26: error: expected ')'\nvoid main() { Out[0] = (7; }\n                         ^\n"
    );
}

#[test]
fn a_type_error_shows_its_line() {
    assert_eq!(
        refusal(&SHADER.replace("= 7", "= Out")),
        "bad.hlsl:3:22: error: cannot implicitly convert from 'RWBuffer<uint>' to 'uint'\n\
         void main() { Out[0] = Out; }\n                     ^\n"
    );
}

#[test]
fn an_error_of_a_pass_shows_its_line_and_the_calls() {
    let source = "RWBuffer<uint> A, B;\nuint get(bool first) {\n  RWBuffer<uint> chosen = B;\n  if (first) chosen = A;\n  \
                  return chosen[0];\n}\n[numthreads(1, 1, 1)] void main() { A[1] = get(A[2] > 0); }\n";
    assert_eq!(
        refusal(source),
        "bad.hlsl:5:16: error: this resource may be 'A' or 'B'; it must resolve to one resource or one array of them\n  \
         return chosen[0];\n               ^\n\
         bad.hlsl:7:44: note: called from here\n\
         [numthreads(1, 1, 1)] void main() { A[1] = get(A[2] > 0); }\n                                           ^\n"
    );
}

#[test]
fn a_feature_that_is_not_supported_says_so() {
    assert_eq!(
        refusal(&SHADER.replace("Out[0] = 7;", "int none[0];")),
        "bad.hlsl:3:15: error: an array of no elements is not supported yet\nvoid main() { int none[0]; }\n              ^\n"
    );
    let folder = Folder::new();
    assert_eq!(
        folder.fail("hlslc -T lib_6_2 -Fo out good.hlsl"),
        "hlslc: error: a library needs shader model 6.3 or newer\n"
    );
}

#[test]
fn a_missing_include_shows_its_line() {
    assert_eq!(
        refusal("#include \"absent.h\"\n"),
        "bad.hlsl:1:10: error: 'absent.h' file not found\n#include \"absent.h\"\n         ^\n"
    );
}

#[test]
fn a_missing_entry_point_is_named() {
    assert_eq!(
        Folder::new().fail("hlslc -T cs_6_0 -E other -Fo out good.hlsl"),
        "error: missing entry point definition 'other'\n"
    );
}

#[test]
fn a_missing_file_is_named() {
    let folder = Folder::new();
    for line in ["hlslc -T cs_6_0 -Fo out", "hlsl-opt -o out", "hlsl-translate --export-dxil -o out"] {
        let program = line.split(' ').next().unwrap();
        let errors = folder.fail(&format!("{line} absent"));
        assert!(errors.starts_with(&format!("{program}: error: cannot read 'absent': ")), "{errors}");
    }
    assert_eq!(folder.fail("hlslc -T cs_6_0 -Fo out"), "hlslc: error: no input file\n");
}

#[test]
fn an_unknown_flag_is_named() {
    let folder = Folder::new();
    assert_eq!(
        folder.fail("hlslc -T cs_6_0 -Fo out -spriv good.hlsl"),
        "hlslc: error: unknown flag '-spriv'; did you mean '-spirv'?\n"
    );
    assert_eq!(
        folder.fail("hlsl-translate --import-hlsl -T cs_6_0 -o out -spriv good.hlsl"),
        "hlsl-translate: error: unknown flag '-spriv'; did you mean '-spirv'?\n"
    );
    let errors = folder.fail("hlsl-translate --export-dixl -o out");
    assert!(errors.starts_with("hlsl-translate: error: unexpected argument '--export-dixl'"), "{errors}");
    let errors = folder.fail("hlsl-opt --lower-too=dx -o out");
    assert!(errors.contains("Unknown command line argument '--lower-too=dx'"), "{errors}");
}

#[test]
fn malformed_ir_shows_its_line() {
    let folder = Folder::new();
    folder.write("bad.mlir", "hlsl.func @f() {\n  hlsl.return %x : f32\n}\n");
    let expected = "bad.mlir:2:15: error: use of undeclared SSA value name\n  hlsl.return %x : f32\n              ^\n";
    assert_eq!(folder.fail("hlsl-opt -o out bad.mlir"), expected);
    assert_eq!(folder.fail("hlsl-translate --export-spirv -o out bad.mlir"), expected);
}

#[test]
fn ir_of_the_wrong_stage_says_how_to_lower_it() {
    let folder = Folder::new();
    folder.succeed("hlsl-translate --import-hlsl -T cs_6_0 -o high.mlir good.hlsl");
    folder.succeed("hlsl-opt --lower-to=spirv -o spirv.mlir high.mlir");
    folder.succeed("hlsl-opt --lower-to=resource -o half.mlir high.mlir");
    for (export, file, dialect) in [("dxil", "half", "dx"), ("llvm", "spirv", "dx"), ("spirv", "half", "spirv")] {
        let errors = folder.fail(&format!("hlsl-translate --export-{export} -o out {file}.mlir"));
        let advice = format!("error: the module is not in the {dialect} dialect; 'hlsl-opt --lower-to={dialect}'");
        assert!(errors.starts_with(&format!("{file}.mlir:")) && errors.contains(&advice), "{errors}");
    }
    let errors = folder.fail("hlsl-opt --lower-to=dx -o out spirv.mlir");
    assert!(errors.contains("error: the module is already lowered to 'spirv', so it cannot be lowered to 'dx'"));
}

#[test]
fn warnings_can_be_hidden_or_made_errors() {
    let folder = Folder::new();
    folder.write("warns.hlsl", SHADER.replace("= 7", "= uint2(7, 8)"));
    let shown = folder.run("hlslc -T cs_6_0 -Fo new warns.hlsl");
    assert_eq!(shown.status, Some(0));
    assert!(shown.errors.starts_with("warns.hlsl:3:") && shown.errors.contains("[-Wconversion]"), "{}", shown.errors);
    for flags in ["-no-warnings", "-Wno-conversion", "-WX -Wno-conversion"] {
        folder.succeed(&format!("hlslc -T cs_6_0 {flags} -Fo new warns.hlsl"));
    }
    for flags in ["-WX", "-Werror=conversion"] {
        assert!(folder.fail(&format!("hlslc -T cs_6_0 {flags} -Fo out warns.hlsl")).contains(": error: "));
    }
    assert_eq!(folder.run("hlslc -T cs_6_0 -WX -Wno-error=conversion -Fo new warns.hlsl").errors, shown.errors);
}
