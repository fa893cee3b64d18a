//! The link recipe for GNU/Linux. A small shader's compile time is mostly start-up, and the link decides that.
//!
//! The other parts of the recipe are fat LTO in the release profile, and that `hlslc` refers to nothing in LLVM or
//! MLIR that registers all passes or dialects. `.ci/start-up` checks the result.

#[path = "../static_runtime.rs"]
mod static_runtime;

use static_runtime::find_archive;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

/// What else `hlslc` may call. LLVM names more libraries, for parts of it that are not linked.
const SYSTEM_LIBRARIES: [&str; 4] = ["libc", "libm", "libz", "libzstd"];

/// The few functions of LLVM and MLIR that ordinary shaders run, which the link puts together.
const HOT_FUNCTIONS: &str = "hot-functions.txt";

/// The arguments that link a program with no shared library at all. Rust's own switch for that would apply to every
/// program, and `hlsl-run` loads a driver.
fn static_link() -> Option<Vec<String>> {
    // LLVM names `mallinfo2`, which brings glibc's allocator in beside the program's.
    let mut arguments = vec!["-no-pie".to_owned(), "-static".to_owned(), "-Wl,-z,muldefs".to_owned()];
    for name in SYSTEM_LIBRARIES {
        arguments.push(format!("-Wl,--remap-inputs=*/{name}.so={}", find_archive(&format!("{name}.a"))?.display()));
    }
    arguments.extend(["-Wl,--remap-inputs=*.so=/dev/null".to_owned(), "-lgcc".to_owned()]);
    let order = Path::new(env!("CARGO_MANIFEST_DIR")).join(HOT_FUNCTIONS);
    arguments.push(format!("-Wl,--no-warn-symbol-ordering,--symbol-ordering-file={}", order.display()));
    Some(arguments)
}

/// The static link takes LLD. Rust's own builds use that on x86-64, and any other can be given LLVM's.
fn linker_choices() -> [Vec<String>; 2] {
    let folder = env::var("MLIR_SYS_220_PREFIX").map(|prefix| format!("-B{prefix}/bin"));
    [Vec::new(), folder.into_iter().chain(["-fuse-ld=lld".to_owned()]).collect()]
}

/// Whether a program that is linked so runs.
fn works(arguments: &[String], folder: &Path) -> bool {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, "fn main() {}").expect("the folder can be written");
    let mut rustc = Command::new(env::var_os("RUSTC").expect("Cargo names the compiler"));
    rustc.arg(source).arg("-o").arg(&program).arg("-L").arg(folder);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.stderr(Stdio::null()).status().is_ok_and(|status| status.success());
    succeeds(&mut rustc) && succeeds(&mut Command::new(program))
}

fn main() {
    let Some(folder) = static_runtime::link() else { return };
    // A position-independent program relocates all of LLVM's tables before `main`.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // Memory checkers need the system's allocator, in a shared library.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") && env::var("CARGO_FEATURE_ALLOCATOR").is_ok() {
        println!("cargo::rerun-if-changed={HOT_FUNCTIONS}");
        let Some(link) = static_link() else { return };
        let mut choices = linker_choices().into_iter().map(|linker| [linker, link.clone()].concat());
        let arguments = choices.find(|arguments| works(arguments, &folder)).unwrap_or_default();
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bin=hlslc={argument}"));
    }
}
