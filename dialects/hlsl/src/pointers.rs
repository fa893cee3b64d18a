//! The steps from a pointer to its parts.

use crate::Hlsl;
use hlsl_ir::{Op, Value};

/// Whether an operation makes a pointer to a part of what its first operand points to.
pub fn is_step(op: Op<'_>) -> bool {
    matches!(op.kind(), Some(Hlsl::Member | Hlsl::Element))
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
