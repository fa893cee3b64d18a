//! What pointers point into.

use hlsl_dialect::{Hlsl, SYMBOL, base_pointer, constant_step, is_step};
use hlsl_ir::{Op, Space, Value};
use hlsl_resource_dialect::{Handle, NodeObject};

/// A variable of the shader's own, which nothing else overlaps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Storage<'c> {
    Local(Op<'c>),
    Global(&'c str),
}

impl<'c> Storage<'c> {
    /// The variable that a pointer points into, unless it points into a resource or is a parameter.
    pub fn of(pointer: Value<'c>) -> Option<Self> {
        let source = base_pointer(pointer).definition()?;
        match source.kind()? {
            Hlsl::Variable => Some(Self::Local(source)),
            Hlsl::AddressOf => Some(Self::Global(source.get(SYMBOL))),
            _ => None,
        }
    }
}

/// Whether what is read through a pointer or a handle stays the same while the shader runs.
pub fn is_read_only(source: Value<'_>) -> bool {
    match source.ty().space() {
        Some(Space::Constant | Space::Input) => true,
        Some(Space::Resource | Space::Record) => {
            base_pointer(source).definition().is_some_and(|access| is_read_only(access.operand(0)))
        }
        Some(_) => false,
        None if let Some(object) = NodeObject::of(source.ty()) => object.kind.is_read_only(),
        None => Handle::of(source.ty()).is_some_and(|handle| !handle.is_writable()),
    }
}

/// How many scalars of its variable come before what a pointer points to, if every step is constant and in range.
pub fn scalar_offset(pointer: Value<'_>) -> Option<u64> {
    let Some(step) = pointer.definition().filter(|&op| is_step(op)) else { return Some(0) };
    let (composite, part) = (step.operand(0).ty().pointee()?, constant_step(step)?);
    composite.part(part)?;
    Some(scalar_offset(step.operand(0))? + composite.scalars_before(part))
}

/// Whether `accept` holds for every user of a pointer, and of the pointers that accepted steps make from it.
pub fn all_users<'c>(pointer: Value<'c>, accept: &mut impl FnMut(Op<'c>) -> bool) -> bool {
    pointer.uses().into_iter().all(|user| accept(user.op) && (!is_step(user.op) || all_users(user.op.value(), accept)))
}
