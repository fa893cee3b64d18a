//! Folding: finding a simpler value for an operation.
//!
//! A fold looks only at an operation's operands and how they were made, never at how they are used, so two shaders that
//! share an expression compute it alike. It makes only operations that both targets have a form for, so it is safe
//! after intrinsics have been expanded.

mod arithmetic;
mod composites;
mod conversions;
mod evaluate;
mod fast;

pub use evaluate::{constants_of, evaluate, materialize, uniform_constant};
pub use fast::{fold_fast, fold_times_zero};

use crate::{Builder, Hlsl, constant_bits, intrinsic_of};
use hlsl_ir::{Op, Value};
use hlsl_language::{Constant, Intrinsic};

/// A simpler value for an operation with one result, which is exactly the same. `builder` stands before the operation,
/// and makes whatever the value needs. The caller replaces the operation.
pub fn fold<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    if let Some(intrinsic) = intrinsic_of(op) {
        return arithmetic::intrinsic(builder, op, intrinsic);
    }
    match op.kind()? {
        Hlsl::Construct => composites::construct(builder, op),
        Hlsl::Extract => composites::extract(builder, op),
        Hlsl::Insert => composites::insert(builder, op),
        Hlsl::Index => composites::index(builder, op),
        Hlsl::Shuffle => composites::shuffle(builder, op),
        Hlsl::Splat => composites::splat(builder, op),
        Hlsl::Cast => conversions::cast(builder, op),
        Hlsl::Precise | Hlsl::NonUniform => constant_bits(op.operand(0)).map(|_| op.operand(0)),
        _ => None,
    }
}

/// Whether two values are one, or are equal constants.
pub fn same_value<'c>(first: Value<'c>, second: Value<'c>) -> bool {
    first == second
        || constant_bits(first).is_some_and(|bits| constant_bits(second) == Some(bits) && first.ty() == second.ty())
}

/// The `bool` of which a value is the negation. DXIL spells that as `xor` with true.
pub fn negated(value: Value<'_>) -> Option<Value<'_>> {
    let op = value.definition()?;
    let is_negation = match intrinsic_of(op)? {
        Intrinsic::Not => true,
        Intrinsic::Xor => uniform_constant(op.operand(1)) == Some(Constant::from_bool(true)),
        _ => false,
    };
    is_negation.then(|| op.operand(0))
}
