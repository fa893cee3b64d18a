//! Instructions on scalars and vectors.

use crate::Core;
use hlsl_ir::verify::{Verdict, has_type};
use hlsl_ir::{Op, Value, require};
use hlsl_language::{Scalar, Scalars};

/// The scalar type and the length of a scalar or vector, which must be of one of `scalars`.
pub fn lanes_of(value: Value<'_>, scalars: Scalars) -> Result<(Scalar, u32), String> {
    let ty = value.ty();
    let found = ty.scalar().filter(|&scalar| scalars.contains(scalar)).zip(ty.lanes().filter(|&lanes| lanes <= 4));
    found.ok_or_else(|| format!("cannot take or give {ty}"))
}

/// Requires values of one width and length. Integers may differ in their signs.
fn alike<'c>(values: impl IntoIterator<Item = Value<'c>>, scalars: Scalars) -> Verdict {
    let mut first = None;
    for value in values {
        let (scalar, length) = lanes_of(value, scalars)?;
        let (shape, ty) = *first.get_or_insert(((scalar.bits(), length), value.ty()));
        require!(shape == (scalar.bits(), length), "cannot mix {ty} and {}", value.ty());
    }
    Ok(())
}

fn element_wise(op: Op<'_>, scalars: Scalars) -> Verdict {
    alike(op.operands().into_iter().chain(op.results()), scalars)
}

pub fn floats(op: Op<'_>) -> Verdict {
    element_wise(op, Scalars::FLOAT)
}

pub fn integers(op: Op<'_>) -> Verdict {
    let is_unsigned = matches!(op.kind(), Some(Core::UDiv | Core::UMod));
    element_wise(op, if is_unsigned { Scalars::UNSIGNED } else { Scalars::INTEGER })
}

/// The last operand, which is counted or is the amount of a shift, may have any width.
pub fn bit_operation(op: Op<'_>) -> Verdict {
    let last = op.operand(op.operand_count() - 1);
    alike(op.operands().into_iter().take(op.operand_count() - 1).chain(op.results()), Scalars::INTEGER)?;
    let lanes = |value| lanes_of(value, Scalars::INTEGER).map(|(_, lanes)| lanes);
    require!(lanes(last)? == lanes(op.value())?, "cannot mix {} and {}", last.ty(), op.value().ty());
    Ok(())
}

/// Requires a value, which the complaint calls `what`, to be an integer of 32 bits, of either sign.
pub fn word(what: &str, value: Value<'_>) -> Verdict {
    let is_word = matches!(value.ty().as_scalar(), Some(Scalar::I32 | Scalar::U32));
    require!(is_word, "needs its {what} to be an integer of 32 bits, not {}", value.ty());
    Ok(())
}

pub fn booleans(op: Op<'_>) -> Verdict {
    element_wise(op, Scalars::BOOL)
}

fn test(op: Op<'_>, scalars: Scalars) -> Verdict {
    alike(op.operands(), scalars)?;
    has_type("result", op.value(), op.operand(0).ty().with_scalar(Scalar::Bool))
}

pub fn float_test(op: Op<'_>) -> Verdict {
    test(op, Scalars::FLOAT)
}

pub fn integer_test(op: Op<'_>) -> Verdict {
    test(op, Scalars::INTEGER)
}

pub fn truth(op: Op<'_>) -> Verdict {
    op.operands().into_iter().try_for_each(|operand| lanes_of(operand, Scalars::ANY).map(drop))?;
    has_type("result", op.value(), op.context().scalar(Scalar::Bool))
}

pub fn boolean_reduction(op: Op<'_>) -> Verdict {
    require!(lanes_of(op.operand(0), Scalars::BOOL)?.1 > 1, "needs a vector");
    truth(op)
}

pub fn float_reduction(op: Op<'_>) -> Verdict {
    alike(op.operands(), Scalars::FLOAT)?;
    let (scalar, length) = lanes_of(op.operand(0), Scalars::FLOAT)?;
    require!(length > 1 || !op.is(Core::Dot), "needs vectors");
    has_type("result", op.value(), op.context().scalar(scalar))
}

pub fn refract(op: Op<'_>) -> Verdict {
    let (scalar, _) = lanes_of(op.value(), Scalars::FLOAT)?;
    alike([op.operand(0), op.operand(1), op.value()], Scalars::FLOAT)?;
    has_type("ratio", op.operand(2), op.context().scalar(scalar))
}

pub fn select(op: Op<'_>) -> Verdict {
    let ty = op.value().ty();
    // From SPIR-V 1.4 on, one condition may choose between any two values.
    if op.operand(0).ty().as_scalar() != Some(Scalar::Bool) {
        lanes_of(op.value(), Scalars::ANY)?;
        has_type("condition", op.operand(0), ty.with_scalar(Scalar::Bool))?;
    }
    has_type("x", op.operand(1), ty).and(has_type("y", op.operand(2), ty))
}

pub fn conversion(op: Op<'_>) -> Verdict {
    let (from, to) = match op.kind() {
        Some(Core::ConvertFToU) => (Scalars::FLOAT, Scalars::UNSIGNED),
        Some(Core::ConvertFToS) => (Scalars::FLOAT, Scalars::INTEGER),
        Some(Core::ConvertSToF | Core::ConvertUToF) => (Scalars::INTEGER, Scalars::FLOAT),
        Some(Core::UConvert) => (Scalars::INTEGER, Scalars::UNSIGNED),
        Some(Core::SConvert) => (Scalars::INTEGER, Scalars::INTEGER),
        _ => (Scalars::FLOAT, Scalars::FLOAT),
    };
    let ((from, length), (to, new_length)) = (lanes_of(op.operand(0), from)?, lanes_of(op.value(), to)?);
    require!(length == new_length, "cannot change the number of components");
    require!(from.is_float() != to.is_float() || from.bits() != to.bits(), "needs to change the width");
    Ok(())
}

pub fn bitcast(op: Op<'_>) -> Verdict {
    let bits = |value| lanes_of(value, Scalars::NUMBER).map(|(scalar, length)| scalar.bits() * length);
    require!(bits(op.operand(0))? == bits(op.value())?, "cannot change the number of bits");
    Ok(())
}

pub fn half_packing(op: Op<'_>) -> Verdict {
    let (operand, result) = (op.operand(0), op.value());
    let (floats, packed) = if op.is(crate::Glsl::PackHalf2x16) { (operand, result) } else { (result, operand) };
    has_type("floats", floats, op.context().vector(Scalar::F32, 2))?;
    word("packed value", packed)
}

pub fn across_lanes(op: Op<'_>) -> Verdict {
    use Core::*;
    let scalars = match op.kind() {
        Some(GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax) => Scalars::FLOAT,
        Some(GroupNonUniformUMin | GroupNonUniformUMax) => Scalars::UNSIGNED,
        _ if op.accepts(crate::GROUP_OPERATION) => Scalars::INTEGER,
        _ => Scalars::ANY,
    };
    lanes_of(op.value(), scalars)?;
    if let Some(lane) = op.named_operand("lane") {
        require!(lanes_of(lane, Scalars::UNSIGNED)?.1 == 1, "needs one lane");
    }
    has_type("value", op.operand(1), op.value().ty())
}

pub fn lane_mask(op: Op<'_>) -> Verdict {
    has_type("result", op.value(), op.context().vector(Scalar::U32, 4))
}

pub fn mask_count(op: Op<'_>) -> Verdict {
    has_type("value", op.operand(1), op.context().vector(Scalar::U32, 4))?;
    has_type("result", op.value(), op.context().scalar(Scalar::U32))
}
