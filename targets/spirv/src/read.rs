//! Reads a binary module from any compiler.

use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader};
use spirv::{Capability, Op};

pub(crate) const HEADER_WORDS: usize = 5;

/// Why stored bytes could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the SPIR-V module cannot be read: {0}")]
pub struct ReadError(String);

impl ReadError {
    /// `reason` reads on from "the SPIR-V module cannot be read: ".
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

/// Whether `bytes` start as a module does.
pub fn is_module(bytes: &[u8]) -> bool {
    bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes())
}

/// The instructions of a module. Each has the operands that the grammar asks for, and nothing more is checked.
pub fn parse(bytes: &[u8]) -> Result<Vec<Instruction>, ReadError> {
    check_lengths(bytes)?;
    let parse = || {
        let mut instructions = Instructions(Vec::new());
        rspirv::binary::parse_bytes(bytes, &mut instructions).map(|()| instructions.0)
    };
    // The parser asserts that an `OpSpecConstantOp` names an operation that can be one.
    let parsed = std::panic::catch_unwind(parse).map_err(|_| ReadError::new("an instruction is malformed"))?;
    parsed.map_err(|error| ReadError::new(error.to_string()))
}

/// The parser takes a module that ends early for a whole one.
fn check_lengths(bytes: &[u8]) -> Result<(), ReadError> {
    let (words, rest) = bytes.as_chunks();
    let (mut place, mut last, mut is_library, mut has_functions) = (HEADER_WORDS, 0, false, false);
    while let Some(word) = words.get(place).map(|&word| u32::from_le_bytes(word)) {
        let first = words.get(place + 1).map(|&word| u32::from_le_bytes(word));
        place += (word as usize >> 16).max(1);
        last = word & 0xFFFF;
        is_library |= last == Op::Capability as u32 && first == Some(Capability::Linkage as u32);
        has_functions |= last == Op::Function as u32;
    }
    let is_whole = rest.is_empty() && place == words.len();
    let ends_well = [Op::FunctionEnd, Op::NoLine, Op::Line, Op::ExtInst].iter().any(|&op| op as u32 == last);
    // A library may have nothing but declarations.
    if is_whole && (ends_well || is_library && !has_functions) {
        Ok(())
    } else {
        Err(ReadError::new("it is truncated"))
    }
}

struct Instructions(Vec<Instruction>);

impl Consumer for Instructions {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.0.push(instruction);
        ParseAction::Continue
    }
}
