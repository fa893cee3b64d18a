//! Inline SPIR-V: what the source spells out in the numbers of that specification.

use super::{Expression, Type};
use hlsl_language::Constant;

/// An instruction. `OpCapability` and `OpExtension` are instructions too, and so is an execution mode, which leaves
/// out its entry point.
#[derive(Clone, Copy, Debug)]
pub struct SpirvInstruction<'a> {
    pub opcode: u32,
    /// The extended instruction set that has the opcode.
    pub set: Option<&'a str>,
    pub fields: &'a [SpirvField<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum SpirvField<'a> {
    Value(&'a Expression<'a>),
    /// A place with an address, or a resource.
    Reference(&'a Expression<'a>),
    Word(u32),
    Text(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub struct SpirvDecoration<'a> {
    pub kind: u32,
    pub numbers: &'a [u32],
    pub text: Option<&'a str>,
}

/// What an `OpType…` instruction declares.
#[derive(Clone, Debug)]
pub struct SpirvType {
    pub opcode: u32,
    /// In bytes, in a buffer.
    pub size: u32,
    pub alignment: u32,
    pub operands: Vec<SpirvTypeOperand>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpirvTypeOperand {
    Type(Type),
    Constant(Constant),
    Word(u32),
}
