//! An HLSL compiler for DXIL and SPIR-V, as a library.

mod command_line;
mod compile;
mod diagnostic;
mod includes;
mod output;
pub mod pipeline;
mod settings;
mod translate;

pub use command_line::{
    Action, BatchRequest, CacheRequest, CommandLine, Edits, Files, FlagDescription, Shell, Support, UsageError,
};
pub use compile::{Format, Source, compile, compile_unless_known, debug_info, export, import, load, preprocess};
pub use diagnostic::{Diagnostic, Error};
pub use hlsl_dxil::{CompilerVersion, Container, DebugInfo, PartName, Pdb, ReadError};
pub use hlsl_ir::{Position, Printing};
pub use hlsl_language as language;
pub use hlsl_llvm::Selection;
pub use hlsl_reflection as reflection;
pub use hlsl_syntax::report::{DiagnosticFormat, DiagnosticStyle};
pub use hlsl_syntax::{Dependency, Includes, NoIncludes, Severity, SourceFile, decode};
pub use includes::FileIncludes;
pub use output::{Output, make_rule};
pub use settings::{Settings, Warnings};
pub use translate::{Product, translate_dxil, translate_llvm};
