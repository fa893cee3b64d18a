//! Types.

use super::Given;
use crate::writer::{Words, Writer};
use hlsl_ir::inline_spirv::{InlineType, TypeOperand};
use hlsl_ir::{Result, Type};
use hlsl_spirv_dialect::SpirvType;
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use spirv::{Capability, Op as Code};

/// The opcode of the instruction that declares a scalar or a vector, whether or not it is spelt inline.
fn declared_by(ty: Type<'_>) -> Option<Code> {
    match SpirvType::of(ty)? {
        SpirvType::Inline(inline) => Code::from_u32(inline.opcode),
        SpirvType::Vector { .. } => Some(Code::TypeVector),
        SpirvType::Scalar(scalar) if scalar.is_float() => Some(Code::TypeFloat),
        SpirvType::Scalar(scalar) if scalar.is_integer() => Some(Code::TypeInt),
        SpirvType::Scalar(_) => Some(Code::TypeBool),
        _ => None,
    }
}

fn is_scalar(ty: Type<'_>) -> bool {
    matches!(declared_by(ty), Some(Code::TypeBool | Code::TypeInt | Code::TypeFloat))
}

/// The rule that a type of the core breaks, beyond the grammar.
fn broken_rule(code: Code, operands: &[TypeOperand<'_>]) -> Option<&'static str> {
    use TypeOperand::{Constant, Type, Word};
    let (holds, rule) = match code {
        Code::TypeInt => (
            matches!(operands, [Word(4 | 8 | 16 | 32 | 64), Word(0 | 1)]),
            "a width of 4, 8, 16, 32 or 64, and a signedness of 0 or 1",
        ),
        Code::TypeFloat => (
            matches!(operands, [Word(16 | 32 | 64)] | [Word(8 | 16), _]),
            "a width of 16, 32 or 64, or an encoding and its width",
        ),
        Code::TypeVector => {
            (matches!(operands, &[Type(ty), Word(2..=4)] if is_scalar(ty)), "a scalar type, and a length from 2 to 4")
        }
        Code::TypeMatrix => {
            let is_column = |ty: hlsl_ir::Type<'_>| {
                declared_by(ty) == Some(Code::TypeVector) && ty.scalar().is_none_or(|scalar| scalar.is_float())
            };
            (
                matches!(operands, &[Type(ty), Word(2..=4)] if is_column(ty)),
                "a vector of floats, and a count from 2 to 4",
            )
        }
        Code::TypeArray => (
            matches!(operands, &[Type(_), Constant(ty, 1..=0x7FFF_FFFF)] if declared_by(ty) == Some(Code::TypeInt)),
            "a type, and a positive integer constant",
        ),
        Code::TypeImage => (
            matches!(operands, &[Type(ty), _, Word(0..=2), Word(0 | 1), Word(0 | 1), Word(1 | 2), _] if is_scalar(ty)),
            "a scalar type, and a depth, an arrayness, a multisampling and a use that Vulkan has",
        ),
        Code::TypeSampledImage => {
            (matches!(operands, &[Type(ty)] if declared_by(ty) == Some(Code::TypeImage)), "an image type")
        }
        Code::TypeRuntimeArray | Code::TypeStruct | Code::TypePointer => {
            (!operands.iter().any(|operand| matches!(operand, Constant(..))), "types, not constants")
        }
        _ => return None,
    };
    (!holds).then_some(rule)
}

impl<'c> Writer<'c, '_> {
    /// Checks a type, and gives the words that follow its id.
    pub fn inline_type_operands(&mut self, inline: &InlineType<'c>) -> Result<Words> {
        match Code::from_u32(inline.opcode) {
            Some(code) => self.check_type(code, &inline.operands)?,
            None => self.need_newer_extension(&format!("opcode {}", inline.opcode)),
        }
        let word = |&operand| match operand {
            TypeOperand::Type(ty) => self.type_id(ty),
            TypeOperand::Constant(ty, bits) => self.constant(ty, &mut &[bits][..]),
            TypeOperand::Word(word) => Ok(word),
        };
        inline.operands.iter().map(word).collect()
    }

    fn check_type(&mut self, code: Code, operands: &[TypeOperand<'c>]) -> Result {
        let instruction = INSTRUCTION_TABLE.get(code);
        let owner = format!("'Op{}'", instruction.opname);
        let has_id = instruction.operands.first().is_some_and(|operand| operand.kind == OperandKind::IdResult);
        if !instruction.opname.starts_with("Type") || !has_id || matches!(code, Code::TypeVoid | Code::TypeFunction) {
            return Err(self.error(format!("{owner} does not declare the type of a value")));
        }
        let given = operands.iter().map(|operand| match *operand {
            TypeOperand::Word(word) => Given::Word(word),
            _ => Given::Declaration,
        });
        self.match_operands(&owner, instruction.operands, &given.collect::<Vec<_>>())?;
        if let Some(rule) = broken_rule(code, operands) {
            return Err(self.error(format!("{owner} takes {rule}")));
        }
        let of_width = match (code, operands) {
            (Code::TypeInt, [TypeOperand::Word(4), _]) => Capability::Int4TypeINTEL,
            (Code::TypeInt, [TypeOperand::Word(8), _]) => Capability::Int8,
            (Code::TypeInt, [TypeOperand::Word(16), _]) => Capability::Int16,
            (Code::TypeInt, [TypeOperand::Word(64), _]) => Capability::Int64,
            (Code::TypeFloat, [TypeOperand::Word(16)]) => Capability::Float16,
            (Code::TypeFloat, [TypeOperand::Word(64)]) => Capability::Float64,
            (Code::TypeAccelerationStructureKHR, _) => {
                self.has_acceleration_structures = true;
                return Ok(());
            }
            _ => {
                self.need(&owner, instruction.capabilities, instruction.extensions);
                return Ok(());
            }
        };
        self.require([of_width])
    }
}
