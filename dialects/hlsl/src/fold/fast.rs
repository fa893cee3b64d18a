//! Identities of floats that may change a rounding, a NaN or the sign of a zero.

use super::arithmetic::mad;
use super::evaluate::{constants_of, materialize, uniform_constant};
use crate::{Builder, FAST, IntrinsicOp, intrinsic_of};
use hlsl_ir::{Op, Value};
use hlsl_language::intrinsic::Constants;
use hlsl_language::{Constant, Intrinsic::*, Scalar};

const LEAST_NORMAL_HALF: f64 = 1.0 / (1 << 14) as f64;

/// As [`fold`](super::fold), for an operation that is marked `fast`. Until `precise` has been propagated, that mark
/// cannot be trusted, so the builder never calls this.
pub fn fold_fast<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let intrinsic = intrinsic_of(op).filter(|_| op.has(FAST))?;
    let negated = |value: Value<'c>| value.defined_by(IntrinsicOp(Neg)).map(|negation| negation.operand(0));
    match (intrinsic, op.operands().as_slice()) {
        (Add | Sub, &[x, y]) if is_zero(y) => Some(x),
        _ if let Some(zero) = fold_times_zero(op) => Some(zero),
        (Sub, &[x, y]) if x == y => Some(builder.zero(x.ty())),
        (Add, &[x, y]) => {
            let (x, y) = negated(y).map(|y| (x, y)).or_else(|| negated(x).map(|x| (y, x)))?;
            Some(builder.intrinsic(Sub, &[x, y]))
        }
        (Sub, &[x, y]) => Some(builder.intrinsic(Add, &[x, negated(y)?])),
        (Mad, &[x, y, z]) => mad(builder, x, y, z),
        (Div, &[x, y]) => scaled(builder, x, &Rcp.evaluate(&[constants_of(y)?], x.ty().scalar()?)?[0]),
        (Mul, &[x, y]) => {
            let inner = x.defined_by(IntrinsicOp(Mul)).filter(|inner| inner.has(FAST))?;
            let both = Mul.evaluate(&[constants_of(inner.operand(1))?, constants_of(y)?], x.ty().scalar()?)?;
            scaled(builder, inner.operand(0), &both[0])
        }
        _ => None,
    }
}

/// `x * 0` is 0. Shaders switch a term off so, and then must not need its resources, even without optimisation.
pub fn fold_times_zero(op: Op<'_>) -> Option<Value<'_>> {
    (op.is(IntrinsicOp(Mul)) && op.has(FAST)).then(|| op.operand(1)).filter(|&factor| is_zero(factor))
}

fn is_zero(value: Value<'_>) -> bool {
    uniform_constant(value).is_some_and(|constant| constant.to_f64() == 0.0)
}

/// `x * factor`, unless computing the factor overflowed or lost its precision.
fn scaled<'c>(builder: &mut Builder<'c>, x: Value<'c>, factor: &Constants) -> Option<Value<'c>> {
    factor.components.iter().copied().all(is_normal).then(|| {
        let factor = materialize(builder, factor);
        builder.intrinsic(Mul, &[x, factor])
    })
}

fn is_normal(constant: Constant) -> bool {
    let least = match constant.scalar() {
        Scalar::F16 => LEAST_NORMAL_HALF,
        Scalar::F32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    (least..f64::INFINITY).contains(&constant.to_f64().abs())
}
