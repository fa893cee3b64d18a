//! Where an output goes, and what happens to what was there.

use crate::support::Folder;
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
fn the_input_is_never_the_output() {
    let folder = Folder::new();
    assert_eq!(
        folder.fail(&compile_to("good.hlsl")),
        "hlslc: error: the output would replace the input, 'good.hlsl'\n"
    );
    assert_eq!(folder.read("good.hlsl"), crate::support::SHADER.as_bytes());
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

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let finished = Folder::new().command(&compile_to("-")).stdout(writer).output().unwrap();
    assert_eq!((finished.status.code(), finished.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
mod linux {
    use super::{Folder, compile_to};
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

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
