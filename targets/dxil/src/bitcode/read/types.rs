//! The table of types, and the types that follow from others.

use super::stream::Item;
use super::{Reader, Record, corrupt, ensure, entry, records};
use crate::bitcode::codes::types::*;
use crate::bitcode::{Constant, Type, TypeId, Value, ValueId};
use crate::error::{ReadError, Result};

/// How deep and how large a type or constant is when written out. Those who read the module recurse over both.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    depth: u32,
    nodes: u32,
}

impl Extent {
    /// Holds the deepest type that the front end accepts, in the deepest array of resources.
    const DEEPEST: u32 = 384;
    const MOST_NODES: u32 = 1 << 22;

    pub(super) fn of(parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        let add = |whole: Self, part: Self| Self {
            depth: whole.depth.max(part.depth + 1),
            nodes: whole.nodes.saturating_add(part.nodes),
        };
        let whole = parts.into_iter().fold(Self { depth: 0, nodes: 1 }, add);
        Self::check_depth(whole.depth)?;
        ensure(whole.nodes <= Self::MOST_NODES, "a type or constant is too large").map(|()| whole)
    }

    pub(super) fn check_depth(depth: u32) -> Result<()> {
        ensure(depth <= Self::DEEPEST, "a type or constant nests too deeply")
    }
}

impl Reader {
    pub(super) fn types(&mut self, items: &[Item]) -> Result<()> {
        let mut name = None;
        for (code, record) in records(items) {
            match code {
                COUNT => {}
                STRUCT_NAME => name = Some(record.text()),
                _ => {
                    let ty = self.type_record(code, record, name.take())?;
                    let id = self.intern(ty)?;
                    self.types.push(id);
                }
            }
        }
        Ok(())
    }

    fn type_record(&self, code: u32, mut record: Record, name: Option<String>) -> Result<Type> {
        let unsupported = |what: &str| Err(ReadError::Unsupported(what.to_owned()));
        let record = &mut record;
        Ok(match code {
            VOID => Type::Void,
            HALF => Type::Float(16),
            FLOAT => Type::Float(32),
            DOUBLE => Type::Float(64),
            LABEL => Type::Label,
            METADATA => Type::Metadata,
            OPAQUE => Type::Opaque(name.unwrap_or_default()),
            INTEGER => match record.word()? {
                bits @ 1..=64 => Type::Integer(bits),
                bits => return unsupported(&format!("an integer of {bits} bits")),
            },
            POINTER => Type::Pointer { pointee: self.ty(record)?, address_space: record.word().unwrap_or(0) },
            ARRAY => Type::Array(record.next()?, self.ty(record)?),
            VECTOR => Type::Vector(record.word()?, self.ty(record)?),
            LITERAL_STRUCT | NAMED_STRUCT => match record.next()? {
                0 => Type::Struct { name, fields: record.list(|record| self.ty(record))? },
                _ => return unsupported("a packed struct"),
            },
            FUNCTION => match record.next()? {
                0 => Type::Function { result: self.ty(record)?, parameters: record.list(|record| self.ty(record))? },
                _ => return unsupported("a variadic function"),
            },
            _ => return unsupported(&format!("a type with the code {code}")),
        })
    }

    pub(super) fn intern(&mut self, ty: Type) -> Result<TypeId> {
        let extent = Extent::of(ty.parts().map(|part| self.type_extents[part as usize]))?;
        let (id, is_new) = self.module.types.insert_full(ty);
        self.type_extents.extend(is_new.then_some(extent));
        Ok(id as TypeId)
    }

    pub(super) fn pointee(&self, pointer: TypeId) -> Result<(TypeId, u32)> {
        match *self.kind(pointer) {
            Type::Pointer { pointee, address_space } => Ok((pointee, address_space)),
            _ => Err(corrupt("an address is not a pointer")),
        }
    }

    pub(super) fn signature(&self, ty: TypeId) -> Result<(TypeId, &[TypeId])> {
        match self.kind(ty) {
            Type::Function { result, parameters } => Ok((*result, parameters)),
            _ => Err(corrupt("a function does not have the type of one")),
        }
    }

    pub(super) fn vector(&self, ty: TypeId) -> Result<(u32, TypeId)> {
        match *self.kind(ty) {
            Type::Vector(length, element) => Ok((length, element)),
            _ => Err(corrupt("an operand is not a vector")),
        }
    }

    /// The type of an element or field.
    pub(super) fn part(&self, aggregate: TypeId, index: u64) -> Result<TypeId> {
        match self.kind(aggregate) {
            Type::Array(_, element) | Type::Vector(_, element) => Ok(*element),
            Type::Struct { fields, .. } => entry(fields, index, "field"),
            _ => Err(corrupt("an index goes into a scalar")),
        }
    }

    /// The type that a `getelementptr` with these operands starts from, and that of its result.
    pub(super) fn address_types(&mut self, operands: &[Value]) -> Result<(TypeId, TypeId)> {
        let (source, address_space) = self.pointee(entry(operands, 0, "operand")?.ty)?;
        let number = |index: &Value| match index.id {
            ValueId::Constant(place) => match self.module.constants[place as usize].1 {
                Constant::Zero => 0,
                Constant::Integer(number) => number as u64,
                _ => u64::MAX,
            },
            _ => u64::MAX,
        };
        let pointee = operands.iter().skip(2).try_fold(source, |ty, index| self.part(ty, number(index)))?;
        Ok((source, self.intern(Type::Pointer { pointee, address_space })?))
    }
}
