//! `hlsl.wave_active_sum %x` becomes `group.sum %x`.

use crate::dialect::Group;
use hlsl_dialect::{Hlsl, IntrinsicOp};
use hlsl_ir::{Builder, Module, Result};
use hlsl_language::{Intrinsic, Options, Scalar, Stage};

pub fn run(module: Module<'_>, options: &Options) -> Result {
    for function in module.functions() {
        let mut some_have_left = false;
        function.try_walk(&mut |op| {
            some_have_left |= op.is(Hlsl::Return);
            if !op.is(IntrinsicOp(Intrinsic::WaveActiveSum)) {
                return Ok(());
            }
            if options.profile.stage != Stage::Compute || some_have_left || op.parent() != Some(function) {
                return Err(op.error("a group sum must be reached by every thread of a compute shader"));
            }
            if !matches!(op.value().ty().as_scalar(), Some(Scalar::I32 | Scalar::U32)) {
                return Err(op.error("a group sum must be of one int or uint"));
            }
            op.replace_with(&[Builder::before(op).value(Group::Sum, &op.operands(), op.value().ty())]);
            Ok(())
        })?;
    }
    Ok(())
}
