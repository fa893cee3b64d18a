//! Takes `fast` from everything that goes into a `precise` value: through control flow, its conditions, and variables.
//!
//! ```text
//! %a = mul %x, %y fast                   %a = mul %x, %y
//! %b = add %a, %z fast            =>     %b = add %a, %z
//! %p = precise %b
//! ```

use crate::pointers::Storage;
use crate::structure::{functions, refuse};
use hlsl_dialect::{FAST, Hlsl};
use hlsl_ir::control::Join;
use hlsl_ir::{Module, Op, Result, Role, Value};
use hlsl_language::Options;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(module: Module<'_>, _: &Options) -> Result {
    functions(module).for_each(propagate);
    Ok(())
}

pub fn check(module: Module<'_>, _: &Options) -> Result {
    refuse(module, "'precise' is not propagated", |op| op.is(Hlsl::Precise))
}

pub fn propagate(function: Op<'_>) {
    let (mut marks, mut stores) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    function.walk(&mut |op| match op.kind() {
        Some(Hlsl::Precise) => marks.push(op),
        Some(Hlsl::Store) => stores.entry(Storage::of(op.operand(0))).or_default().push(op),
        _ => {}
    });
    let mut pending: Vec<_> = marks.iter().map(|mark| mark.operand(0)).collect();
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        if let Some((join, index)) = Join::of(value) {
            let construct = value.definition().unwrap_or_else(|| value.block().parent());
            for edge in join.edges() {
                pending.push(edge.value(index));
                pending.extend(conditions(edge.op, construct.parent()));
            }
        } else if let Some(op) = value.definition() {
            if op.has(FAST) {
                op.set(FAST, false);
            }
            pending.extend(op.operands());
            let storage = op.is(Hlsl::Load).then(|| Storage::of(op.operand(0))).flatten();
            for store in storage.and_then(|storage| stores.remove(&Some(storage))).unwrap_or_default() {
                pending.extend(store.operands().into_iter().chain(conditions(store, None)));
            }
        }
    }
    marks.into_iter().for_each(|mark| mark.replace_with(&[mark.operand(0)]));
}

/// What decides whether `op` runs, once the region of `outer` that holds it does.
fn conditions<'c>(op: Op<'c>, outer: Option<Op<'c>>) -> impl Iterator<Item = Value<'c>> {
    let around = op.ancestors().take_while(move |&ancestor| Some(ancestor) != outer);
    around.filter(|ancestor| matches!(ancestor.role(), Role::If | Role::Switch)).map(|branch| branch.operand(0))
}
