//! A small handle over the LLVM C API: enough to build a module, and to read one back.
//!
//! A [`Module`] owns its own LLVM context, and every other handle borrows it. Nothing is ever erased, so a handle stays
//! valid for as long as it can be named. Debian's LLVM has no assertions: callers build only from verified `dx`, and
//! ask a value only what its [`ValueKind`] or opcode has.
//!
//! Only functions of LLVM's core library may be named here. Passes and targets bring static constructors, which every
//! run of the compiler would pay for.

#![allow(unsafe_code)]

mod builder;
mod parameters;
mod parse;
mod types;
mod values;

pub(crate) use builder::Builder;
pub(crate) use types::{Type, TypeKind};
pub(crate) use values::{Attribute, Block, Value, ValueKind};

use mlir_sys::*;
use std::ffi::{CStr, CString, c_char};
use std::marker::PhantomData;

/// The numbers of the C API's enums.
pub(crate) mod codes {
    pub(crate) use mlir_sys::{
        LLVMAtomicRMWBinOp as AtomicOperation, LLVMOpcode as Opcode, LLVMOpcode_LLVMAShr as ASHR,
        LLVMOpcode_LLVMAdd as ADD, LLVMOpcode_LLVMAlloca as ALLOCA, LLVMOpcode_LLVMAnd as AND,
        LLVMOpcode_LLVMAtomicCmpXchg as CMPXCHG, LLVMOpcode_LLVMAtomicRMW as ATOMICRMW,
        LLVMOpcode_LLVMBitCast as BITCAST, LLVMOpcode_LLVMBr as BR, LLVMOpcode_LLVMCall as CALL,
        LLVMOpcode_LLVMExtractElement as EXTRACTELEMENT, LLVMOpcode_LLVMExtractValue as EXTRACTVALUE,
        LLVMOpcode_LLVMFAdd as FADD, LLVMOpcode_LLVMFCmp as FCMP, LLVMOpcode_LLVMFDiv as FDIV,
        LLVMOpcode_LLVMFMul as FMUL, LLVMOpcode_LLVMFPExt as FPEXT, LLVMOpcode_LLVMFPToSI as FPTOSI,
        LLVMOpcode_LLVMFPToUI as FPTOUI, LLVMOpcode_LLVMFPTrunc as FPTRUNC, LLVMOpcode_LLVMFRem as FREM,
        LLVMOpcode_LLVMFSub as FSUB, LLVMOpcode_LLVMGetElementPtr as GETELEMENTPTR, LLVMOpcode_LLVMICmp as ICMP,
        LLVMOpcode_LLVMInsertElement as INSERTELEMENT, LLVMOpcode_LLVMLShr as LSHR, LLVMOpcode_LLVMLoad as LOAD,
        LLVMOpcode_LLVMMul as MUL, LLVMOpcode_LLVMOr as OR, LLVMOpcode_LLVMPHI as PHI, LLVMOpcode_LLVMRet as RET,
        LLVMOpcode_LLVMSDiv as SDIV, LLVMOpcode_LLVMSExt as SEXT, LLVMOpcode_LLVMSIToFP as SITOFP,
        LLVMOpcode_LLVMSRem as SREM, LLVMOpcode_LLVMSelect as SELECT, LLVMOpcode_LLVMShl as SHL,
        LLVMOpcode_LLVMStore as STORE, LLVMOpcode_LLVMSub as SUB, LLVMOpcode_LLVMSwitch as SWITCH,
        LLVMOpcode_LLVMTrunc as TRUNC, LLVMOpcode_LLVMUDiv as UDIV, LLVMOpcode_LLVMUIToFP as UITOFP,
        LLVMOpcode_LLVMURem as UREM, LLVMOpcode_LLVMXor as XOR, LLVMOpcode_LLVMZExt as ZEXT,
    };
}

/// An LLVM module with the context that holds its types and constants.
pub(crate) struct Module {
    context: LLVMContextRef,
    raw: LLVMModuleRef,
}

/// A string or node of metadata, or a constant used as metadata.
#[derive(Clone, Copy)]
pub(crate) struct Metadata<'m>(LLVMMetadataRef, PhantomData<&'m Module>);

/// What a global variable is, beyond its name and type.
pub(crate) struct Global<'m> {
    pub(crate) address_space: u32,
    pub(crate) constant: bool,
    /// A variable with an initializer is internal; one without is external.
    pub(crate) initializer: Option<Value<'m>>,
    pub(crate) alignment: u32,
}

impl Module {
    pub(crate) fn new(triple: &str, data_layout: &str) -> Self {
        unsafe {
            let context = LLVMContextCreate();
            let raw = LLVMModuleCreateWithNameInContext(c"".as_ptr(), context);
            LLVMSetTarget(raw, c_string(triple).as_ptr());
            LLVMSetDataLayout(raw, c_string(data_layout).as_ptr());
            Self { context, raw }
        }
    }

    pub(crate) fn triple(&self) -> String {
        unsafe { borrowed_text(LLVMGetTarget(self.raw)) }
    }

    pub(crate) fn data_layout(&self) -> String {
        unsafe { borrowed_text(LLVMGetDataLayoutStr(self.raw)) }
    }

    /// The module as LLVM assembly.
    pub(crate) fn text(&self) -> String {
        unsafe { owned_text(LLVMPrintModuleToString(self.raw)) }
    }

    pub(crate) fn add_function<'m>(&'m self, name: &str, signature: Type<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMAddFunction(self.raw, c_string(name).as_ptr(), signature.raw()) })
    }

    pub(crate) fn find_function(&self, name: &str) -> Option<Value<'_>> {
        let raw = unsafe { LLVMGetNamedFunction(self.raw, c_string(name).as_ptr()) };
        (!raw.is_null()).then(|| Value::new(raw))
    }

    pub(crate) fn add_global<'m>(&'m self, name: &str, ty: Type<'m>, global: Global<'m>) -> Value<'m> {
        unsafe {
            let raw = LLVMAddGlobalInAddressSpace(self.raw, ty.raw(), c_string(name).as_ptr(), global.address_space);
            LLVMSetGlobalConstant(raw, global.constant.into());
            LLVMSetAlignment(raw, global.alignment);
            if let Some(initializer) = global.initializer {
                LLVMSetInitializer(raw, initializer.raw());
                LLVMSetLinkage(raw, LLVMLinkage_LLVMInternalLinkage);
            }
            Value::new(raw)
        }
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = Value<'_>> {
        Value::chain(unsafe { LLVMGetFirstFunction(self.raw) }, LLVMGetNextFunction)
    }

    pub(crate) fn globals(&self) -> impl Iterator<Item = Value<'_>> {
        Value::chain(unsafe { LLVMGetFirstGlobal(self.raw) }, LLVMGetNextGlobal)
    }

    pub(crate) fn add_attribute<'m>(&'m self, function: Value<'m>, attribute: &Attribute) {
        unsafe {
            let raw = match attribute {
                Attribute::Known(name, value) => {
                    LLVMCreateEnumAttribute(self.context, values::attribute_kind(name), *value)
                }
                Attribute::Text(key, value) => LLVMCreateStringAttribute(
                    self.context,
                    key.as_ptr().cast(),
                    key.len() as u32,
                    value.as_ptr().cast(),
                    value.len() as u32,
                ),
            };
            LLVMAddAttributeAtIndex(function.raw(), values::FUNCTION_INDEX, raw);
        }
    }

    pub(crate) fn metadata_string(&self, text: &str) -> Metadata<'_> {
        Metadata(unsafe { LLVMMDStringInContext2(self.context, text.as_ptr().cast(), text.len()) }, PhantomData)
    }

    pub(crate) fn metadata_node<'m>(&'m self, operands: &[Option<Metadata<'m>>]) -> Metadata<'m> {
        let mut raw: Vec<_> = operands.iter().map(|operand| operand.map_or(std::ptr::null_mut(), |m| m.0)).collect();
        Metadata(unsafe { LLVMMDNodeInContext2(self.context, raw.as_mut_ptr(), raw.len()) }, PhantomData)
    }

    /// A node that is equal to no other: it names itself before its `operands`.
    pub(crate) fn distinct_node<'m>(&'m self, operands: &[Metadata<'m>]) -> Metadata<'m> {
        let placeholder = Some(self.metadata_string("itself"));
        let operands: Vec<_> = std::iter::once(placeholder).chain(operands.iter().copied().map(Some)).collect();
        let node = self.metadata_node(&operands);
        unsafe { LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(self.context, node.0), 0, node.0) };
        node
    }

    pub(crate) fn add_named_metadata<'m>(&'m self, name: &str, node: Metadata<'m>) {
        unsafe {
            LLVMAddNamedMetadataOperand(self.raw, c_string(name).as_ptr(), LLVMMetadataAsValue(self.context, node.0));
        }
    }

    /// Each named metadata with its nodes.
    pub(crate) fn named_metadata(&self) -> Vec<(String, Vec<Value<'_>>)> {
        let mut found = Vec::new();
        unsafe {
            let mut named = LLVMGetFirstNamedMetadata(self.raw);
            while !named.is_null() {
                let name = counted_text(|length| LLVMGetNamedMetadataName(named, length));
                let key = c_string(&name);
                let count = LLVMGetNamedMetadataNumOperands(self.raw, key.as_ptr());
                let nodes = filled(count, |nodes| LLVMGetNamedMetadataOperands(self.raw, key.as_ptr(), nodes));
                found.push((name, nodes.into_iter().map(Value::new).collect()));
                named = LLVMGetNextNamedMetadata(named);
            }
        }
        found
    }

    /// The number by which instructions name a kind of attached metadata.
    pub(crate) fn metadata_kind(&self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.context, name.as_ptr().cast(), name.len() as u32) }
    }

    pub(crate) fn attach<'m>(&'m self, instruction: Value<'m>, kind: &str, node: Metadata<'m>) {
        unsafe {
            LLVMSetMetadata(instruction.raw(), self.metadata_kind(kind), LLVMMetadataAsValue(self.context, node.0));
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // The context owns its modules.
        unsafe { LLVMContextDispose(self.context) }
    }
}

impl<'m> From<Value<'m>> for Metadata<'m> {
    fn from(constant: Value<'m>) -> Self {
        Self(unsafe { LLVMValueAsMetadata(constant.raw()) }, PhantomData)
    }
}

/// The text up to its first NUL, which is all that the C API can take.
fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

unsafe fn borrowed_text(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

unsafe fn owned_text(text: *mut c_char) -> String {
    unsafe {
        let copy = borrowed_text(text);
        LLVMDisposeMessage(text);
        copy
    }
}

/// Calls a function that returns text and stores its length.
unsafe fn counted_text<N: Default + TryInto<usize>>(read: impl FnOnce(*mut N) -> *const c_char) -> String {
    let mut length = N::default();
    let start = read(&mut length);
    match length.try_into().unwrap_or(0) {
        0 => String::new(),
        length => String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into_owned(),
    }
}

/// Calls a function that stores `count` references.
fn filled<T>(count: u32, fill: impl FnOnce(*mut *mut T)) -> Vec<*mut T> {
    let mut items = vec![std::ptr::null_mut(); count as usize];
    fill(items.as_mut_ptr());
    items
}
