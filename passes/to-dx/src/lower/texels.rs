//! Unfiltered loads and stores of textures and typed buffers.

use super::{Lowering, scalar_of};
use hlsl_dx_dialect::Operation;
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::Scalar;
use hlsl_resource_dialect::Handle;
use smallvec::smallvec;

const ALL_COMPONENTS: u32 = 0b1111;

/// The type of the cells that hold a texel, and how many there are. A 64-bit component takes two.
fn cells(op: Op<'_>, texel: Value<'_>) -> Result<(Scalar, usize)> {
    let (scalar, count) = (scalar_of(texel), texel.ty().scalar_count() as usize);
    match (scalar.bits(), count) {
        (64, 1..=2) => Ok((Scalar::U32, 2 * count)),
        (64, _) => Err(op.error("a texel must fit in four 32-bit values")),
        _ => Ok((scalar, count)),
    }
}

impl<'c> Lowering<'_, 'c> {
    /// The operand of this name, with undefined integers after it until there are `count`.
    fn integers(&mut self, op: Op<'c>, name: &str, count: usize) -> Values<'c> {
        self.builder.padded(&self.named(op, name), count, Scalar::U32)
    }

    pub(super) fn load_texel(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let (handle, (cell, count)) = (Handle::of_value(op.operand(0)), cells(op, op.value())?);
        let mut operands: Values = smallvec![self.operand(op, 0)];
        let operation = if handle.kind.is_texture() {
            operands.push(match self.named(op, "sample").into_iter().chain(self.named(op, "level")).next() {
                _ if handle.is_writable() && !handle.kind.is_multisampled() => self.builder.undefined(Scalar::U32),
                Some(level) => level,
                None => self.builder.word(0),
            });
            operands.extend(self.integers(op, "coordinate", 3));
            operands.extend(self.integers(op, "offset", 3));
            Operation::TextureLoad
        } else {
            operands.extend(self.integers(op, "coordinate", 2));
            Operation::BufferLoad
        };
        let load = self.builder.operation(operation, cell, &operands, &[]);
        let mut scalars = self.decode(&load.results()[..count], cell, scalar_of(op.value()));
        scalars.extend(self.status(op, &[load]));
        Ok(scalars)
    }

    pub(super) fn store_texel(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let (kind, texel) = (Handle::of_value(op.operand(0)).kind, op.operand(2));
        let cell = cells(op, texel)?.0;
        let values = self.encode(&self.scalars(texel), scalar_of(texel), cell);
        let mut operands: Values = smallvec![self.operand(op, 0)];
        operands.extend(self.integers(op, "coordinate", if kind.is_texture() { 3 } else { 2 }));
        // All four components must be given, whatever the format has.
        operands.extend(values.iter().copied().cycle().take(4));
        operands.extend(self.named(op, "sample"));
        let operation = match kind {
            _ if kind.is_multisampled() => Operation::TextureStoreSample,
            _ if kind.is_texture() => Operation::TextureStore,
            _ => Operation::BufferStore,
        };
        Ok(self.builder.operation(operation, cell, &operands, &[ALL_COMPONENTS]).results())
    }
}
