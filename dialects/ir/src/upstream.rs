//! Reading modules of upstream's dialects. A program that does not call this links none of them.

use crate::{Attribute, Op, ffi};
use mlir_sys::*;

/// Lets a context parse GPU kernels and the host code around them. Never upstream's `spirv`: ours has that name.
pub(crate) fn register(context: MlirContext) {
    // SAFETY: the handles are static, and the caller owns the context.
    unsafe {
        for dialect in [
            mlirGetDialectHandle__affine__(),
            mlirGetDialectHandle__arith__(),
            mlirGetDialectHandle__cf__(),
            mlirGetDialectHandle__func__(),
            mlirGetDialectHandle__gpu__(),
            mlirGetDialectHandle__math__(),
            mlirGetDialectHandle__memref__(),
            mlirGetDialectHandle__scf__(),
            mlirGetDialectHandle__ub__(),
            mlirGetDialectHandle__vector__(),
        ] {
            mlirDialectHandleRegisterDialect(dialect, context);
        }
    }
}

impl<'c> Op<'c> {
    /// An attribute of an operation that is not of our dialects.
    pub fn upstream_attribute(self, name: &str) -> Option<Attribute<'c>> {
        Attribute::wrap_optional(self.context(), unsafe {
            mlirOperationGetAttributeByName(self.raw(), ffi::string(name))
        })
    }
}
