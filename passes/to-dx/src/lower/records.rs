//! The records of variables. Each is about one scalar, about a flat array in memory, or about what is constant or lost.

use super::Lowering;
use hlsl_dialect::Hlsl;
use hlsl_dialect::records::MOST_RECORDED_SCALARS;
use hlsl_dx_dialect::{Structure, constant_of, is_undefined};
use hlsl_ir::debug::{Holding, Record};
use hlsl_ir::{Op, Values};

impl<'c> Lowering<'_, 'c> {
    pub(super) fn record(&mut self, op: Op<'c>) -> Values<'c> {
        let Some(record) = Record::of(op) else { return Values::new() };
        let count = record.count();
        let part = |scalars| record.part(self.builder.inner.point, Structure::DebugVariable, scalars);
        let lowered = op.operands().first().and_then(|old| self.values.get(old)).map_or(&[][..], |new| new);
        match (record.holding(), lowered) {
            (Holding::Memory(pointer), &[memory, ..]) if pointer.defined_by(Hlsl::Variable).is_some() => {
                part(0..count).hold(Holding::Memory(memory));
            }
            (Holding::Value(_, skip), [_, ..]) if count <= MOST_RECORDED_SCALARS => {
                for (index, &scalar) in (0..count).zip(lowered.iter().skip(skip as usize)) {
                    let bits = constant_of(scalar);
                    part(index..index + 1).hold(match bits {
                        Some(_) => Holding::Constant(bits.as_slice()),
                        None if is_undefined(scalar) => Holding::Lost,
                        None => Holding::Value(scalar, 0),
                    });
                }
            }
            (constant @ Holding::Constant(_), _) => _ = part(0..count).hold(constant),
            _ => _ = part(0..count),
        }
        Values::new()
    }
}
