//! The verifiers that the rows in `ops.rs` name.

use crate::{ALIGNMENT, COMPONENT, Handle, OPERATION, memory_form};
use hlsl_ir::property::{Key, Literal, TYPE};
use hlsl_ir::verify::{Verdict, has_type};
use hlsl_ir::{Op, Type, TypeKind, Value, require};
use hlsl_language::{AtomicOperation, ResourceKind, Scalar};

/// The type of the operand at `index`, which must be a handle that `suits` the operation.
fn handle_at<'c>(op: Op<'c>, index: usize, suits: impl Fn(Handle<'c>) -> bool) -> Result<Handle<'c>, String> {
    let ty = op.operand(index).ty();
    Handle::of(ty)
        .filter(|&handle| suits(handle))
        .ok_or_else(|| format!("cannot take {ty} as its {}", op.info().operands[index]))
}

/// Requires each of these operands, where it is given, to be a scalar or vector of one type.
fn operands_are(op: Op<'_>, names: &[&str], scalar: Scalar, length: u32) -> Verdict {
    let expected = op.context().vector(scalar, length);
    names.iter().try_for_each(|name| op.named_operand(name).map_or(Ok(()), |value| has_type(name, value, expected)))
}

fn result_is(op: Op<'_>, scalar: Scalar, length: u32) -> Verdict {
    has_type("result", op.value(), op.context().vector(scalar, length))
}

fn status(op: Op<'_>) -> Verdict {
    op.results().get(1).map_or(Ok(()), |&status| has_type("status", status, op.context().scalar(Scalar::U32)))
}

pub fn writable(op: Op<'_>) -> Verdict {
    require!(handle_at(op, 0, |_| true)?.is_writable(), "cannot write to {}", op.operand(0).ty());
    Ok(())
}

pub fn declare(op: Op<'_>) -> Verdict {
    let ty = op.get(TYPE);
    require!(ty.without_arrays().is_handle(), "needs a handle or an array of them, not {ty}");
    Ok(())
}

pub fn handle(op: Op<'_>) -> Verdict {
    operands_are(op, &["index"], Scalar::U32, 1)
}

pub fn handle_declaration<'c>(op: Op<'c>, declaration: Op<'c>) -> Verdict {
    require!(declaration.is(crate::Resource::Declare), "needs a 'resource.declare', not a '{}'", declaration.name());
    let declared = declaration.get(TYPE);
    let indexed = op.operand_count() == 1;
    require!(!indexed || !declared.is_handle(), "cannot index a resource that is not an array");
    has_type("result", op.value(), if indexed { declared.without_arrays() } else { declared })
}

pub fn heap_handle(op: Op<'_>) -> Verdict {
    require!(op.value().ty().is_handle(), "gives a handle, not {}", op.value().ty());
    handle(op)
}

/// The value of a constant, of whichever dialect.
fn constant(value: Value<'_>) -> Option<u64> {
    value.definition()?.try_get(Key::<Literal>::new("value"))?.first().copied()
}

/// The type that the operation's path leads to, or `None` in a buffer without an element type, which holds any.
fn follow_path(op: Op<'_>) -> Result<Option<Type<'_>>, String> {
    let handle = handle_at(op, 0, |Handle { kind, .. }| kind.axes() == 0 && !kind.is_sampler())?;
    let path = op.rest();
    path.iter().try_for_each(|&step| has_type("path", step, op.context().scalar(Scalar::U32)))?;
    let Some(mut ty) = handle.element else {
        require!(handle.stride == 0 || path.len() == 2, "needs the index of an element, and an offset into it");
        require!(handle.stride != 0 || path.len() == 1, "needs one offset into a byte-address buffer");
        return Ok(None);
    };
    let steps = path.get(usize::from(handle.kind.is_structured())..).ok_or("needs the index of an element")?;
    for &step in steps {
        let part = match ty.kind() {
            TypeKind::Struct { .. } => constant(step).and_then(|index| ty.part(index as u32)),
            _ => ty.element(),
        };
        ty = part.ok_or_else(|| format!("has a path that names no part of {ty}"))?;
    }
    Ok(Some(ty))
}

fn is_plain_vector(ty: Type<'_>) -> bool {
    ty.is_inline_spirv() || ty.lanes().is_some() && ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool)
}

fn access<'c>(op: Op<'c>, value: Value<'c>) -> Verdict {
    let Some(stored) = follow_path(op)? else {
        require!(is_plain_vector(value.ty()), "needs a scalar or vector in memory form, not {}", value.ty());
        return Ok(());
    };
    require!(
        stored.scalar().is_some() || stored.is_inline_spirv(),
        "needs a path to a scalar, vector or matrix, not to {stored}"
    );
    has_type("value", value, memory_form(stored))
}

pub fn address(op: Op<'_>) -> Verdict {
    let stored = follow_path(op)?.ok_or("cannot point into a byte-address buffer")?;
    has_type("result", op.value(), op.context().pointer(stored, hlsl_ir::Space::Spirv))
}

pub fn load(op: Op<'_>) -> Verdict {
    access(op, op.value()).and(status(op))
}

pub fn store(op: Op<'_>) -> Verdict {
    writable(op).and_then(|()| access(op, op.operand(1)))
}

/// Checks the operands and result of an atomic operation on a value of type `stored`, if that is known.
pub fn atomic_operands<'c>(op: Op<'c>, stored: Option<Type<'c>>) -> Verdict {
    let (ty, operation) = (op.operand(1).ty(), op.get(OPERATION));
    let exchanges = matches!(operation, AtomicOperation::Exchange | AtomicOperation::CompareExchange);
    let scalar = ty.as_scalar().filter(|scalar| scalar.bits() >= 32 && (scalar.is_integer() || exchanges));
    let scalar = scalar.ok_or_else(|| format!("cannot {operation} {ty}"))?;
    if let Some(stored) = stored {
        let alike = |stored: Scalar| stored.unsigned() == scalar.unsigned() && stored.is_float() == scalar.is_float();
        require!(stored.as_scalar().is_some_and(alike), "cannot apply {ty} to {stored}");
    }
    let compares = operation == AtomicOperation::CompareExchange;
    require!(
        op.named_operand("comparison").is_some() == compares,
        "needs a comparison for compare_exchange, and for nothing else"
    );
    operands_are(op, &["comparison"], scalar, 1).and(result_is(op, scalar, 1))
}

pub fn atomic(op: Op<'_>) -> Verdict {
    writable(op)?;
    let handle = Handle::of_value(op.operand(0));
    if !handle.kind.has_texels() {
        return atomic_operands(op, follow_path(op)?);
    }
    let [coordinate] = op.rest()[..] else { return Err("needs one coordinate".to_owned()) };
    has_type("coordinate", coordinate, op.context().vector(Scalar::U32, handle.kind.coordinates()))?;
    atomic_operands(op, handle.texel())
}

pub fn update_counter(op: Op<'_>) -> Verdict {
    count(op, |handle| handle.kind.is_structured() && handle.is_writable())
}

pub fn device<'c>(op: Op<'c>, value: Value<'c>) -> Verdict {
    require!(is_plain_vector(value.ty()), "needs a scalar or vector in memory form, not {}", value.ty());
    require!(op.get(ALIGNMENT).is_power_of_two(), "needs an alignment that is a power of two");
    operands_are(op, &["address"], Scalar::U64, 1)
}

fn texel_of(handle: Handle<'_>) -> Result<Type<'_>, &'static str> {
    handle.texel().ok_or("needs a resource with texels")
}

pub fn texel<'c>(op: Op<'c>, value: Value<'c>) -> Verdict {
    let handle = handle_at(op, 0, |Handle { kind, .. }| kind.has_texels() && !kind.is_cube())?;
    let sampled = op.named_operand("sample").is_some();
    require!(sampled == handle.kind.is_multisampled(), "needs a sample for a multisampled texture, and for no other");
    operands_are(op, &["coordinate"], Scalar::U32, handle.kind.coordinates())?;
    operands_are(op, &["level", "sample"], Scalar::U32, 1)?;
    operands_are(op, &["offset"], Scalar::I32, handle.kind.axes())?;
    has_type("texel", value, texel_of(handle)?).and(status(op))
}

/// Checks the operands of anything that filters the texture at operand `first`, and gives that texture's type.
fn filtering(op: Op<'_>, first: usize, layered: bool) -> Result<Handle<'_>, String> {
    let can_filter = |kind: ResourceKind| kind.is_texture() && kind.has_texels() && !kind.is_multisampled();
    let texture = handle_at(op, first, |handle| can_filter(handle.kind) && !handle.is_writable())?;
    handle_at(op, first + 1, |handle| handle.kind.is_sampler())?;
    let axes = texture.kind.axes();
    operands_are(op, &["coordinate"], Scalar::F32, if layered { texture.kind.coordinates() } else { axes })?;
    operands_are(op, &["comparison", "bias", "level", "clamp"], Scalar::F32, 1)?;
    operands_are(op, &["gradient_x", "gradient_y"], Scalar::F32, axes)?;
    operands_are(op, &["offset", "offset1", "offset2", "offset3"], Scalar::I32, axes)?;
    let has = |name| op.named_operand(name).is_some();
    require!(has("gradient_x") == has("gradient_y"), "needs both gradients or neither");
    require!(!(has("offset") && texture.kind.is_cube()), "cannot offset a cube");
    status(op).map(|()| texture)
}

pub fn sample(op: Op<'_>) -> Verdict {
    let texel = texel_of(filtering(op, 0, true)?)?;
    if op.named_operand("comparison").is_some() {
        result_is(op, Scalar::F32, 1)
    } else {
        has_type("result", op.value(), texel)
    }
}

pub fn sample_explicit(op: Op<'_>) -> Verdict {
    require!(
        op.named_operand("level").is_some() != op.named_operand("gradient_x").is_some(),
        "needs either a level or gradients"
    );
    sample(op)
}

pub fn gather(op: Op<'_>) -> Verdict {
    let texture = filtering(op, 0, true)?;
    require!(texture.kind.axes() == 2 || texture.kind.is_cube(), "cannot gather from a {}", texture.kind);
    require!(op.try_get(COMPONENT).is_none_or(|component| component < 4), "needs a component from 0 to 3");
    let given = ["offset", "offset1", "offset2", "offset3"].map(|name| op.named_operand(name).is_some());
    require!(given == [true; 4] || given[1..] == [false; 3], "needs no offset, one or four");
    result_is(op, texel_of(texture)?.scalar().ok_or("needs a texel of scalars")?, 4)
}

pub fn level_of_detail(op: Op<'_>) -> Verdict {
    filtering(op, 0, false).and(result_is(op, Scalar::F32, 1))
}

pub fn write_feedback(op: Op<'_>) -> Verdict {
    handle_at(op, 0, |handle| handle.kind.is_feedback()).and(filtering(op, 1, true)).map(drop)
}

pub fn size(op: Op<'_>) -> Verdict {
    let kind = handle_at(op, 0, |Handle { kind, .. }| !kind.is_sampler() && !kind.is_constant_block())?.kind;
    let length = kind.size_components();
    operands_are(op, &["level"], Scalar::U32, 1).and(result_is(op, Scalar::U32, length))
}

/// An operation that gives one `uint` about a resource.
pub fn count(op: Op<'_>, suits: fn(Handle<'_>) -> bool) -> Verdict {
    handle_at(op, 0, suits).and(operands_are(op, &["level"], Scalar::U32, 1)).and(result_is(op, Scalar::U32, 1))
}

pub fn sample_position(op: Op<'_>) -> Verdict {
    handle_at(op, 0, |handle| handle.kind.is_multisampled())?;
    operands_are(op, &["sample"], Scalar::U32, 1).and(result_is(op, Scalar::F32, 2))
}
