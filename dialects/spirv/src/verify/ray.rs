//! Instructions that trace rays.

use crate::{Spirv, SpirvType, Storage, pointee_of};
use hlsl_ir::verify::{Verdict, has_type};
use hlsl_ir::{Op, require};
use hlsl_language::Scalar;

/// An operand's name says what type it has.
pub fn operands(op: Op<'_>) -> Verdict {
    let context = op.context();
    for (&name, operand) in op.info().operands.iter().zip(op.operands()) {
        let pointer = pointee_of(operand.ty());
        let is_in = |storages: [Storage; 2]| pointer.is_some_and(|(_, storage)| storages.contains(&storage));
        let fits = match name {
            "query" => pointer.is_some_and(|(pointee, _)| pointee == SpirvType::RayQuery.ty(context)),
            "payload" => is_in([Storage::RayPayload, Storage::IncomingRayPayload]),
            "data" => is_in([Storage::CallableData, Storage::IncomingCallableData]),
            "committed" | "location" => operand.defined_by(Spirv::Constant).is_some(),
            _ => {
                let expected = match name {
                    "scene" => SpirvType::AccelerationStructure.ty(context),
                    "origin" | "direction" => context.vector(Scalar::F32, 3),
                    "t" | "t_min" | "t_max" => context.scalar(Scalar::F32),
                    _ => context.scalar(Scalar::U32),
                };
                has_type(name, operand, expected)?;
                continue;
            }
        };
        require!(fits, "cannot take this {} as its '{name}'", operand.ty());
    }
    Ok(())
}
