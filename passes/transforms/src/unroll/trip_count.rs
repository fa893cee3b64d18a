//! Finding when a loop must end, by running as much of it as is constant.

use crate::structure::{ancestor_in, is_defined_inside, terminator};
use hlsl_dialect::fold::{constants_of, evaluate};
use hlsl_dialect::{Hlsl, intrinsic_of};
use hlsl_ir::control::Join;
use hlsl_ir::{Block, Op, Role, Value};
use hlsl_language::intrinsic::Constants;
use hlsl_language::{Constant, Intrinsic};
use rustc_hash::FxHashMap;

/// How long a chain of operations may be between a loop's arguments and its condition.
const MOST_DEPTH: u32 = 64;
/// For how many iterations to go on while no exit's condition is known.
const MOST_UNDECIDED: u64 = 1024;

pub struct LastIteration<'c> {
    /// How many iterations come before it.
    pub number: u64,
    /// The operation of the loop's own blocks that is sure to leave the loop by then.
    pub exit: Op<'c>,
}

/// The iteration that a loop cannot get past, if at most `most` come before it. It may also end earlier.
pub fn last_iteration(repeat: Op<'_>, most: u64) -> Option<LastIteration<'_>> {
    let exits = possible_exits(repeat);
    let mut iteration = Iteration { repeat, known: FxHashMap::default() };
    let mut state: Vec<_> = repeat.operands().into_iter().map(constants_of).collect();
    for number in 0..=most {
        iteration.known.clear();
        iteration.known.extend(repeat.block(0).carried().into_iter().zip(state.iter().cloned()));
        if let Some(&exit) = exits.iter().find(|&&exit| iteration.leaves(exit)) {
            return Some(LastIteration { number, exit });
        }
        let next: Vec<_> =
            terminator(repeat.block(1)).forwarded().into_iter().map(|value| iteration.value(value, 0)).collect();
        // A condition such as `x && i < 4` is unknown until the last iteration, so that is no reason to stop at once.
        let is_hopeless = number >= MOST_UNDECIDED && !exits.iter().any(|&exit| iteration.is_decided(exit));
        if next == state || exits.is_empty() || is_hopeless {
            return None;
        }
        state = next;
    }
    None
}

/// The operations of a loop's own blocks that every iteration reaches, and that may leave it.
fn possible_exits(repeat: Op<'_>) -> Vec<Op<'_>> {
    let (body, continuing) = (repeat.block(0), repeat.block(1));
    let jumps = body.argument(0).uses().into_iter().filter(|jump| jump.op.role() == Role::Continue);
    let skips: Vec<_> = jumps.filter_map(|jump| ancestor_in(body, jump.op)).collect();
    let reached = body.ops().take_while(|op| !skips.contains(op)).chain(continuing.ops());
    reached.filter(|&op| may_leave(op, repeat)).collect()
}

fn may_leave<'c>(op: Op<'c>, repeat: Op<'c>) -> bool {
    match op.role() {
        Role::Return => true,
        Role::Break => op.operand(0).block().parent() == repeat || !is_defined_inside(op.operand(0), repeat),
        Role::If => op.blocks().flat_map(Block::ops).any(|nested| may_leave(nested, repeat)),
        _ => false,
    }
}

struct Iteration<'c> {
    repeat: Op<'c>,
    known: FxHashMap<Value<'c>, Option<Constants>>,
}

impl<'c> Iteration<'c> {
    /// Whether running `op` is sure to leave the loop.
    fn leaves(&mut self, op: Op<'c>) -> bool {
        if op.role() != Role::If {
            return may_leave(op, self.repeat);
        }
        self.taken(op, 0).is_some_and(|taken| taken.ops().any(|nested| self.leaves(nested)))
    }

    fn is_decided(&mut self, exit: Op<'c>) -> bool {
        exit.role() == Role::If && self.taken(exit, 0).is_some()
    }

    fn taken(&mut self, branch: Op<'c>, depth: u32) -> Option<Block<'c>> {
        Some(branch.block(usize::from(!self.value(branch.operand(0), depth)?.components[0].to_bool())))
    }

    fn value(&mut self, value: Value<'c>, depth: u32) -> Option<Constants> {
        if let Some(known) = constants_of(value).map(Some).or_else(|| self.known.get(&value).cloned()) {
            return known;
        }
        let computed = if depth < MOST_DEPTH { self.compute(value, depth + 1) } else { None };
        self.known.insert(value, computed.clone());
        computed
    }

    fn compute(&mut self, value: Value<'c>, depth: u32) -> Option<Constants> {
        if let Some((join, index)) = Join::of(value) {
            return self.joined(join, index, depth);
        }
        let op = value.definition()?;
        // One operand may decide a `bool`.
        let deciding = match intrinsic_of(op) {
            Some(Intrinsic::And) => Some(Constants::from(Constant::from_bool(false))),
            Some(Intrinsic::Or) => Some(Constants::from(Constant::from_bool(true))),
            _ => None,
        };
        if deciding.is_some() && op.operands().into_iter().any(|operand| self.value(operand, depth) == deciding) {
            return deciding;
        }
        Some(evaluate(op, |operand| self.value(operand, depth))?.swap_remove(value.position()))
    }

    fn joined(&mut self, join: Join<'c>, index: usize, depth: u32) -> Option<Constants> {
        let edges = match join {
            Join::Results(op) if op.is(Hlsl::Loop) => return None,
            Join::Arguments(block) if block != self.repeat.block(1) => return None,
            Join::Results(op) if op.is(Hlsl::If) => {
                let taken = self.taken(op, depth);
                join.edges()
                    .into_iter()
                    .filter(|edge| taken.is_none_or(|block| edge.op.parent_block() == block))
                    .collect()
            }
            _ => join.edges(),
        };
        let mut values = edges.into_iter().map(|edge| self.value(edge.value(index), depth));
        let first = values.next()??;
        values.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }
}
