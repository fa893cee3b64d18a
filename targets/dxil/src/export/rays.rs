//! `TraceRay`, `CallShader` and `ReportHit`, and the access qualifiers of payloads.

use super::Exporter;
use super::abi::{Cell, cells};
use crate::llvm::{self, TypeKind};
use hlsl_dialect::decoration::PAYLOAD_ACCESS;
use hlsl_dx_dialect::Tracing;
use hlsl_ir::property::TYPE;
use hlsl_ir::{Member, Op, Type};

/// The masks of the fields of a `[raypayload]`. A base comes as a field, and has none of its own.
fn access_masks(ty: Type<'_>) -> Option<Vec<u32>> {
    let masks: Vec<_> = ty.members()?.iter().map(|it| it.decoration(PAYLOAD_ACCESS)?.as_integer()).collect();
    masks.iter().any(Option::is_some).then(|| masks.into_iter().map(|mask| mask.unwrap_or(0) as u32).collect())
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    pub(super) fn run_shaders(&mut self, op: Op<'c>, kind: Tracing) {
        let ((opcode, class), member) = (kind.opcode_and_class(), Member::new("", op.get(TYPE), []));
        let mut arguments = vec![self.word(opcode)];
        arguments.extend((0..op.operand_count()).map(|index| self.values[&op.operand(index)]));
        let scalars = arguments.split_off(1 + op.info().operands.len());
        arguments.iter_mut().for_each(|argument| *argument = argument.or_zero());
        let cells: Vec<_> = cells(member).into_iter().map(Cell::into_stored).collect();
        let (ty, memory) = (self.stored_type(member.ty), self.spill(member, &[]));
        cells.iter().zip(scalars).for_each(|(cell, scalar)| self.store_cell(ty, memory, cell, scalar));
        arguments.push(memory);
        if kind == Tracing::ReportHit {
            let accepted = self.call_overloaded(class, ty, self.module.integer_type(1), &arguments, &[]);
            self.values.insert(op.value(), accepted);
        } else {
            self.call_overloaded(class, ty, self.module.void_type(), &arguments, &[]);
            for (cell, result) in cells.iter().zip(op.results()).filter(|(_, result)| result.is_used()) {
                self.values.insert(result, self.load_cell(ty, memory, cell));
            }
        }
    }

    /// Each payload with access qualifiers that the library has come to use, with the masks of its fields.
    pub(super) fn qualified_payloads(&self) -> Vec<(llvm::Type<'m>, Vec<u32>)> {
        let mut payloads: Vec<_> =
            self.structs.iter().filter_map(|(&old, &new)| Some((new, access_masks(old)?))).collect();
        payloads.sort_by_cached_key(|(ty, _)| match ty.kind() {
            TypeKind::Struct { name, .. } => name,
            _ => None,
        });
        payloads
    }
}
