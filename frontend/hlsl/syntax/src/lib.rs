//! HLSL source map, preprocessor and parser.

pub mod ast;
mod builtin_names;
mod diagnostic;
mod span;
mod symbol;

pub use builtin_names::{BuiltinName, NumericName, ScalarName, Shape, builtin_name};
pub use diagnostic::{Diagnostic, Diagnostics, Note, Severity};
pub use span::Span;
pub use symbol::{Interner, Symbol};
