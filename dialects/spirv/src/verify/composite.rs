//! Instructions on vectors, matrices, arrays and structs as wholes.

use super::arithmetic::lanes_of;
use crate::types::known;
use crate::{Core, INDICES, SpirvType, part_of};
use hlsl_ir::verify::{Verdict, has_type, have_types};
use hlsl_ir::{Op, Type, Value, require};
use hlsl_language::{Scalar, Scalars};

pub fn construct(op: Op<'_>) -> Verdict {
    let ty = op.value().ty();
    match known(ty)? {
        // A vector may be made of smaller vectors.
        SpirvType::Vector { scalar, length } => {
            let lengths = op.operands().into_iter().map(|part| Ok(lanes_of(part, Scalars::of(&[scalar]))?.1));
            require!(lengths.sum::<Result<u32, String>>()? == length, "needs {length} components");
            Ok(())
        }
        SpirvType::Matrix { .. } | SpirvType::Array { length: Some(_), .. } | SpirvType::Struct { .. } => {
            let parts = (0..=op.operand_count() as u32).map_while(|index| part_of(ty, index));
            have_types("parts", &op.operands(), parts)
        }
        _ => Err(format!("cannot construct {ty}")),
    }
}

fn indexed_part<'c>(op: Op<'c>, composite: Value<'c>) -> Result<Type<'c>, String> {
    let step = |ty, &index: &u64| part_of(ty, index.try_into().ok()?);
    let part = op.get(INDICES).iter().try_fold(composite.ty(), step).filter(|_| !op.get(INDICES).is_empty());
    part.ok_or_else(|| format!("names no part of {}", composite.ty()))
}

pub fn extract(op: Op<'_>) -> Verdict {
    has_type("result", op.value(), indexed_part(op, op.operand(0))?)
}

pub fn insert(op: Op<'_>) -> Verdict {
    has_type("part", op.operand(0), indexed_part(op, op.operand(1))?)?;
    has_type("result", op.value(), op.operand(1).ty())
}

fn vector(value: Value<'_>) -> Result<(Scalar, u32), String> {
    lanes_of(value, Scalars::ANY)
        .ok()
        .filter(|&(_, length)| length > 1)
        .ok_or_else(|| format!("needs a vector, not {}", value.ty()))
}

pub fn shuffle(op: Op<'_>) -> Verdict {
    const UNDEFINED_LANE: u64 = u32::MAX as u64;

    let ((scalar, length), first, second) = (vector(op.value())?, vector(op.operand(0))?, vector(op.operand(1))?);
    require!(first.0 == scalar && second.0 == scalar, "cannot change the type of the components");
    let lanes = op.get(INDICES);
    let is_lane = |&lane: &u64| lane < u64::from(first.1 + second.1) || lane == UNDEFINED_LANE;
    let fits = lanes.len() == length as usize && lanes.iter().all(is_lane);
    require!(fits, "needs {length} of its operands' lanes");
    Ok(())
}

pub fn extract_dynamic(op: Op<'_>) -> Verdict {
    require!(lanes_of(op.operand(1), Scalars::INTEGER)?.1 == 1, "needs one index");
    has_type("result", op.value(), op.context().scalar(vector(op.operand(0))?.0))
}

/// The scalar type, rows and columns of a float value. A vector is one column.
fn size(value: Value<'_>) -> Result<(Scalar, u32, u32), String> {
    let (column, columns) = match known(value.ty())? {
        SpirvType::Matrix { column, count } => (column, count),
        _ => (value.ty(), 1),
    };
    let found = column.scalar().filter(|scalar| scalar.is_float()).zip(column.lanes());
    found.map(|(scalar, rows)| (scalar, rows, columns)).ok_or_else(|| format!("needs floats, not {}", value.ty()))
}

pub fn transpose(op: Op<'_>) -> Verdict {
    let (scalar, rows, columns) = size(op.operand(0))?;
    require!(columns > 1 && size(op.value())? == (scalar, columns, rows), "needs a matrix, and gives its transpose");
    Ok(())
}

pub fn determinant(op: Op<'_>) -> Verdict {
    let (scalar, rows, columns) = size(op.operand(0))?;
    require!(columns > 1 && rows == columns, "needs a square matrix");
    has_type("result", op.value(), op.context().scalar(scalar))
}

pub fn product(op: Op<'_>) -> Verdict {
    let ((scalar, rows, inner), (other, other_rows, columns)) = (size(op.operand(0))?, size(op.operand(1))?);
    let (fits, expected) = match op.kind() {
        Some(Core::VectorTimesScalar) => (rows > 1 && (inner, other_rows, columns) == (1, 1, 1), (rows, 1)),
        Some(Core::VectorTimesMatrix) => (inner == 1 && columns > 1 && rows == other_rows, (columns, 1)),
        kind => (
            inner > 1 && inner == other_rows && (columns > 1) == (kind == Some(Core::MatrixTimesMatrix)),
            (rows, columns),
        ),
    };
    let gives = size(op.value())? == (scalar, expected.0, expected.1);
    require!(fits && scalar == other && gives, "has operands and a result whose sizes do not fit");
    Ok(())
}
