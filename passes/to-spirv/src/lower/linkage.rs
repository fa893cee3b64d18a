//! Exported functions. As in DXC, each parameter is a pointer, and the link name is the function's own.

use super::Lowering;
use hlsl_dialect::{self as hlsl, split_signature};
use hlsl_ir::control::RESULT;
use hlsl_ir::{Op, Result, Value};
use hlsl_spirv_dialect::{LINK_NAME, Storage};

impl<'c> Lowering<'c, '_> {
    pub fn exported_function(&mut self) -> Result {
        let (parameters, result) = split_signature(self.entry_point.try_get(hlsl::PARAMETERS));
        for parameter in parameters {
            self.function.block(0).add_argument(self.types.pointer(Storage::Function, self.ty(parameter.ty)?));
        }
        let result = result.map(|result| self.ty(result.ty)).transpose()?;
        self.function.with(LINK_NAME, self.entry_point.get(hlsl::ENTRY_NAME)).with_optional(RESULT, result);
        self.body(self.symbols[self.entry_point.get(hlsl::SYMBOL)])
    }

    /// Lowers `hlsl.parameter` or `hlsl.set_parameter`.
    pub fn access_parameter(&mut self, op: Op<'c>) -> Result<Option<Value<'c>>> {
        let index = op.get(hlsl::INDEX);
        let pointer = match self.stage().is_ray_tracing() {
            true => self.hit_attributes()?.filter(|_| index == 1).ok_or_else(|| super::unexpected(op))?,
            false => self.function.block(0).argument(index as usize),
        };
        if op.operand_count() == 0 {
            return Ok(Some(self.load(pointer)));
        }
        let value = self.operand(op, 0)?;
        self.store(pointer, value);
        Ok(None)
    }
}
