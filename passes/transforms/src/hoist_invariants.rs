//! Computes before a loop what would be the same in each iteration.
//!
//! ```text
//! loop (%i) {                            %s = sin %x
//!   %s = sin %x; use %s, %i       =>     loop (%i) { use %s, %i }
//! }
//! ```
//!
//! What a branch within the loop guards stays there, and so does whatever is not harmless if the loop ends before it.

use crate::structure::functions;
use hlsl_dialect::{Hlsl, constant_bits, intrinsic_of};
use hlsl_ir::{Block, Effects, Module, Op, Result, Value};
use hlsl_language::{Intrinsic, Options, Scalar};
use hlsl_resource_dialect::{Handle, Resource};

pub fn run(module: Module<'_>, _: &Options) -> Result {
    functions(module).for_each(hoist_within);
    Ok(())
}

/// Inner loops go first, so that what leaves one may leave the next too.
pub fn hoist_within(op: Op<'_>) {
    for construct in op.blocks().flat_map(Block::ops).filter(|nested| nested.role().is_construct()) {
        hoist_within(construct);
        if construct.is(Hlsl::Loop) {
            construct.blocks().for_each(|block| hoist(block, construct));
        }
    }
}

fn hoist<'c>(block: Block<'c>, repeat: Op<'c>) {
    // What is not in the block itself cannot be anywhere else in the loop, or it would not be visible.
    let is_invariant = |op: &Op<'c>| op.operands().iter().all(|operand| operand.block() != block);
    block.ops().filter(|&op| is_harmless(op)).filter(is_invariant).for_each(|op| op.move_to(repeat.before()));
}

fn is_harmless(op: Op<'_>) -> bool {
    use Hlsl::*;
    let is_constant = |value: &Value<'_>| constant_bits(*value).is_some();
    match (intrinsic_of(op), op.kind(), op.kind()) {
        (Some(Intrinsic::Div | Intrinsic::Rem), ..) => op.value().ty().scalar().is_some_and(Scalar::is_float),
        (Some(_), ..) => op.info().effects == Effects::Pure,
        (_, Some(Constant | Undefined | Construct | Extract | Insert | Shuffle | Splat | Cast), _) => {
            !op.operands().iter().any(|operand| operand.ty().contains(&hlsl_ir::Type::is_handle))
        }
        (.., Some(Resource::Handle)) => op.operand_count() == 0,
        (.., Some(Resource::Load)) => {
            Handle::of_value(op.operand(0)).kind.is_constant_block() && op.rest().iter().all(is_constant)
        }
        _ => false,
    }
}
