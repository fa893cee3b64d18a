//! Building instructions. Like LLVM's own builder, this one folds an operation on constants to a constant.

use super::{Block, Module, Type, Value, ValueKind, codes};
use mlir_sys::*;
use smallvec::SmallVec;
use std::ffi::c_char;
use std::marker::PhantomData;

const NO_NAME: *const c_char = c"".as_ptr();
const ORDERING: LLVMAtomicOrdering = LLVMAtomicOrdering_LLVMAtomicOrderingSequentiallyConsistent;

/// Adds blocks and instructions to one function at a time.
pub(crate) struct Builder<'m> {
    pub(super) raw: LLVMBuilderRef,
    module: &'m Module,
}

impl<'m> Builder<'m> {
    pub(crate) fn new(module: &'m Module) -> Self {
        Self { raw: unsafe { LLVMCreateBuilderInContext(module.context) }, module }
    }

    /// Starts the body of `function`. Nothing can be built before that.
    pub(crate) fn enter(&self, function: Value<'m>) {
        self.move_to(self.append_block(function.raw()));
    }

    fn function(&self) -> LLVMValueRef {
        unsafe { LLVMGetBasicBlockParent(self.block().0) }
    }

    fn append_block(&self, function: LLVMValueRef) -> Block<'m> {
        Block(unsafe { LLVMAppendBasicBlockInContext(self.module.context, function, NO_NAME) }, PhantomData)
    }

    /// Adds an empty block to the function. Every block must be given a terminator.
    pub(crate) fn new_block(&self) -> Block<'m> {
        self.append_block(self.function())
    }

    pub(crate) fn block(&self) -> Block<'m> {
        Block(unsafe { LLVMGetInsertBlock(self.raw) }, PhantomData)
    }

    /// Goes on building at the end of `block`.
    pub(crate) fn move_to(&self, block: Block<'m>) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw, block.0) }
    }

    /// Makes `block` the function's last and goes on building there, so that blocks stand in the order of their code.
    pub(crate) fn start(&self, block: Block<'m>) {
        unsafe {
            let last = LLVMGetLastBasicBlock(self.function());
            if last != block.0 {
                LLVMMoveBasicBlockAfter(block.0, last);
            }
        }
        self.move_to(block);
    }

    /// Runs `build` at the start of the function, and comes back.
    pub(crate) fn at_entry<T>(&self, build: impl FnOnce(&Self) -> T) -> T {
        let current = self.block();
        unsafe {
            let entry = LLVMGetFirstBasicBlock(self.function());
            LLVMPositionBuilder(self.raw, entry, LLVMGetFirstInstruction(entry));
        }
        let built = build(self);
        self.move_to(current);
        built
    }

    pub(crate) fn binary(&self, opcode: codes::Opcode, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildBinOp(self.raw, opcode, left.raw(), right.raw(), NO_NAME) })
    }

    pub(crate) fn cast(&self, opcode: codes::Opcode, value: Value<'m>, to: Type<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildCast(self.raw, opcode, value.raw(), to.raw(), NO_NAME) })
    }

    /// An `icmp` or `fcmp`: their predicates have different numbers.
    pub(crate) fn compare(&self, predicate: u32, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        let build = if predicate >= LLVMIntPredicate_LLVMIntEQ { LLVMBuildICmp } else { LLVMBuildFCmp };
        Value::new(unsafe { build(self.raw, predicate, left.raw(), right.raw(), NO_NAME) })
    }

    /// Gives every fast-math flag to `value`, if it is an instruction that takes them.
    pub(crate) fn mark_fast(&self, value: Value<'m>) {
        if value.kind() == ValueKind::Instruction && unsafe { LLVMCanValueUseFastMathFlags(value.raw()) } != 0 {
            unsafe { LLVMSetFastMathFlags(value.raw(), LLVMFastMathAll) }
        }
    }

    pub(crate) fn select(&self, condition: Value<'m>, then: Value<'m>, otherwise: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildSelect(self.raw, condition.raw(), then.raw(), otherwise.raw(), NO_NAME) })
    }

    pub(crate) fn call(&self, function: Value<'m>, arguments: &[Value<'m>]) -> Value<'m> {
        let (start, count) = (arguments.as_ptr().cast_mut().cast(), arguments.len() as u32);
        Value::new(unsafe {
            LLVMBuildCall2(self.raw, function.value_type().raw(), function.raw(), start, count, NO_NAME)
        })
    }

    pub(crate) fn extract(&self, aggregate: Value<'m>, index: u32) -> Value<'m> {
        Value::new(unsafe { LLVMBuildExtractValue(self.raw, aggregate.raw(), index, NO_NAME) })
    }

    pub(crate) fn allocate(&self, ty: Type<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildAlloca(self.raw, ty.raw(), NO_NAME) })
    }

    /// The address of the part that `path` leads to, in the value of type `whole` at `base`.
    pub(crate) fn part(&self, whole: Type<'m>, base: Value<'m>, path: impl Iterator<Item = Value<'m>>) -> Value<'m> {
        let mut indices: SmallVec<[_; 4]> =
            [self.module.integer(32, 0)].into_iter().chain(path).map(Value::raw).collect();
        let (start, count) = (indices.as_mut_ptr(), indices.len() as u32);
        Value::new(unsafe { LLVMBuildGEP2(self.raw, whole.raw(), base.raw(), start, count, NO_NAME) })
    }

    pub(crate) fn load(&self, ty: Type<'m>, pointer: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildLoad2(self.raw, ty.raw(), pointer.raw(), NO_NAME) })
    }

    pub(crate) fn store(&self, pointer: Value<'m>, value: Value<'m>) {
        unsafe { LLVMBuildStore(self.raw, value.raw(), pointer.raw()) };
    }

    pub(crate) fn atomic(&self, operation: codes::AtomicOperation, pointer: Value<'m>, value: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildAtomicRMW(self.raw, operation, pointer.raw(), value.raw(), ORDERING, 0) })
    }

    /// Gives the old value and whether it was replaced, as a struct.
    pub(crate) fn compare_exchange(&self, pointer: Value<'m>, expected: Value<'m>, value: Value<'m>) -> Value<'m> {
        Value::new(unsafe {
            LLVMBuildAtomicCmpXchg(self.raw, pointer.raw(), expected.raw(), value.raw(), ORDERING, ORDERING, 0)
        })
    }

    pub(crate) fn phi(&self, ty: Type<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildPhi(self.raw, ty.raw(), NO_NAME) })
    }

    pub(crate) fn add_incoming(&self, phi: Value<'m>, value: Value<'m>, mut from: Block<'m>) {
        unsafe { LLVMAddIncoming(phi.raw(), &mut value.raw(), &mut from.0, 1) }
    }

    pub(crate) fn jump(&self, target: Block<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildBr(self.raw, target.0) })
    }

    pub(crate) fn branch(&self, condition: Value<'m>, then: Block<'m>, otherwise: Block<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildCondBr(self.raw, condition.raw(), then.0, otherwise.0) })
    }

    pub(crate) fn switch(&self, value: Value<'m>, default: Block<'m>, cases: &[(u64, Block<'m>)]) -> Value<'m> {
        unsafe {
            let switch = LLVMBuildSwitch(self.raw, value.raw(), default.0, cases.len() as u32);
            for &(case, target) in cases {
                LLVMAddCase(switch, value.ty().constant(case).raw(), target.0);
            }
            Value::new(switch)
        }
    }

    pub(crate) fn return_void(&self) {
        unsafe { LLVMBuildRetVoid(self.raw) };
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}
