//! Loads from constant and texture buffers, which are read in registers of 16 bytes.

use super::{Lowering, scalar_of};
use hlsl_dialect::constant_index;
use hlsl_dx_dialect::{Instruction, Operation, Predicate};
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::{ResourceKind, Scalar};
use hlsl_resource_dialect::{Handle, Place};

const REGISTER: u32 = 16;

/// A part of a block of constants.
#[derive(Clone, Copy)]
struct Address<'c> {
    place: Place<'c>,
    /// The part lies `offset` bytes after the start of this register.
    register: Value<'c>,
    offset: u32,
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn load_constants(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        let block = Place::of_element(Handle::of_value(op.operand(0))).expect("a block holds a struct");
        if op.result_count() > 1 {
            return Err(op.error("a block of constants gives no status"));
        }
        let start = Address { place: block, register: self.builder.word(0), offset: 0 };
        let scalars = self.follow(op, start, &op.rest());
        self.note_read(op, &scalars);
        Ok(scalars)
    }

    fn follow(&mut self, op: Op<'c>, address: Address<'c>, path: &[Value<'c>]) -> Values<'c> {
        let Some((&step, rest)) = path.split_first() else {
            let offsets = self.constant_layout.scalar_offsets(address.place);
            let read = |offset| self.read_scalar(op, address.register, address.offset.saturating_add(offset));
            return offsets.into_iter().map(read).collect();
        };
        let part = |this: &Self, index| {
            let (offset, place) = this.constant_layout.part(address.place, index);
            Address { place, offset: address.offset.saturating_add(offset), ..address }
        };
        let count = address.place.ty.part_count().unwrap_or(1);
        if let Some(index) = constant_index(step) {
            if index >= count {
                // Unrolling leaves such reads in code that never runs, and the validator would refuse them.
                let zero = self.builder.constant(scalar_of(op.value()), 0);
                return Values::from_elem(zero, op.value().ty().scalar_count() as usize);
            }
            return self.follow(op, part(self, index), rest);
        }
        let (index, (stride, place)) = (self.values[&step][0], self.constant_layout.element(address.place));
        if stride.is_multiple_of(REGISTER) {
            let registers = self.builder.scale(index, stride / REGISTER);
            let register = self.builder.add(address.register, registers);
            return self.follow(op, Address { place, register, ..address }, rest);
        }
        // The components of a register cannot be indexed, so each is read and one is selected.
        let mut chosen = self.follow(op, part(self, 0), rest);
        for candidate in 1..count {
            let number = self.builder.word(candidate);
            let is_wanted = self.builder.compare(Predicate::Equal, index, number);
            for (chosen, value) in chosen.iter_mut().zip(self.follow(op, part(self, candidate), rest)) {
                *chosen = self.builder.instruction(Instruction::Select, &[is_wanted, value, *chosen]);
            }
        }
        chosen
    }

    fn read_scalar(&mut self, op: Op<'c>, base: Value<'c>, offset: u32) -> Value<'c> {
        let (buffer, scalar) = (self.operand(op, 0), scalar_of(op.value()));
        let (register, byte) = (self.builder.offset(base, offset / REGISTER), offset % REGISTER);
        if Handle::of_value(op.operand(0)).kind == ResourceKind::TextureBuffer {
            let operands = [buffer, register, self.builder.undefined(Scalar::U32)];
            let load = self.builder.operation(Operation::BufferLoad, Scalar::U32, &operands, &[]);
            let words = self.builder.shared(load).results();
            return self.scalar_in_words(&words[byte as usize / 4..], byte % 4, scalar);
        }
        let load = self.builder.operation(Operation::CBufferLoadLegacy, scalar, &[buffer, register], &[]);
        self.builder.shared(load).result((byte / self.constant_layout.scalar_size(scalar)) as usize)
    }

    /// A texture buffer is a typed buffer of `uint4`.
    fn scalar_in_words(&mut self, words: &[Value<'c>], byte: u32, scalar: Scalar) -> Value<'c> {
        match (self.constant_layout.scalar_size(scalar), scalar.is_float()) {
            (8, _) => self.builder.join(&words[..2], scalar),
            (4, true) => self.builder.convert(self.builder.bitcast(words[0], Scalar::F32), Scalar::F32, scalar),
            (4, false) => self.builder.convert(words[0], Scalar::U32, scalar),
            _ => {
                let half = if byte == 0 {
                    words[0]
                } else {
                    self.builder.with_constant(Instruction::LogicalShiftRight, words[0], 16)
                };
                let half = self.builder.convert(half, Scalar::U32, Scalar::U16);
                self.builder.bitcast(half, scalar)
            }
        }
    }
}
