//! SSA values and their uses.

use crate::handle::handle;
use crate::{Block, Location, Op, OpKind, Type, read};
use hlsl_language::Scalar;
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
    /// The value's type.
    #[inline]
    pub fn ty(self) -> Type<'c> {
        Type::wrap(self.context, unsafe { read::mlirValueGetType(self.raw()) })
    }

    /// The scalar type of a value that is known to be a scalar, vector or matrix.
    #[inline]
    #[track_caller]
    pub fn scalar(self) -> Scalar {
        self.ty().expect_scalar()
    }

    /// Changes the type in place. The caller keeps the definition and the uses valid.
    pub fn set_type(self, ty: Type<'c>) {
        unsafe { mlirValueSetType(self.raw(), ty.raw()) }
    }

    /// The location of the operation that defines it, or whose block it is an argument of.
    pub fn location(self) -> Location<'c> {
        Location::wrap(self.context, unsafe { mlirValueGetLocation(self.raw()) })
    }

    /// The operation that this is a result of.
    #[inline]
    pub fn definition(self) -> Option<Op<'c>> {
        unsafe {
            read::mlirValueIsAOpResult(self.raw())
                .then(|| Op::wrap(self.context, read::mlirOpResultGetOwner(self.raw())))
        }
    }

    /// The operation that this is a result of, if it is of that kind.
    #[inline]
    pub fn defined_by(self, kind: impl OpKind) -> Option<Op<'c>> {
        self.definition().filter(|op| op.is(kind))
    }

    /// The block that this is an argument of, or that holds its definition.
    #[inline]
    pub fn block(self) -> Block<'c> {
        match self.definition() {
            Some(op) => op.parent_block(),
            None => Block::wrap(self.context, unsafe { read::mlirBlockArgumentGetOwner(self.raw()) }),
        }
    }

    /// The place among the operation's results or the block's arguments.
    #[inline]
    pub fn position(self) -> usize {
        let raw = self.raw();
        (unsafe {
            if read::mlirValueIsAOpResult(raw) {
                read::mlirOpResultGetResultNumber(raw)
            } else {
                read::mlirBlockArgumentGetArgNumber(raw)
            }
        }) as usize
    }

    /// Whether it is an operand anywhere. A record of a variable is no use.
    #[inline]
    pub fn is_used(self) -> bool {
        if self.context.has_records.get() {
            return self.uses_and_records().any(|user| !user.op.is_record());
        }
        !unsafe { read::mlirValueGetFirstUse(self.raw()) }.ptr.is_null()
    }

    /// The uses as they are now. Their order differs after printing and parsing, so nothing may depend on it.
    pub fn uses(self) -> smallvec::SmallVec<[Use<'c>; 4]> {
        let has_records = self.context.has_records.get();
        self.uses_and_records().filter(|user| !has_records || !user.op.is_record()).collect()
    }

    #[inline]
    pub(crate) fn uses_and_records(self) -> impl Iterator<Item = Use<'c>> {
        let mut next = unsafe { read::mlirValueGetFirstUse(self.raw()) };
        std::iter::from_fn(move || {
            (!next.ptr.is_null()).then_some(())?;
            let (op, operand) =
                unsafe { (read::mlirOpOperandGetOwner(next), read::mlirOpOperandGetOperandNumber(next)) };
            next = unsafe { read::mlirOpOperandGetNextUse(next) };
            Some(Use { op: Op::wrap(self.context, op), operand: operand as usize })
        })
    }

    /// Makes all that uses this value, records too, use `other`.
    pub fn replace_uses_with(self, other: Self) {
        if self != other && self.uses_and_records().next().is_some() {
            unsafe { mlirValueReplaceAllUsesOfWith(self.raw(), other.raw()) }
        }
    }
}
