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
