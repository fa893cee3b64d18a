//! Folding: finding a simpler value for an operation.

use crate::{Builder, Hlsl, PART, constant_bits};
use hlsl_ir::{Op, Value};

/// A simpler value for an operation with one result. `builder` stands before the operation, and makes whatever the
/// value needs. The caller replaces the operation.
pub fn fold<'c>(builder: &mut Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    if !op.is(Hlsl::Extract) {
        return None;
    }
    let (composite, part) = (op.operand(0), op.get(PART) as usize);
    if let Some(bits) = constant_bits(composite) {
        let start: u64 = composite.ty().parts().take(part).map(|ty| ty.scalar_count()).sum();
        let ty = op.value().ty();
        return Some(builder.constant(ty, &bits[start as usize..][..ty.scalar_count() as usize]));
    }
    Some(composite.defined_by(Hlsl::Construct)?.operand(part))
}
