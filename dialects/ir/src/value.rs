//! SSA values and their uses.

use crate::handle::handle;
use crate::{Block, Location, Op, OpKind, Type};
use mlir_sys::*;

handle! {
    /// The result of an operation, or the argument of a block.
    Value(MlirValue), mlirValuePrint
}

/// A place where a value is an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use<'c> {
    pub op: Op<'c>,
    pub operand: usize,
}

impl<'c> Value<'c> {
    #[inline]
    pub fn ty(self) -> Type<'c> {
        Type::wrap(self.context, unsafe { mlirValueGetType(self.raw()) })
    }

    /// Changes the type in place. The caller keeps the definition and the uses valid.
    pub fn set_type(self, ty: Type<'c>) {
        unsafe { mlirValueSetType(self.raw(), ty.raw()) }
    }

    pub fn location(self) -> Location<'c> {
        Location::wrap(self.context, unsafe { mlirValueGetLocation(self.raw()) })
    }

    /// The operation that this is a result of.
    #[inline]
    pub fn definition(self) -> Option<Op<'c>> {
        unsafe { mlirValueIsAOpResult(self.raw()).then(|| Op::wrap(self.context, mlirOpResultGetOwner(self.raw()))) }
    }

    /// The operation that this is a result of, if it is of that kind.
    #[inline]
    pub fn defined_by(self, kind: impl OpKind) -> Option<Op<'c>> {
        self.definition().filter(|op| op.is(kind))
    }

    /// The block that this is an argument of, or that holds its definition.
    pub fn block(self) -> Block<'c> {
        match self.definition() {
            Some(op) => op.parent_block(),
            None => Block::wrap(self.context, unsafe { mlirBlockArgumentGetOwner(self.raw()) }),
        }
    }

    /// The place among the operation's results or the block's arguments.
    pub fn position(self) -> usize {
        let raw = self.raw();
        (unsafe {
            if mlirValueIsAOpResult(raw) {
                mlirOpResultGetResultNumber(raw)
            } else {
                mlirBlockArgumentGetArgNumber(raw)
            }
        }) as usize
    }

    #[inline]
    pub fn is_used(self) -> bool {
        !unsafe { mlirValueGetFirstUse(self.raw()) }.ptr.is_null()
    }

    /// The uses as they are now. Their order differs after printing and parsing, so nothing may depend on it.
    pub fn uses(self) -> smallvec::SmallVec<[Use<'c>; 4]> {
        let mut uses = smallvec::SmallVec::new();
        let mut next = unsafe { mlirValueGetFirstUse(self.raw()) };
        while !next.ptr.is_null() {
            let (op, operand) = unsafe { (mlirOpOperandGetOwner(next), mlirOpOperandGetOperandNumber(next)) };
            uses.push(Use { op: Op::wrap(self.context, op), operand: operand as usize });
            next = unsafe { mlirOpOperandGetNextUse(next) };
        }
        uses
    }

    pub fn replace_uses_with(self, other: Self) {
        if self != other {
            unsafe { mlirValueReplaceAllUsesOfWith(self.raw(), other.raw()) }
        }
    }
}
