//! Byte-address buffers, and structured ones that have only a stride. They are arrays of words, whatever is read from
//! them.

use super::Lowering;
use super::build::{constant_bits, pointee};
use hlsl_ir::{Type, Value, Values};
use hlsl_language::Scalar;
use hlsl_resource_dialect::Handle;
use hlsl_spirv_dialect::{Core, part_of};

const WORD: u32 = 4;

/// The bytes in each element of a buffer's array. Only one whose stride is no multiple of a word has half words.
pub(super) fn cell_size(buffer: Value<'_>) -> u32 {
    let cell = part_of(pointee(buffer), 0).and_then(|array| part_of(array, 0));
    cell.map_or(WORD, |cell| cell.expect_scalar().bits() / 8)
}

/// Whether a byte offset is plainly a multiple of a word.
fn is_word_aligned(offset: Value<'_>) -> bool {
    if let Some(bits) = constant_bits(offset) {
        return bits[0].is_multiple_of(WORD.into());
    }
    let is_constant_multiple = |value| constant_bits(value).is_some() && is_word_aligned(value);
    offset.definition().is_some_and(|op| match op.kind() {
        Some(Core::IMul | Core::BitwiseAnd) => op.operands().into_iter().any(is_constant_multiple),
        Some(Core::ShiftLeftLogical) => constant_bits(op.operand(1)).is_some_and(|count| count[0] >= 2),
        Some(Core::IAdd) => is_constant_multiple(op.operand(1)) && is_word_aligned(op.operand(0)),
        _ => false,
    })
}

impl<'c> Lowering<'c, '_> {
    /// `instruction(value, amount)` on a `ui32`, or `fold` if the value is a constant.
    fn address(&mut self, instruction: Core, value: Value<'c>, amount: u32, fold: fn(u32, u32) -> u32) -> Value<'c> {
        match constant_bits(value) {
            Some(bits) => self.uint(fold(bits[0] as u32, amount)),
            None if amount == 0 => value,
            None => {
                let amount = self.uint(amount);
                self.binary(instruction, value, amount)
            }
        }
    }

    fn plus(&mut self, value: Value<'c>, amount: u32) -> Value<'c> {
        self.address(Core::IAdd, value, amount, u32::wrapping_add)
    }

    fn divided(&mut self, offset: Value<'c>, size: u32) -> Value<'c> {
        self.address(Core::ShiftRightLogical, offset, size.ilog2(), u32::wrapping_shr)
    }

    /// The offset that a path stands for, in a buffer that has no element type.
    pub fn byte_offset(&mut self, handle: Value<'c>, path: &[Value<'c>]) -> Option<Value<'c>> {
        let Handle { element: None, stride, .. } = Handle::of_value(handle) else { return None };
        let &[element, offset] = path else { return Some(path[0]) };
        let start = self.address(Core::IMul, element, stride, u32::wrapping_mul);
        Some(match constant_bits(offset) {
            Some(bits) => self.plus(start, bits[0] as u32),
            None => self.binary(Core::IAdd, start, offset),
        })
    }

    fn element(&mut self, buffer: Value<'c>, index: Value<'c>) -> Value<'c> {
        let member = self.uint(0);
        self.chain(buffer, &[member, index])
    }

    /// A pointer to the element, of `size` bytes, that holds a byte offset.
    pub fn element_at(&mut self, buffer: Value<'c>, offset: Value<'c>, size: u32) -> Value<'c> {
        let index = self.divided(offset, size);
        self.element(buffer, index)
    }

    fn cell_pointers(&mut self, buffer: Value<'c>, offset: Value<'c>, count: u32) -> Values<'c> {
        let first = self.divided(offset, cell_size(buffer));
        let indices: Values = (0..count).map(|word| self.plus(first, word)).collect();
        indices.into_iter().map(|index| self.element(buffer, index)).collect()
    }

    /// The word that holds a 16-bit component, and the place of its lowest bit.
    fn half_word(&mut self, buffer: Value<'c>, offset: Value<'c>, lane: u32) -> (Value<'c>, Value<'c>) {
        let offset = self.plus(offset, 2 * lane);
        let bytes = self.address(Core::BitwiseAnd, offset, WORD - 1, |x, y| x & y);
        (self.element_at(buffer, offset, WORD), self.address(Core::ShiftLeftLogical, bytes, 3, u32::wrapping_shl))
    }

    pub fn load_bytes(&mut self, buffer: Value<'c>, offset: Value<'c>, ty: Type<'c>) -> Value<'c> {
        let (scalar, lanes, context) = (ty.expect_scalar(), ty.lanes().unwrap_or(1), self.context);
        let mut components = Values::new();
        if scalar.bits() == 16 && cell_size(buffer) < WORD {
            components = self.cell_pointers(buffer, offset, lanes).into_iter().map(|cell| self.load(cell)).collect();
        } else if scalar.bits() == 16 {
            for lane in 0..lanes {
                let (pointer, shift) = self.half_word(buffer, offset, lane);
                let word = self.load(pointer);
                let low = self.binary(Core::ShiftRightLogical, word, shift);
                components.push(self.convert(low, Scalar::U16));
            }
        } else {
            let width = scalar.bits() / 32;
            let pointers = self.cell_pointers(buffer, offset, lanes * width);
            components = pointers.into_iter().map(|pointer| self.load(pointer)).collect();
            if width == 2 {
                let pairs: Values =
                    components.chunks(2).map(|pair| self.construct(context.vector(Scalar::U32, 2), pair)).collect();
                components = pairs.into_iter().map(|pair| self.bitcast(pair, context.scalar(scalar))).collect();
            }
        }
        let bits = self.construct(ty.with_scalar(components[0].scalar()), &components);
        self.bitcast(bits, ty)
    }

    pub fn store_bytes(&mut self, buffer: Value<'c>, offset: Value<'c>, value: Value<'c>) {
        let (ty, pair) = (value.ty(), self.context.vector(Scalar::U32, 2));
        let words = match ty.expect_scalar().bits() {
            16 if cell_size(buffer) == WORD => return self.store_half_words(buffer, offset, value),
            16 | 32 => {
                let words = self.bitcast(value, ty.with_scalar(ty.expect_scalar().unsigned()));
                self.components(words)
            }
            _ => {
                let pairs: Values = self.components(value).into_iter().map(|wide| self.bitcast(wide, pair)).collect();
                pairs.into_iter().flat_map(|pair| self.components(pair)).collect()
            }
        };
        self.store_words(buffer, offset, words);
    }

    fn store_words(&mut self, buffer: Value<'c>, offset: Value<'c>, words: Values<'c>) {
        for (pointer, word) in self.cell_pointers(buffer, offset, words.len() as u32).into_iter().zip(words) {
            self.store(pointer, word);
        }
    }

    /// Another thread may write the other half of a word at the same time, so a lone half changes atomically.
    fn store_half_words(&mut self, buffer: Value<'c>, offset: Value<'c>, value: Value<'c>) {
        let halves = self.bitcast(value, value.ty().with_scalar(Scalar::U16));
        let halves = self.convert(halves, Scalar::U32);
        let (halves, sixteen, ones) = (self.components(halves), self.uint(16), self.uint(0xffff));
        let paired = if is_word_aligned(offset) { halves.len() & !1 } else { 0 };
        if paired > 0 {
            let join = |pair: &[Value<'c>]| {
                let high = self.binary(Core::ShiftLeftLogical, pair[1], sixteen);
                self.binary(Core::BitwiseOr, pair[0], high)
            };
            let words = halves[..paired].chunks(2).map(join).collect();
            self.store_words(buffer, offset, words);
        }
        for (lane, &half) in halves.iter().enumerate().skip(paired) {
            let (pointer, shift) = self.half_word(buffer, offset, lane as u32);
            let (bits, other_shift) =
                (self.binary(Core::ShiftLeftLogical, half, shift), self.binary(Core::ISub, sixteen, shift));
            let others = self.binary(Core::ShiftLeftLogical, ones, other_shift);
            self.relaxed_atomic(Core::AtomicAnd, pointer, &[others]);
            self.relaxed_atomic(Core::AtomicOr, pointer, &[bits]);
        }
    }
}
