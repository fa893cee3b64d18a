//! For the build scripts of the programs and of libdxcompiler: linking the C++ runtime statically on GNU/Linux.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// Libraries that are linked statically where the system has the archive: a shared one is relocated at every
/// start, and a host may have an older one. Each is the name that is asked for, and the archives that stand in for it.
const STATIC_LIBRARIES: [(&str, &[&str]); 2] =
    [("libstdc++.a", &["libstdc++.a"]), ("libgcc_s.a", &["libgcc_eh.a", "libgcc.a"])];

pub fn find_archive(name: &str) -> Option<PathBuf> {
    let compiler = env::var_os("CXX").unwrap_or_else(|| "c++".into());
    let output = Command::new(compiler).arg(format!("-print-file-name={name}")).output().ok()?;
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim())).filter(|path| path.is_absolute())
}

/// Gives the folder that it has added to the search for libraries, unless the build is for another system.
pub fn link() -> Option<PathBuf> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=CXX");
    let target = env::var("TARGET").expect("Cargo names the target");
    if !target.ends_with("-linux-gnu") || env::var("HOST") != Ok(target) {
        return None;
    }
    // These are asked for by name alone. The linker takes whichever kind the first folder has.
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo names a folder"));
    for (name, archives) in STATIC_LIBRARIES {
        let paths = archives.iter().map(|archive| Some(format!(" \"{}\"", find_archive(archive)?.display())));
        if let Some(paths) = paths.collect::<Option<String>>() {
            fs::write(folder.join(name), format!("GROUP({paths} )\n")).expect("the linker script can be written");
        }
    }
    println!("cargo::rustc-link-search=native={}", folder.display());

    Some(folder)
}
