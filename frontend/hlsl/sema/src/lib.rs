//! HLSL semantic analysis: a syntax tree in, a typed [`tree`] out.

mod numeric;
pub mod tree;
mod types;
