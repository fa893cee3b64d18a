//! A block of constants. They may name later ones, which the model's table wants first.

use super::stream::Item;
use super::types::Extent;
use super::{Reader, Record, corrupt, ensure, entry, records};
use crate::bitcode::codes::constant::*;
use crate::bitcode::{Address, Constant, Type, TypeId, Value, ValueId};
use crate::error::{ReadError, Result};
use smallvec::SmallVec;

impl Reader {
    pub(super) fn constants(&mut self, items: &[Item]) -> Result<()> {
        let mut ty = None;
        let mut unread = Vec::new();
        for (code, mut record) in records(items) {
            match (code, ty) {
                (SET_TYPE, _) => ty = Some(self.ty(&mut record)?),
                (_, Some(ty)) => unread.push((ty, code, record)),
                (_, None) => unread.push((self.intern(Type::Integer(32))?, code, record)),
            }
        }
        let numbers = self.values.len() as u64..(self.values.len() + unread.len()) as u64;
        let mut block = Constants { read: vec![None; unread.len()], unread, reader: self };
        let values: Vec<_> = numbers.map(|number| block.value(number, 0)).collect::<Result<_>>()?;
        self.values.extend(values);
        Ok(())
    }
}

struct Constants<'a> {
    reader: &'a mut Reader,
    unread: Vec<(TypeId, u32, Record<'a>)>,
    read: Vec<Option<Value>>,
}

impl Constants<'_> {
    fn value(&mut self, number: u64, depth: u32) -> Result<Value> {
        let Some(place) = number.checked_sub(self.reader.values.len() as u64) else {
            let value = self.reader.values[number as usize];
            return ensure(!matches!(value.id, ValueId::Local(_)), "a constant names a parameter").map(|()| value);
        };
        if let Some(value) = entry(&self.read, place, "constant")? {
            return Ok(value);
        }
        Extent::check_depth(depth)?;
        let (ty, code, record) = self.unread[place as usize];
        let constant = self.constant(ty, code, record, depth + 1)?;
        let extent = Extent::of(constant.operands().iter().filter_map(|operand| match operand.id {
            ValueId::Constant(place) => Some(self.reader.constant_extents[place as usize]),
            _ => None,
        }))?;
        let (id, is_new) = self.reader.module.constants.insert_full((ty, constant));
        self.reader.constant_extents.extend(is_new.then_some(extent));
        Ok(*self.read[place as usize].insert(Value { id: ValueId::Constant(id as u32), ty }))
    }

    fn constant(&mut self, ty: TypeId, code: u32, mut record: Record, depth: u32) -> Result<Constant> {
        let mut after_type = |record: &mut Record| record.next().and_then(|_| self.value(record.next()?, depth));
        let constant = match code {
            ZERO => Constant::Zero,
            UNDEFINED => Constant::Undefined,
            INTEGER => Constant::Integer(record.signed()?),
            FLOAT => Constant::Float(record.next()?),
            DATA | STRING => Constant::Data(record.0.to_vec()),
            TERMINATED_STRING => Constant::Data([record.0, &[0]].concat()),
            CAST => Constant::Cast(record.word()?, after_type(&mut record)?),
            ADDRESS | ADDRESS_IN_BOUNDS => {
                // The type that it starts from may come first.
                record.0 = &record.0[record.0.len() % 2..];
                let operands: SmallVec<_> = record.list(after_type)?;
                let (source, result) = self.reader.address_types(&operands)?;
                ensure(result == ty, "a constant address does not have its stated type")?;
                Constant::Address(Address { in_bounds: code == ADDRESS_IN_BOUNDS, source, operands })
            }
            AGGREGATE => Constant::Aggregate(record.list(|record| self.value(record.next()?, depth))?),
            _ => return Err(ReadError::Unsupported(format!("a constant with the code {code}"))),
        };
        if self.suits(&constant, self.reader.kind(ty)) { Ok(constant) } else { Err(corrupt("a constant is malformed")) }
    }

    fn suits(&self, constant: &Constant, ty: &Type) -> bool {
        let sequence = match *ty {
            Type::Array(length, element) => Some((length, element)),
            Type::Vector(length, element) => Some((length.into(), element)),
            _ => None,
        };
        match (constant, ty) {
            (Constant::Integer(_), _) => matches!(ty, Type::Integer(_)),
            (Constant::Float(_), _) => matches!(ty, Type::Float(_)),
            (Constant::Data(elements), _) => sequence.is_some_and(|(length, element)| {
                length == elements.len() as u64
                    && matches!(self.reader.kind(element), Type::Integer(_) | Type::Float(_))
            }),
            (Constant::Aggregate(values), Type::Struct { fields, .. }) => {
                values.iter().map(|value| &value.ty).eq(fields)
            }
            (Constant::Aggregate(values), _) => sequence.is_some_and(|(length, element)| {
                length == values.len() as u64 && values.iter().all(|value| value.ty == element)
            }),
            _ => true,
        }
    }
}
