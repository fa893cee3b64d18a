//! LLVM's binary operators, comparisons and casts, on any width of integer.

use crate::forms::Form;
use crate::function::Importer;
use crate::types::Number;
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dxil::bitcode::{self, BITCAST, TypeId};
use hlsl_ir::{Value, Values};
use hlsl_language::{Intrinsic, Scalar};

// By their codes.
const INTEGER_OPERATORS: [&str; 13] =
    ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"];
const FLOAT_OPERATORS: [&str; 7] = ["fadd", "fsub", "fmul", "", "fdiv", "", "frem"];
const INTEGER_PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const FIRST_INTEGER_PREDICATE: u32 = 32;

/// The flag of float arithmetic that allows all that `fast` does.
const UNSAFE_ALGEBRA: u32 = 1;

mod cast {
    pub const TRUNCATE: u32 = 0;
    pub const ZERO_EXTEND: u32 = 1;
    pub const SIGN_EXTEND: u32 = 2;
    pub const TO_UNSIGNED: u32 = 3;
    pub const TO_SIGNED: u32 = 4;
    pub const FROM_UNSIGNED: u32 = 5;
    pub const FROM_SIGNED: u32 = 6;
    pub const FLOAT_TRUNCATE: u32 = 7;
    pub const FLOAT_EXTEND: u32 = 8;
    pub const ADDRESS_SPACE: u32 = 12;
}

impl<'c> Importer<'_, '_, 'c> {
    /// An integer in a type that can be computed with, extended as a signed or an unsigned one.
    pub fn extended(&mut self, value: Value<'c>, number: Number, is_signed: bool) -> Value<'c> {
        let wide = self.builder.cast(value, number.scalar.unsigned());
        let spare = u64::from(number.scalar.unsigned().bits() - number.bits);
        if !is_signed || spare == 0 {
            return wide;
        }
        let raised = self.with_constant(Intrinsic::Shl, wide, spare);
        let raised = self.builder.cast(raised, wide.scalar().signed());
        let lowered = self.with_constant(Intrinsic::Shr, raised, spare);
        self.builder.cast(lowered, wide.scalar())
    }

    /// The low bits of an integer.
    pub fn truncated(&mut self, value: Value<'c>, number: Number) -> Value<'c> {
        let mut value = self.builder.cast(value, number.scalar.unsigned());
        if number.bits < value.scalar().bits() {
            value = self.with_constant(Intrinsic::And, value, number.mask());
        }
        self.builder.cast(value, number.scalar)
    }

    /// The bits of a number, as an unsigned integer.
    pub fn bits_of(&mut self, value: Value<'c>) -> Value<'c> {
        match value.scalar() {
            scalar if scalar.is_float() => self.builder.bitcast(value, scalar.unsigned()),
            scalar => self.builder.cast(value, scalar.unsigned()),
        }
    }

    /// The number that the low bits of an integer stand for.
    pub fn with_bits(&mut self, bits: Value<'c>, number: Number) -> Value<'c> {
        if !number.scalar.is_float() {
            return self.truncated(bits, number);
        }
        let bits = self.builder.cast(bits, number.scalar.unsigned());
        self.builder.bitcast(bits, number.scalar)
    }

    /// The number whose bits are those of `parts`, each of which has `width`, from the lowest up.
    pub fn joined(&mut self, parts: &[Value<'c>], width: u32, number: Number) -> Value<'c> {
        let parts: Values = parts.iter().map(|&part| self.bits_of(part)).collect();
        if (number.scalar, width, parts.len()) == (Scalar::F64, 32, 2) {
            return self.builder.intrinsic(Intrinsic::MakeDouble, &parts);
        }
        let mut whole = self.literal(number.scalar.unsigned(), 0);
        for (part, shift) in parts.into_iter().zip((0..).step_by(width as usize)) {
            let part = self.builder.cast(part, number.scalar.unsigned());
            let raised = self.with_constant(Intrinsic::Shl, part, shift);
            whole = if shift == 0 { part } else { self.builder.intrinsic(Intrinsic::Or, &[whole, raised]) };
        }
        self.with_bits(whole, number)
    }

    /// The inverse of [`Self::joined`].
    pub fn split(&mut self, value: Value<'c>, part: Number, count: u32) -> Values<'c> {
        if (value.scalar(), part.bits, count) == (Scalar::F64, 32, 2) {
            let words = self.builder.intrinsic_op(Intrinsic::SplitDouble, &[value]).results();
            return words.into_iter().map(|word| self.with_bits(word, part)).collect();
        }
        let bits = self.bits_of(value);
        let piece = |index| {
            let lowered = self.with_constant(Intrinsic::Shr, bits, u64::from(index * part.bits));
            self.with_bits(lowered, part)
        };
        (0..count).map(piece).collect()
    }

    fn each_lane(
        &mut self,
        [left, right]: [bitcode::Value; 2],
        flags: u32,
        compute: impl Fn(&mut Self, Number, [Value<'c>; 2]) -> Result<Value<'c>>,
    ) -> Result<Values<'c>> {
        let number = self.unit.types.number(left.ty)?;
        self.builder.fast = number.scalar.is_float() && flags & UNSAFE_ALGEBRA != 0;
        let pairs = self.numbers(left)?.into_iter().zip(self.numbers(right)?);
        pairs.map(|(left, right)| compute(self, number, [left, right])).collect()
    }

    pub fn binary(&mut self, code: u32, operands: [bitcode::Value; 2], flags: u32) -> Result<Values<'c>> {
        self.each_lane(operands, flags, |this, number, operands| {
            let names = if number.scalar.is_float() { &FLOAT_OPERATORS[..] } else { &INTEGER_OPERATORS };
            let name = *names.get(code as usize).ok_or_else(|| malformed("an operator is unknown"))?;
            if number.scalar.is_float() || matches!(name, "and" | "or" | "xor") {
                return this.by_form(Form::Instruction(name), &operands);
            }
            let is_signed = [matches!(name, "sdiv" | "srem" | "ashr"), matches!(name, "sdiv" | "srem")];
            let operands = [0, 1].map(|index| this.extended(operands[index], number, is_signed[index]));
            let result = this.by_form(Form::Instruction(name), &operands)?;
            Ok(this.truncated(result, number))
        })
    }

    pub fn compare(&mut self, code: u32, operands: [bitcode::Value; 2], flags: u32) -> Result<Values<'c>> {
        let Some(index) = code.checked_sub(FIRST_INTEGER_PREDICATE) else {
            return self.each_lane(operands, flags, |this, _, operands| this.compare_floats(code, operands));
        };
        let name = *INTEGER_PREDICATES.get(index as usize).ok_or_else(|| malformed("a predicate is unknown"))?;
        if self.unit.types.is_reference(operands[0].ty) {
            let [left, right] = [self.reference(operands[0])?, self.reference(operands[1])?];
            if left.bases != right.bases
                || left.bases.len() > 1
                || (left.descriptor, left.element) != (right.descriptor, right.element)
                    && !matches!(left.base()?, crate::reference::Base::Memory(_))
            {
                return Err("a comparison of pointers that may be into different objects is not supported".to_owned());
            }
            let offsets = [left, right].map(|pointer| self.in_units(pointer.offset, 1));
            return Ok(smallvec::smallvec![self.by_form(Form::Compare(name), &offsets)?]);
        }
        self.each_lane(operands, flags, |this, number, operands| {
            let orders = !matches!(name, "eq" | "ne");
            let operands =
                operands.map(|value| if orders { this.extended(value, number, name.starts_with('s')) } else { value });
            this.by_form(Form::Compare(name), &operands)
        })
    }

    /// The bits of a predicate say whether it holds of operands that are equal, greater, less and unordered.
    fn compare_floats(&mut self, predicate: u32, [left, right]: [Value<'c>; 2]) -> Result<Value<'c>> {
        let mut ask = |name, operands: [Value<'c>; 2]| self.by_form(Form::Compare(name), &operands);
        let (combine, parts) = match predicate {
            0 => return Ok(self.builder.boolean(false)),
            1..=5 => return ask(["oeq", "ogt", "oge", "olt", "ole"][predicate as usize - 1], [left, right]),
            14 => return ask("une", [left, right]),
            6 => (Intrinsic::Or, [ask("olt", [left, right])?, ask("ogt", [left, right])?]),
            7 => {
                self.builder.fast = false;
                let mut is_number = |value| self.by_form(Form::Compare("oeq"), &[value, value]);
                (Intrinsic::And, [is_number(left)?, is_number(right)?])
            }
            8..16 => {
                let opposite = self.compare_floats(15 - predicate, [left, right])?;
                return Ok(self.builder.intrinsic(Intrinsic::Not, &[opposite]));
            }
            _ => return Err(malformed("a predicate is unknown")),
        };
        Ok(self.builder.intrinsic(combine, &parts))
    }

    pub fn cast(&mut self, code: u32, value: bitcode::Value, to: TypeId) -> Result<Item<'c>> {
        let types = &self.unit.types;
        match [value.ty, to].map(|ty| types.is_reference(ty)) {
            _ if code == BITCAST && value.ty == to => return self.item(value),
            [true, true] if matches!(code, BITCAST | cast::ADDRESS_SPACE) => return self.item(value),
            [false, false] => {}
            _ => return Err("a cast between a pointer and an integer is not supported".to_owned()),
        }
        let (from, to, scalars) = (types.number(value.ty)?, types.number(to)?, self.numbers(value)?);
        if code == BITCAST {
            return self.bitcast(&scalars, from, to).map(Item::from);
        }
        scalars
            .into_iter()
            .map(|scalar| self.convert(code, scalar, from, to))
            .collect::<Result<Values>>()
            .map(Item::from)
    }

    pub fn bitcast(&mut self, scalars: &[Value<'c>], from: Number, to: Number) -> Result<Values<'c>> {
        if to.bits.is_multiple_of(from.bits) {
            Ok(scalars.chunks((to.bits / from.bits) as usize).map(|parts| self.joined(parts, from.bits, to)).collect())
        } else if from.bits.is_multiple_of(to.bits) {
            Ok(scalars.iter().flat_map(|&scalar| self.split(scalar, to, from.bits / to.bits)).collect())
        } else {
            Err(format!("a 'bitcast' from {}-bit to {}-bit components is not supported", from.bits, to.bits))
        }
    }

    fn convert(&mut self, code: u32, value: Value<'c>, from: Number, to: Number) -> Result<Value<'c>> {
        use cast::*;
        Ok(match (code, from.scalar.is_float(), to.scalar.is_float()) {
            (ZERO_EXTEND, false, false)
            | (FROM_UNSIGNED, false, true)
            | (FLOAT_TRUNCATE | FLOAT_EXTEND, true, true) => self.builder.cast(value, to.scalar),
            (TRUNCATE, false, false) | (TO_UNSIGNED, true, false) => self.truncated(value, to),
            (SIGN_EXTEND, false, false) if from.scalar == Scalar::Bool => {
                let choices = [to.mask(), 0].map(|bits| self.literal(to.scalar, bits));
                self.builder.intrinsic(Intrinsic::Select, &[value, choices[0], choices[1]])
            }
            (SIGN_EXTEND, false, false) | (FROM_SIGNED, false, true) => {
                let extended = self.extended(value, from, true);
                let extended = self.builder.cast(extended, extended.scalar().signed());
                let converted = self.builder.cast(extended, to.scalar.signed());
                if code == SIGN_EXTEND { self.truncated(converted, to) } else { converted }
            }
            (TO_SIGNED, true, false) => {
                let converted = self.builder.cast(value, to.scalar.unsigned().signed());
                self.truncated(converted, to)
            }
            _ => return Err(malformed("a cast does not suit its types")),
        })
    }
}
