//! `atomicrmw` and `cmpxchg`, on groupshared memory and on buffers.

use super::cells::Cells;
use crate::function::Importer;
use crate::reference::{Base, Offset, Reference};
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dialect::Hlsl;
use hlsl_dxil::bitcode;
use hlsl_ir::{OpKind, Value, Values};
use hlsl_language::{AtomicOperation, Intrinsic, Scalar};
use hlsl_resource_dialect::{OPERATION, Resource};

/// How an `atomicrmw` is done.
enum Modification {
    Direct(AtomicOperation),
    Signed(AtomicOperation),
    Subtract,
    /// By computing the new value, until a compare and exchange succeeds.
    Repeated(Intrinsic),
}

fn modification(code: u32) -> Option<Modification> {
    use {AtomicOperation::*, Modification::*};
    Some(match code {
        0 => Direct(Exchange),
        1 => Direct(Add),
        2 => Subtract,
        3 => Direct(And),
        5 => Direct(Or),
        6 => Direct(Xor),
        7 => Signed(Max),
        8 => Signed(Min),
        9 => Direct(Max),
        10 => Direct(Min),
        11..=14 => Repeated([Intrinsic::Add, Intrinsic::Sub, Intrinsic::Max, Intrinsic::Min][code as usize - 11]),
        _ => return None,
    })
}

pub(super) fn needs_loop(code: u32) -> bool {
    matches!(modification(code), Some(Modification::Repeated(_)))
}

impl<'c> Importer<'_, '_, 'c> {
    pub fn modify(&mut self, code: u32, pointer: bitcode::Value, value: bitcode::Value) -> Result<Value<'c>> {
        let modification = modification(code).ok_or("this operation of 'atomicrmw' is not supported")?;
        let (pointer, operand) = (self.reference(pointer)?, self.atomic_operand(value)?);
        let mut access = |this: &mut Self, pointer: &Reference<'c>| {
            let (operation, operand) = match modification {
                Modification::Direct(operation) => (operation, operand),
                Modification::Signed(operation) => (operation, this.builder.cast(operand, operand.scalar().signed())),
                Modification::Subtract => (AtomicOperation::Add, this.builder.intrinsic(Intrinsic::Neg, &[operand])),
                Modification::Repeated(intrinsic) => {
                    return this.modify_repeatedly(pointer, intrinsic, operand).map(Item::from);
                }
            };
            this.atomic(pointer, operation, operand, None).map(Item::from)
        };
        let old = self.for_each_base(&pointer, &mut access)?.scalar()?;
        Ok(self.builder.cast(old, operand.scalar()))
    }

    pub fn compare_exchange(
        &mut self,
        pointer: bitcode::Value,
        expected: bitcode::Value,
        value: bitcode::Value,
    ) -> Result<Values<'c>> {
        let (pointer, value) = (self.reference(pointer)?, self.atomic_operand(value)?);
        let expected = self.typed(expected, value.scalar())?;
        let mut access = |this: &mut Self, pointer: &Reference<'c>| {
            this.atomic(pointer, AtomicOperation::CompareExchange, value, Some(expected)).map(Item::from)
        };
        let old = self.for_each_base(&pointer, &mut access)?.scalar()?;
        Ok(smallvec::smallvec![old, self.builder.intrinsic(Intrinsic::Eq, &[old, expected])])
    }

    fn atomic_operand(&mut self, value: bitcode::Value) -> Result<Value<'c>> {
        match self.unit.types.number(value.ty)?.bits {
            32 | 64 => self.scalar(value),
            bits => Err(format!("an atomic operation on {bits} bits is not supported")),
        }
    }

    fn modify_repeatedly(
        &mut self,
        pointer: &Reference<'c>,
        intrinsic: Intrinsic,
        operand: Value<'c>,
    ) -> Result<Value<'c>> {
        let scalar = operand.scalar();
        // A first guess that is wrong only costs the round that would have read the value.
        let (guess, zero) =
            (self.builder.variable(self.unit.context().scalar(scalar.unsigned())), self.literal(scalar.unsigned(), 0));
        self.builder.store(guess, zero);
        self.repeat(|this, label| {
            let expected = this.builder.load(guess);
            let old = this.builder.bitcast(expected, scalar);
            let new = this.compute(intrinsic, scalar, &[old, operand])?;
            let new = this.bits_of(new);
            let found = this.atomic(pointer, AtomicOperation::CompareExchange, new, Some(expected))?;
            this.builder.store(guess, found);
            let is_done = this.builder.intrinsic(Intrinsic::Eq, &[found, expected]);
            this.only_if(is_done, |this| Ok(_ = this.builder.create(Hlsl::Break, &[label], &[])))
        })?;
        let old = self.builder.load(guess);
        Ok(self.builder.bitcast(old, scalar))
    }

    /// Gives what was there, in the type of `value`.
    pub fn atomic(
        &mut self,
        pointer: &Reference<'c>,
        operation: AtomicOperation,
        value: Value<'c>,
        comparison: Option<Value<'c>>,
    ) -> Result<Value<'c>> {
        if matches!(pointer.base()?, Base::Resource(view) if view.handle.kind.has_texels()) {
            return self.atomic_texel(pointer, pointer.element, operation, value, comparison);
        }
        let (cells, offset) = self.cells(pointer)?;
        self.atomic_cell(cells, offset, operation, value, comparison)
    }

    pub fn atomic_texel(
        &mut self,
        resource: &Reference<'c>,
        coordinate: Value<'c>,
        operation: AtomicOperation,
        value: Value<'c>,
        comparison: Option<Value<'c>>,
    ) -> Result<Value<'c>> {
        let stored = resource.view()?.handle.texel().and_then(hlsl_ir::Type::as_scalar);
        let stored = stored.ok_or_else(|| malformed("an atomic operation is on a texel of several components"))?;
        let handle = self.handle(resource)?;
        self.create_atomic(Resource::Atomic, &[handle, coordinate], stored, operation, [Some(value), comparison])
    }

    pub(super) fn atomic_cell(
        &mut self,
        cells: Cells<'c>,
        offset: Offset<'c>,
        operation: AtomicOperation,
        value: Value<'c>,
        comparison: Option<Value<'c>>,
    ) -> Result<Value<'c>> {
        let values = [Some(value), comparison];
        match cells {
            Cells::Array(array, cell) => {
                let pointer = self.cell_pointer(array, cell, offset);
                self.create_atomic(Hlsl::Atomic, &[pointer], cell.scalar, operation, values)
            }
            Cells::Buffer(handle, element) => {
                let place = [&[handle][..], &self.path(element, offset)].concat();
                self.create_atomic(Resource::Atomic, &place, value.scalar().unsigned(), operation, values)
            }
            Cells::Constants(_) => Err(malformed("a constant buffer is written to")),
        }
    }

    /// `place` is the pointer, or the handle and its path. `values` are the operand and perhaps the comparison.
    fn create_atomic(
        &mut self,
        kind: impl OpKind,
        place: &[Value<'c>],
        stored: Scalar,
        operation: AtomicOperation,
        values: [Option<Value<'c>>; 2],
    ) -> Result<Value<'c>> {
        let own = values[0].map_or(stored, Value::scalar);
        if own.bits() != stored.bits() {
            return Err(format!(
                "a {}-bit atomic operation on memory that holds other sizes too is not supported",
                own.bits()
            ));
        }
        let scalar = if own.is_float() == stored.is_float() { own } else { stored };
        let [value, comparison] = values.map(|value| value.map(|value| self.builder.bitcast(value, scalar)));
        let operands: Values = place[..1].iter().chain(&value).chain(&place[1..]).copied().collect();
        let result = [self.unit.context().scalar(scalar)];
        let atomic = self.builder.create_with_optional(kind, &operands, &[("comparison", comparison)], &result);
        Ok(self.builder.bitcast(atomic.with(OPERATION, operation).value(), own))
    }
}
