//! An HLSL compiler for DXIL and SPIR-V, as a library.

mod command_line;
mod settings;

pub use command_line::{CommandLine, UsageError};
pub use hlsl_language as language;
pub use settings::{Settings, Warnings};
