//! The programs as functions, so that a crate with passes of its own gets its own of each.
//!
//! Each reads the arguments of the process, prints what it has to say, and gives the exit status.
//!
//! ```no_run
//! # const MY_PASSES: &[hlsl_pass_graph::Pass] = &[];
//! fn main() -> std::process::ExitCode {
//!     hlsl_tools::hlsl_opt(hlsl_mlir::Extension::new(MY_PASSES))
//! }
//! ```

#![warn(missing_docs)]

mod files;
mod hlslc;
mod opt;
mod program;
mod response_files;
mod run;
mod translate;
#[cfg(feature = "naga")]
mod webgpu;

use hlsl_mlir::Extension;
use std::process::ExitCode;

/// The whole of `hlslc`.
pub fn hlslc(extension: Extension) -> ExitCode {
    program::main(hlslc::PROGRAM, |arguments| hlslc::run(arguments, extension))
}

/// The whole of `hlsl-opt`.
///
/// # Panics
///
/// If it is called a second time, since MLIR keeps its command line in global state.
pub fn hlsl_opt(extension: Extension) -> ExitCode {
    program::main(opt::PROGRAM, |arguments| opt::run(arguments, extension))
}

/// The whole of `hlsl-translate`.
pub fn hlsl_translate(extension: Extension) -> ExitCode {
    program::main(translate::PROGRAM, |arguments| translate::run(&arguments, extension))
}

/// The whole of `hlsl-run`.
pub fn hlsl_run(extension: Extension) -> ExitCode {
    program::main(run::PROGRAM, |arguments| run::run(&arguments, extension))
}
