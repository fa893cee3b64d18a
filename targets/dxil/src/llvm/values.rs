//! Reading LLVM's values: constants, globals, functions, instructions and metadata.

use super::{Module, Type, TypeKind, codes, counted_text, filled, owned_text};
use mlir_sys::*;
use std::marker::PhantomData;

pub(super) const FUNCTION_INDEX: LLVMAttributeIndex = LLVMAttributeFunctionIndex as LLVMAttributeIndex;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Value<'m>(LLVMValueRef, PhantomData<&'m Module>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Block<'m>(pub(super) LLVMBasicBlockRef, pub(super) PhantomData<&'m Module>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Instruction,
    Function,
    Global,
    /// An integer or float.
    Number,
    /// `undef` or `poison`.
    Undefined,
    /// An array or struct of zeros.
    Zero,
    /// An array or vector of numbers.
    Data,
    /// Any other array, vector or struct.
    Aggregate,
    Expression,
    MetadataString,
    MetadataNode,
    Other,
}

/// An attribute of a function.
#[derive(Clone)]
pub(crate) enum Attribute {
    /// One of LLVM's own, by name, with its number if it takes one.
    Known(&'static str, u64),
    Text(String, String),
}

impl Attribute {
    pub(crate) const READS_NOTHING: Self = Self::Known("memory", 0);
    /// Two bits for each of the six kinds of memory; the lower one says "reads".
    pub(crate) const ONLY_READS: Self = Self::Known("memory", 0b01_01_01_01_01_01);
}

pub(super) fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl<'m> Value<'m> {
    pub(super) fn new(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.0
    }

    fn optional(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then(|| Self::new(raw))
    }

    pub(super) fn chain(
        first: LLVMValueRef,
        next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef,
    ) -> impl Iterator<Item = Self> {
        std::iter::successors(Self::optional(first), move |value| Self::optional(unsafe { next(value.0) }))
    }

    #[allow(non_upper_case_globals)]
    pub(crate) fn kind(self) -> ValueKind {
        match unsafe { LLVMGetValueKind(self.0) } {
            LLVMValueKind_LLVMInstructionValueKind => ValueKind::Instruction,
            LLVMValueKind_LLVMFunctionValueKind => ValueKind::Function,
            LLVMValueKind_LLVMGlobalVariableValueKind => ValueKind::Global,
            LLVMValueKind_LLVMConstantIntValueKind | LLVMValueKind_LLVMConstantFPValueKind => ValueKind::Number,
            LLVMValueKind_LLVMUndefValueValueKind | LLVMValueKind_LLVMPoisonValueValueKind => ValueKind::Undefined,
            LLVMValueKind_LLVMConstantAggregateZeroValueKind => ValueKind::Zero,
            LLVMValueKind_LLVMConstantDataArrayValueKind | LLVMValueKind_LLVMConstantDataVectorValueKind => {
                ValueKind::Data
            }
            LLVMValueKind_LLVMConstantArrayValueKind
            | LLVMValueKind_LLVMConstantVectorValueKind
            | LLVMValueKind_LLVMConstantStructValueKind => ValueKind::Aggregate,
            LLVMValueKind_LLVMConstantExprValueKind => ValueKind::Expression,
            LLVMValueKind_LLVMMetadataAsValueValueKind if unsafe { LLVMIsAMDString(self.0) }.is_null() => {
                ValueKind::MetadataNode
            }
            LLVMValueKind_LLVMMetadataAsValueValueKind => ValueKind::MetadataString,
            _ => ValueKind::Other,
        }
    }

    pub(crate) fn ty(self) -> Type<'m> {
        Type::new(unsafe { LLVMTypeOf(self.0) })
    }

    pub(crate) fn name(self) -> String {
        unsafe { counted_text(|length| LLVMGetValueName2(self.0, length)) }
    }

    /// The value as LLVM assembly.
    pub(crate) fn text(self) -> String {
        unsafe { owned_text(LLVMPrintValueToString(self.0)) }
    }

    /// Whether an instruction or a constant uses this global. Metadata does not count.
    pub(crate) fn is_used(self) -> bool {
        !unsafe { LLVMGetFirstUse(self.0) }.is_null()
    }

    /// Whether this is a number whose bits are all zero.
    pub(crate) fn is_zero(self) -> bool {
        self.kind() == ValueKind::Number && self.bits() == 0
    }

    /// This integer or float, or zero if it is undefined.
    pub(crate) fn or_zero(self) -> Self {
        if self.kind() == ValueKind::Undefined { self.ty().constant(0) } else { self }
    }

    /// The bits of a number.
    pub(crate) fn bits(self) -> u64 {
        unsafe {
            let integer = match self.ty().kind() {
                // Reading a float as a double would quieten a signalling NaN.
                TypeKind::Float(bits) => {
                    LLVMConstBitCast(self.0, LLVMIntTypeInContext(LLVMGetValueContext(self.0), bits))
                }
                _ => self.0,
            };
            LLVMConstIntGetZExtValue(integer)
        }
    }

    /// The elements of a constant array or struct.
    pub(crate) fn elements(self) -> impl Iterator<Item = Self> {
        (0..).map_while(move |index| Self::optional(unsafe { LLVMGetAggregateElement(self.0, index) }))
    }

    pub(crate) fn operand(self, index: u32) -> Self {
        Self::new(unsafe { LLVMGetOperand(self.0, index) })
    }

    pub(crate) fn operand_count(self) -> u32 {
        unsafe { LLVMGetNumOperands(self.0) as u32 }
    }

    /// The operands of an instruction or a constant expression. A call's last one is its callee.
    pub(crate) fn operands(self) -> impl Iterator<Item = Self> {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }
}

/// Globals and functions.
impl<'m> Value<'m> {
    /// The type of what a global variable holds, or a function's signature.
    pub(crate) fn value_type(self) -> Type<'m> {
        Type::new(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub(crate) fn is_internal(self) -> bool {
        unsafe { LLVMGetLinkage(self.0) != LLVMLinkage_LLVMExternalLinkage }
    }

    pub(crate) fn is_constant_global(self) -> bool {
        unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub(crate) fn initializer(self) -> Option<Self> {
        Self::optional(unsafe { LLVMGetInitializer(self.0) })
    }

    /// The alignment of a global variable or of an instruction that allocates, loads or stores.
    pub(crate) fn alignment(self) -> u32 {
        unsafe { LLVMGetAlignment(self.0) }
    }

    pub(crate) fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        let block = |raw: LLVMBasicBlockRef| (!raw.is_null()).then_some(Block(raw, PhantomData));
        let first = block(unsafe { LLVMGetFirstBasicBlock(self.0) });
        std::iter::successors(first, move |current| block(unsafe { LLVMGetNextBasicBlock(current.0) }))
    }

    /// Whether a function has this one of LLVM's own attributes, with this number.
    pub(crate) fn has_attribute(self, attribute: &Attribute) -> bool {
        let Attribute::Known(name, value) = attribute else { return false };
        unsafe {
            let found = LLVMGetEnumAttributeAtIndex(self.0, FUNCTION_INDEX, attribute_kind(name));
            !found.is_null() && LLVMGetEnumAttributeValue(found) == *value
        }
    }

    /// The keys and values of a function's text attributes.
    pub(crate) fn text_attributes(self) -> Vec<(String, String)> {
        unsafe {
            let count = LLVMGetAttributeCountAtIndex(self.0, FUNCTION_INDEX);
            let all = filled(count, |to| LLVMGetAttributesAtIndex(self.0, FUNCTION_INDEX, to));
            let pair = |raw| {
                let key = counted_text(|length| LLVMGetStringAttributeKind(raw, length));
                (key, counted_text(|length| LLVMGetStringAttributeValue(raw, length)))
            };
            all.into_iter().filter(|&raw| LLVMIsStringAttribute(raw) != 0).map(pair).collect()
        }
    }
}

/// Instructions.
impl<'m> Value<'m> {
    /// The opcode of an instruction or a constant expression.
    pub(crate) fn opcode(self) -> codes::Opcode {
        match self.kind() {
            ValueKind::Expression => unsafe { LLVMGetConstOpcode(self.0) },
            _ => unsafe { LLVMGetInstructionOpcode(self.0) },
        }
    }

    /// Whether a float instruction has every fast-math flag.
    pub(crate) fn is_fast(self) -> bool {
        unsafe { LLVMCanValueUseFastMathFlags(self.0) != 0 && LLVMGetFastMathFlags(self.0) == LLVMFastMathAll }
    }

    pub(crate) fn predicate(self) -> u32 {
        match self.opcode() {
            codes::ICMP => unsafe { LLVMGetICmpPredicate(self.0) },
            _ => unsafe { LLVMGetFCmpPredicate(self.0) },
        }
    }

    pub(crate) fn atomic_operation(self) -> codes::AtomicOperation {
        unsafe { LLVMGetAtomicRMWBinOp(self.0) }
    }

    pub(crate) fn allocated_type(self) -> Type<'m> {
        Type::new(unsafe { LLVMGetAllocatedType(self.0) })
    }

    /// The type that a `getelementptr` steps through.
    pub(crate) fn source_type(self) -> Type<'m> {
        Type::new(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    pub(crate) fn is_in_bounds(self) -> bool {
        unsafe { LLVMIsInBounds(self.0) != 0 }
    }

    /// The indices of an `extractvalue`.
    pub(crate) fn indices(self) -> &'m [u32] {
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize) }
    }

    /// The values of a `phi`, with the blocks that they come from.
    pub(crate) fn incoming(self) -> impl Iterator<Item = (Self, Block<'m>)> {
        (0..unsafe { LLVMCountIncoming(self.0) }).map(move |index| unsafe {
            (Self::new(LLVMGetIncomingValue(self.0, index)), Block(LLVMGetIncomingBlock(self.0, index), PhantomData))
        })
    }

    /// The targets of a terminator. A `switch` has its default first.
    pub(crate) fn successors(self) -> impl ExactSizeIterator<Item = Block<'m>> {
        (0..unsafe { LLVMGetNumSuccessors(self.0) })
            .map(move |index| Block(unsafe { LLVMGetSuccessor(self.0, index) }, PhantomData))
    }

    /// The value for which a `switch` goes to its successor of this number.
    pub(crate) fn case_value(self, successor: u32) -> Self {
        Self::new(unsafe { LLVMGetSwitchCaseValue(self.0, successor) })
    }

    pub(crate) fn has_metadata(self) -> bool {
        unsafe { LLVMHasMetadata(self.0) != 0 }
    }

    pub(crate) fn attached(self, kind: u32) -> Option<Self> {
        Self::optional(unsafe { LLVMGetMetadata(self.0, kind) })
    }
}

/// Metadata.
impl Value<'_> {
    pub(crate) fn metadata_text(self) -> String {
        unsafe { counted_text(|length| LLVMGetMDString(self.0, length)) }
    }

    /// The operands of a node: strings, nodes, plain constants or nothing.
    pub(crate) fn metadata_operands(self) -> Vec<Option<Self>> {
        let operands = unsafe { filled(LLVMGetMDNodeNumOperands(self.0), |to| LLVMGetMDNodeOperands(self.0, to)) };
        operands.into_iter().map(Self::optional).collect()
    }
}

impl<'m> Block<'m> {
    pub(crate) fn last(self) -> Option<Value<'m>> {
        Value::optional(unsafe { LLVMGetLastInstruction(self.0) })
    }

    pub(crate) fn instructions(self) -> impl Iterator<Item = Value<'m>> {
        Value::chain(unsafe { LLVMGetFirstInstruction(self.0) }, LLVMGetNextInstruction)
    }
}
