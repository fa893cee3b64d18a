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
//! is tiny, or that is small and indexes a local variable.

mod trip_count;

use crate::structure::{functions, replace_terminator};
use hlsl_dialect::{Hlsl, constant_bits};
use hlsl_ir::control::{NO_UNROLL, UNROLL};
use hlsl_ir::{Block, Builder, Mapping, Module, Op, Result, Role, Space, Type, Value, Values};
use hlsl_language::Options;
use hlsl_resource_dialect::Resource;
use trip_count::{LastIteration, last_iteration};

/// The most instructions that a loop may become without having asked to be unrolled. Drivers unroll the others.
const SMALL: u64 = 32;
/// The same for a loop that indexes a local variable, which unrolling may get out of memory.
const WORTHWHILE: u64 = 400;
/// The most operations that unrolling may add to a function.
pub const BUDGET: u64 = 1 << 21;

pub fn run(module: Module<'_>, options: &Options) -> Result {
    for function in functions(module) {
        unroll_within(function, options, &mut { BUDGET }, &mut drop);
    }
    Ok(())
}

/// Unrolls the loops inside `op`, inner ones first, and hands each new scope to `clean`. Gives whether there were any.
pub fn unroll_within<'c>(op: Op<'c>, options: &Options, budget: &mut u64, clean: &mut impl FnMut(Op<'c>)) -> bool {
    let mut changed = false;
    for nested in op.blocks().flat_map(Block::ops).filter(|nested| nested.role().is_construct()) {
        changed |= unroll_within(nested, options, budget, clean);
        if nested.is(Hlsl::Loop)
            && let Some(last) = plan(nested, options, budget)
        {
            clean(unroll(nested, last));
            changed = true;
        }
    }
    changed
}

fn plan<'c>(repeat: Op<'c>, options: &Options, budget: &mut u64) -> Option<LastIteration<'c>> {
    let (mut size, mut cost, mut allowance) = (0, 0, SMALL);
    let mut is_required = repeat.has(UNROLL) || carries_resource(repeat);
    repeat.walk(&mut |op| {
        size += 1;
        cost += cost_of(op);
        is_required |= needs_constant(op);
        if indexes_local(op) {
            allowance = WORTHWHILE;
        }
    });
    let most = if is_required {
        u64::MAX
    } else if options.optimization > 0 && !repeat.has(NO_UNROLL) {
        allowance / cost.max(1)
    } else {
        0
    };
    let last = last_iteration(repeat, most.min(*budget / size))?;
    *budget -= last.number * size;
    Some(last)
}

/// Roughly how many scalar instructions an operation becomes.
fn cost_of(op: Op<'_>) -> u64 {
    use Hlsl::*;
    match op.kind() {
        Some(Constant | Undefined | Construct | Extract | Insert | Shuffle | Splat | Yield | Member | AddressOf) => 0,
        _ => op.operands().iter().chain(&op.results()).map(|value| value.ty().scalar_count()).max().unwrap_or(1),
    }
}

fn indexes_local(op: Op<'_>) -> bool {
    let is_local = match op.kind() {
        Some(Hlsl::Index) => !op.value().ty().without_arrays().is_handle(),
        Some(Hlsl::Element) => op.value().ty().space() == Some(Space::Function),
        _ => false,
    };
    is_local && constant_bits(op.operand(1)).is_none()
}

/// Which of several declared resources a shader uses cannot be left to run time.
fn carries_resource(repeat: Op<'_>) -> bool {
    repeat.operands().iter().any(|initial| initial.ty().contains(&Type::is_handle))
}

/// Whether an operation chooses among resources, or offsets a texel, by something that is not yet constant.
fn needs_constant(op: Op<'_>) -> bool {
    if op.is(Hlsl::Index) {
        let is_declared = |array: Op<'_>| array.is(Resource::Handle) || array.is(Hlsl::Index);
        return op.value().ty().contains(&Type::is_handle) && !op.operand(0).definition().is_some_and(is_declared);
    }
    op.info().optional_operands.contains(&"offset")
        && !op.is(Resource::Gather)
        && op.named_operand("offset").is_some_and(|offset| constant_bits(offset).is_none())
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
