//! Instructions that trace rays.

use super::arithmetic::word;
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
        let fits = |fits: bool| {
            require!(fits, "cannot take this {} as its '{name}'", operand.ty());
            Ok(())
        };
        match name {
            "query" => fits(pointer.is_some_and(|(pointee, _)| pointee == SpirvType::RayQuery.ty(context))),
            "payload" => fits(is_in([Storage::RayPayload, Storage::IncomingRayPayload])),
            "data" => fits(is_in([Storage::CallableData, Storage::IncomingCallableData])),
            "committed" | "location" => fits(operand.defined_by(Spirv::Constant).is_some()),
            "scene" => has_type(name, operand, SpirvType::AccelerationStructure.ty(context)),
            "origin" | "direction" => has_type(name, operand, context.vector(Scalar::F32, 3)),
            "t" | "t_min" | "t_max" => has_type(name, operand, context.scalar(Scalar::F32)),
            _ => word(name, operand),
        }?;
    }
    Ok(())
}
