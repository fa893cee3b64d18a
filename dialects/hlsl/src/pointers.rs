//! The steps from a pointer to its parts.

use crate::{Hlsl, PART, constant_index};
use hlsl_ir::{Op, Value};

/// Whether an operation makes a pointer to a part of what its first operand points to.
pub fn is_step(op: Op<'_>) -> bool {
    matches!(op.kind(), Some(Hlsl::Member | Hlsl::Element))
}

/// The part that an operation leads to, if it is a step and that part is constant. It may be out of range.
pub fn constant_step(op: Op<'_>) -> Option<u32> {
    match op.kind()? {
        Hlsl::Member => Some(op.get(PART)),
        Hlsl::Element => constant_index(op.operand(1)),
        _ => None,
    }
}

/// The pointer from which steps lead to this one.
pub fn base_pointer(mut pointer: Value<'_>) -> Value<'_> {
    while let Some(step) = pointer.definition().filter(|&op| is_step(op)) {
        pointer = step.operand(0);
    }
    pointer
}

/// Gives the steps from a pointer the space that the pointer now has.
pub fn retype_steps(pointer: Value<'_>) {
    let Some(space) = pointer.ty().space() else { return };
    for step in pointer.uses().into_iter().filter(|user| is_step(user.op)).map(|user| user.op.value()) {
        if let Some(pointee) = step.ty().pointee().filter(|_| step.ty().space() != Some(space)) {
            step.set_type(step.context().pointer(pointee, space));
            retype_steps(step);
        }
    }
}
