//! Operations on values.

use super::{element_of, integer_index, part_of, value_type};
use crate::{LANES, PART, VALUE, numeric_of};
use hlsl_ir::verify::{Verdict, has_type, have_types, literal};
use hlsl_ir::{Op, TypeKind, require};

pub fn constant(op: Op<'_>) -> Verdict {
    undefined(op).and_then(|()| literal(op.get(VALUE), op.value().ty()))
}

pub fn undefined(op: Op<'_>) -> Verdict {
    value_type(op.value().ty())
}

pub fn construct(op: Op<'_>) -> Verdict {
    let ty = op.value().ty();
    value_type(ty)?;
    let count = ty.part_count().ok_or_else(|| format!("cannot construct {ty}"))?;
    require!(count as usize == op.operand_count(), "needs {count} parts for {ty}, not {}", op.operand_count());
    have_types("parts", &op.operands(), ty.parts())
}

pub fn extract(op: Op<'_>) -> Verdict {
    has_type("result", op.value(), part_of(op.operand(0).ty(), op.get(PART))?)
}

pub fn insert(op: Op<'_>) -> Verdict {
    has_type("value", op.operand(1), part_of(op.operand(0).ty(), op.get(PART))?).and(identity(op))
}

pub fn index(op: Op<'_>) -> Verdict {
    has_type("result", op.value(), element_of(op.operand(0).ty())?).and(integer_index(op.operand(1)))
}

pub fn shuffle(op: Op<'_>) -> Verdict {
    let (ty, lanes) = (op.value().ty(), op.get(LANES));
    value_type(ty)?;
    let TypeKind::Vector { length, element } = ty.kind() else { return Err(format!("gives a vector, not {ty}")) };
    require!(length as usize == lanes.len(), "needs {length} lanes for {ty}");
    let mut available = 0;
    for source in op.operands() {
        match source.ty().kind() {
            TypeKind::Vector { length, element: theirs } if theirs == element => available += u64::from(length),
            _ => return Err(format!("needs vectors of {element}, not {}", source.ty())),
        }
    }
    require!(lanes.iter().all(|&lane| lane < available), "names a lane that its operands lack");
    Ok(())
}

pub fn splat(op: Op<'_>) -> Verdict {
    let ty = op.value().ty();
    let numeric = numeric_of(ty).filter(|_| ty.part_count().is_some());
    let scalar = numeric.ok_or_else(|| format!("gives a vector or matrix, not {ty}"))?.scalar;
    has_type("operand", op.operand(0), op.context().scalar(scalar))
}

pub fn cast(op: Op<'_>) -> Verdict {
    let (from, to) = (op.operand(0).ty(), op.value().ty());
    let same_shape = numeric_of(from).zip(numeric_of(to)).is_some_and(|(from, to)| from.shape == to.shape);
    require!(same_shape, "cannot convert {from} to {to}");
    Ok(())
}

pub fn identity(op: Op<'_>) -> Verdict {
    undefined(op).and(has_type("result", op.value(), op.operand(0).ty()))
}
