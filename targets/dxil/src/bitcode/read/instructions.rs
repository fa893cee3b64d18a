//! The record of one instruction.

use super::function::BodyReader;
use super::{Record, alignment, ensure, entry};
use crate::bitcode::codes::instruction::*;
use crate::bitcode::{Address, Instruction, Type, TypeId, Value};
use crate::error::{ReadError, Result};
use smallvec::SmallVec;

/// An instruction and the type of its result.
type Typed = (Instruction, Option<TypeId>);

impl BodyReader<'_> {
    /// An operand whose type is known, by its distance from the instruction.
    fn value(&mut self, record: &mut Record, ty: TypeId) -> Result<Value> {
        self.numbered(self.next_number().wrapping_sub(record.next()? as u32), ty)
    }

    /// An operand whose type follows it if it is defined later.
    fn typed(&mut self, record: &mut Record) -> Result<Value> {
        let number = self.next_number().wrapping_sub(record.next()? as u32);
        match self.reader.values.get(number as usize) {
            Some(&value) => Ok(value),
            None => self.numbered(number, self.reader.ty(record)?),
        }
    }

    pub(super) fn instruction(&mut self, code: u32, record: &mut Record) -> Result<Typed> {
        match code {
            BINARY | COMPARE | CAST | SELECT => self.computation(code, record),
            EXTRACT | INSERT => self.on_aggregate(code, record),
            EXTRACT_ELEMENT | INSERT_ELEMENT | SHUFFLE => self.on_vector(code, record),
            LOAD | STORE | ATOMIC | COMPARE_EXCHANGE => self.access(code, record),
            RETURN | BRANCH | SWITCH | UNREACHABLE => Ok((self.terminator(code, record)?, None)),
            ALLOCATE => self.allocation(record),
            ADDRESS => {
                let (in_bounds, _source) = (record.next()? != 0, record.next()?);
                let operands: SmallVec<_> = record.list(|record| self.typed(record))?;
                let (source, ty) = self.reader.address_types(&operands)?;
                Ok((Instruction::Address(Address { in_bounds, source, operands }), Some(ty)))
            }
            CALL => self.call(record),
            PHI => {
                let ty = self.reader.ty(record)?;
                let incoming = record.list(|record| {
                    let number = self.next_number().wrapping_sub(record.signed()? as u32);
                    Ok((self.numbered(number, ty)?, self.block(record)?))
                })?;
                Ok((Instruction::Phi { ty, incoming }, Some(ty)))
            }
            _ => Err(ReadError::Unsupported(format!("an instruction with the code {code}"))),
        }
    }

    fn computation(&mut self, kind: u32, record: &mut Record) -> Result<Typed> {
        let left = self.typed(record)?;
        if kind == CAST {
            let to = self.reader.ty(record)?;
            return Ok((Instruction::Cast { code: record.word()?, value: left, to }, Some(to)));
        }
        let right = self.value(record, left.ty)?;
        if kind == SELECT {
            let select = Instruction::Select { condition: self.typed(record)?, then: left, otherwise: right };
            return Ok((select, Some(left.ty)));
        }
        let (code, flags) = (record.word()?, record.word().unwrap_or(0));
        if kind == BINARY {
            return Ok((Instruction::Binary { code, left, right, flags }, Some(left.ty)));
        }
        let mut ty = self.reader.intern(Type::Integer(1))?;
        if let Ok((length, _)) = self.reader.vector(left.ty) {
            ty = self.reader.intern(Type::Vector(length, ty))?;
        }
        Ok((Instruction::Compare { code, left, right, flags }, Some(ty)))
    }

    fn on_aggregate(&mut self, code: u32, record: &mut Record) -> Result<Typed> {
        let aggregate = self.typed(record)?;
        let value = (code == INSERT).then(|| self.typed(record)).transpose()?;
        let index = record.word()?;
        if !record.0.is_empty() {
            return Err(ReadError::Unsupported("an access to a nested aggregate".to_owned()));
        }
        let part = self.reader.part(aggregate.ty, index.into())?;
        Ok(match value {
            Some(value) => (Instruction::Insert { aggregate, value, index }, Some(aggregate.ty)),
            None => (Instruction::Extract { aggregate, index }, Some(part)),
        })
    }

    fn on_vector(&mut self, code: u32, record: &mut Record) -> Result<Typed> {
        let vector = self.typed(record)?;
        let (_, element) = self.reader.vector(vector.ty)?;
        Ok(match code {
            EXTRACT_ELEMENT => (Instruction::ExtractElement { vector, index: self.typed(record)? }, Some(element)),
            INSERT_ELEMENT => {
                let (value, index) = (self.value(record, element)?, self.typed(record)?);
                (Instruction::InsertElement { vector, value, index }, Some(vector.ty))
            }
            _ => {
                let (right, mask) = (self.value(record, vector.ty)?, self.typed(record)?);
                let ty = self.reader.intern(Type::Vector(self.reader.vector(mask.ty)?.0, element))?;
                (Instruction::Shuffle { left: vector, right, mask }, Some(ty))
            }
        })
    }

    fn access(&mut self, code: u32, record: &mut Record) -> Result<Typed> {
        const LOAD_OPERANDS_WITH_TYPE: usize = 3;

        let pointer = self.typed(record)?;
        let (ty, _) = self.reader.pointee(pointer.ty)?;
        if code == LOAD {
            record.0 = &record.0[usize::from(record.0.len() == LOAD_OPERANDS_WITH_TYPE)..];
            return Ok((Instruction::Load { pointer, ty, alignment: record.alignment()? }, Some(ty)));
        }
        let value = if code == ATOMIC { self.value(record, ty)? } else { self.typed(record)? };
        ensure(value.ty == ty, "a pointer is to another type than is stored")?;
        Ok(match code {
            STORE => (Instruction::Store { pointer, value, alignment: record.alignment()? }, None),
            ATOMIC => (Instruction::Atomic { code: record.word()?, pointer, value }, Some(ty)),
            _ => {
                let fields = vec![ty, self.reader.intern(Type::Integer(1))?];
                let result = self.reader.intern(Type::Struct { name: None, fields })?;
                (
                    Instruction::CompareExchange { pointer, expected: value, value: self.value(record, ty)? },
                    Some(result),
                )
            }
        })
    }

    fn allocation(&mut self, record: &mut Record) -> Result<Typed> {
        let (stated, count_type) = (self.reader.ty(record)?, self.reader.ty(record)?);
        let (count, flags) = (self.numbered(record.word()?, count_type)?, record.word()?);
        let ty = if flags & ALLOCATION_HAS_TYPE != 0 { stated } else { self.reader.pointee(stated)?.0 };
        let pointer = self.reader.intern(Type::Pointer { pointee: ty, address_space: 0 })?;
        Ok((Instruction::Allocate { ty, count, alignment: alignment(flags.into()) }, Some(pointer)))
    }

    fn call(&mut self, record: &mut Record) -> Result<Typed> {
        let attributes = self.reader.attributes(record)?;
        if record.word()? & CALL_HAS_SIGNATURE != 0 {
            record.next()?;
        }
        let callee = self.typed(record)?;
        let (signature, _) = self.reader.pointee(callee.ty)?;
        let (result, parameters) = self.reader.signature(signature)?;
        let parameters: SmallVec<[_; 16]> = parameters.into();
        let arguments = parameters.into_iter().map(|ty| self.value(record, ty)).collect::<Result<_>>()?;
        Ok((Instruction::Call { signature, callee, arguments, attributes }, Some(result)))
    }

    fn terminator(&mut self, code: u32, record: &mut Record) -> Result<Instruction> {
        Ok(match (code, record.0.len()) {
            (RETURN, 0) => Instruction::Return(None),
            (RETURN, _) => Instruction::Return(Some(self.typed(record)?)),
            (BRANCH, 1) => Instruction::Jump(self.block(record)?),
            (BRANCH, _) => {
                let (then, otherwise) = (self.block(record)?, self.block(record)?);
                let boolean = self.reader.intern(Type::Integer(1))?;
                Instruction::Branch { condition: self.value(record, boolean)?, then, otherwise }
            }
            (SWITCH, _) => {
                let ty = self.reader.ty(record)?;
                let (value, default) = (self.value(record, ty)?, self.block(record)?);
                let case = |record: &mut Record| {
                    Ok((entry(&self.reader.values, record.next()?, "value")?, self.block(record)?))
                };
                Instruction::Switch { value, default, cases: record.list(case)? }
            }
            _ => Instruction::Unreachable,
        })
    }
}
