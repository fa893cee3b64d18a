//! Builds the TableGen and C++ in `cpp/`.

use std::{env, path::PathBuf, process::Command};

const PREFIX_VARIABLE: &str = "MLIR_SYS_220_PREFIX";

/// The installation that mlir-sys links: the one that the variable names, or else the first on `PATH`.
fn prefix() -> Option<PathBuf> {
    if let Some(prefix) = env::var_os(PREFIX_VARIABLE) {
        return Some(prefix.into());
    }
    let output = Command::new("llvm-config").arg("--prefix").output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().into())
}

fn main() {
    println!("cargo::rerun-if-changed=cpp");
    println!("cargo::rerun-if-changed=../../cmake/HlslMlirDependencies.cmake");
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    let Some(prefix) = prefix().filter(|prefix| prefix.join("lib/cmake/mlir").is_dir()) else {
        println!(
            "cargo::error=LLVM/MLIR 22 was not found; set {PREFIX_VARIABLE} to the folder that it is installed in"
        );
        return;
    };
    // Always a release build: the headers must see NDEBUG as the packaged libraries did.
    let installed = cmake::Config::new("cpp").profile("Release").define("HLSL_MLIR_PREFIX", prefix).build();
    println!("cargo::rustc-link-search=native={}", installed.join("lib").display());
    println!("cargo::rustc-link-lib=static=HlslDialects");
    println!("cargo::rustc-link-lib=static=HlslOpt");
}
