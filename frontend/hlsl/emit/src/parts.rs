//! The parts of a value: swizzles, bit-fields and `precise` members.

use crate::function::Emitter;
use hlsl_dialect::{Hlsl, decoration};
use hlsl_ir::{Member, Type, TypeKind, Value, Values};
use hlsl_language::{Constant, Intrinsic, Scalar};
use smallvec::SmallVec;

/// A larger aggregate with a `precise` member is marked as a whole, which is safe and takes one operation.
const MOST_SCALARS_TAKEN_APART: u64 = 256;

impl<'c> Emitter<'_, 'c, '_> {
    /// Components of a scalar, vector or matrix, as a value of type `ty`.
    pub(crate) fn swizzle(&mut self, whole: Value<'c>, numbers: &[u8], ty: Type<'c>) -> Value<'c> {
        if ty == whole.ty() && numbers.iter().copied().eq(0..numbers.len() as u8) {
            return whole;
        }
        let numbers: SmallVec<[u32; 16]> = numbers.iter().map(|&number| number.into()).collect();
        let columns = match whole.ty().kind() {
            TypeKind::Matrix { columns, .. } => columns,
            _ if ty.lanes().is_some() => return self.builder.shuffle(whole, None, &numbers),
            _ => 1,
        };
        let component = |&number: &u32| {
            let row = self.builder.extract(whole, number / columns);
            self.builder.extract(row, number % columns)
        };
        let scalars: Values = numbers.iter().map(component).collect();
        self.builder.assemble(ty, &mut scalars.into_iter())
    }

    /// A vector or matrix with some components replaced by those of `value`.
    pub(crate) fn merge(&mut self, mut whole: Value<'c>, numbers: &[u8], value: Value<'c>) -> Value<'c> {
        if let (Some(length), Some(2..)) = (whole.ty().lanes(), value.ty().lanes()) {
            let mut lanes: SmallVec<[u32; 4]> = (0..length).collect();
            (length..).zip(numbers).for_each(|(source, &number)| lanes[usize::from(number)] = source);
            return self.builder.shuffle(whole, Some(value), &lanes);
        }
        let columns = whole.ty().element().and_then(Type::lanes).unwrap_or(1);
        for (&number, mut part) in numbers.iter().zip(self.builder.flatten(value)) {
            let (row, column) = (u32::from(number) / columns, u32::from(number) % columns);
            if columns > 1 {
                let old = self.builder.extract(whole, row);
                part = self.builder.insert(old, column, part);
            }
            whole = self.builder.insert(whole, row, part);
        }
        whole
    }

    /// `value operation number`, for a scalar integer.
    fn with_number(&mut self, operation: Intrinsic, value: Value<'c>, number: u64) -> Value<'c> {
        let number = self.builder.scalar(Constant::from_u64(value.scalar(), number));
        self.builder.intrinsic(operation, &[value, number])
    }

    /// A bit-field, extended as `scalar` is.
    pub(crate) fn read_bits(&mut self, word: Value<'c>, offset: u32, width: u32, scalar: Scalar) -> Value<'c> {
        let word = self.builder.cast(word, scalar);
        if scalar.is_signed_integer() {
            let at_top = self.with_number(Intrinsic::Shl, word, (scalar.bits() - offset - width).into());
            self.with_number(Intrinsic::Shr, at_top, (scalar.bits() - width).into())
        } else {
            let at_bottom = self.with_number(Intrinsic::Shr, word, offset.into());
            self.with_number(Intrinsic::And, at_bottom, mask(width))
        }
    }

    /// The word with a bit-field replaced by the low bits of `value`.
    pub(crate) fn write_bits(&mut self, word: Value<'c>, offset: u32, width: u32, value: Value<'c>) -> Value<'c> {
        let value = self.builder.cast(value, word.scalar());
        let value = self.with_number(Intrinsic::And, value, mask(width));
        let value = self.with_number(Intrinsic::Shl, value, offset.into());
        let others = self.with_number(Intrinsic::And, word, !(mask(width) << offset));
        self.builder.intrinsic(Intrinsic::Or, &[others, value])
    }

    fn precise(&mut self, value: Value<'c>) -> Value<'c> {
        if !value.ty().contains(&Type::is_handle) {
            return self.builder.value(Hlsl::Precise, &[value], value.ty());
        }
        if value.ty().without_arrays().is_handle() {
            return value;
        }
        let parts: Values = self.builder.parts(value).into_iter().map(|part| self.precise(part)).collect();
        self.builder.construct(value.ty(), &parts)
    }

    /// Marks all of a value that goes into something `precise`, and otherwise the members that are declared so.
    pub(crate) fn as_stored(&mut self, value: Value<'c>, is_wholly_precise: bool) -> Value<'c> {
        let ty = value.ty();
        if !is_wholly_precise && !has_precise_member(ty) {
            return value;
        }
        if is_wholly_precise || ty.scalar_count() > MOST_SCALARS_TAKEN_APART {
            return self.precise(value);
        }
        let mut parts = self.builder.parts(value);
        for (index, part) in parts.iter_mut().enumerate() {
            let is_marked = ty.members().and_then(|members| members.get(index)).is_some_and(is_precise);
            *part = self.as_stored(*part, is_marked);
        }
        self.builder.construct(ty, &parts)
    }
}

fn mask(width: u32) -> u64 {
    u64::MAX.unbounded_shr(u64::BITS - width)
}

fn is_precise(member: Member<'_>) -> bool {
    member.decoration(decoration::PRECISE).is_some()
}

fn has_precise_member(ty: Type<'_>) -> bool {
    let members = ty.without_arrays().members();
    members.is_some_and(|members| members.iter().any(|member| is_precise(member) || has_precise_member(member.ty)))
}
