//! The types of buffers, from their decorations.

use super::module::{Module, Subject, word};
use crate::{Member, ScalarType, Type};
use rspirv::dr::Instruction;
use spirv::{Decoration, Op};

/// Deeper than any type that the front end accepts, in its block.
const DEEPEST_TYPE: u32 = 300;

impl Module<'_> {
    /// A pointer is its address.
    pub(super) fn scalar(&self, ty: &Instruction, is_relaxed: bool) -> Option<ScalarType> {
        use ScalarType::*;

        let [unsigned, signed, float] = match (ty.class.opcode, word(ty, 0)) {
            (Op::TypeBool, _) => return Some(Bool),
            (Op::TypePointer, _) => return Some(Uint64),
            (Op::TypeInt, Some(8)) => [Uint8, Int8, Uint8],
            (_, Some(16)) => [Uint16, Int16, Float16],
            (_, Some(32)) if is_relaxed => [Min16Uint, Min16Int, Min16Float],
            (_, Some(32)) => [Uint32, Int32, Float32],
            (_, Some(64)) => [Uint64, Int64, Float64],
            _ => return None,
        };
        match ty.class.opcode {
            Op::TypeInt => Some(if word(ty, 1)? == 0 { unsigned } else { signed }),
            opcode => (opcode == Op::TypeFloat).then_some(float),
        }
    }

    /// `member` is the one that has the type, or arrays of it. Its decorations say how a matrix lies.
    pub(super) fn laid_out(&self, ty: &Instruction, member: Subject, depth: u32) -> Option<Type> {
        self.budget.set(self.budget.get().checked_sub(1).filter(|_| depth < DEEPEST_TYPE)?);
        let id = ty.result_id?;
        let scalar = |ty| self.scalar(ty, self.has(member, Decoration::RelaxedPrecision));
        Some(match ty.class.opcode {
            Op::TypeVector => Type::Vector { scalar: scalar(self.operand(ty, 0)?)?, length: word(ty, 1)? },
            // SPIR-V's columns are HLSL's rows.
            Op::TypeMatrix => {
                let row = self.operand(ty, 0)?;
                Type::Matrix {
                    scalar: scalar(self.operand(row, 0)?)?,
                    rows: word(ty, 1)?,
                    columns: word(row, 1)?,
                    row_major: !self.has(member, Decoration::RowMajor),
                    stride: self.number(member, Decoration::MatrixStride)?,
                }
            }
            Op::TypeArray | Op::TypeRuntimeArray => Type::Array {
                length: self.length(ty),
                stride: self.number(id.into(), Decoration::ArrayStride)?,
                element: Box::new(self.laid_out(self.operand(ty, 0)?, member, depth + 1)?),
            },
            Op::TypeStruct => {
                let member = |index| {
                    let subject = Subject(id, Some(index as u32));
                    let own = self.laid_out(self.definition(word(ty, index)?)?, subject, depth + 1)?;
                    Some(Member::new(self.name(subject), self.number(subject, Decoration::Offset)?, own))
                };
                let members = (0..ty.operands.len()).map(member).collect::<Option<_>>()?;
                Type::Struct { name: source_name(self.name(id.into())).to_owned(), members }
            }
            _ => Type::Scalar { scalar: scalar(ty)? },
        })
    }
}

/// `S` of `type.ConstantBuffer.S`, or the name of a `cbuffer`.
fn source_name(name: &str) -> &str {
    name.strip_prefix("type.").map_or(name, |rest| rest.split_once('.').map_or(rest, |(_, name)| name))
}
