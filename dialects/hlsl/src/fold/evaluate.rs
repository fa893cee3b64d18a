//! Computing operations on constants.

use crate::{Builder, Hlsl, PART, constant_bits, intrinsic_of, numeric_of, numeric_type};
use hlsl_ir::{Op, Value};
use hlsl_language::Constant;
use hlsl_language::intrinsic::Constants;
use smallvec::{SmallVec, smallvec};

/// The components of a constant scalar, vector or matrix.
pub fn constants_of(value: Value<'_>) -> Option<Constants> {
    let bits = constant_bits(value)?;
    let numeric = numeric_of(value.ty())?;
    let components = bits.iter().map(|&bits| Constant::from_bits(numeric.scalar, bits)).collect();
    Some(Constants { shape: numeric.shape, components })
}

/// The constant that every component of a scalar, vector or matrix is.
pub fn uniform_constant(value: Value<'_>) -> Option<Constant> {
    let (&first, rest) = constant_bits(value)?.split_first()?;
    rest.iter().all(|&bits| bits == first).then_some(Constant::from_bits(value.ty().scalar()?, first))
}

/// The `hlsl.constant` with these components.
pub fn materialize<'c>(builder: &mut Builder<'c>, constants: &Constants) -> Value<'c> {
    let bits: SmallVec<[u64; 16]> = constants.components.iter().map(|component| component.bits()).collect();
    builder.constant(numeric_type(builder.context(), constants.numeric()), &bits)
}

/// The results of an operation on scalars, vectors and matrices, if `operand` knows the value of each operand.
pub fn evaluate<'c>(
    op: Op<'c>,
    operand: impl FnMut(Value<'c>) -> Option<Constants>,
) -> Option<SmallVec<[Constants; 1]>> {
    let mut operands: SmallVec<[Constants; 3]> = op.operands().into_iter().map(operand).collect::<Option<_>>()?;
    let result = numeric_of(op.results().first()?.ty())?;
    if let Some(intrinsic) = intrinsic_of(op) {
        return intrinsic.evaluate(&operands, result.scalar);
    }
    let count = result.shape.count();
    let components = match op.kind()? {
        Hlsl::Cast => operands[0].components.iter().map(|component| component.cast(result.scalar)).collect(),
        Hlsl::Splat => smallvec![operands[0].components[0]; count],
        Hlsl::Construct => operands.into_iter().flat_map(|part| part.components).collect(),
        Hlsl::Extract => operands[0].components[op.get(PART) as usize * count..][..count].into(),
        Hlsl::Insert => {
            let (part, mut whole) = (operands.pop()?.components, operands.pop()?.components);
            whole[op.get(PART) as usize * part.len()..][..part.len()].copy_from_slice(&part);
            whole
        }
        _ => return None,
    };
    Some(smallvec![Constants { shape: result.shape, components }])
}

/// The constant that an operation with one result gives, if its operands are constants.
pub(super) fn constant_result<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    // Most operations have no constant operand, and this finds that out before anything is gathered.
    constant_bits(op.operand(0))?;
    Some(materialize(builder, &evaluate(op, constants_of)?[0]))
}
