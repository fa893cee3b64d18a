//! Works on an array where it is, in place of a copy that is written back. `inout` and `out` parameters make those, and
//! so does returning an array.
//!
//! ```text
//! %v = variable; store %v, (load %a)
//! … element %v, %i …                      =>     … element %a, %i …
//! store %a, (load %v)
//! ```
//!
//! Nothing may touch the original meanwhile, or leave before the copy is written back.

use crate::pointers::{Storage, all_users};
use crate::structure::{ancestor_in, any_within, is_defined_inside};
use hlsl_dialect::Hlsl;
use hlsl_ir::{Op, Role, Space, Value};
use rustc_hash::FxHashSet;

/// Removes `store`, if it is what writes a copy back.
pub(super) fn remove<'c>(store: Op<'c>) -> Option<()> {
    let (block, original) = (store.parent_block(), store.operand(0).defined_by(Hlsl::Variable)?);
    let last = store.operand(1).defined_by(Hlsl::Load).filter(|load| load.parent_block() == block)?;
    let copy = last.operand(0).defined_by(Hlsl::Variable).filter(|&copy| copy.parent_block() == block)?;
    (copy != original).then_some(())?;

    let mut users = FxHashSet::default();
    let mut note = |user| ancestor_in(block, user).map(|user| users.insert(user)).is_some();
    all_users(copy.value(), &mut note).then_some(())?;
    // A later user dooms the search. Looking for one in step ends it early, where the variable is declared far back.
    let mut later = std::iter::successors(last.next(), |op| op.next());
    let earlier = std::iter::successors(Some(last), |op| op.previous())
        .take_while(|&op| op != copy && later.next().is_none_or(|op| !users.contains(&op)));
    let first = earlier.filter(|op| users.contains(op)).nth(users.len() - 1)?;
    let copy_in = loaded_by(first, copy.value()).filter(|load| load.operand(0) == original.value());
    let copy_in = copy_in.filter(|load| load.parent_block() == block);

    let start = copy_in.map_or(Some(first), Op::next);
    let mut between = std::iter::successors(start, |op| op.next()).take_while(|&op| op != store);
    let is_harmless = |op: Op<'c>| {
        !touches(op, original) && !any_within(op, |nested| leaves(nested, op) || touches(nested, original))
    };
    between.all(is_harmless).then_some(())?;

    if std::iter::successors(Some(copy), |op| op.next()).take_while(|&op| op != store).any(|op| op == original) {
        original.move_to(copy.before());
    }
    store.erase();
    if copy_in.is_some() {
        first.erase();
    }
    copy.replace_with(&[original.value()]);
    Some(())
}

/// The load whose value an operation stores into the whole of `variable`.
fn loaded_by<'c>(store: Op<'c>, variable: Value<'c>) -> Option<Op<'c>> {
    (store.is(Hlsl::Store) && store.operand(0) == variable).then(|| store.operand(1).defined_by(Hlsl::Load))?
}

fn touches<'c>(op: Op<'c>, variable: Op<'c>) -> bool {
    let may_be_inside =
        |pointer: Value<'c>| Storage::of(pointer).is_none_or(|storage| storage == Storage::Local(variable));
    op.each_operand().any(|operand| operand.ty().space() == Some(Space::Function) && may_be_inside(operand))
        && !op.is_record()
}

/// Whether an operation inside a construct jumps out of it.
fn leaves<'c>(op: Op<'c>, construct: Op<'c>) -> bool {
    matches!(op.role(), Role::Break | Role::Continue) && !is_defined_inside(op.operand(0), construct)
}
