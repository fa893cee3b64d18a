//! An HLSL compiler for DXIL and SPIR-V, as a library.
//!
//! [`compile`] takes a [`Source`], [`Settings`] and a resolver of [`Includes`]. Its [`Output`] has the bytes, the warnings,
//! the dependencies and the reflection.
//!
//! ```
//! use hlsl_mlir::{Settings, Source};
//! use std::io::ErrorKind;
//!
//! let text = "#include <size.h>\n RWBuffer<uint> Out; [numthreads(SIZE, 1, 1)] void main() { Out[0] = 7; }";
//! let mut includes = |path: &str| match path {
//!     "size.h" => Ok(b"#define SIZE 64".to_vec()),
//!     _ => Err(ErrorKind::NotFound.into()),
//! };
//! let settings = Settings::from_flags(["-T", "cs_6_0"])?;
//! let output = hlsl_mlir::compile(Source { name: "seven.hlsl", contents: text.as_bytes() }, &settings, &mut includes)?;
//!
//! assert!(output.bytes.starts_with(b"DXBC"));
//! assert_eq!(output.dependencies[0].path, "size.h");
//! assert_eq!(output.reflection()?.resources[0].name, "Out");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An [`Error`] has its diagnostics as data, and displays as a compiler prints them.
//!
//! ```
//! use hlsl_mlir::{NoIncludes, Settings, Source};
//!
//! let source = Source { name: "wrong.hlsl", contents: b"float4 main() : SV_Target { return tint; }" };
//! let error = hlsl_mlir::compile(source, &Settings::from_flags(["-T", "ps_6_0"])?, &mut NoIncludes).unwrap_err();
//!
//! assert_eq!(error.diagnostics[0].position().unwrap().column, 36);
//! assert!(error.to_string().starts_with("wrong.hlsl:1:36: error: use of undeclared identifier 'tint'"));
//! # Ok::<(), hlsl_mlir::UsageError>(())
//! ```
//!
//! The modules have the rest:
//!
//! | To | Use |
//! |---|---|
//! | Bind a shader, or read a stored one | [`reflection`], [`object`] |
//! | Come from WGSL, SPIR-V, DXIL, LLVM IR or MLIR | [`translate`] |
//! | Compile a language of your own | [`builder`] |
//! | Add a pass or a dialect | [`Extension`] |
//! | Take DXC's arguments, or keep results between builds | [`command_line`], [`host`] |
//!
//! A compilation reads no file but through its [`Includes`], prints nothing, and gives the same bytes on any thread. It
//! runs on a large stack of its own, and a panic in it comes back as an [`Error`].

#![warn(missing_docs)]

pub mod builder;
pub mod command_line;
mod compile;
mod diagnostic;
mod extension;
pub mod host;
mod includes;
mod link;
pub mod object;
mod output;
mod pipeline;
mod settings;
mod stopwatch;
pub mod translate;

pub use command_line::error::UsageError;
pub use compile::{Source, compile, preprocess};
pub use diagnostic::{Diagnostic, Error};
pub use extension::Extension;
pub use hlsl_ir::Position;
pub use hlsl_language as language;
pub use hlsl_reflection as reflection;
pub use hlsl_syntax::report::{DiagnosticFormat, DiagnosticStyle};
pub use hlsl_syntax::{Dependency, Includes, NoIncludes, Severity};
pub use includes::FileIncludes;
pub use link::{emit_module, link};
pub use output::Output;
pub use settings::{Settings, Warnings};
