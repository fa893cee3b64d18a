//! The types of `dx`: signless scalars, `!dx.handle`, the objects of nodes, and pointers to flat arrays, payloads and
//! records.

use hlsl_ir::verify::Verdict;
use hlsl_ir::{Context, Dialect, Type, TypeKind, require};
use hlsl_language::Scalar;

const HANDLE: &str = "handle";

/// The type that holds `scalar`. Integers lose their sign, which each operation states for itself.
pub fn scalar_type(context: &Context, scalar: Scalar) -> Type<'_> {
    if scalar.is_integer() { context.signless(scalar.bits()) } else { context.scalar(scalar) }
}

/// The scalar that memory, or a register of a signature, holds for `scalar`. A `bool` is a word there.
pub fn in_memory(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}

/// The scalar that a `dx` type holds, with integers taken as unsigned.
pub fn stored_scalar(ty: Type<'_>) -> Option<Scalar> {
    match ty.kind() {
        TypeKind::Signless(16) => Some(Scalar::U16),
        TypeKind::Signless(32) => Some(Scalar::U32),
        TypeKind::Signless(64) => Some(Scalar::U64),
        TypeKind::Scalar(scalar) if !scalar.is_integer() => Some(scalar),
        _ => None,
    }
}

/// `!dx.handle`: a resource or sampler.
pub fn handle_type(context: &Context) -> Type<'_> {
    context.table_type(Dialect::Dx, HANDLE, [])
}

/// The element and length of the type that all memory but a payload has: an array of numbers.
pub fn flat_array(ty: Type<'_>) -> Option<(Scalar, u32)> {
    let TypeKind::Array { length, element } = ty.kind() else { return None };
    stored_scalar(element).filter(|&scalar| scalar != Scalar::Bool).zip(length)
}

/// Whether a type is a struct that holds only what memory can, at any depth.
pub(crate) fn is_payload(ty: Type<'_>) -> bool {
    let is_allowed = |part: Type<'_>| match part.kind() {
        TypeKind::Struct { .. } | TypeKind::Array { length: Some(_), .. } => true,
        _ => stored_scalar(part).is_some_and(|scalar| scalar != Scalar::Bool),
    };
    ty.members().is_some() && !ty.contains(&|part| !is_allowed(part))
}

pub(crate) fn verify(ty: Type<'_>) -> Verdict {
    if let Some(object) = hlsl_dialect::node::NodeObject::of(ty) {
        require!(object.record.is_none_or(is_payload), "a record is a struct of signless numbers");
        return object.verify(ty);
    }
    require!(ty == handle_type(ty.context()), "this dialect has only !dx.handle and the objects of nodes, not {ty}");
    Ok(())
}
