//! The built-in functions of bits: counting, fields, packing and reinterpreting.

use crate::function::Function;
use hlsl_ir::{Type, Value, Values};
use hlsl_language::{Intrinsic as I, Scalar};
use naga::MathFunction as M;

impl<'c> Function<'_, 'c, '_> {
    pub(crate) fn bit_function(&mut self, function: M, operands: &[Value<'c>]) -> Option<Value<'c>> {
        let (x, scalar) = (operands[0], operands[0].scalar());
        Some(match function {
            M::FirstTrailingBit | M::FirstLeadingBit => {
                let place =
                    self.apply(if function == M::FirstLeadingBit { I::FirstBitHigh } else { I::FirstBitLow }, &[x]);
                // "None" is -1 in every width.
                let signed = self.builder.cast(place, Scalar::I32);
                self.builder.cast(signed, scalar)
            }
            M::CountTrailingZeros => {
                let place = self.apply(I::FirstBitLow, &[x]);
                let count = self.with(I::Min, place, scalar.bits());
                self.builder.cast(count, scalar)
            }
            M::CountLeadingZeros => {
                let unsigned = self.builder.cast(x, scalar.unsigned());
                let place = self.apply(I::FirstBitHigh, &[unsigned]);
                let count = self.subtract_from(scalar.bits() - 1, place);
                self.builder.cast(count, scalar)
            }
            M::ExtractBits => self.extract_bits(x, operands[1], operands[2]),
            M::InsertBits => self.insert_bits(x, operands[1], operands[2], operands[3]),
            M::QuantizeToF16 => {
                let half = self.apply(I::F32ToF16, &[x]);
                self.apply(I::F16ToF32, &[half])
            }
            M::Dot4I8Packed | M::Dot4U8Packed => {
                let scalar = if function == M::Dot4I8Packed { Scalar::I32 } else { Scalar::U32 };
                let vectors = [x, operands[1]].map(|packed| self.unpack(packed, 4, scalar));
                self.apply(I::Dot, &vectors)
            }
            M::Pack4x8snorm | M::Pack2x16snorm => self.pack_normalized(x, Scalar::I32),
            M::Pack4x8unorm | M::Pack2x16unorm => self.pack_normalized(x, Scalar::U32),
            M::Pack2x16float => {
                let halves = self.apply(I::F32ToF16, &[x]);
                self.pack(halves)
            }
            M::Pack4xI8 | M::Pack4xU8 => self.pack(x),
            M::Pack4xI8Clamp | M::Pack4xU8Clamp => {
                let (least, greatest) = if function == M::Pack4xI8Clamp { (-128, 127) } else { (0, 255) };
                let clamped = self.clamp(x, least, greatest);
                self.pack(clamped)
            }
            M::Unpack4x8snorm => self.unpack_normalized(x, 4, Scalar::I32),
            M::Unpack4x8unorm => self.unpack_normalized(x, 4, Scalar::U32),
            M::Unpack2x16snorm => self.unpack_normalized(x, 2, Scalar::I32),
            M::Unpack2x16unorm => self.unpack_normalized(x, 2, Scalar::U32),
            M::Unpack2x16float => {
                let halves = self.unpack(x, 2, Scalar::U32);
                self.apply(I::F16ToF32, &[halves])
            }
            M::Unpack4xI8 => self.unpack(x, 4, Scalar::I32),
            M::Unpack4xU8 => self.unpack(x, 4, Scalar::U32),
            _ => return None,
        })
    }

    fn subtract_from(&mut self, number: u32, value: Value<'c>) -> Value<'c> {
        let number = self.number(value, number.into());
        self.apply(I::Sub, &[number, value])
    }

    fn clamp(&mut self, value: Value<'c>, least: i32, greatest: i32) -> Value<'c> {
        let raised = self.with(I::Max, value, least);
        self.with(I::Min, raised, greatest)
    }

    /// The offset and width of a field, cut to fit in `x`, and with its type.
    fn field(&mut self, x: Value<'c>, offset: Value<'c>, count: Value<'c>) -> [Value<'c>; 2] {
        let scalar = x.scalar();
        let offset = self.with(I::Min, offset, scalar.bits());
        let room = self.subtract_from(scalar.bits(), offset);
        [offset, self.apply(I::Min, &[count, room])].map(|number| {
            let number = self.builder.cast(number, scalar);
            self.spread(number, x)
        })
    }

    /// Shifts wrap at the width, so an empty field is a case of its own.
    fn unless_empty(&mut self, count: Value<'c>, value: Value<'c>) -> Value<'c> {
        let (is_empty, zero) = (self.with(I::Eq, count, 0), self.number(value, 0.0));
        self.apply(I::Select, &[is_empty, zero, value])
    }

    fn extract_bits(&mut self, x: Value<'c>, offset: Value<'c>, count: Value<'c>) -> Value<'c> {
        let [offset, count] = self.field(x, offset, count);
        let down = self.subtract_from(x.scalar().bits(), count);
        let up = self.apply(I::Sub, &[down, offset]);
        let raised = self.apply(I::Shl, &[x, up]);
        let field = self.apply(I::Shr, &[raised, down]);
        self.unless_empty(count, field)
    }

    fn insert_bits(&mut self, x: Value<'c>, new: Value<'c>, offset: Value<'c>, count: Value<'c>) -> Value<'c> {
        let [bits, new] = [x, new].map(|value| self.builder.cast(value, x.scalar().unsigned()));
        let [offset, count] = self.field(bits, offset, count);
        let (ones, down) = (self.number(bits, -1.0), self.subtract_from(x.scalar().bits(), count));
        let low = self.apply(I::Shr, &[ones, down]);
        let low = self.unless_empty(count, low);
        let [mask, new] = [low, new].map(|value| self.apply(I::Shl, &[value, offset]));
        let differences = self.apply(I::Xor, &[bits, new]);
        let changes = self.apply(I::And, &[differences, mask]);
        let changed = self.apply(I::Xor, &[bits, changes]);
        self.builder.cast(changed, x.scalar())
    }

    /// Unsigned pieces of `width` bits as one integer, the first lowest.
    pub(crate) fn join(&mut self, pieces: &[Value<'c>], width: u32, scalar: Scalar) -> Value<'c> {
        let first = self.builder.cast(pieces[0], scalar);
        (1..).zip(&pieces[1..]).fold(first, |joined, (index, &piece)| {
            let piece = self.builder.cast(piece, scalar);
            let placed = self.with(I::Shl, piece, index * width);
            self.apply(I::Or, &[joined, placed])
        })
    }

    fn pack(&mut self, vector: Value<'c>) -> Value<'c> {
        let (width, unsigned) = (piece_width(vector), self.builder.cast(vector, Scalar::U32));
        let masked = self.with(I::And, unsigned, (1 << width) - 1);
        let pieces = self.builder.parts(masked);
        self.join(&pieces, width, Scalar::U32)
    }

    fn unpack(&mut self, packed: Value<'c>, count: u32, scalar: Scalar) -> Value<'c> {
        let (width, packed) = (32 / count, self.builder.cast(packed, scalar));
        let raised: Values = (1..=count).map(|index| self.with(I::Shl, packed, 32 - index * width)).collect();
        let raised = self.builder.vector(&raised);
        self.with(I::Shr, raised, 32 - width)
    }

    fn pack_normalized(&mut self, vector: Value<'c>, scalar: Scalar) -> Value<'c> {
        let clamped = self.clamp(vector, -i32::from(scalar.is_signed_integer()), 1);
        let scaled = self.with(I::Mul, clamped, full_scale(vector, scalar));
        let raised = self.with(I::Add, scaled, 0.5);
        let rounded = self.apply(I::Floor, &[raised]);
        let integers = self.builder.cast(rounded, scalar);
        self.pack(integers)
    }

    fn unpack_normalized(&mut self, packed: Value<'c>, count: u32, scalar: Scalar) -> Value<'c> {
        let integers = self.unpack(packed, count, scalar);
        let floats = self.builder.cast(integers, Scalar::F32);
        let scaled = self.with(I::Div, floats, full_scale(floats, scalar));
        if scalar.is_signed_integer() { self.with(I::Max, scaled, -1) } else { scaled }
    }

    /// `bitcast`, which may split or join components.
    pub(crate) fn reinterpret(&mut self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        let (from, to) = (value.scalar(), ty.expect_scalar());
        if from.bits() == to.bits() {
            return self.builder.bitcast(value, to);
        }
        let bits = self.builder.bitcast(value, from.unsigned());
        let pieces = self.builder.parts(bits);
        let mut components = Values::new();
        for group in pieces.chunks((to.bits() / from.bits()).max(1) as usize) {
            let whole = self.join(group, from.bits(), if group.len() > 1 { to } else { from }.unsigned());
            for shift in (0..from.bits()).step_by(to.bits() as usize) {
                let shifted = self.with(I::Shr, whole, shift);
                components.push(self.builder.cast(shifted, to.unsigned()));
            }
        }
        let bits = self.builder.vector(&components);
        self.builder.bitcast(bits, to)
    }
}

/// The bits that each component has when a vector is packed into a word.
fn piece_width(vector: Value<'_>) -> u32 {
    32 / vector.ty().lanes().unwrap_or(1)
}

/// The integer that stands for 1.0.
fn full_scale(vector: Value<'_>, scalar: Scalar) -> u32 {
    (1 << (piece_width(vector) - u32::from(scalar.is_signed_integer()))) - 1
}
