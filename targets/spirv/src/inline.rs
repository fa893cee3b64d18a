//! Instructions and types that the source gives by their opcodes.

use crate::requirements;
use crate::writer::{Words, Writer, string};
use hlsl_ir::inline_spirv::{Field, INSTRUCTION_SET, InlineType, OPCODE, TypeOperand};
use hlsl_ir::property::NAME;
use hlsl_ir::{Op, Result};
use hlsl_spirv_dialect::Spirv;
use smallvec::smallvec;
use spirv::{Capability, ExecutionMode, Op as Code};

impl<'c> Writer<'c, '_> {
    pub fn inline_instruction(&mut self, op: Op<'c>) -> Result {
        let (opcode, fields, mut words) = (op.get(OPCODE), Field::all(op), Words::new());
        for &field in &fields {
            match field {
                Field::Value(value) | Field::Reference(value) => words.push(self.value(value)?),
                Field::Word(word) => words.push(word),
                Field::Text(text) => words.extend(string(text)),
            }
        }
        let result = (op.result_count() == 1).then(|| self.result(op)).transpose()?;
        if let Some(name) = op.try_get(INSTRUCTION_SET) {
            let result = result.unwrap_or_else(|| [self.void().0, self.fresh()]);
            self.require_extension(name.starts_with("NonSemantic.").then_some(requirements::NON_SEMANTIC))?;
            let set = self.instruction_set(name);
            self.code.add_parts(Code::ExtInst, &[&result, &[set, opcode], &words]);
            return Ok(());
        }
        match (Code::from_u32(opcode), &fields[..]) {
            (Some(Code::Capability), &[Field::Word(number)]) => {
                let capability = Capability::from_u32(number);
                self.require([capability.ok_or_else(|| self.error(format!("unknown capability {number}")))?])?;
            }
            (Some(Code::Extension), &[Field::Text(name)]) => {
                _ = self.requirements.extensions.insert(name.to_owned().into())
            }
            (Some(code @ (Code::ExecutionMode | Code::ExecutionModeId)), _) => self.inline_mode(op, code, &words)?,
            (code, _) => {
                self.require(code.map(requirements::of_opcode).unwrap_or_default().iter().copied())?;
                self.code.add_raw(opcode, &[result.as_slice().as_flattened(), &words]);
            }
        }
        Ok(())
    }

    fn inline_mode(&mut self, op: Op<'c>, code: Code, words: &[u32]) -> Result {
        let is_constant = |op: Op<'c>| matches!(op.kind(), Some(Spirv::Constant | Spirv::Specialized));
        if !op.operands().iter().all(|operand| operand.definition().is_some_and(is_constant)) {
            return Err(self.error("the operands of an execution mode must be constants or specialization constants"));
        }
        let mode = words
            .first()
            .copied()
            .and_then(ExecutionMode::from_u32)
            .ok_or_else(|| self.error("unknown execution mode"))?;
        let (capability, extension) = requirements::of_mode(mode, spirv::ExecutionModel::GLCompute);
        self.require(capability)?;
        self.require_extension(extension)?;
        if code == Code::ExecutionModeId && self.requirements.version < 2 {
            return Err(
                self.error("an execution mode with ids needs Vulkan 1.1; pass -fspv-target-env=vulkan1.1 or later")
            );
        }
        let (_, function) = self.symbol(op.function().map_or("", |function| function.get(NAME)))?;
        self.modes.add_once(code, &[&[function], words].concat());
        Ok(())
    }

    pub fn inline_type_operands(&mut self, inline: &InlineType<'c>) -> Result<Words> {
        let mut words = smallvec![];
        for &operand in &inline.operands {
            words.push(match operand {
                TypeOperand::Type(ty) => self.type_id(ty)?,
                TypeOperand::Constant(ty, bits) => self.constant(ty, &mut &[bits][..])?,
                TypeOperand::Word(word) => word,
            });
        }
        Ok(words)
    }
}
