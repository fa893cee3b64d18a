//! Generated shaders, run and held to values that are computed here, without the compiler's help.

mod cases;
mod element_wise;
mod host;
mod program;
mod properties;
mod random_graphs;
mod random_programs;

use hlsl_ir::OwnedModule;
use hlsl_mlir::translate::{self, Format, Printing};
use hlsl_mlir::{Extension, NoIncludes, Settings, Source};
use hlsl_pass_graph::{Facts, Goal, Lowering};
use std::path::{Path, PathBuf};
use std::process::Command;

const COMMON_FLAGS: [&str; 4] = ["-T", "cs_6_2", "-enable-16bit-types", "-fspv-target-env=vulkan1.2"];

fn settings(flags: &str) -> Settings {
    Settings::from_flags(COMMON_FLAGS.into_iter().chain(flags.split_whitespace())).unwrap()
}

fn source(text: &str) -> Source<'_> {
    Source { name: "generated.hlsl", contents: text.as_bytes() }
}

fn lower(shader: &str, flags: &str, lowering: Lowering) -> OwnedModule {
    let (settings, graph) = (settings(flags), Extension::NONE.graph());
    let imported =
        translate::from_hlsl(source(shader), &settings, &mut NoIncludes, Format::Ir(Printing::Bytecode)).unwrap().bytes;
    let owned = OwnedModule::parse(Extension::NONE.dialects(), &imported, "imported").unwrap();
    for pass in graph.plan(Facts::default(), Goal { lowering, optimization: settings.options.optimization }).unwrap() {
        graph.run_checked(pass, owned.module(), &settings.options).unwrap_or_else(|error| panic!("{shader}\n{error}"));
    }
    owned
}

/// Writes a file that is named after the running test.
fn scratch_file(ending: &str, contents: &[u8]) -> PathBuf {
    let name = format!("values-{}.{ending}", std::thread::current().name().unwrap().replace("::", "-"));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(env!("CARGO_TARGET_TMPDIR")).and_then(|()| std::fs::write(&path, contents)).unwrap();
    path
}

/// What `hlsl-run` prints for an input, which stays in its file if that fails.
fn hlsl_run(input: &[u8], flags: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlsl-run"));
    let finished = command.arg(scratch_file("in", input)).args(COMMON_FLAGS).args(flags).output().unwrap();
    assert!(finished.status.success(), "{command:?}: {}", String::from_utf8_lossy(&finished.stderr));
    String::from_utf8(finished.stdout).unwrap()
}

/// Runs a shader as SPIR-V or, without `-spirv`, as DXIL, and gives the words that it leaves in `Out`.
fn run(shader: &str, flags: &str) -> Vec<String> {
    let mut flags: Vec<_> = flags.split_whitespace().collect();
    if !flags.contains(&"-spirv") {
        flags.push("--through-dxil");
    }
    let results = hlsl_run(shader.as_bytes(), &flags);
    let line = results.lines().find_map(|line| line.strip_prefix("Out = ")).expect("the shader writes Out");
    line.split_whitespace().map(str::to_owned).collect()
}
