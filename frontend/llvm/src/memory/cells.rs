//! Reads and writes numbers of any size, in memory that has cells of one.

use crate::function::Importer;
use crate::reference::{Base, Offset, Reference};
use crate::resources::REGISTER_BYTES;
use crate::types::{Leaf, Number};
use crate::{Result, malformed};
use hlsl_ir::{Space, Value, Values};
use hlsl_language::{AtomicOperation, Intrinsic, ResourceKind, Scalar};
use hlsl_resource_dialect::{Handle, Resource};

#[derive(Clone, Copy)]
pub(super) enum Cells<'c> {
    /// What a pointer points to: an array, a vector or one cell.
    Array(Value<'c>, Number),
    /// The words of a constant or texture buffer.
    Constants(Value<'c>),
    /// A byte-address buffer, or an element of a structured one. These can also be accessed as any other type.
    Buffer(Value<'c>, Option<Value<'c>>),
}

impl Cells<'_> {
    pub fn cell(self) -> Number {
        if let Self::Array(_, cell) = self { cell } else { Number::WORD }
    }
}

/// The leaves that one access to a buffer can move.
fn runs(leaves: &[Leaf]) -> impl Iterator<Item = &[Leaf]> {
    let adjacent = |one: &Leaf, next: &Leaf| {
        one.number == next.number && !one.number.is_narrow() && one.offset.wrapping_add(one.number.size) == next.offset
    };
    leaves.chunk_by(adjacent).flat_map(|run| run.chunks(4))
}

impl<'c> Importer<'_, '_, 'c> {
    /// The cells that a pointer leads into, and its offset in them. Those of a texel are a copy of it.
    pub(super) fn cells(&mut self, pointer: &Reference<'c>) -> Result<(Cells<'c>, Offset<'c>)> {
        if let Base::Memory(object) = pointer.base()? {
            let (whole, cell) = (self.objects[object].whole, self.objects[object].storage.cell);
            let is_struct = whole.ty().pointee().and_then(hlsl_ir::Type::members).is_some();
            return Ok((
                Cells::Array(if is_struct { self.builder.member(whole, 0) } else { whole }, cell),
                pointer.offset,
            ));
        }
        let handle = self.handle(pointer)?;
        let (Handle { kind, stride, .. }, texel) = (Handle::of_value(handle), Handle::of_value(handle).texel());
        Ok(match (kind, texel) {
            (ResourceKind::ByteAddressBuffer, _) => (Cells::Buffer(handle, None), pointer.offset),
            (ResourceKind::StructuredBuffer, _) => {
                // A pointer may have stepped on to another element.
                let steps = pointer.offset.steps.filter(|(_, scale)| *scale > 1 && scale.is_multiple_of(stride));
                let within = pointer.offset.steps.filter(|_| steps.is_none());
                let bytes = if within.is_none() {
                    (pointer.offset.bytes as i32).rem_euclid(stride as i32) as u32
                } else {
                    pointer.offset.bytes
                };
                let skipped = self.in_units(Offset { steps, bytes: pointer.offset.bytes.wrapping_sub(bytes) }, stride);
                let element = self.builder.intrinsic(Intrinsic::Add, &[pointer.element, skipped]);
                (Cells::Buffer(handle, Some(element)), Offset { steps: within, bytes })
            }
            (ResourceKind::TypedBuffer, Some(texel)) => {
                let (copy, value) = (
                    self.builder.variable(texel),
                    self.builder.value(Resource::LoadTexel, &[handle, pointer.element], texel),
                );
                self.builder.store(copy, value);
                (Cells::Array(copy, Number::of(value.scalar())), pointer.offset)
            }
            _ if kind.is_constant_block() => (Cells::Constants(handle), pointer.offset),
            _ => return Err(malformed(format!("a {kind} is accessed as a buffer"))),
        })
    }

    pub fn load_leaves(&mut self, pointer: &Reference<'c>, leaves: &[Leaf]) -> Result<Values<'c>> {
        Ok(self.load_with_status(pointer, leaves, false)?.0)
    }

    /// With the residency status of the last access to a buffer, if that is wanted.
    pub fn load_with_status(
        &mut self,
        pointer: &Reference<'c>,
        leaves: &[Leaf],
        wants_status: bool,
    ) -> Result<(Values<'c>, Option<Value<'c>>)> {
        let ((cells, start), mut values, mut status) = (self.cells(pointer)?, Values::new(), None);
        for run in runs(leaves) {
            let Leaf { number, offset } = run[0];
            if let (Cells::Buffer(handle, element), false) = (cells, number.is_narrow()) {
                let operands = [&[handle][..], &self.path(element, start.plus(offset))].concat();
                let results =
                    self.read_results(self.unit.context().vector(number.stored(), run.len() as u32), wants_status);
                let load = self.builder.create(Resource::Load, &operands, &results);
                status = load.results().get(1).copied();
                values.extend(
                    self.builder.flatten(load.value()).into_iter().map(|value| self.builder.cast(value, number.scalar)),
                );
            } else {
                values.extend(run.iter().map(|leaf| self.read_number(cells, start.plus(leaf.offset), number)));
            }
        }
        Ok((values, status))
    }

    pub fn store_leaves(&mut self, pointer: &Reference<'c>, leaves: &[Leaf], mut values: &[Value<'c>]) -> Result {
        let (cells, start) = self.cells(pointer)?;
        for run in runs(leaves) {
            let Leaf { number, offset } = run[0];
            let values = values.split_off(..run.len()).ok_or_else(|| malformed("a store lacks a value"))?;
            if let (Cells::Buffer(handle, element), false) = (cells, number.is_narrow()) {
                let stored: Values = values.iter().map(|&value| self.builder.cast(value, number.stored())).collect();
                let operands =
                    [&[handle, self.builder.vector(&stored)][..], &self.path(element, start.plus(offset))].concat();
                self.builder.create(Resource::Store, &operands, &[]);
            } else {
                run.iter()
                    .zip(values)
                    .try_for_each(|(leaf, &value)| self.write_number(cells, start.plus(leaf.offset), number, value))?;
            }
        }
        if let (Cells::Array(copy, _), Base::Resource(_)) = (cells, pointer.base()?) {
            let operands = [self.handle(pointer)?, pointer.element, self.builder.load(copy)];
            self.builder.create(Resource::StoreTexel, &operands, &[]);
        }
        Ok(())
    }

    pub(super) fn path(&mut self, element: Option<Value<'c>>, offset: Offset<'c>) -> Values<'c> {
        element.into_iter().chain([self.in_units(offset, 1)]).collect()
    }

    pub(super) fn cell_pointer(&mut self, array: Value<'c>, cell: Number, offset: Offset<'c>) -> Value<'c> {
        let index = self.in_units(offset, cell.size);
        self.builder.element(array, index)
    }

    /// The start of the word that holds an offset.
    fn word_at(&mut self, offset: Offset<'c>) -> Offset<'c> {
        let index = self.in_units(offset, 4);
        self.advance(Offset::ZERO, index, 4)
    }

    /// The cell that holds an offset.
    fn read_cell(&mut self, cells: Cells<'c>, offset: Offset<'c>) -> Value<'c> {
        let operands: Values = match cells {
            Cells::Array(array, cell) => {
                let pointer = self.cell_pointer(array, cell, offset);
                return self.builder.load(pointer);
            }
            Cells::Constants(handle) => {
                let byte = self.remainder(offset, REGISTER_BYTES);
                let component = self.with_constant(Intrinsic::Shr, byte, 2);
                smallvec::smallvec![handle, self.builder.uint(0), self.in_units(offset, REGISTER_BYTES), component]
            }
            Cells::Buffer(handle, element) => {
                let word = self.word_at(offset);
                [handle].into_iter().chain(self.path(element, word)).collect()
            }
        };
        self.builder.value(Resource::Load, &operands, self.unit.context().scalar(Scalar::U32))
    }

    /// The place within its cell of the lowest bit at an offset.
    fn shift_in_cell(&mut self, cell: Number, offset: Offset<'c>) -> Value<'c> {
        let byte = self.remainder(offset, cell.size);
        let shift = self.with_constant(Intrinsic::Shl, byte, 3);
        self.builder.cast(shift, cell.scalar.unsigned())
    }

    pub(super) fn read_number(&mut self, cells: Cells<'c>, offset: Offset<'c>, number: Number) -> Value<'c> {
        let cell = cells.cell();
        if number == cell {
            return self.read_cell(cells, offset);
        }
        let stored = Number {
            scalar: number.stored(),
            bits: if number.is_narrow() { number.bits } else { 8 * number.size },
            ..number
        };
        let mut read = |distance| {
            let value = self.read_cell(cells, offset.plus(distance));
            self.builder.cast(value, cell.stored())
        };
        let parts: Values = (0..number.size).step_by(cell.size as usize).map(&mut read).collect();
        let value = if number.size < cell.size {
            let operands = [self.bits_of(parts[0]), self.shift_in_cell(cell, offset)];
            let lowered = self.builder.intrinsic(Intrinsic::Shr, &operands);
            self.with_bits(lowered, stored)
        } else {
            self.joined(&parts, 8 * cell.size, stored)
        };
        self.builder.cast(value, number.scalar)
    }

    fn write_number(&mut self, cells: Cells<'c>, offset: Offset<'c>, number: Number, value: Value<'c>) -> Result {
        let cell = cells.cell();
        if number == cell {
            return self.write_cell(cells, offset, value);
        }
        let (stored, whole) = (self.builder.cast(value, number.stored()), number.size / cell.size);
        for (part, index) in self.split(stored, Number::of(cell.stored()), whole).into_iter().zip(0..) {
            let part = self.builder.cast(part, cell.scalar);
            self.write_cell(cells, offset.plus(index * cell.size), part)?;
        }
        let (done, bits) = (whole * cell.size, self.bits_of(stored));
        if done < number.size {
            let rest = self.with_constant(Intrinsic::Shr, bits, (8 * done).into());
            self.write_part_of_cell(cells, offset.plus(done), number.size - done, rest)?;
        }
        Ok(())
    }

    fn write_cell(&mut self, cells: Cells<'c>, offset: Offset<'c>, value: Value<'c>) -> Result {
        match cells {
            Cells::Array(array, cell) => {
                let pointer = self.cell_pointer(array, cell, offset);
                self.builder.store(pointer, value);
            }
            Cells::Buffer(handle, element) => {
                let operands = [&[handle, value][..], &self.path(element, offset)].concat();
                self.builder.create(Resource::Store, &operands, &[]);
            }
            Cells::Constants(_) => return Err(malformed("a constant buffer is written to")),
        }
        Ok(())
    }

    /// Where another thread may write the rest of the cell meanwhile, this takes two atomic operations.
    fn write_part_of_cell(&mut self, cells: Cells<'c>, offset: Offset<'c>, size: u32, bits: Value<'c>) -> Result {
        let (cell, unsigned) = (cells.cell(), cells.cell().stored().unsigned());
        let (shift, ones) = (self.shift_in_cell(cell, offset), self.literal(unsigned, (1 << (8 * size)) - 1));
        let [bits, hole] = [self.builder.cast(bits, unsigned), ones]
            .map(|value| self.builder.intrinsic(Intrinsic::Shl, &[value, shift]));
        let others = self.builder.intrinsic(Intrinsic::Not, &[hole]);
        let is_own = matches!(cells, Cells::Array(array, _) if matches!(array.ty().space(), Some(Space::Function | Space::Private)));
        if cell == Number::WORD && !is_own {
            let word = self.word_at(offset);
            self.atomic_cell(cells, word, AtomicOperation::And, others, None)?;
            return self.atomic_cell(cells, word, AtomicOperation::Or, bits, None).map(drop);
        }
        let old = self.read_cell(cells, offset);
        let old = self.bits_of(old);
        let kept = self.builder.intrinsic(Intrinsic::And, &[old, others]);
        let new = self.builder.intrinsic(Intrinsic::Or, &[kept, bits]);
        let new = self.with_bits(new, cell);
        self.write_cell(cells, offset, new)
    }
}
