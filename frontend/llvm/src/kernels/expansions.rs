//! The intrinsics that no row of the table matches. LLVM's optimiser makes most of them from plain arithmetic.

use crate::Result;
use crate::function::{Call, Importer};
use crate::types::Number;
use hlsl_ir::{Value, Values};
use hlsl_language::Intrinsic::{self, *};
use hlsl_language::{Constant, Scalar};

/// How a vector is reduced, and whether its integers are signed.
fn reduction(name: &str) -> Option<(Intrinsic, bool)> {
    Some(match name {
        "add" | "fadd" => (Add, false),
        "mul" | "fmul" => (Mul, false),
        "and" => (And, false),
        "or" => (Or, false),
        "xor" => (Xor, false),
        "smax" | "umax" | "fmax" => (Max, name == "smax"),
        "smin" | "umin" | "fmin" => (Min, name == "smin"),
        _ => return None,
    })
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub(super) fn expand(&mut self, stem: &str, call: Call<'m>) -> Result<Option<Values<'c>>> {
        let Some(number) = call.arguments.first().and_then(|first| self.unit.types.number(first.ty).ok()) else {
            return Ok(None);
        };
        if let Some((intrinsic, is_signed)) = stem.strip_prefix("vector.reduce.").and_then(reduction) {
            let scalars = self.concatenated(call.arguments)?;
            let mut combine = |all, &next| self.on_integers(intrinsic, number, is_signed, [all, next]);
            return scalars[1..].iter().try_fold(scalars[0], &mut combine).map(|all| Some(smallvec::smallvec![all]));
        }
        let operands: Vec<_> = call.arguments.iter().map(|&argument| self.numbers(argument)).collect::<Result<_>>()?;
        let (mut results, mut flags) = (Values::new(), Values::new());
        for lane in 0..operands[0].len() {
            let x: Values =
                operands.iter().filter_map(|operand| operand.get(lane).or(operand.first()).copied()).collect();
            if let (Some(operation), &[x, y]) = (stem.strip_suffix(".with.overflow"), &x[..]) {
                let Some([result, overflows]) = self.checked(operation, number, x, y)? else { return Ok(None) };
                results.push(result);
                flags.push(overflows);
                continue;
            }
            let result = if number.scalar.is_float() {
                self.expand_float(stem, &x)?
            } else {
                self.expand_integer(stem, number, &x, call)?
            };
            let Some(result) = result else { return Ok(None) };
            results.push(result);
        }
        Ok(Some(results.into_iter().chain(flags).collect()))
    }

    /// Applies an operator to integers of any width, or to floats.
    fn on_integers(
        &mut self,
        intrinsic: Intrinsic,
        number: Number,
        is_signed: bool,
        operands: [Value<'c>; 2],
    ) -> Result<Value<'c>> {
        if number.scalar.is_float() {
            return self.compute(intrinsic, number.scalar, &operands);
        }
        let (operands, wide) =
            (operands.map(|value| self.extended(value, number, is_signed)), number.scalar.unsigned());
        let result = self.compute(intrinsic, if is_signed { wide.signed() } else { wide }, &operands)?;
        Ok(if result.scalar() == Scalar::Bool { result } else { self.truncated(result, number) })
    }

    fn choice(&mut self, condition: Value<'c>, then: Value<'c>, otherwise: Value<'c>) -> Result<Value<'c>> {
        self.compute(Select, then.scalar(), &[condition, then, otherwise])
    }

    /// The result of an operation such as `uadd`, and whether it overflows.
    fn checked(
        &mut self,
        operation: &str,
        number: Number,
        x: Value<'c>,
        y: Value<'c>,
    ) -> Result<Option<[Value<'c>; 2]>> {
        let (is_signed, zero, one) =
            (operation.starts_with('s'), self.literal(number.scalar, 0), self.literal(number.scalar, 1));
        let mut on = |intrinsic, operands| self.on_integers(intrinsic, number, is_signed, operands);
        let (result, tests) = match operation {
            "uadd" | "sadd" => on(Add, [x, y]).and_then(|sum| Ok((sum, [on(Lt, [sum, x])?, on(Lt, [y, zero])?])))?,
            "usub" | "ssub" => on(Sub, [x, y]).and_then(|rest| Ok((rest, [on(Gt, [rest, x])?, on(Lt, [y, zero])?])))?,
            "umul" => {
                let (product, divisor) = (on(Mul, [x, y])?, on(Max, [x, one])?);
                let quotient = on(Div, [product, divisor])?;
                let tests = [on(Ne, [quotient, y])?, on(Ne, [x, zero])?];
                return Ok(Some([product, self.builder.intrinsic(And, &tests)]));
            }
            _ => return Ok(None),
        };
        Ok(Some([result, self.builder.intrinsic(Xor, &tests)]))
    }

    fn expand_integer(
        &mut self,
        stem: &str,
        number: Number,
        operands: &[Value<'c>],
        call: Call<'m>,
    ) -> Result<Option<Value<'c>>> {
        let (scalar, bits) = (number.scalar, u64::from(number.bits));
        let spare = u64::from(scalar.bits()) - bits;
        Ok(Some(match (stem, operands) {
            ("ctpop", &[x]) => self.compute(CountBits, scalar, &[x])?,
            ("cttz", &[x, _]) => {
                let place = self.compute(FirstBitLow, scalar, &[x])?;
                self.with_constant(Min, place, bits)
            }
            ("ctlz", &[x, _]) => {
                let operands = [self.builder.uint(number.bits - 1), self.compute(FirstBitHigh, scalar, &[x])?];
                self.builder.intrinsic(Sub, &operands)
            }
            ("bitreverse", &[x]) => {
                let reversed = self.compute(ReverseBits, scalar, &[x])?;
                self.with_constant(Shr, reversed, spare)
            }
            ("bswap", &[x]) => {
                let bytes: Values = self.split(x, Number::BYTE, number.bits / 8).into_iter().rev().collect();
                self.joined(&bytes, 8, number)
            }
            ("fshl" | "fshr", &[high, low, count]) => {
                let (count, width) = (self.with_constant(Rem, count, bits), self.literal(scalar, bits));
                let (rest, is_zero) = (self.compute(Sub, scalar, &[width, count])?, self.with_constant(Eq, count, 0));
                let (up, down, unshifted) = if stem == "fshl" { (count, rest, high) } else { (rest, count, low) };
                let parts = [self.compute(Shl, scalar, &[high, up])?, self.compute(Shr, scalar, &[low, down])?];
                let shifted = self.on_integers(Or, number, false, parts)?;
                self.choice(is_zero, unshifted, shifted)?
            }
            ("uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat", &[x, y]) => {
                let Some([result, overflows]) = self.checked(&stem[..4], number, x, y)? else { return Ok(None) };
                let limit = match stem {
                    "uadd.sat" => self.literal(scalar, number.mask()),
                    "usub.sat" => self.literal(scalar, 0),
                    _ => {
                        let sign = self.with_constant(Shr, x, bits - 1);
                        self.with_constant(Add, sign, number.mask() >> 1)
                    }
                };
                self.choice(overflows, limit, result)?
            }
            ("scmp" | "ucmp", &[x, y]) => {
                let result = self.unit.types.number(call.result()?)?;
                let [greater, less] = [Gt, Lt].map(|order| self.on_integers(order, number, stem == "scmp", [x, y]));
                let sides = [greater?, less?].map(|side| self.builder.cast(side, result.scalar));
                self.on_integers(Sub, result, false, sides)?
            }
            _ => return Ok(None),
        }))
    }

    fn expand_float(&mut self, stem: &str, operands: &[Value<'c>]) -> Result<Option<Value<'c>>> {
        let scalar = operands[0].scalar();
        let literal = |value: f64| Constant::from_f64(scalar, value).bits();
        Ok(Some(match (stem, operands) {
            ("copysign", &[x, y]) => self.copy_sign(x, y)?,
            // A tie goes away from zero.
            ("round", &[x]) => {
                let (whole, one) = (self.compute(Trunc, scalar, &[x])?, self.literal(scalar, literal(1.0)));
                let (fraction, step) = (self.compute(Sub, scalar, &[x, whole])?, self.copy_sign(one, x)?);
                let (fraction, beyond) =
                    (self.compute(Abs, scalar, &[fraction])?, self.compute(Add, scalar, &[whole, step])?);
                let is_far = self.with_constant(Ge, fraction, literal(0.5));
                self.choice(is_far, beyond, whole)?
            }
            ("exp10", &[x]) => {
                let exponent = self.with_constant(Mul, x, literal(std::f64::consts::LOG2_10));
                self.compute(Exp2, scalar, &[exponent])?
            }
            ("ldexp" | "powi", &[x, integer]) => {
                let integer = self.retyped(integer, integer.scalar().signed())?;
                let exponent = self.builder.cast(integer, scalar);
                if stem == "ldexp" {
                    return self.compute(Ldexp, scalar, &[x, exponent]).map(Some);
                }
                let (magnitude, parity) = (self.compute(Abs, scalar, &[x])?, self.with_constant(And, integer, 1));
                let (power, is_odd) =
                    (self.compute(Pow, scalar, &[magnitude, exponent])?, self.builder.cast(parity, Scalar::Bool));
                let (with_sign, one) = (self.copy_sign(power, x)?, self.literal(scalar, literal(1.0)));
                let (power, is_zero) = (self.choice(is_odd, with_sign, power)?, self.with_constant(Eq, integer, 0));
                self.choice(is_zero, one, power)?
            }
            ("is.fpclass", &[x, classes]) => match hlsl_dialect::constant_index(classes) {
                Some(classes) => self.is_in_classes(x, classes),
                None => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }

    fn copy_sign(&mut self, magnitude: Value<'c>, sign: Value<'c>) -> Result<Value<'c>> {
        let (scalar, bits) = (magnitude.scalar(), [magnitude, sign].map(|value| self.bits_of(value)));
        let top = 1 << (scalar.bits() - 1);
        let parts = [self.with_constant(And, bits[0], top - 1), self.with_constant(And, bits[1], top)];
        let bits = self.compute(Or, scalar.unsigned(), &parts)?;
        Ok(self.builder.bitcast(bits, scalar))
    }

    /// Each class is a range of a float's bits. From the lowest bit of `classes` up, they are: signalling and quiet NaNs,
    /// and then infinity, normal numbers, subnormal numbers and zero, first negative and then back out positive.
    fn is_in_classes(&mut self, x: Value<'c>, classes: u32) -> Value<'c> {
        let scalar = x.scalar();
        let (sign, infinity) = (1u64 << (scalar.bits() - 1), Constant::from_f64(scalar, f64::INFINITY).bits());
        let normal = infinity & infinity.wrapping_neg();
        let nans = [(infinity + 1, infinity + normal / 2 - 1), (infinity + normal / 2, sign - 1)];
        let outwards = [(0, 0), (1, normal - 1), (normal, infinity - 1), (infinity, infinity)];
        let bits = self.bits_of(x);
        let magnitude = self.with_constant(And, bits, sign - 1);
        let negative = outwards.into_iter().rev().map(|(least, most)| (least | sign, most | sign));
        let ranges =
            nans.into_iter().map(|range| (magnitude, range)).chain(negative.chain(outwards).map(|range| (bits, range)));
        let mut found = self.builder.boolean(false);
        for ((value, (least, most)), _) in ranges.zip(0..).filter(|(_, class)| classes >> class & 1 == 1) {
            let distance = self.with_constant(Sub, value, least);
            let is_within = self.with_constant(Le, distance, most - least);
            found = self.builder.intrinsic(Or, &[found, is_within]);
        }
        found
    }
}
