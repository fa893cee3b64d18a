//! `--batch`: its file, its outputs and what it reports.

use crate::support::Folder;
use serde_json::Value;

/// `UNUSED` changes the text but not the program.
pub const LIT: &str = "#include <light.h>\n\
    float unused() { return UNUSED; }\n\
    float4 main(float4 color : COLOR) : SV_Target { return color * LIGHTS + BIAS; }\n";
pub const CONFIG: &str = "lit.hlsl -T ps -D UNUSED={0,1} -D LIGHTS={1,2,4}\ngood.hlsl -T cs\n";
pub const BUILD: &str = "hlslc --batch a.cfg --out-dir built -I near -I far";

pub fn project() -> Folder {
    let folder = Folder::new();
    folder.write("lit.hlsl", LIT);
    folder.write("far/light.h", "#pragma once\n#define BIAS 0.5\n");
    folder.write("a.cfg", CONFIG);
    folder
}

pub fn index(folder: &Folder) -> Vec<Value> {
    let index: Value = serde_json::from_slice(&folder.read("built/index.json")).unwrap();
    assert_eq!(index["version"], 1);
    index["shaders"].as_array().unwrap().clone()
}

pub fn text<'v>(entry: &'v Value, name: &str) -> &'v str {
    entry[name].as_str().unwrap()
}

/// What the command for one entry of the index gives.
pub fn compiled_alone(folder: &Folder, entry: &Value) -> Vec<u8> {
    let defines: String = text(entry, "defines").split_whitespace().map(|define| format!(" -D{define}")).collect();
    let target = if entry["target"] == "spirv" { " -spirv" } else { "" };
    let [profile, name, source] = ["profile", "entry_point", "source"].map(|name| text(entry, name));
    folder.succeed(&format!("hlslc -I near -I far -T {profile} -E {name}{defines}{target} -Fo - {source}"))
}

pub fn check_outputs(folder: &Folder) {
    for entry in index(folder) {
        assert_eq!(folder.read(&format!("built/{}", text(&entry, "file"))), compiled_alone(folder, &entry), "{entry}");
    }
}

/// The counts in the summary of a build that succeeds.
pub fn counts(folder: &Folder, command: &str) -> String {
    let summary = String::from_utf8(folder.succeed(command)).unwrap();
    summary.lines().next().unwrap().split_once(": ").unwrap().1.trim_end_matches(", 0 failed").to_owned()
}

#[test]
fn each_output_is_that_of_its_single_compile_and_one_program_is_compiled_once() {
    let folder = project();
    assert_eq!(
        counts(&folder, &format!("{BUILD} --targets dxil,spirv --jobs 4")),
        "8 compiled, 6 known programs, 0 unchanged"
    );
    assert_eq!(index(&folder).len(), 14);
    assert_eq!(index(&folder)[2]["defines"], "LIGHTS=2 UNUSED=0");
    check_outputs(&folder);

    let whole: Value = serde_json::from_slice(&folder.read("built/index.json")).unwrap();
    let alone: Value = serde_json::from_slice(&folder.succeed("hlslc -T cs_6_5 --reflect - good.hlsl")).unwrap();
    assert_eq!(whole["reflections"][text(&index(&folder)[12], "reflection")], alone);
    assert_eq!(whole["reflections"].as_object().unwrap().len(), 4);
}

#[test]
fn lines_name_their_outputs_as_for_shadermake() {
    let folder = project();
    folder.write("deep/er.hlsl", "[numthreads(1, 1, 1)] void first() {}\n[numthreads(2, 1, 1)] void second() {}");
    folder.write(
        "a.cfg",
        "\u{feff}// A comment\r\n\tdeep\\er.hlsl -T cs -E {first,second} // another\r\n\
         deep/er.hlsl --profile=cs -m 6_0 -Efirst -O0 -o \"my folder\" -s _old\r\n\
         #ifdef ON\n#if 0\nmissing.hlsl -T cs\n#else\ngood.hlsl -T cs_6_6\ngood.hlsl -T cs -m 6_6\n#endif\n#else\nmissing.hlsl -T cs\n#endif",
    );
    folder.succeed(&format!("{BUILD} -D ON"));
    let entries =
        index(&folder).into_iter().map(|entry| format!("{} {}", text(&entry, "file"), text(&entry, "profile")));
    assert_eq!(
        entries.collect::<Vec<_>>(),
        [
            "deep/er_first.dxil cs_6_5",
            "deep/er_second.dxil cs_6_5",
            "my folder/er_first_old.dxil cs_6_0",
            "good.dxil cs_6_6"
        ]
    );
}

#[test]
fn a_blob_holds_the_permutations_by_their_sorted_defines() {
    let folder = project();
    folder.succeed(&format!("{BUILD} --blobs --out-ext .bin"));
    let (entries, mut expected) = (index(&folder), b"NVSP".to_vec());
    for entry in &entries[..6] {
        let (defines, bytes) = (text(entry, "defines"), compiled_alone(&folder, entry));
        expected.extend([defines.len(), bytes.len()].into_iter().flat_map(|size| (size as u32).to_le_bytes()));
        expected.extend(defines.bytes().chain(bytes));
    }
    assert_eq!(folder.read("built/lit.bin"), expected);
    assert_eq!(folder.read("built/good.bin"), compiled_alone(&folder, &entries[6]));

    folder.write("lit.hlsl", format!("#if LIGHTS == 4\n#error no\n#endif\n{LIT}"));
    assert_eq!(folder.run(&format!("{BUILD} --blobs --out-ext .bin")).status, Some(1));
    assert_eq!(folder.read("built/lit.bin"), expected);
}

#[test]
fn an_error_is_shown_once_and_stops_nothing_else() {
    let folder = project();
    folder.write("bad.hlsl", "#if A\n#error not yet\n#endif\n[numthreads(1, 1, 1)] void main() {}\n");
    folder.write("a.cfg", "bad.hlsl -T cs -D A={0,1} -D B={1,2,3,4,5,6,7}\nmissing.hlsl -T cs\ngood.hlsl -T cs\n");
    let finished = folder.run(BUILD);
    let notes: String = (1..6).map(|b| format!("a.cfg:1: note: in bad.hlsl -T cs_6_5 -E main A=1 B={b}\n")).collect();
    let expected = format!(
        "bad.hlsl:2:2: error: not yet\n#error not yet\n ^\n{notes}note: and in 2 more\n\
         error: cannot read 'missing.hlsl': No such file or directory\na.cfg:2: note: in missing.hlsl -T cs_6_5 -E main\n"
    );
    assert_eq!((finished.status, finished.errors), (Some(1), expected));
    assert!(
        String::from_utf8(finished.output)
            .unwrap()
            .contains("2 compiled, 6 known programs, 0 unchanged, 8 failed\nThe slowest:\n")
    );
    let entries = index(&folder);
    assert_eq!(entries.iter().filter(|entry| entry["errors"].is_array()).count(), 8);
    assert_eq!(folder.read("built/good.dxil"), compiled_alone(&folder, &entries[15]));
}

#[test]
fn a_bad_line_is_refused_by_its_number_before_anything_is_built() {
    let folder = project();
    for (line, message) in [
        ("good.hlsl", "the line has no -T, such as '-T ps'"),
        ("-T cs good.hlsl", "expected a source file first"),
        ("good.hlsl -T cs -D", "'-D' needs a value"),
        ("good.hlsl -T cs -x", "unexpected '-x': a line takes -T, -m, -E, -D, -O, -o and -s"),
        ("good.hlsl -T cs -D A={0,1", "a '{' is not closed"),
        ("good.hlsl -T cs -D A={0,{1,2}}", "braces must come in pairs, and cannot nest"),
        ("good.hlsl -T cs -o \"a", "a quote is not closed"),
        ("good.hlsl -T cs -o ../up", "an output must stay inside the output folder"),
        ("good.hlsl -T {cs,xs} -s x", "invalid value 'xs_6_5' for -T: expected a profile such as cs_6_0"),
        ("good.hlsl -T cs -m 6_0", "'good.dxil' is also written by line 1; -s or -o tells them apart"),
        (&"{0,1,2,3}".repeat(40), "there are more than 16777216 permutations"),
        ("#endif", "this #endif has no #if"),
        ("#ifdef A", "this condition has no #endif"),
        ("#if A > 1", "expected #ifdef NAME, #ifndef NAME, #if 0, #if 1, #else or #endif"),
    ] {
        folder.write("a.cfg", format!("good.hlsl -T cs\n{line}\n"));
        assert_eq!(folder.fail(BUILD), format!("a.cfg:2: error: {message}\n"));
    }
}

#[test]
fn no_output_replaces_its_source_or_the_index() {
    let folder = project();
    folder.write("a.cfg", "good.hlsl -T cs\n");
    let expected = |name| format!("a.cfg:1: error: the output '{name}' would replace the index or its own source\n");
    assert_eq!(folder.fail("hlslc --batch a.cfg --out-dir . --out-ext .hlsl"), expected("good.hlsl"));
    folder.write("a.cfg", "index.hlsl -T cs\n");
    assert_eq!(folder.fail("hlslc --batch a.cfg --out-dir built --out-ext .json"), expected("index.json"));
}

#[test]
fn neither_the_threads_nor_colours_change_the_index() {
    let folder = project();
    folder.write("a.cfg", format!("{CONFIG}good.hlsl -T cs -E absent\n"));
    let indices = ["--jobs 1", "--jobs 5 --cache other -fdiagnostics-color"].map(|flags| {
        assert_eq!(folder.run(&format!("{BUILD} {flags}")).status, Some(1));
        String::from_utf8(folder.read("built/index.json")).unwrap()
    });
    assert_eq!(indices[0], indices[1]);
}
