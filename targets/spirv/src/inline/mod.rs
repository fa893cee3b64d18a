//! Inline SPIR-V: what the source gives by its numbers is held to the grammar, and gets what the grammar says it needs.

mod instructions;
mod needs;
mod operands;
mod types;

pub(crate) use needs::Needs;
pub(crate) use operands::Given;
