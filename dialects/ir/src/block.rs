//! Blocks. Every region has exactly one, so regions have no handle of their own.

use crate::handle::{gather, handle};
use crate::{InsertionPoint, Op, Type, Value, Values, read};
use mlir_sys::*;

handle! {
    /// A list of operations, with arguments.
    Block(MlirBlock), mlirBlockPrint
}

impl<'c> Block<'c> {
    /// The operation that holds this block.
    #[inline]
    pub fn parent(self) -> Op<'c> {
        Op::wrap(self.context, unsafe { read::mlirBlockGetParentOperation(self.raw()) })
    }

    /// Whether `other` is this block, or is inside it at any depth.
    pub fn encloses(self, other: Self) -> bool {
        std::iter::successors(Some(other), |block| block.parent().containing_block()).any(|block| block == self)
    }

    /// How many arguments there are, with the label if there is one.
    #[inline]
    pub fn argument_count(self) -> usize {
        unsafe { read::mlirBlockGetNumArguments(self.raw()) as usize }
    }

    /// The argument at `index`. Panics if there is none.
    #[track_caller]
    pub fn argument(self, index: usize) -> Value<'c> {
        assert!(index < self.argument_count(), "the block has no argument {index}");
        Value::wrap(self.context, unsafe { read::mlirBlockGetArgument(self.raw(), index as isize) })
    }

    /// With the label, if there is one. See also [`Self::carried`].
    pub fn arguments(self) -> Values<'c> {
        gather(0..self.argument_count(), |index| self.argument(index))
    }

    /// Adds an argument after the others. The caller gives every edge a value for it.
    pub fn add_argument(self, ty: Type<'c>) -> Value<'c> {
        Value::wrap(self.context, unsafe { mlirBlockAddArgument(self.raw(), ty.raw(), self.parent().location().raw()) })
    }

    /// Removes an argument that has no uses. Unlike an erased operation it is freed at once, so the caller must
    /// forget every handle to it.
    #[track_caller]
    pub fn remove_argument(self, index: usize) {
        assert!(!self.argument(index).is_used(), "a block argument is removed while it has uses");
        self.argument(index).lose_records();
        unsafe { mlirBlockEraseArgument(self.raw(), index as u32) }
    }

    /// The first operation, unless the block is empty.
    #[inline]
    pub fn first(self) -> Option<Op<'c>> {
        Op::wrap_optional(self.context, unsafe { read::mlirBlockGetFirstOperation(self.raw()) })
    }

    /// The last operation, unless the block is empty.
    #[inline]
    pub fn last(self) -> Option<Op<'c>> {
        Op::wrap_optional(self.context, unsafe { read::hlslBlockLast(self.raw()) })
    }

    /// The last operation, if it is a terminator.
    #[inline]
    pub fn terminator(self) -> Option<Op<'c>> {
        self.last().filter(|op| op.role().is_terminator())
    }

    /// The point before the operation that is now the first.
    #[inline]
    pub fn start(self) -> InsertionPoint<'c> {
        InsertionPoint { block: self, before: self.first() }
    }

    /// The point after every operation, and so after any terminator.
    #[inline]
    pub fn end(self) -> InsertionPoint<'c> {
        InsertionPoint { block: self, before: None }
    }

    /// The operations in order. The loop's body may erase or move the current one, or else any after it, and may
    /// insert more; those that it puts right after the current one are not visited.
    #[inline]
    pub fn ops(self) -> impl Iterator<Item = Op<'c>> {
        self.traverse(self.first(), Op::next)
    }

    /// Like [`Self::ops`], from the last to the first.
    #[inline]
    pub fn ops_reversed(self) -> impl Iterator<Item = Op<'c>> {
        self.traverse(self.last(), Op::previous)
    }

    #[inline]
    fn traverse(self, first: Option<Op<'c>>, step: impl Fn(Op<'c>) -> Option<Op<'c>>) -> impl Iterator<Item = Op<'c>> {
        let (mut current, mut upcoming) = (None, first);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let is_here = |op: &Op<'c>| op.containing_block() == Some(self);
                current = if is_here(&upcoming?) { upcoming } else { step(current.filter(is_here)?) };
                upcoming = step(current?);
                current
            },
        )
    }

    /// Visits every operation at any depth, each before those in its regions. `visit` may change the IR as
    /// [`Self::ops`] allows.
    pub fn walk(self, visit: &mut impl FnMut(Op<'c>)) {
        let Ok(()) = self.try_walk::<std::convert::Infallible>(&mut |op| {
            visit(op);
            Ok(())
        });
    }

    /// Like [`Self::walk`], until the first error.
    pub fn try_walk<E>(self, visit: &mut impl FnMut(Op<'c>) -> Result<(), E>) -> Result<(), E> {
        for op in self.ops() {
            visit(op)?;
            if op.block_count() > 0 {
                op.try_walk(visit)?;
            }
        }
        Ok(())
    }

    /// Erases every operation after `op`.
    pub fn erase_after(self, op: Op<'c>) {
        self.ops_reversed().take_while(|&later| later != op).for_each(Op::erase);
    }
}
