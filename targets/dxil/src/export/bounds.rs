//! Keeps constant indices in range.
//!
//! Unrolling and inlining leave indices past the end in code that never runs, and the validator refuses them even there.
//! LLVM's builder folds what `dx` does not, so only export knows all that is constant. Such an index becomes the first.

use super::Exporter;
use crate::llvm::{self, ValueKind};
use hlsl_dx_dialect::{Declaration, Operation};
use hlsl_ir::Op;
use std::ops::RangeInclusive;

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    pub(super) fn in_range(&self, index: llvm::Value<'m>, range: RangeInclusive<u32>) -> llvm::Value<'m> {
        let is_outside = index.kind() == ValueKind::Number && !range.contains(&(index.bits() as u32));
        if is_outside { self.word(*range.start()) } else { index }
    }

    pub(super) fn below(&self, index: llvm::Value<'m>, count: u32) -> llvm::Value<'m> {
        self.in_range(index, 0..=count.saturating_sub(1))
    }

    /// Bounds the row and the vertex among the arguments of an access to an element of a signature.
    pub(super) fn bound_element(&self, op: Op<'c>, signature: Declaration, arguments: &mut [llvm::Value<'m>]) {
        let [_opcode, _element, row, _column, rest @ ..] = arguments else { return };
        *row = self.below(*row, self.shader.signature(signature).elements[self.element_index(op)].declared.rows());
        let entry = &self.shader.entry;
        let vertices = match op.kind() {
            Some(Operation::LoadInput) => entry.input_primitive.map_or(entry.input_vertices, |kind| kind.vertices()),
            Some(Operation::LoadOutputControlPoint) => entry.output_vertices,
            _ => return,
        };
        rest[0] = self.below(rest[0], vertices);
    }
}
