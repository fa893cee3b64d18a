//! What only the functions of a library have: parameters, results and vectors.

use super::values::attribute_kind;
use super::{Builder, Module, Type, Value};
use mlir_sys::*;

impl Module {
    /// Records what a parameter points to, which an opaque pointer does not say: with `sret` if it is for the result, and
    /// else with `byref`.
    pub(crate) fn set_pointee<'m>(&'m self, function: Value<'m>, parameter: u32, attribute: &str, pointee: Type<'m>) {
        unsafe {
            let raw = LLVMCreateTypeAttribute(self.context, attribute_kind(attribute), pointee.raw());
            LLVMAddAttributeAtIndex(function.raw(), parameter + 1, raw);
        }
    }
}

impl<'m> Value<'m> {
    /// The type that [`Module::set_pointee`] gave to a parameter of this function.
    pub(crate) fn pointee(self, parameter: u32, attribute: &str) -> Option<Type<'m>> {
        let raw = unsafe { LLVMGetEnumAttributeAtIndex(self.raw(), parameter + 1, attribute_kind(attribute)) };
        (!raw.is_null()).then(|| Type::new(unsafe { LLVMGetTypeAttributeValue(raw) }))
    }

    pub(crate) fn parameters(self) -> impl Iterator<Item = Self> {
        Self::chain(unsafe { LLVMGetFirstParam(self.raw()) }, LLVMGetNextParam)
    }

    /// Hides a function from other modules.
    pub(crate) fn make_internal(self) {
        unsafe { LLVMSetLinkage(self.raw(), LLVMLinkage_LLVMInternalLinkage) }
    }
}

impl<'m> Builder<'m> {
    pub(crate) fn extract_element(&self, vector: Value<'m>, index: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildExtractElement(self.raw, vector.raw(), index.raw(), c"".as_ptr()) })
    }

    pub(crate) fn insert_element(&self, vector: Value<'m>, value: Value<'m>, index: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildInsertElement(self.raw, vector.raw(), value.raw(), index.raw(), c"".as_ptr()) })
    }

    pub(crate) fn return_value(&self, value: Value<'m>) {
        unsafe { LLVMBuildRet(self.raw, value.raw()) };
    }
}
