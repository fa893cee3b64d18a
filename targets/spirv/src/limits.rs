//! SPIR-V's universal limits.

use crate::writer::Writer;
use hlsl_ir::Result;

/// What is counted, and how many there may be.
#[derive(Clone, Copy)]
pub(crate) struct Limit(&'static str, usize);

/// An instruction's length shares a word with its opcode.
pub(crate) const LONGEST_INSTRUCTION: usize = u16::MAX as usize;

/// The opcode, the type and the result take three words.
pub(crate) const PARTS: Limit = Limit("parts in one value", LONGEST_INSTRUCTION - 3);
pub(crate) const MEMBERS: Limit = Limit("members in a struct", 16383);
pub(crate) const CASES: Limit = Limit("cases in a switch", 16383);
pub(crate) const INDICES: Limit = Limit("indices in one access", 255);
pub(crate) const PARAMETERS: Limit = Limit("parameters of a function", 255);
pub(crate) const NESTED_STRUCTS: Limit = Limit("structs inside each other", 255);
pub(crate) const NESTED_CONSTRUCTS: Limit = Limit("branches and loops inside each other", 1023);
pub(crate) const GLOBAL_VARIABLES: Limit = Limit("global variables", 65535);
pub(crate) const LOCAL_VARIABLES: Limit = Limit("variables in a function", 524_287);
pub(crate) const IDS: Limit = Limit("values, types and blocks in a module", 4_194_302);

impl Writer<'_, '_> {
    pub fn check_limit(&self, Limit(what, most): Limit, count: usize) -> Result {
        if count <= most { Ok(()) } else { Err(self.error(format!("SPIR-V allows at most {most} {what}"))) }
    }
}
