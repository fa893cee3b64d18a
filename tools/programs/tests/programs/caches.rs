//! The cache: what is built again, and that nothing wrong is ever served.

use crate::batches::{BUILD, LIT, check_outputs, counts, project};
use crate::support::Folder;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

fn entries(folder: &Folder, cache: &str) -> Vec<PathBuf> {
    let list = |path: PathBuf| fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path());
    list(folder.0.join(cache)).flat_map(list).collect()
}

fn many(folder: &Folder) {
    let lights: Vec<_> = (1..=40).map(|count| count.to_string()).collect();
    folder.write("a.cfg", format!("lit.hlsl -T ps -D UNUSED=0 -D LIGHTS={{{}}}", lights.join(",")));
}

#[test]
fn exactly_what_a_change_affects_is_built_again() {
    let folder = project();
    let expect = |flags: &str, expected: &str| {
        assert_eq!(counts(&folder, &format!("{BUILD}{flags}")), expected);
        if flags.is_empty() {
            check_outputs(&folder);
        }
    };
    expect("", "4 compiled, 3 known programs, 0 unchanged");
    let written = || fs::metadata(folder.0.join("built/good.dxil")).unwrap().modified().unwrap();
    let first = written();
    expect("", "0 compiled, 0 known programs, 7 unchanged");

    folder.write("far/light.h", "#pragma once\n#define BIAS 0.7\n");
    expect("", "3 compiled, 3 known programs, 1 unchanged");
    folder.write("lit.hlsl", format!("// Only a comment.\n{LIT}"));
    expect("", "0 compiled, 6 known programs, 1 unchanged");
    folder.write("near/light.h", "#define BIAS 0.9\n");
    expect("", "3 compiled, 3 known programs, 1 unchanged");
    folder.write("far/light.h", "#error This one is shadowed.\n");
    expect("", "0 compiled, 0 known programs, 7 unchanged");
    assert_eq!(written(), first);

    expect(" -Od", "4 compiled, 3 known programs, 0 unchanged");
    fs::remove_file(folder.0.join("built/good.dxil")).unwrap();
    expect("", "0 compiled, 0 known programs, 7 unchanged");
}

#[test]
fn another_compiler_shares_nothing_and_a_copy_shares_all() {
    let folder = project();
    folder.succeed(BUILD);
    // A child that another thread starts would inherit a file that this process had open, and keep it from being run.
    let copy = format!("cp {} same && cp same other && echo >> other", env!("CARGO_BIN_EXE_hlslc"));
    assert!(std::process::Command::new("sh").args(["-c", &copy]).current_dir(&folder.0).status().unwrap().success());
    let run = |name: &str| counts(&folder, &BUILD.replace("hlslc", folder.0.join(name).to_str().unwrap()));
    assert_eq!(run("same"), "0 compiled, 0 known programs, 7 unchanged");
    assert_eq!(run("other"), "4 compiled, 3 known programs, 0 unchanged");
}

#[test]
fn a_single_compile_gets_its_warnings_and_dependencies_from_the_cache() {
    let folder = project();
    folder.write("far/light.h", "#warning careful\n#define BIAS 1\n");
    let run = |cache: &str| {
        let finished = folder.run(&format!("hlslc -T ps_6_0 -I far -DUNUSED -DLIGHTS -MF - -Fo - lit.hlsl{cache}"));
        (finished.status, finished.output, finished.errors)
    };
    let plain = run("");
    assert!(plain.2.contains("warning: careful"));
    assert_eq!([run(" --cache c"), run(" --cache c")], [plain.clone(), plain]);
    assert_eq!(entries(&folder, "c").len(), 3);
}

#[test]
fn a_damaged_entry_is_built_again() {
    let folder = project();
    folder.succeed(BUILD);
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| *bytes.last_mut().unwrap() ^= 1, |bytes| bytes.truncate(40), Vec::clear];
    for damage in damages {
        for path in entries(&folder, "built/.cache") {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(counts(&folder, BUILD), "4 compiled, 3 known programs, 0 unchanged");
    }
    check_outputs(&folder);
}

#[test]
fn the_cache_keeps_to_its_size_and_removes_only_its_own_files() {
    let folder = project();
    many(&folder);
    (0..64).for_each(|shard| folder.write(&format!("c/{shard:02x}/mine.txt"), ""));
    for flags in ["-O1", "-O2", "-O3", "-Od"] {
        folder.succeed(&format!("{BUILD} --cache c --cache-size 256K {flags}"));
    }
    let sizes: Vec<_> = entries(&folder, "c").iter().map(|path| fs::metadata(path).unwrap().len()).collect();
    assert!((20 << 10..=256 << 10).contains(&sizes.iter().sum::<u64>()));
    assert_eq!(sizes.iter().filter(|&&size| size == 0).count(), 64);
}

#[test]
fn a_killed_build_is_finished_by_the_next() {
    let folder = project();
    many(&folder);
    for progress in [3, 20, 41] {
        let mut build = folder.command(BUILD).stdout(Stdio::null()).spawn().unwrap();
        while entries(&folder, "built/.cache").len() < progress && build.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        build.kill().and_then(|()| build.wait()).unwrap();
    }
    assert!(!counts(&folder, BUILD).ends_with(" 0 unchanged"));
    check_outputs(&folder);
}

#[test]
fn two_builds_at_once_share_a_cache_and_a_folder() {
    let folder = project();
    many(&folder);
    let builds = [(); 2].map(|()| folder.command(BUILD).stdout(Stdio::null()).spawn().unwrap());
    assert!(builds.into_iter().all(|mut build| build.wait().unwrap().success()));
    check_outputs(&folder);
    assert_eq!(counts(&folder, BUILD), "0 compiled, 0 known programs, 40 unchanged");
}
