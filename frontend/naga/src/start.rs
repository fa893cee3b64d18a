//! What runs before an entry point's own code: the initial values of private and workgroup variables.

use crate::function::Function;
use hlsl_dialect::Hlsl;
use hlsl_ir::{Result, TypeKind, Value, Values};
use hlsl_language::Intrinsic as I;
use naga::{AddressSpace, Barrier};

impl<'c> Function<'_, 'c, '_> {
    /// `thread` gives the index of the thread among the `threads` of its group.
    pub(crate) fn initialize_globals(
        &mut self,
        threads: u32,
        mut thread: impl FnMut(&mut Self) -> Value<'c>,
    ) -> Result {
        let (module, mut must_wait) = (self.unit.source, false);
        for (handle, global) in module.global_variables.iter() {
            let zeroes = global.space == AddressSpace::WorkGroup && !self.unit.pipeline.uninitialized_workgroup_memory;
            if self.info[handle].is_empty() || !zeroes && global.init.is_none() {
                continue;
            }
            let declaration = self.unit.global(handle)?;
            let pointer = self.builder.address_of(declaration);
            if let Some(initial) = global.init {
                let initial = self.constant(&module.global_expressions[initial])?;
                self.builder.store(pointer, initial);
            } else {
                let thread = thread(self);
                self.zero_together(pointer, thread, threads)?;
                must_wait = true;
            }
        }
        if must_wait {
            self.barrier(Barrier::WORK_GROUP, true);
        }
        Ok(())
    }

    /// The threads take the elements of an array in turn, through all of its dimensions.
    fn zero_together(&mut self, pointer: Value<'c>, thread: Value<'c>, threads: u32) -> Result {
        let whole = pointer.ty().pointee().expect("the value is a pointer");
        if let Some(count) = whole.members().and(whole.part_count()) {
            return (0..count).try_for_each(|member| {
                let member = self.builder.member(pointer, member);
                self.zero_together(member, thread, threads)
            });
        }
        let count = (whole.scalar_count() / whole.without_arrays().scalar_count()) as u32;
        if count <= threads {
            let has_one = (count < threads).then(|| self.with(I::Lt, thread, count));
            let zero = |this: &mut Self| {
                this.zero_element(pointer, thread, count);
                Ok(Values::new())
            };
            return self.only_if(has_one, &[], zero).map(drop);
        }
        let op = self.builder.create(Hlsl::Loop, &[thread], &[]);
        let (label, index) = (op.block(0).argument(0), op.block(0).argument(1));
        self.inside(op.block(0), |this| {
            let is_done = this.with(I::Ge, index, count);
            this.break_if(is_done, label);
            this.zero_element(pointer, index, count);
            this.builder.create(Hlsl::Yield, &[index], &[]);
        });
        self.inside(op.block(1), |this| {
            let next = this.with(I::Add, op.block(1).add_argument(thread.ty()), threads);
            this.builder.create(Hlsl::Yield, &[next], &[]);
        });
        Ok(())
    }

    /// Zeroes one of the `count` innermost elements.
    fn zero_element(&mut self, mut pointer: Value<'c>, mut index: Value<'c>, mut count: u32) {
        let pointee = |pointer: Value<'c>| pointer.ty().pointee().expect("the value is a pointer");
        while let TypeKind::Array { length: Some(length), .. } = pointee(pointer).kind() {
            count /= length;
            let outer = self.with(I::Div, index, count);
            pointer = self.builder.element(pointer, outer);
            index = self.with(I::Rem, index, count);
        }
        let zero = self.builder.zero(pointee(pointer));
        self.builder.store(pointer, zero);
    }
}
