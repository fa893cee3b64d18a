//! Removes the stores to local variables that nothing can read: later ones overwrite them, or no read comes later.
//!
//! ```text
//! store %p, %x; store %p, %y
//! %r = load (element %v, %i)       =>     store %p, %y
//! store %p, %z                            %r = load (element %v, %i)
//! ```
//!
//! What is still in a variable by now is an array with indices that are not constant.

use crate::pointers::{Storage, all_users};
use crate::structure::functions;
use hlsl_dialect::{Hlsl, is_step};
use hlsl_ir::{Block, Module, Op, Result, Role, Value};
use hlsl_language::Options;
use rustc_hash::FxHashMap;

pub fn run(module: Module<'_>, _: &Options) -> Result {
    functions(module).for_each(remove_within);
    Ok(())
}

pub fn remove_within(function: Op<'_>) {
    Future::default().visit(function.block(0), false);
}

/// What may happen after the operation that is being visited. The walk goes backwards, and its clock with it.
#[derive(Default)]
struct Future<'c> {
    clock: u32,
    /// The time of the next read of each variable that has one.
    reads: FxHashMap<Op<'c>, u32>,
    /// The time of the next store through each pointer.
    stores: FxHashMap<Value<'c>, u32>,
    /// The time of the next control flow, after which a store may not happen.
    branch: u32,
    /// Whether each variable that has been asked about is reached only by loads and stores.
    is_private: FxHashMap<Op<'c>, bool>,
}

impl<'c> Future<'c> {
    fn visit(&mut self, block: Block<'c>, is_in_loop: bool) {
        self.branch = self.tick();
        for op in block.ops_reversed() {
            if op.is(Hlsl::Store) && self.is_dead(op.operand(0)) {
                op.erase();
                continue;
            }
            self.note_read(op);
            if op.role().is_construct() {
                // The next iteration comes after this one.
                if op.role() == Role::Loop && !is_in_loop {
                    op.walk(&mut |nested| self.note_read(nested));
                }
                op.blocks().rev().for_each(|nested| self.visit(nested, is_in_loop || op.role() == Role::Loop));
                self.branch = self.tick();
            }
        }
    }

    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    fn note_read(&mut self, op: Op<'c>) {
        if op.is(Hlsl::Load)
            && let Some(Storage::Local(variable)) = Storage::of(op.operand(0))
        {
            let now = self.tick();
            self.reads.insert(variable, now);
        }
    }

    fn is_private(&mut self, variable: Op<'c>) -> bool {
        let is_access = &mut |user: Op<'c>| is_step(user) || matches!(user.kind(), Some(Hlsl::Load | Hlsl::Store));
        *self.is_private.entry(variable).or_insert_with(|| all_users(variable.value(), is_access))
    }

    /// Also notes the store, for those before it.
    fn is_dead(&mut self, pointer: Value<'c>) -> bool {
        let Some(Storage::Local(variable)) = Storage::of(pointer) else { return false };
        let needed_until = self.reads.get(&variable).map(|&read| read.max(self.branch));
        let now = self.tick();
        let overwritten = self.stores.get(&variable.value()).copied().max(self.stores.insert(pointer, now));
        needed_until.is_none_or(|until| overwritten > Some(until)) && self.is_private(variable)
    }
}
