//! Finds the values that `NonUniformResourceIndex` has marked.

use hlsl_dialect::Hlsl;
use hlsl_ir::control::Join;
use hlsl_ir::{Effects, Op, Role, Use, Value, Values};
use hlsl_resource_dialect::NON_UNIFORM;
use rustc_hash::FxHashSet;

pub(super) fn markers(function: Op<'_>) -> Vec<Op<'_>> {
    let mut markers = Vec::new();
    function.walk(&mut |op| markers.extend(Some(op).filter(|op| op.is(Hlsl::NonUniform))));
    markers
}

/// The marked values, and the numbers that are computed from them.
pub(super) fn dependents<'c>(markers: &[Op<'c>]) -> FxHashSet<Value<'c>> {
    let mut pending: Vec<_> = markers.iter().map(|marker| marker.value()).collect();
    let mut found = FxHashSet::default();
    while let Some(value) = pending.pop() {
        // What is read through a handle is no more suspect than anything else in memory.
        if !value.ty().without_arrays().is_handle() && found.insert(value) {
            pending.extend(value.uses().into_iter().flat_map(computed_from));
        }
    }
    found
}

fn computed_from(Use { op, operand }: Use<'_>) -> Values<'_> {
    let join = if op.role() == Role::Loop { Some(Join::Arguments(op.block(0))) } else { op.destination() };
    match join {
        Some(join) => {
            let values = join.values();
            smallvec::smallvec![values[values.len() + operand - op.operand_count()]]
        }
        None if op.info().effects == Effects::Pure => op.results(),
        None => Values::new(),
    }
}

/// Flags the handles that are indexed by a marked value.
pub(super) fn flag_handles(varying: &FxHashSet<Value<'_>>) {
    let users = varying.iter().flat_map(|value| value.uses()).map(|user| user.op);
    users.filter(|op| op.accepts(NON_UNIFORM)).for_each(|handle| handle.set(NON_UNIFORM, true));
}
