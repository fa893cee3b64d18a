//! Shortening chains of conversions.

use super::evaluate::constant_result;
use crate::{Builder, Hlsl, IntrinsicOp, is_undefined};
use hlsl_ir::{Op, Value};
use hlsl_language::{Intrinsic, Scalar};

pub(super) fn cast<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (value, ty) = (op.operand(0), op.value().ty());
    if value.ty() == ty {
        return Some(value);
    }
    let source = value.definition()?;
    match source.kind()? {
        Hlsl::Constant => constant_result(builder, op),
        Hlsl::Undefined => Some(builder.undefined(ty)),
        Hlsl::Splat => {
            let scalar = builder.cast(source.operand(0), ty.scalar()?);
            Some(builder.splat(ty, scalar))
        }
        Hlsl::Cast => {
            let (original, to) = (source.operand(0), ty.scalar()?);
            can_skip(original.ty().scalar()?, value.ty().scalar()?, to).then(|| builder.cast(original, to))
        }
        _ => None,
    }
}

/// Whether converting by way of `through` gives what converting directly does.
fn can_skip(from: Scalar, through: Scalar, to: Scalar) -> bool {
    let only_truncates = [from, through, to].iter().all(|scalar| scalar.is_integer()) && to.bits() <= through.bits();
    let widens_and_returns = from == to && from.is_float() && through.is_float() && through.bits() > from.bits();
    from == Scalar::Bool || only_truncates || widens_and_returns
}

pub(super) fn bitcast<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (value, ty) = (op.operand(0), op.value().ty());
    if value.ty() == ty {
        Some(value)
    } else if is_undefined(value) {
        Some(builder.undefined(ty))
    } else {
        Some(builder.bitcast(value.defined_by(IntrinsicOp(Intrinsic::Bitcast))?.operand(0), ty.scalar()?))
    }
}
