//! Merges operations that must give the same results. It works on every dialect, from the effects of the rows.
//!
//! ```text
//! %a = add %x, %y                        %a = add %x, %y
//! if %c { %b = add %y, %x; use %b } =>   if %c { use %a }
//! ```
//!
//! Reads merge while nothing between them can change what they read, and convergent operations while no control flow
//! is between them either. A load from a variable also takes the value that was last stored through its pointer.

use crate::pointers::{Storage, is_read_only};
use hlsl_dialect::{Hlsl, intrinsic_of};
use hlsl_ir::{Block, Effects, Module, Op, Result, Role, Space, Value, Values};
use hlsl_language::Options;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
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
        let (mut hasher, mut operands) = (FxHasher::default(), op.each_operand());
        (std::ptr::from_ref(op.info()), op.value().ty(), epoch).hash(&mut hasher);
        op.property_bits().iter().for_each(|&bits| hasher.write_u64(bits));
        if commutes(op) {
            let unordered = operands.by_ref().take(2).map(|operand| FxBuildHasher.hash_one(operand));
            hasher.write_u64(unordered.fold(0, u64::wrapping_add));
        }
        operands.for_each(|operand| operand.hash(&mut hasher));
        Self { op, epoch, hash: hasher.finish() }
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

/// Epochs are readings of one clock, which moves on whenever something may have changed.
#[derive(Default)]
struct Merger<'c> {
    /// The latest operation to make each computation, and the number of its block.
    known: FxHashMap<Computation<'c>, (Op<'c>, usize)>,
    /// What each pointer into a variable was last seen to point to, in which epoch, and in which block.
    contents: FxHashMap<Value<'c>, (Value<'c>, u32, usize)>,
    /// Whether each block is around the operation that is being visited, so that its values can be used.
    is_open: Vec<bool>,
    /// The last change of anything, the set of active lanes included.
    clock: u32,
    /// The last change of memory that others can reach.
    shared_epoch: u32,
    /// The last change that may have been of any memory at all.
    local_epoch: u32,
    /// The last store to each variable.
    stored: FxHashMap<Storage<'c>, u32>,
}

impl<'c> Merger<'c> {
    fn visit(&mut self, block: Block<'c>) {
        let number = self.is_open.len();
        self.is_open.push(true);
        self.tick();
        block.ops().filter(|op| !op.role().is_terminator()).for_each(|op| self.visit_op(op, number));
        self.tick();
        self.is_open[number] = false;
    }

    fn visit_op(&mut self, op: Op<'c>, block: usize) {
        let is_access = matches!(op.kind(), Some(Hlsl::Load | Hlsl::Store));
        let storage = is_access.then(|| Storage::of(op.operand(0))).flatten();
        match (op.info().effects, storage) {
            (Effects::Pure, _) => self.merge(op, 0, block),
            (Effects::Read, _) if op.operand_count() > 0 && is_read_only(op.operand(0)) => self.merge(op, 0, block),
            (Effects::Read, Some(storage)) => self.load(op, storage, block),
            // A parameter may point into any variable.
            (Effects::Read, None) if is_access && op.operand(0).ty().space() != Some(Space::Resource) => {
                self.merge(op, self.clock, block);
            }
            (Effects::Read, None) => self.merge(op, self.shared_epoch, block),
            (Effects::Convergent, _) => self.merge(op, self.clock, block),
            (Effects::Allocate | Effects::Record, _) => {}
            (Effects::Write, Some(storage)) => {
                let now = self.tick();
                self.stored.insert(storage, now);
                self.contents.insert(op.operand(0), (op.operand(1), now, block));
            }
            (Effects::Write, None) => {
                self.shared_epoch = self.tick();
                let is_local = |operand: Value<'_>| operand.ty().space() == Some(Space::Function);
                if op.is(Hlsl::InlineSpirv) || op.each_operand().any(is_local) {
                    self.local_epoch = self.clock;
                }
            }
            (Effects::Nested, _) => {
                // An earlier iteration may have written, and so may another thread while a loop waits for it.
                if op.role() == Role::Loop {
                    (self.shared_epoch, self.local_epoch) = (self.tick(), self.clock);
                }
                op.blocks().for_each(|nested| self.visit(nested));
            }
        }
    }

    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    fn load(&mut self, load: Op<'c>, storage: Storage<'c>, block: usize) {
        let by_others = if let Storage::Local(_) = storage { self.local_epoch } else { self.shared_epoch };
        let changed = by_others.max(self.stored.get(&storage).copied().unwrap_or(0));
        match self.contents.get(&load.operand(0)) {
            Some(&(value, seen, there)) if seen >= changed && self.is_open[there] => load.replace_with(&[value]),
            _ => _ = self.contents.insert(load.operand(0), (load.value(), self.clock, block)),
        }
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
