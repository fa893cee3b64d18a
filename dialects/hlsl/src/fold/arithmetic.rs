//! Identities of the operators and intrinsics that hold for every value.

use super::evaluate::{constant_result, constants_of, materialize, uniform_constant};
use super::{conversions, negated, same_value};
use crate::{Builder, Hlsl, IntrinsicOp, constant_bits, intrinsic_of, is_undefined};
use hlsl_ir::{Op, Value};
use hlsl_language::Intrinsic::{self, *};
use hlsl_language::{Constant, Scalar};

pub(super) fn intrinsic<'c>(builder: &mut Builder<'c>, op: Op<'c>, intrinsic: Intrinsic) -> Option<Value<'c>> {
    if op.operand_count() == 0 || op.result_count() != 1 {
        return None;
    }
    if let Some(constant) = constant_result(builder, op) {
        return Some(constant);
    }
    let mut operands = op.operands();
    let is_constant = |value| constant_bits(value).is_some();
    if intrinsic.row().commutative && is_constant(operands[0]) && !is_constant(operands[1]) {
        // With constants on the right, each identity is written once.
        operands.swap(0, 1);
        op.set_operands(&operands);
    }
    match (intrinsic, operands.as_slice()) {
        (Bitcast, _) => conversions::bitcast(builder, op),
        (Select, &[condition, x, y]) => select(builder, condition, x, y),
        (Mad, &[x, y, z]) if x.ty().scalar()?.is_integer() => mad(builder, x, y, z),
        (_, &[x]) => unary(builder, intrinsic, x),
        (_, &[x, y]) if x.ty().scalar()?.is_float() => float(builder, intrinsic, x, y),
        (_, &[x, y]) if x == y => with_itself(builder, op, intrinsic),
        (And | Or, &[x, y]) if are_opposite(x, y) => Some(builder.filled(x.ty(), Constant::from_bool(intrinsic == Or))),
        (_, &[x, y]) => with_constant(builder, intrinsic, x, y).or_else(|| regroup(builder, intrinsic, x, y)),
        _ => None,
    }
}

fn unary<'c>(builder: &mut Builder<'c>, intrinsic: Intrinsic, x: Value<'c>) -> Option<Value<'c>> {
    if matches!(intrinsic, Any | All) && x.ty().as_scalar().is_some() {
        return Some(builder.cast(x, Scalar::Bool));
    }
    let source = x.definition()?;
    match (intrinsic, intrinsic_of(source)?) {
        (Neg, Neg) | (Not, Not) => Some(source.operand(0)),
        (Abs, Abs) | (Saturate, Saturate) => Some(x),
        (Not, _) => opposite_comparison(builder, x),
        _ => None,
    }
}

fn opposite_comparison<'c>(builder: &mut Builder<'c>, truth: Value<'c>) -> Option<Value<'c>> {
    let comparison = truth.definition()?;
    Some(builder.intrinsic(opposite(comparison)?, &comparison.operands()))
}

/// Whether exactly one of two comparisons holds.
fn are_opposite<'c>(x: Value<'c>, y: Value<'c>) -> bool {
    x.definition().zip(y.definition()).is_some_and(|(x, y)| {
        opposite(x).is_some_and(|opposite| y.is(IntrinsicOp(opposite)))
            && x.each_operand().zip(y.each_operand()).all(|(first, second)| same_value(first, second))
    })
}

fn opposite(comparison: Op<'_>) -> Option<Intrinsic> {
    let opposite = match intrinsic_of(comparison)? {
        Lt => Ge,
        Le => Gt,
        Gt => Le,
        Ge => Lt,
        Eq => Ne,
        Ne => Eq,
        _ => return None,
    };
    // With a NaN, `!(x < y)` is not `x >= y`.
    comparison.operand(0).ty().scalar()?.is_integer().then_some(opposite)
}

fn float<'c>(builder: &mut Builder<'c>, intrinsic: Intrinsic, x: Value<'c>, y: Value<'c>) -> Option<Value<'c>> {
    let number = uniform_constant(y)?.to_f64();
    match intrinsic {
        Mul | Div if number == 1.0 => Some(x),
        Add if number == 0.0 && number.is_sign_negative() => Some(x),
        Sub if number == 0.0 && number.is_sign_positive() => Some(x),
        Pow if number == 2.0 => Some(builder.intrinsic(Mul, &[x, x])),
        _ => None,
    }
}

/// An integer or `bool` operation whose operands are one value.
fn with_itself<'c>(builder: &mut Builder<'c>, op: Op<'c>, intrinsic: Intrinsic) -> Option<Value<'c>> {
    match intrinsic {
        And | Or | Min | Max => Some(op.operand(0)),
        Sub | Xor | Ne | Lt | Gt => Some(builder.zero(op.value().ty())),
        Eq | Le | Ge => Some(builder.filled(op.value().ty(), Constant::from_bool(true))),
        _ => None,
    }
}

/// An integer or `bool` operation whose second operand has one constant in every component.
fn with_constant<'c>(builder: &mut Builder<'c>, intrinsic: Intrinsic, x: Value<'c>, y: Value<'c>) -> Option<Value<'c>> {
    let constant = uniform_constant(y)?;
    let (scalar, bits) = (constant.scalar(), constant.bits());
    let all_ones = constant == Constant::from_bits(scalar, u64::MAX);
    let is_unsigned_power = scalar.is_unsigned_integer() && bits.is_power_of_two();
    let mut apply = |intrinsic, bits| {
        let other = builder.filled(x.ty(), Constant::from_bits(scalar, bits));
        Some(builder.intrinsic(intrinsic, &[x, other]))
    };
    match (intrinsic, bits) {
        (Add | Sub | Or | Xor | Shl | Shr, 0) | (Mul | Div, 1) => Some(x),
        (Mul | And, 0) => Some(y),
        (And, _) if all_ones => Some(x),
        (Or, _) if all_ones => Some(y),
        (Ne, 0) if x.defined_by(Hlsl::Cast).is_some() || scalar == Scalar::Bool => Some(builder.cast(x, Scalar::Bool)),
        (Eq, 1) if scalar == Scalar::Bool => Some(x),
        (Xor, 1) if scalar == Scalar::Bool => opposite_comparison(builder, x),
        (Shl | Shr, _) if bits >= scalar.bits().into() => apply(intrinsic, bits % u64::from(scalar.bits())),
        (Div, _) if is_unsigned_power => apply(Shr, bits.ilog2().into()),
        (Rem, _) if is_unsigned_power => apply(And, bits - 1),
        _ => None,
    }
}

/// `(x + 1) + 2` is `x + 3`, for the integer operations that are associative.
fn regroup<'c>(builder: &mut Builder<'c>, intrinsic: Intrinsic, x: Value<'c>, y: Value<'c>) -> Option<Value<'c>> {
    let inner = x.defined_by(IntrinsicOp(intrinsic)).filter(|_| matches!(intrinsic, Add | Mul | And | Or | Xor))?;
    let both = intrinsic.evaluate(&[constants_of(inner.operand(1))?, constants_of(y)?], x.ty().scalar()?)?;
    let both = materialize(builder, &both[0]);
    Some(builder.intrinsic(intrinsic, &[inner.operand(0), both]))
}

/// `x * y + z` where one of the steps does nothing. For floats this ignores NaNs and the sign of zero.
pub(super) fn mad<'c>(builder: &mut Builder<'c>, x: Value<'c>, y: Value<'c>, z: Value<'c>) -> Option<Value<'c>> {
    let number = |value| uniform_constant(value).map(Constant::to_f64);
    match (number(y), number(z)) {
        (Some(0.0), _) => Some(z),
        (Some(1.0), _) => Some(builder.intrinsic(Add, &[x, z])),
        (_, Some(0.0)) => Some(builder.intrinsic(Mul, &[x, y])),
        _ => None,
    }
}

fn select<'c>(builder: &mut Builder<'c>, condition: Value<'c>, x: Value<'c>, y: Value<'c>) -> Option<Value<'c>> {
    if let Some(constant) = uniform_constant(condition) {
        return Some(if constant.to_bool() { x } else { y });
    }
    if same_value(x, y) || is_undefined(y) {
        return Some(x);
    }
    if is_undefined(x) {
        return Some(y);
    }
    if let Some(opposite) = negated(condition) {
        return Some(builder.intrinsic(Select, &[opposite, y, x]));
    }
    if let Some((choices, count)) = constant_bits(condition).zip(x.ty().lanes()) {
        let lanes: Vec<_> =
            (0..count).map(|lane| if choices[lane as usize] != 0 { lane } else { count + lane }).collect();
        return Some(builder.shuffle(x, Some(y), &lanes));
    }
    let scalar = x.ty().scalar().filter(|scalar| !scalar.is_float())?;
    let bits = |value| uniform_constant(value).map(Constant::bits);
    match (scalar, bits(x), bits(y)) {
        (_, Some(1), Some(0)) => Some(builder.cast(condition, scalar)),
        (Scalar::Bool, Some(0), Some(1)) => Some(builder.intrinsic(Xor, &[condition, y])),
        (Scalar::Bool, Some(1), _) => Some(builder.intrinsic(Or, &[condition, y])),
        (Scalar::Bool, _, Some(0)) => Some(builder.intrinsic(And, &[condition, x])),
        _ => None,
    }
}
