//! `group.sum %x` becomes, in HLSL's words:
//!
//! ```text
//! total = 0; barrier; InterlockedAdd(total, x); barrier; total
//! ```

use crate::dialect::Group;
use hlsl_dialect::{Builder, Hlsl, SPACE};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Result, Space};
use hlsl_language::{AtomicOperation, Intrinsic, Options};
use hlsl_resource_dialect::OPERATION;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    let mut count = 0;
    for function in module.functions() {
        let mut builder = Builder::new(function);
        for sum in function.block(0).ops().filter(|op| op.is(Group::Sum)) {
            let (ty, name) = (sum.value().ty(), format!("group.total.{count}"));
            count += 1;
            let global = hlsl_ir::Builder::before(function).create(Hlsl::Global, &[], &[]);
            global.with(NAME, &name).with(TYPE, ty).set(SPACE, Space::Groupshared);

            builder.replace(sum);
            let total = builder.address_of(global);
            let zero = builder.zero(ty);
            builder.store(total, zero);
            builder.intrinsic_op(Intrinsic::GroupMemoryBarrierWithGroupSync, &[]);
            builder.create(Hlsl::Atomic, &[total, sum.operand(0)], &[ty]).set(OPERATION, AtomicOperation::Add);
            builder.intrinsic_op(Intrinsic::GroupMemoryBarrierWithGroupSync, &[]);
            sum.replace_with(&[builder.load(total)]);
        }
    }
    Ok(())
}
