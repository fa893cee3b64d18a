//! Removes all that no effect depends on. It works on every dialect, from the effects and roles of the rows.
//!
//! ```text
//! %unused, %r = if %c { yield %a, %b } else { yield %x, %y }     =>     %r = if %c { yield %b } else { yield %y }
//! %v = variable; store %v, %r
//! ```
//!
//! Everything starts out dead, so values that only feed one another around a loop go too. So do variables that are only
//! stored to, and `hlsl` functions and globals that no entry point reaches. Other declarations always stay.

use crate::pointers::{Storage, is_read_only};
use crate::structure::{any_within, joins, refuse, replace_all, with_results};
use hlsl_dialect::{Hlsl, LINK_NAME, SPACE};
use hlsl_ir::control::Join;
use hlsl_ir::{Block, Effects, Module, Op, Result, Role, Space, Types, Value, Values};
use hlsl_language::Options;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(module: Module<'_>, _: &Options) -> Result {
    let liveness = Liveness::of(module);
    for op in module.body().ops() {
        if !liveness.ops.contains(&op) {
            op.erase();
        } else if op.role() == Role::Function {
            liveness.sweep(op.block(0));
        }
    }
    Ok(())
}

pub fn check(module: Module<'_>, _: &Options) -> Result {
    let is_removable =
        |op: Op<'_>| op.role() == Role::Plain && !matches!(op.info().effects, Effects::Write | Effects::Record);
    refuse(module, "an operation is dead", |op| is_removable(op) && !op.is_used())
}

#[derive(Default)]
struct Liveness<'c> {
    ops: FxHashSet<Op<'c>>,
    /// The results of constructs, and the arguments of loops, that are live.
    joined: FxHashSet<Value<'c>>,
    pending_ops: Vec<Op<'c>>,
    pending_values: Vec<Value<'c>>,
    symbols: FxHashMap<&'c str, Op<'c>>,
    /// The stores that become live when their variable does.
    stores: FxHashMap<Op<'c>, Vec<Op<'c>>>,
}

impl<'c> Liveness<'c> {
    fn of(module: Module<'c>) -> Self {
        let mut liveness = Self { symbols: module.symbols(), ..Self::default() };
        let has_entry = module.declarations(Hlsl::EntryPoint).next().is_some();
        for op in module.body().ops() {
            // A payload or a variable of inline SPIR-V is part of the interface, used or not. So is one that
            // another library can read.
            let is_variable =
                op.is(Hlsl::Global) && !op.has(LINK_NAME) && !matches!(op.get(SPACE), Space::Payload | Space::Spirv);
            let may_go = is_variable || (op.is(Hlsl::Func) && has_entry);
            if !may_go {
                liveness.mark(op);
            }
        }
        loop {
            if let Some(value) = liveness.pending_values.pop() {
                liveness.follow_value(value);
            } else if let Some(op) = liveness.pending_ops.pop() {
                liveness.follow(op);
            } else {
                return liveness;
            }
        }
    }

    fn mark(&mut self, op: Op<'c>) {
        if self.ops.insert(op) {
            self.pending_ops.push(op);
        }
    }

    fn follow_value(&mut self, value: Value<'c>) {
        let definition = value.definition();
        self.mark(definition.unwrap_or_else(|| value.block().parent()));
        if definition.is_none_or(|op| op.role().is_construct())
            && let Some((join, index)) = Join::of(value)
            && self.joined.insert(value)
        {
            self.pending_values.extend(join.edges().into_iter().map(|edge| edge.value(index)));
        }
    }

    /// Marks what a live operation needs.
    fn follow(&mut self, op: Op<'c>) {
        match op.role() {
            Role::Function => op.walk(&mut |nested| self.find_root(nested)),
            // What these hand on is live only if the value that it becomes is.
            Role::Loop | Role::Break | Role::Continue => {}
            _ => op.each_operand().for_each(|operand| self.follow_value(operand)),
        }
        if let Some(construct) = op.parent().filter(|parent| parent.role().is_construct()) {
            self.mark(construct);
        }
        if op.role().is_labelled() {
            op.blocks().flat_map(|block| block.argument(0).uses()).for_each(|exit| self.mark(exit.op));
        }
        for (_, name) in op.references() {
            if let Some(&target) = self.symbols.get(name) {
                self.mark(target);
            }
        }
        if matches!(op.kind(), Some(Hlsl::Variable | Hlsl::Global)) {
            self.stores.remove(&op).into_iter().flatten().for_each(|store| self.mark(store));
        }
    }

    fn find_root(&mut self, op: Op<'c>) {
        let is_root = match op.role() {
            Role::Plain if op.is(Hlsl::Store) && op.operand(0).ty().space() != Some(Space::Spirv) => {
                match self.variable_of(op.operand(0)) {
                    Some(variable) if !self.ops.contains(&variable) => {
                        return self.stores.entry(variable).or_default().push(op);
                    }
                    _ => true,
                }
            }
            Role::Plain => op.info().effects == Effects::Write,
            Role::Return => true,
            Role::Loop => may_wait(op),
            _ => false,
        };
        if is_root {
            self.mark(op);
        }
    }

    fn variable_of(&self, pointer: Value<'c>) -> Option<Op<'c>> {
        match Storage::of(pointer)? {
            Storage::Local(variable) => Some(variable),
            Storage::Global(name) => self.symbols.get(name).copied(),
        }
    }

    /// Goes backwards, so that an operation's users have gone before it does.
    fn sweep(&self, block: Block<'c>) {
        for op in block.ops_reversed().filter(|op| !op.role().is_terminator() && !op.is_record()) {
            if !self.ops.contains(&op) {
                hlsl_dialect::records::salvage(op);
                op.erase();
            } else if op.role().is_construct() {
                self.sweep_construct(op);
            }
        }
    }

    fn sweep_construct(&self, construct: Op<'c>) {
        let is_live = |value: &Value<'c>| self.joined.contains(value);
        let mut shrinking = joins(construct);
        shrinking.retain(|join| !join.values().iter().all(is_live));
        for join in &shrinking {
            let values = join.values();
            for edge in join.edges() {
                let kept = edge.values().into_iter().zip(&values).filter(|(_, value)| is_live(value));
                edge.set_values(&kept.map(|(given, _)| given).collect::<Values>());
            }
        }
        construct.blocks().for_each(|block| self.sweep(block));
        for join in shrinking {
            let (live, dead): (Values, Values) = join.values().into_iter().partition(is_live);
            if let Join::Arguments(block) = join {
                dead.into_iter().rev().for_each(|argument| block.remove_argument(argument.position()));
            } else {
                let types: Types = live.iter().map(|value| value.ty()).collect();
                with_results(construct, &types, |rebuilt| replace_all(&live, &rebuilt.results()));
            }
        }
    }
}

/// Whether a loop matters even if it has no effect: it never ends, or it counts nothing and reads memory, as one does
/// that waits for another thread.
fn may_wait(repeat: Op<'_>) -> bool {
    let mut exits = repeat.blocks().flat_map(|block| block.argument(0).uses());
    if exits.all(|exit| exit.op.role() != Role::Break) {
        return true;
    }
    let is_advanced = |carried: Value<'_>| {
        let advances = |op: Op<'_>| op.role() == Role::Plain && op.result_types()[..] == [carried.ty()];
        carried.uses().into_iter().any(|user| advances(user.op))
    };
    let reads = |op: Op<'_>| op.info().effects == Effects::Read && !op.operands().into_iter().any(is_read_only);
    !repeat.blocks().flat_map(Block::carried).any(is_advanced) && any_within(repeat, reads)
}
