//! Where an output goes, and what happens to what was there.

use crate::support::{Folder, SHADER};
use std::fs;

fn compile_to(output: &str) -> String {
    format!("hlslc -T cs_6_0 good.hlsl -Fo {output}")
}

#[test]
fn a_file_is_replaced_and_nothing_else_is_left() {
    let folder = Folder::new();
    folder.write("out", vec![0; 1 << 16]);
    folder.succeed(&compile_to("out"));
    assert!(folder.read("out").starts_with(b"DXBC"));
    assert_eq!(folder.read("out"), folder.succeed(&compile_to("-")));
    assert_eq!(folder.names(), ["good.hlsl", "out"]);
}

#[test]
fn no_input_is_an_output_however_it_is_spelt() {
    let folder = Folder::new();
    let main = "#include \"good.hlsl\"\n// hlsl-run: Out = 0";
    folder.write("main.hlsl", main);
    for (line, input) in [
        ("hlslc -T cs_6_0 good.hlsl -Fo good.hlsl", "good.hlsl"),
        ("hlslc -T cs_6_0 good.hlsl -Fo ./good.hlsl", "good.hlsl"),
        ("hlslc -T cs_6_0 good.hlsl -Fo out -Fe good.hlsl", "good.hlsl"),
        ("hlslc -T cs_6_0 good.hlsl -E absent -Fe good.hlsl", "good.hlsl"),
        ("hlslc -T cs_6_0 main.hlsl -Fh good.hlsl", "good.hlsl"),
        ("hlslc -T cs_6_0 main.hlsl --reproducer good.hlsl", "good.hlsl"),
        ("hlsl-translate --import-hlsl -T cs_6_0 main.hlsl -o ./main.hlsl", "main.hlsl"),
        ("hlsl-run main.hlsl -Fo main.hlsl", "main.hlsl"),
    ] {
        let errors = folder.fail(line);
        assert!(errors.ends_with(&format!("error: the output would replace the input, '{input}'\n")), "{errors}");
        assert_eq!([folder.read("good.hlsl"), folder.read("main.hlsl")], [SHADER.as_bytes(), main.as_bytes()]);
    }
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let errors = Folder::new().fail(&compile_to("./out -Fc out"));
    assert_eq!(errors, "hlslc: error: two outputs are to go to one file, './out'\n");
}

#[test]
fn one_output_that_fails_leaves_all_as_they_were() {
    let folder = Folder::new();
    folder.write("pixel.hlsl", "float4 main() : SV_Target { return 1; }");
    folder.fail(&compile_to("absent/object -Fh out -Fe messages -MF rule"));
    folder.fail("hlsl-run pixel.hlsl -Fo out --png absent/picture");

    folder.succeed("hlsl-translate --import-hlsl -T cs_6_0 good.hlsl -o good.mlir");
    fs::create_dir(folder.0.join("kernels.json")).unwrap();
    folder.fail("hlsl-translate --export-dxil --kernels . good.mlir");
}

#[test]
fn an_output_that_a_program_does_not_write_is_refused() {
    let folder = Folder::new();
    folder.write("a.cfg", "good.hlsl -T cs");
    for line in [
        "hlsl-translate --import-hlsl -T cs_6_0 good.hlsl -MF out",
        "hlsl-run good.hlsl -Fc out",
        "hlslc --batch a.cfg --out-dir built -setprivate out",
    ] {
        assert!(folder.fail(line).contains("that decide how a shader is compiled"), "{line}");
    }
}

#[test]
fn the_names_of_outputs_do_not_change_the_debug_information() {
    let folder = Folder::new();
    let plain = folder.succeed(&compile_to("- -Zi -Qembed_debug"));
    assert_eq!(folder.succeed(&compile_to("- -Zi -Qembed_debug -Fc a -MF b --reflect c --reproducer d")), plain);
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let folder = Folder::new();
    fs::create_dir(folder.0.join("folder")).unwrap();
    for place in ["absent/out", "folder"] {
        assert!(folder.fail(&compile_to(place)).starts_with(&format!("hlslc: error: cannot write '{place}': ")));
    }
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new();
    folder.write("locked", "earlier");
    let mut permissions = fs::metadata(folder.0.join("locked")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.0.join("locked"), permissions).unwrap();
    assert_eq!(folder.fail(&compile_to("locked")), "hlslc: error: cannot write 'locked': the file is read-only\n");
    assert_eq!(folder.read("locked"), b"earlier");
}

/// A command line of each program that writes to standard output, and the flag with which that goes to a file.
fn each_program(folder: &Folder) -> [(&'static str, &'static str); 4] {
    folder.write("data", "Out = 0");
    folder.succeed("hlsl-translate --import-hlsl -T cs_6_0 good.hlsl -o good.mlir");
    [
        ("hlslc -T cs_6_0 good.hlsl", "-Fo"),
        ("hlsl-opt good.mlir", "-o"),
        ("hlsl-translate --export-dxil good.mlir", "-o"),
        ("hlsl-run good.hlsl --data data", "-Fo"),
    ]
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write("a.cfg", "good.hlsl -T cs");
    let others = [
        "hlslc --batch a.cfg --out-dir built",
        "hlslc --help",
        "hlsl-opt --help",
        "hlsl-translate --help",
        "hlsl-run --help",
    ];
    for line in each_program(&folder).map(|(line, _)| line).into_iter().chain(others) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let finished = folder.command(line).stdout(writer).output().unwrap();
        assert_eq!((finished.status.code(), finished.stderr), (Some(0), Vec::new()), "{line}");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use super::{Folder, SHADER, compile_to, each_program};
    use crate::batches::{BUILD, check_outputs, project};
    use std::collections::BTreeMap;
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::{Command, Output};

    /// Runs a command that can write no file of more than 512 bytes. At that limit it is killed, or else told that there
    /// is no room.
    fn run_out_of_room(folder: &Folder, line: &str, is_killed: bool) -> Output {
        let command = folder.command(line);
        let script =
            format!("{} ulimit -c 0; ulimit -f 1; exec \"$0\" \"$@\"", if is_killed { "" } else { "trap '' XFSZ;" });
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).arg(command.get_program()).args(command.get_args());
        shell.env("MESA_SHADER_CACHE_DISABLE", "true").current_dir(&folder.0).output().unwrap()
    }

    #[test]
    fn a_full_disk_is_an_error_and_like_a_kill_leaves_the_earlier_file() {
        let folder = Folder::new();
        folder.write("good.hlsl", SHADER.replace("Out[0] = 7;", &"Out[0] = Out[0] * 3 + 1;".repeat(10)));
        for (line, flag) in each_program(&folder) {
            let full = folder.command(line).stdout(File::create("/dev/full").unwrap()).output().unwrap();
            assert_eq!(full.status.code(), Some(1), "{line}");
            assert!(full.stderr.ends_with(b"cannot write '<stdout>': No space left on device\n"), "{line}");

            folder.write("out", "earlier");
            let (line, names) = (format!("{line} {flag} out"), folder.names());
            let refused = run_out_of_room(&folder, &line, false);
            assert_eq!((refused.status.code(), folder.names()), (Some(1), names), "{line}");
            assert!(refused.stderr.ends_with(b"cannot write 'out': File too large\n"), "{line}");
            assert_eq!(run_out_of_room(&folder, &line, true).status.code(), None, "{line}");
            assert_eq!(folder.read("out"), b"earlier", "{line}");
        }
    }

    #[test]
    fn a_batch_that_runs_out_of_room_or_is_killed_leaves_whole_files() {
        let folder = project();
        for flags in ["", " --blobs"] {
            let line = format!("{BUILD}{flags}");
            folder.succeed(&line);
            let read_all = || {
                let paths = fs::read_dir(folder.0.join("built")).unwrap().map(|entry| entry.unwrap().path());
                let outputs = paths.filter(|path| !path.file_name().unwrap().to_str().unwrap().starts_with('.'));
                BTreeMap::from_iter(outputs.map(|path| (path.clone(), fs::read(path).unwrap())))
            };
            let earlier = read_all();
            folder.write("far/light.h", format!("#define BIAS {}", line.len()));
            assert_eq!(run_out_of_room(&folder, &line, false).status.code(), Some(1));
            assert_eq!(run_out_of_room(&folder, &line, true).status.code(), None);
            assert!(read_all() == earlier, "{line}");
        }
        folder.succeed(BUILD);
        check_outputs(&folder);
    }

    #[test]
    fn a_batch_follows_links_too() {
        let folder = project();
        fs::create_dir(folder.0.join("built")).unwrap();
        symlink("../real", folder.0.join("built/good.dxil")).unwrap();
        folder.succeed(BUILD);
        assert!(folder.read("real").starts_with(b"DXBC"));
    }

    #[test]
    fn a_link_is_followed_and_its_file_keeps_its_mode() {
        let folder = Folder::new();
        fs::create_dir(folder.0.join("links")).unwrap();
        symlink("../real", folder.0.join("links/link")).unwrap();
        folder.succeed(&compile_to("links/link"));
        fs::set_permissions(folder.0.join("real"), Permissions::from_mode(0o600)).unwrap();
        folder.succeed(&compile_to("links/link"));
        assert!(folder.0.join("links/link").is_symlink() && folder.read("real").starts_with(b"DXBC"));
        assert_eq!(fs::metadata(folder.0.join("real")).unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_circle_of_links_is_refused() {
        let folder = Folder::new();
        symlink("link", folder.0.join("link")).unwrap();
        assert_eq!(folder.fail(&compile_to("link")), "hlslc: error: cannot write 'link': too many symbolic links\n");
    }

    #[test]
    fn devices_are_written_directly() {
        let folder = Folder::new();
        assert!(folder.succeed(&compile_to("/dev/null")).is_empty());
        assert!(folder.succeed(&compile_to("/dev/stdout")).starts_with(b"DXBC"));
        assert_eq!(
            folder.fail(&compile_to("/dev/full")),
            "hlslc: error: cannot write '/dev/full': No space left on device\n"
        );
    }

    #[test]
    fn a_descriptor_that_appends_keeps_what_it_has() {
        let folder = Folder::new();
        folder.write("log", "earlier");
        let log = File::options().append(true).open(folder.0.join("log")).unwrap();
        assert!(folder.command(&compile_to("/dev/fd/1")).stdout(log).status().unwrap().success());
        assert!(folder.read("log").starts_with(b"earlierDXBC"));
    }
}
