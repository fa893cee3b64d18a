//! Instructions on pointers and images.

use super::arithmetic::{lanes_of, word};
use crate::types::known;
use crate::{ALIGNED, INDICES, Image, Spirv, SpirvType, Storage, VALUE, part_of, pointee_of};
use hlsl_ir::verify::{Verdict, has_type};
use hlsl_ir::{Op, Type, Value, require};
use hlsl_language::{Scalar, Scalars};

fn pointer(value: Value<'_>) -> Result<(Type<'_>, Storage), String> {
    pointee_of(value.ty()).ok_or_else(|| format!("needs a pointer, not {}", value.ty()))
}

fn constant(value: Value<'_>) -> Option<&[u64]> {
    value.defined_by(Spirv::Constant)?.try_get(VALUE)
}

pub fn access_chain(op: Op<'_>) -> Verdict {
    let (mut ty, storage) = pointer(op.operand(0))?;
    for index in op.rest() {
        require!(lanes_of(index, Scalars::INTEGER)?.1 == 1, "needs scalars as its indices");
        let part = match known(ty)? {
            SpirvType::Struct { .. } => constant(index).and_then(|bits| part_of(ty, (*bits.first()?).try_into().ok()?)),
            _ => part_of(ty, 0),
        };
        ty = part.ok_or_else(|| format!("has an index that names no part of {ty}"))?;
    }
    has_type("result", op.value(), storage.pointer(ty))
}

fn access<'c>(op: Op<'c>, value: Value<'c>) -> Result<Storage, String> {
    let (pointee, storage) = pointer(op.operand(0))?;
    require!(storage != Storage::PhysicalStorageBuffer || op.has(ALIGNED), "needs an alignment for a device address");
    has_type("value", value, pointee).map(|()| storage)
}

pub fn load(op: Op<'_>) -> Verdict {
    access(op, op.value()).map(drop)
}

pub fn store(op: Op<'_>) -> Verdict {
    let storage = access(op, op.operand(1))?;
    let read_only = matches!(
        storage,
        Storage::UniformConstant | Storage::Input | Storage::PushConstant | Storage::ShaderRecordBuffer
    );
    require!(!read_only, "cannot write to {storage} storage");
    Ok(())
}

pub fn array_length(op: Op<'_>) -> Verdict {
    let (block, _) = pointer(op.operand(0))?;
    let member = if let &[member] = op.get(INDICES) { part_of(block, member as u32) } else { None };
    let is_unbounded = matches!(member.and_then(SpirvType::of), Some(SpirvType::Array { length: None, .. }));
    require!(is_unbounded, "needs a member that is a runtime array");
    has_type("result", op.value(), op.context().scalar(Scalar::U32))
}

pub fn address(op: Op<'_>) -> Verdict {
    require!(
        pointer(op.value())?.1 == Storage::PhysicalStorageBuffer,
        "gives a pointer to PhysicalStorageBuffer storage"
    );
    has_type("address", op.operand(0), op.context().scalar(Scalar::U64))
}

pub fn atomic(op: Op<'_>) -> Verdict {
    let (pointee, _) = pointer(op.operand(0))?;
    let floats = op.is(crate::Core::AtomicExchange);
    let (scalar, length) = lanes_of(op.value(), if floats { Scalars::NUMBER } else { Scalars::INTEGER })?;
    require!(length == 1 && scalar.bits() >= 32, "needs a scalar of 32 or 64 bits");
    let values = ["value", "comparator"].into_iter().filter_map(|name| op.named_operand(name));
    values.chain(op.results()).try_for_each(|value| has_type("value", value, pointee))
}

pub fn barrier(op: Op<'_>) -> Verdict {
    let is_constant = |value: Value<'_>| constant(value).is_some() || value.defined_by(Spirv::Specialized).is_some();
    require!(op.each_operand().all(is_constant), "needs constants");
    op.each_operand().try_for_each(|operand| word("operands", operand))
}

pub fn interpolation(op: Op<'_>) -> Verdict {
    lanes_of(op.value(), Scalars::FLOAT)?;
    has_type("input", op.operand(0), Storage::Input.pointer(op.value().ty()))
}

pub fn sampled_image(op: Op<'_>) -> Verdict {
    has_type("sampler", op.operand(1), SpirvType::Sampler.ty(op.context()))?;
    has_type("result", op.value(), SpirvType::SampledImage(op.operand(0).ty()).ty(op.context()))
}

pub fn image(op: Op<'_>) -> Verdict {
    require!(Image::of(op.operand(0).ty()).is_some(), "needs an image, not {}", op.operand(0).ty());
    let has = |name| op.named_operand(name).is_some();
    require!(has("GradX") == has("GradY"), "needs both gradients or neither");
    for name in ["ConstOffset", "ConstOffsets"] {
        require!(
            op.named_operand(name).is_none_or(|offset| constant(offset).is_some()),
            "needs a constant as its {name}"
        );
    }
    Ok(())
}

pub fn texel_pointer(op: Op<'_>) -> Verdict {
    let image = Image::of(pointer(op.operand(0))?.0).filter(|image| image.storage).ok_or("needs a storage image")?;
    has_type("result", op.value(), Storage::Image.pointer(op.context().scalar(image.component)))
}
