//! The programs as functions, so that a crate with passes of its own gets its own `hlslc` and `hlsl-opt`.
//!
//! ```no_run
//! # const MY_PASSES: &[hlsl_pass_graph::Pass] = &[];
//! fn main() -> std::process::ExitCode {
//!     hlsl_tools::hlsl_opt(hlsl_mlir::Extension::new(MY_PASSES))
//! }
//! ```

// What is hidden is for this package's own programs, and may change in any release.
#[doc(hidden)]
pub mod dxil;
#[doc(hidden)]
pub mod files;
mod hlslc;
mod opt;
mod program;
mod response_files;
#[cfg(feature = "naga")]
#[doc(hidden)]
pub mod webgpu;

#[doc(hidden)]
pub use program::*;

use hlsl_mlir::Extension;
use std::process::ExitCode;

/// The whole of `hlslc`, with the arguments of this process.
pub fn hlslc(extension: Extension) -> ExitCode {
    main(hlslc::PROGRAM, |arguments| hlslc::run(arguments, extension))
}

/// The whole of `hlsl-opt`, with the arguments of this process. It may be called only once.
pub fn hlsl_opt(extension: Extension) -> ExitCode {
    main(opt::PROGRAM, |arguments| hlsl_mlir::pipeline::on_large_stack(|| opt::run(arguments, extension)))
}
