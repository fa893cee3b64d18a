//! Merges operations that must give the same results. It works on every dialect, from the effects of the rows.
//!
//! ```text
//! %a = add %x, %y                        %a = add %x, %y
//! if %c { %b = add %y, %x; use %b } =>   if %c { use %a }
//! ```
//!
//! Reads merge while nothing is written between them, and convergent operations while no control flow is either.

use crate::pointers::is_read_only;
use hlsl_dialect::intrinsic_of;
use hlsl_ir::{Block, Effects, Module, Op, Result, Role, Values};
use hlsl_language::Options;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash, Hasher};

pub fn run(module: Module<'_>, _: &Options) -> Result {
    module.functions().for_each(merge);
    Ok(())
}

pub fn merge(function: Op<'_>) {
    Merger::default().visit(function.block(0));
}

/// An operation, as what it computes.
#[derive(Clone, Copy)]
struct Computation<'c> {
    op: Op<'c>,
    /// When it was computed, for what depends on more than its operands.
    epoch: u32,
    hash: u64,
}

impl<'c> Computation<'c> {
    fn new(op: Op<'c>, epoch: u32) -> Self {
        let mut operands = op.operands();
        let commuting = if commutes(op) { 2 } else { 0 };
        let unordered =
            operands.drain(..commuting).map(|operand| FxBuildHasher.hash_one(operand)).fold(0, u64::wrapping_add);
        let kind = (std::ptr::from_ref(op.info()), op.property_bits(), op.value().ty());
        Self { op, epoch, hash: FxBuildHasher.hash_one((kind, epoch, unordered, operands)) }
    }
}

fn commutes(op: Op<'_>) -> bool {
    intrinsic_of(op).is_some_and(|intrinsic| intrinsic.row().commutative)
}

fn commuted<'c>(op: Op<'c>) -> Values<'c> {
    let mut operands = op.operands();
    operands.swap(0, 1);
    operands
}

impl Hash for Computation<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl PartialEq for Computation<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.op, other.op);
        (self.hash, self.epoch) == (other.hash, other.epoch)
            && ours.is(theirs.info())
            && ours.property_bits() == theirs.property_bits()
            && ours.result_types() == theirs.result_types()
            && (ours.operands() == theirs.operands() || (commutes(ours) && commuted(ours) == theirs.operands()))
    }
}

impl Eq for Computation<'_> {}

#[derive(Default)]
struct Merger<'c> {
    /// The latest operation to make each computation, and the number of its block.
    known: FxHashMap<Computation<'c>, (Op<'c>, usize)>,
    /// Whether each block is around the operation that is being visited, so that its values can be used.
    is_open: Vec<bool>,
    /// Moves on whenever memory may have changed.
    memory_epoch: u32,
    /// Moves on whenever memory or the set of active lanes may have changed.
    lane_epoch: u32,
}

impl<'c> Merger<'c> {
    fn visit(&mut self, block: Block<'c>) {
        let number = self.is_open.len();
        self.is_open.push(true);
        self.lane_epoch += 1;
        for op in block.ops() {
            match op.info().effects {
                _ if op.role().is_terminator() => {}
                Effects::Pure => self.merge(op, 0, number),
                Effects::Read if op.operand_count() > 0 && is_read_only(op.operand(0)) => self.merge(op, 0, number),
                Effects::Read => self.merge(op, self.memory_epoch, number),
                Effects::Convergent => self.merge(op, self.lane_epoch, number),
                Effects::Allocate => {}
                Effects::Write => self.forget_memory(),
                Effects::Nested => {
                    // An earlier iteration may have written, and so may another thread while a loop waits for it.
                    if op.role() == Role::Loop {
                        self.forget_memory();
                    }
                    op.blocks().for_each(|nested| self.visit(nested));
                }
            }
        }
        self.lane_epoch += 1;
        self.is_open[number] = false;
    }

    fn forget_memory(&mut self) {
        self.memory_epoch += 1;
        self.lane_epoch += 1;
    }

    fn merge(&mut self, op: Op<'c>, epoch: u32, block: usize) {
        if op.result_count() == 0 {
            return;
        }
        match self.known.entry(Computation::new(op, epoch)) {
            Entry::Occupied(earlier) if self.is_open[earlier.get().1] => op.replace_with(&earlier.get().0.results()),
            entry => _ = entry.insert_entry((op, block)),
        }
    }
}
