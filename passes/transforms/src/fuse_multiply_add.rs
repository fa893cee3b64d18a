//! Makes one operation of a `fast` product and the `fast` sum that it goes into.
//!
//! ```text
//! %p = mul %x, %y fast
//! %r = add %p, %z fast            =>     %r = mad %x, %y, %z fast
//! ```
//!
//! That happens whether or not the product has other uses, so shaders that share an expression compute it alike.

use crate::structure::functions;
use hlsl_dialect::{Builder, FAST, Hlsl, IntrinsicOp, constant_bits, intrinsic_of};
use hlsl_ir::{Module, Op, Result, Value};
use hlsl_language::{Intrinsic, Options};

pub fn run(module: Module<'_>, _: &Options) -> Result {
    for function in functions(module) {
        let mut builder = Builder::new(function);
        function.walk(&mut |op| _ = fuse(&mut builder, op));
    }
    Ok(())
}

/// A vector times a scalar is left alone: SPIR-V has an instruction for it, and none for it with a sum.
fn product(value: Value<'_>) -> Option<Op<'_>> {
    let is_splat = |factor: Value<'_>| factor.defined_by(Hlsl::Splat).is_some();
    value.defined_by(IntrinsicOp(Intrinsic::Mul)).filter(|op| op.has(FAST) && !op.operands().into_iter().any(is_splat))
}

fn fuse<'c>(builder: &mut Builder<'c>, sum: Op<'c>) -> Option<()> {
    let operation = intrinsic_of(sum).filter(|_| sum.has(FAST) && sum.operand_count() == 2)?;
    let (x, y) = (sum.operand(0), sum.operand(1));
    let (product, addend) = match operation {
        Intrinsic::Add => product(x).map(|product| (product, y)).or_else(|| Some((product(y)?, x)))?,
        Intrinsic::Sub if constant_bits(y).is_some() => {
            (product(x)?, builder.replace(sum).intrinsic(Intrinsic::Neg, &[y]))
        }
        _ => return None,
    };
    let fused = builder.replace(sum).intrinsic_op(Intrinsic::Mad, &[product.operand(0), product.operand(1), addend]);
    sum.replace_with(&fused.results());
    for replaced in [Some(product), y.defined_by(Hlsl::Constant)].into_iter().flatten().filter(|op| !op.is_used()) {
        replaced.erase();
    }
    Some(())
}
