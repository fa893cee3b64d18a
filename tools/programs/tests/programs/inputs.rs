//! Where an input comes from, and how it was saved.

use crate::support::{Folder, SHADER};
use std::fs::File;

#[test]
fn standard_input_is_a_source() {
    let folder = Folder::new();
    let source = File::open(folder.0.join("good.hlsl")).unwrap();
    let piped = folder.command("hlslc -T cs_6_0 -Fo - -").stdin(source).output().unwrap();
    assert_eq!(piped.stdout, folder.succeed("hlslc -T cs_6_0 -Fo - good.hlsl"));
}

#[test]
fn a_folder_with_the_name_of_an_include_does_not_end_the_search() {
    let folder = Folder::new();
    for name in ["shader.h", "include"] {
        std::fs::create_dir(folder.0.join(name)).unwrap();
    }
    folder.write("include/shader.h", format!("#pragma once\n{SHADER}"));
    folder.write("main.hlsl", "#include \"shader.h\"\n#include \"include/../include/shader.h\"\n");
    let expected = folder.succeed("hlslc -T cs_6_0 -Fo - good.hlsl");
    assert_eq!(folder.succeed("hlslc -T cs_6_0 -I include -Fo - main.hlsl"), expected);
}

#[test]
fn data_may_have_a_byte_order_mark_and_any_line_breaks() {
    let folder = Folder::new();
    for end in ["\n", "\r\n", "\r"] {
        folder.write("data.txt", format!("\u{feff}dispatch 1{end}Out = 0 # first{end}5{end}"));
        assert_eq!(folder.succeed("hlsl-run good.hlsl --data data.txt"), b"Out = 7 5\n");
    }
}

#[test]
fn a_source_gives_the_same_bytes_however_it_was_saved() {
    let folder = Folder::new();
    let expected = folder.succeed("hlslc -T cs_6_0 -Fo - good.hlsl");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let marked = format!("\u{feff}{SHADER}");
    for contents in [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(SHADER, u16::to_le_bytes),
        [b"// \xa9 caf\xe9\n", SHADER.as_bytes()].concat(),
        SHADER.replace('\n', "\r\n").into_bytes(),
        format!("// first\n{SHADER}").replace('\n', "\r").into_bytes(),
        SHADER.trim_end().into(),
    ] {
        folder.write("mes nuances/été.h", &contents);
        for main in [contents, "#include \"mes nuances\\été.h\"".into()] {
            folder.write("main.hlsl", main);
            assert_eq!(folder.succeed("hlslc -T cs_6_0 -Fo - main.hlsl"), expected);
        }
    }
}

#[test]
fn neither_the_working_folder_nor_the_locale_changes_the_bytes() {
    let folder = Folder::new();
    folder.write("inner/main.hlsl", SHADER.replace('7', "7.5f * 2"));
    for target in ["", " -spirv"] {
        let mut elsewhere = folder.command(&format!("hlslc -T cs_6_0{target} -Fo - main.hlsl"));
        let output = elsewhere.current_dir(folder.0.join("inner")).env("LC_ALL", "de_DE.UTF-8").output().unwrap();
        assert_eq!(output.stdout, folder.succeed(&format!("hlslc -T cs_6_0{target} -Fo - inner/main.hlsl")));
    }
}

#[test]
fn an_include_is_found_in_another_letter_case() {
    let folder = Folder::new();
    folder.write("common/shader.h", SHADER);
    folder.write("main.hlsl", "#include \"Common/Shader.H\"");
    let finished = folder.run("hlslc -T cs_6_0 -WX -Fo - main.hlsl");
    assert_eq!(finished.output, folder.succeed("hlslc -T cs_6_0 -Fo - good.hlsl"));
    let ignores_case = folder.0.join("COMMON").exists();
    assert!(ignores_case || finished.errors.contains("the file that exists, 'common/shader.h'"), "{}", finished.errors);
}

#[test]
fn a_pasted_character_is_named() {
    let folder = Folder::new();
    for (source, message) in [
        ("int\u{a0}a;".as_bytes(), "1:4: error: unexpected no-break space (U+00A0)"),
        ("#define\u{a0}A".as_bytes(), "1:8: error: unexpected no-break space (U+00A0)"),
        ("#pragma\u{a0}once".as_bytes(), "1:8: error: unexpected no-break space (U+00A0)"),
        ("#include “a.h”".as_bytes(), "1:10: error: unexpected left curly quote (U+201C)"),
        ("int a = 2 – 1;".as_bytes(), "1:11: error: unexpected en dash (U+2013); use -"),
        (b"int\xa0a;", "1:4: error: unexpected byte that is not UTF-8"),
    ] {
        folder.write("main.hlsl", source);
        let errors = folder.fail("hlslc -T cs_6_0 -Fo out main.hlsl");
        assert!(errors.contains(message) && errors.matches("error:").count() == 1, "{errors}");
    }
}

#[test]
fn the_value_of_a_flag_is_not_taken_for_a_profile() {
    let folder = Folder::new();
    folder.succeed("hlslc -T cs_6_0 -Fo good.dxil good.hlsl");
    let plain = folder.succeed("hlsl-translate --import-dxil good.dxil");
    assert_eq!(folder.succeed("hlsl-translate --import-dxil -D AT -I DEEP good.dxil"), plain);
}
