//! Replaces a loop whose number of iterations is known by a copy of each iteration.
//!
//! ```text
//! loop (%i = 0) {                               scope %out {
//!   if %i >= 2 { break }; A(%i)          =>       if 0 >= 2 { break %out }; A(0)
//! } continuing { yield %i + 1 }                   if 1 >= 2 { break %out }; A(1)
//!                                                 if 2 >= 2 { break %out }; unreachable
//!                                               }
//! ```
//!
//! That happens to a loop that asks for it, to one that is illegal as a loop, and when optimising, to one that
//! is tiny, or that is small and keeps a local variable in memory.

mod policy;
mod trip_count;

pub use policy::Policy;

use crate::structure::{functions, replace_terminator};
use hlsl_dialect::Hlsl;
use hlsl_ir::{Block, Builder, Mapping, Module, Op, Result, Role, Value, Values};
use hlsl_language::Options;
use trip_count::LastIteration;

pub fn run(module: Module<'_>, options: &Options) -> Result {
    functions(module).for_each(|function| _ = unroll_within(function, &mut Policy::new(options), &mut drop));
    Ok(())
}

/// Unrolls the loops inside `op`, inner ones first, and hands each new scope to `clean`. Gives whether there were any.
pub fn unroll_within<'c>(op: Op<'c>, policy: &mut Policy<'c>, clean: &mut impl FnMut(Op<'c>)) -> bool {
    let mut changed = false;
    for nested in op.blocks().flat_map(Block::ops).filter(|nested| nested.role().is_construct()) {
        changed |= unroll_within(nested, policy, clean);
        if nested.is(Hlsl::Loop)
            && let Some(last) = policy.plan(nested)
        {
            clean(unroll(nested, last));
            changed = true;
        }
    }
    changed
}

fn unroll<'c>(repeat: Op<'c>, last: LastIteration<'c>) -> Op<'c> {
    let scope = Builder::before(repeat).create(Hlsl::Scope, &[], &repeat.result_types());
    let mut copier = Copier { target: scope.block(0), mapping: Mapping::default(), stop: None };
    let mut values = Some(repeat.operands());
    for number in 0..=last.number {
        copier.stop = (number == last.number).then_some(last.exit);
        for block in repeat.blocks() {
            values = values.and_then(|values| copier.copy_region(block, &values));
        }
    }
    if scope.block(0).terminator().is_none() {
        Builder::new(scope.block(0).end(), repeat.location()).create(Hlsl::Unreachable, &[], &[]);
    }
    repeat.replace_with(&scope.results());
    scope
}

struct Copier<'c> {
    /// The block of the scope that replaces the loop.
    target: Block<'c>,
    mapping: Mapping<'c>,
    /// In the last iteration, the operation that leaves the loop.
    stop: Option<Op<'c>>,
}

impl<'c> Copier<'c> {
    /// Copies one region of the loop. Gives the values that it hands to the other, if it gets that far.
    fn copy_region(&mut self, block: Block<'c>, arguments: &[Value<'c>]) -> Option<Values<'c>> {
        let (label, exit) = (block.argument(0), self.target.argument(0));
        self.mapping.insert_all(&block.carried(), arguments);
        let stops_here = self.stop.is_some_and(|stop| stop.parent_block() == block);
        if stops_here || label.uses().iter().all(|exit| exit.op.role() == Role::Break) {
            self.mapping.insert(label, exit);
            for op in block.ops() {
                if op.role() == Role::Yield {
                    return Some(self.mapping.get_all(&op.operands()));
                }
                self.copy(op, self.target);
                if self.stop == Some(op) {
                    break;
                }
            }
            return None;
        }

        // A `continue` leaves a scope of this iteration's own.
        let handed_on: hlsl_ir::Types = block.parent().block(1).carried().iter().map(|value| value.ty()).collect();
        let scope = Builder::new(self.target.end(), block.parent().location()).create(Hlsl::Scope, &[], &handed_on);
        let inner = scope.block(0).argument(0);
        self.mapping.insert(label, inner);
        block.ops().for_each(|op| self.copy(op, scope.block(0)));
        for jump in inner.uses().into_iter().map(|jump| jump.op) {
            match jump.role() {
                Role::Continue => replace_terminator(jump, Hlsl::Break, Some(inner), &jump.forwarded()),
                _ => jump.set_operand(0, exit),
            }
        }
        Some(scope.results())
    }

    fn copy(&mut self, op: Op<'c>, into: Block<'c>) {
        Builder::new(into.end(), op.location()).copy(op, &mut self.mapping, &mut |location| location);
    }
}
