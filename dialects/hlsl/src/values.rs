//! Recognising constants and undefined values.

use crate::{Hlsl, VALUE};
use hlsl_ir::Value;
use hlsl_language::Constant;

/// The bits of each scalar of a constant, in order.
pub fn constant_bits(value: Value<'_>) -> Option<&[u64]> {
    Some(value.defined_by(Hlsl::Constant)?.get(VALUE))
}

/// The value of a constant that is one scalar.
pub fn constant_scalar(value: Value<'_>) -> Option<Constant> {
    let bits = constant_bits(value)?;
    Some(Constant::from_bits(value.ty().as_scalar()?, bits[0]))
}

/// Whether a value is an `hlsl.undefined`.
pub fn is_undefined(value: Value<'_>) -> bool {
    value.defined_by(Hlsl::Undefined).is_some()
}

/// A constant integer as an index. One that is negative or too great is `u32::MAX`, which is never in range.
pub fn constant_index(value: Value<'_>) -> Option<u32> {
    Some(constant_scalar(value)?.to_i64().try_into().unwrap_or(u32::MAX))
}
