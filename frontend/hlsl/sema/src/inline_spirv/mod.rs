//! Inline SPIR-V: attributes and types with which a header declares what an extension of SPIR-V adds.

mod attributes;
mod instructions;
mod types;
mod variables;

pub(crate) use attributes::SpirvAttributes;
pub(crate) use instructions::{Passing, SpirvFunction};

use crate::checker::{Checker, Value};
use crate::tree::{ExpressionKind, GlobalId, SpirvField, SpirvInstruction, Statement, StatementKind, Type};
use hlsl_language::Constant;
use hlsl_syntax::Span;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

#[derive(Default)]
pub(crate) struct InlineSpirv<'a> {
    /// One for each of `Types::spirv`.
    spellings: Vec<types::Spelling<'a>>,
    /// The capabilities and extensions that the use of a variable needs.
    variable_requirements: FxHashMap<GlobalId, &'a [Statement<'a>]>,
}

/// A number as a literal operand, low word first.
fn words_of(constant: Constant) -> SmallVec<[u32; 2]> {
    match constant.scalar() {
        scalar if scalar.bits() == 64 => smallvec![constant.bits() as u32, (constant.bits() >> 32) as u32],
        scalar if scalar.is_signed_integer() => smallvec![constant.to_i64() as u32],
        _ => smallvec![constant.bits() as u32],
    }
}

impl<'a> Checker<'a, '_> {
    fn spirv_node(
        &self,
        instruction: (u32, Option<&'a str>),
        fields: &[SpirvField<'a>],
        ty: Type,
        span: Span,
    ) -> Value<'a> {
        let ((opcode, set), fields) = (instruction, self.arena.alloc_slice_copy(fields));
        self.node(ExpressionKind::Spirv(self.arena.alloc(SpirvInstruction { opcode, set, fields })), ty, span)
    }

    fn spirv_statement(&self, code: spirv::Op, fields: &[SpirvField<'a>], span: Span) -> Statement<'a> {
        Statement {
            kind: StatementKind::Evaluate(self.spirv_node((code as u32, None), fields, Type::VOID, span)),
            span,
        }
    }
}
