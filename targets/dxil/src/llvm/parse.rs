//! Reading a module that something else wrote, and the questions that only such a module raises.
//!
//! LLVM's parser and verifier bring static constructors, so nothing that `hlslc` reaches may call [`Module::parse`].

use super::{Module, Type, Value, borrowed_text, c_string, owned_text, values};
use mlir_sys::*;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

/// `LLVMReturnStatusAction`.
const RETURN_STATUS: c_int = 2;

unsafe extern "C" {
    fn LLVMParseIRInContext2(
        context: LLVMContextRef,
        buffer: LLVMMemoryBufferRef,
        module: *mut LLVMModuleRef,
        message: *mut *mut c_char,
    ) -> LLVMBool;
    fn LLVMVerifyModule(module: LLVMModuleRef, action: c_int, message: *mut *mut c_char) -> LLVMBool;
}

/// LLVM's own handler would print.
extern "C" fn ignore(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}

impl Module {
    /// Reads and verifies text or bitcode. An error is LLVM's message.
    pub(crate) fn parse(contents: &[u8], name: &str) -> Result<Self, String> {
        unsafe {
            let mut module = Self { context: LLVMContextCreate(), raw: null_mut() };
            LLVMContextSetDiagnosticHandler(module.context, Some(ignore), null_mut());
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                contents.as_ptr().cast(),
                contents.len(),
                c_string(name).as_ptr(),
            );
            let mut message = null_mut();
            let failed = LLVMParseIRInContext2(module.context, buffer, &mut module.raw, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            let failed = failed || LLVMVerifyModule(module.raw, RETURN_STATUS, &mut message) != 0;
            let message = if message.is_null() { String::new() } else { owned_text(message) };
            if failed { Err(message) } else { Ok(module) }
        }
    }
}

#[allow(non_upper_case_globals)]
impl Type<'_> {
    pub(crate) fn text(self) -> String {
        unsafe { owned_text(LLVMPrintTypeToString(self.raw())) }
    }

    /// Whether a struct has no padding.
    pub(crate) fn is_packed(self) -> bool {
        unsafe { LLVMIsPackedStruct(self.raw()) != 0 }
    }

    /// Whether it is a label, metadata or a token.
    pub(crate) fn is_abstract(self) -> bool {
        let kind = unsafe { LLVMGetTypeKind(self.raw()) };
        matches!(
            kind,
            LLVMTypeKind_LLVMLabelTypeKind | LLVMTypeKind_LLVMMetadataTypeKind | LLVMTypeKind_LLVMTokenTypeKind
        )
    }

    /// The name and the parameters of a `target(…)` type.
    pub(crate) fn target(self) -> Option<(String, Vec<Self>, Vec<u32>)> {
        let raw = self.raw();
        unsafe {
            (LLVMGetTypeKind(raw) == LLVMTypeKind_LLVMTargetExtTypeKind).then(|| {
                let types = (0..LLVMGetTargetExtTypeNumTypeParams(raw))
                    .map(|index| Self::new(LLVMGetTargetExtTypeTypeParam(raw, index)));
                let numbers =
                    (0..LLVMGetTargetExtTypeNumIntParams(raw)).map(|index| LLVMGetTargetExtTypeIntParam(raw, index));
                (borrowed_text(LLVMGetTargetExtTypeName(raw)), types.collect(), numbers.collect())
            })
        }
    }
}

impl<'m> Value<'m> {
    /// Whether it is a constant of zeros, or a null pointer or handle.
    pub(crate) fn is_null(self) -> bool {
        unsafe { LLVMIsNull(self.raw()) != 0 }
    }

    /// Whether a float instruction may be reassociated.
    pub(crate) fn may_reassociate(self) -> bool {
        unsafe {
            LLVMCanValueUseFastMathFlags(self.raw()) != 0
                && LLVMGetFastMathFlags(self.raw()) & LLVMFastMathAllowReassoc != 0
        }
    }

    /// The signature that a call has, and how many arguments.
    pub(crate) fn called_type(self) -> (Type<'m>, u32) {
        unsafe { (Type::new(LLVMGetCalledFunctionType(self.raw())), LLVMGetNumArgOperands(self.raw())) }
    }

    /// The type of which a call copies a value, for the argument at a place counted from 1.
    pub(crate) fn copied_type(self, place: u32) -> Option<Type<'m>> {
        unsafe {
            let attribute = LLVMGetCallSiteEnumAttribute(self.raw(), place, values::attribute_kind("byval"));
            (!attribute.is_null()).then(|| Type::new(LLVMGetTypeAttributeValue(attribute)))
        }
    }

    /// The lanes of a `shufflevector`. One that is undefined is negative.
    pub(crate) fn mask(self) -> impl Iterator<Item = i32> {
        (0..unsafe { LLVMGetNumMaskElements(self.raw()) })
            .map(move |index| unsafe { LLVMGetMaskValue(self.raw(), index) })
    }
}
