//! Functions that other modules can be linked with.

use crate::limits;
use crate::writer::{Id, Words, Writer, string};
use hlsl_ir::control::RESULT;
use hlsl_ir::{Op, Result};
use hlsl_language::VulkanEnvironment;
use spirv::{Capability, Decoration, FunctionControl, LinkageType, Op as Code};

impl<'c> Writer<'c, '_> {
    pub fn require_linkage(&mut self) -> Result {
        if self.options.vulkan.environment != VulkanEnvironment::Universal15 {
            return Err(self.error("a library for Vulkan needs a shader; -fspv-target-env=universal1.5 can do without"));
        }
        self.require([Capability::Linkage])
    }

    /// Writes all of a function that comes before its first block.
    pub fn exported_function(&mut self, op: Op<'c>, id: Id, name: &str) -> Result {
        self.require_linkage()?;
        let operands = [&string(name)[..], &[LinkageType::Export as u32]].concat();
        self.decorate(id, Decoration::LinkageAttributes, &operands);

        let parameters = op.block(0).arguments();
        self.check_limit(limits::PARAMETERS, parameters.len())?;
        let result = op.try_get(RESULT).map(|ty| self.type_id(ty)).transpose()?.unwrap_or_else(|| self.void().0);
        let types = parameters.iter().map(|parameter| self.type_id(parameter.ty())).collect::<Result<Words>>()?;
        let ty = self.function_type(result, &types);
        self.functions.add(Code::Function, &[result, id, FunctionControl::NONE.bits(), ty]);
        for (parameter, ty) in parameters.into_iter().zip(types) {
            let id = self.fresh();
            self.values.insert(parameter, id);
            self.functions.add(Code::FunctionParameter, &[ty, id]);
        }
        Ok(())
    }

    fn function_type(&mut self, result: Id, parameters: &[Id]) -> Id {
        let (void, plain) = self.void();
        if result == void && parameters.is_empty() {
            return plain;
        }
        let key: Words = [Code::TypeFunction as u32, result].into_iter().chain(parameters.iter().copied()).collect();
        self.constants.get(&key).copied().unwrap_or_else(|| {
            let id = self.fresh();
            self.globals.add_parts(Code::TypeFunction, &[&[id], &key[1..]]);
            *self.constants.entry(key).or_insert(id)
        })
    }
}
