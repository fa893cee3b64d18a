//! Operations on pointers.

use super::{element_of, integer_index, part_of, value_type};
use crate::PART;
use hlsl_ir::verify::{Verdict, has_type};
use hlsl_ir::{Op, Space, Type, TypeKind, Value, require};
use hlsl_language::{ResourceKind, Scalar};
use hlsl_resource_dialect::{ALIGNMENT, Handle, verify_atomic_operands};

fn pointer(value: Value<'_>) -> Result<(Type<'_>, Space), String> {
    match value.ty().kind() {
        TypeKind::Pointer { pointee, space } => Ok((pointee, space)),
        _ => Err(format!("needs a pointer, not {}", value.ty())),
    }
}

fn gives_pointer<'c>(op: Op<'c>, pointee: Type<'c>, space: Space) -> Verdict {
    has_type("result", op.value(), op.context().pointer(pointee, space))
}

fn resource(op: Op<'_>, suits: fn(ResourceKind) -> bool) -> Result<Handle<'_>, String> {
    let ty = op.operand(0).ty();
    Handle::of(ty).filter(|handle| suits(handle.kind)).ok_or_else(|| format!("cannot point into {ty}"))
}

fn gives_element<'c>(op: Op<'c>, handle: Handle<'c>) -> Verdict {
    gives_pointer(op, handle.element.ok_or("needs a resource with elements")?, Space::Resource)
}

fn gives_plain_data(op: Op<'_>) -> Verdict {
    let (pointee, _) = pointer(op.value())?;
    value_type(pointee)?;
    require!(!pointee.contains(&Type::is_handle), "cannot point to a resource in memory");
    gives_pointer(op, pointee, Space::Resource)
}

pub fn variable(op: Op<'_>) -> Verdict {
    let (pointee, _) = pointer(op.value())?;
    value_type(pointee).and(gives_pointer(op, pointee, Space::Function))
}

pub fn buffer_contents(op: Op<'_>) -> Verdict {
    gives_element(op, resource(op, ResourceKind::is_constant_block)?)
}

pub fn buffer_element(op: Op<'_>) -> Verdict {
    let handle = resource(op, |kind| kind.is_structured() || (kind.has_texels() && !kind.is_cube()))?;
    let (context, sample) = (op.context(), op.named_operand("sample"));
    require!(
        sample.is_some() == handle.kind.is_multisampled(),
        "needs a sample for a multisampled texture, and for no other"
    );
    sample.map_or(Ok(()), |sample| has_type("sample", sample, context.scalar(Scalar::U32)))?;
    has_type("index", op.operand(1), context.vector(Scalar::U32, handle.kind.coordinates().max(1)))?;
    gives_element(op, handle)
}

pub fn buffer_bytes(op: Op<'_>) -> Verdict {
    resource(op, |kind| kind == ResourceKind::ByteAddressBuffer)?;
    has_type("offset", op.operand(1), op.context().scalar(Scalar::U32)).and(gives_plain_data(op))
}

pub fn device_memory(op: Op<'_>) -> Verdict {
    require!(op.get(ALIGNMENT).is_power_of_two(), "needs an alignment that is a power of two");
    has_type("address", op.operand(0), op.context().scalar(Scalar::U64)).and(gives_plain_data(op))
}

pub fn member(op: Op<'_>) -> Verdict {
    let (pointee, space) = pointer(op.operand(0))?;
    require!(pointee.members().is_some(), "needs a pointer to a struct, not to {pointee}");
    gives_pointer(op, part_of(pointee, op.get(PART))?, space)
}

pub fn element(op: Op<'_>) -> Verdict {
    let (pointee, space) = pointer(op.operand(0))?;
    gives_pointer(op, element_of(pointee)?, space).and(integer_index(op.operand(1)))
}

pub fn load(op: Op<'_>) -> Verdict {
    has_type("result", op.value(), pointer(op.operand(0))?.0)
}

pub fn load_with_status(op: Op<'_>) -> Verdict {
    require!(pointer(op.operand(0))?.1 == Space::Resource, "needs a pointer into a resource");
    load(op).and(has_type("status", op.result(1), op.context().scalar(Scalar::U32)))
}

pub fn store(op: Op<'_>) -> Verdict {
    let (pointee, space) = pointer(op.operand(0))?;
    require!(!matches!(space, Space::Constant | Space::Input), "cannot write to a constant");
    has_type("value", op.operand(1), pointee)
}

pub fn atomic(op: Op<'_>) -> Verdict {
    verify_atomic_operands(op, Some(pointer(op.operand(0))?.0))
}
