//! The link recipe for GNU/Linux. A small shader's compile time is mostly start-up, and the link decides that.
//!
//! The other parts of the recipe are fat LTO in the release profile, and that `hlslc` refers to nothing in LLVM or
//! MLIR that registers all passes or dialects. `.ci/start-up` checks the result.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Libraries that are linked statically where the system has the archive: each shared one is mapped and relocated at
/// every start. Each is the name that is asked for, and the archive that stands in for it.
const STATIC_LIBRARIES: [(&str, &str); 2] = [("libstdc++.a", "libstdc++.a"), ("libgcc_s.a", "libgcc_eh.a")];

fn find_archive(name: &str) -> Option<PathBuf> {
    let compiler = env::var_os("CXX").unwrap_or_else(|| "c++".into());
    let output = Command::new(compiler).arg(format!("-print-file-name={name}")).output().ok()?;
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim())).filter(|path| path.is_absolute())
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=CXX");
    let target = env::var("TARGET").expect("Cargo names the target");
    if !target.ends_with("-linux-gnu") || env::var("HOST") != Ok(target) {
        return;
    }
    // A position-independent program relocates all of LLVM's tables before `main`.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // These are asked for by name alone. The linker takes whichever kind the first folder has.
    let folder = env::var("OUT_DIR").expect("Cargo names a folder");
    for (name, archive) in STATIC_LIBRARIES.into_iter().filter_map(|(name, real)| Some((name, find_archive(real)?))) {
        let copy = fs::read(archive).and_then(|contents| fs::write(Path::new(&folder).join(name), contents));
        copy.expect("the archive can be copied");
    }
    println!("cargo::rustc-link-search=native={folder}");
}
