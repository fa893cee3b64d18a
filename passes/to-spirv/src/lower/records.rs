//! The records of variables. Each becomes one for each of the largest parts of the variable that it is about.

use super::Lowering;
use super::types::is_single_row;
use hlsl_dialect::records::MOST_RECORDED_SCALARS;
use hlsl_dialect::{Hlsl, constant_bits};
use hlsl_ir::debug::{Holding, Record, parts_within};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Op, Result, Type, TypeKind, Value};
use hlsl_resource_dialect::Handle;
use hlsl_spirv_dialect::{INDICES, Spirv, SpirvType, StructMember};

/// A part of a variable or of a value.
#[derive(Clone)]
struct Part<'c> {
    ty: Type<'c>,
    /// How many scalars of the whole come before it.
    start: u64,
    /// The way to it in SPIR-V's form of the whole.
    indices: Vec<u64>,
}

impl<'c> Part<'c> {
    fn whole(ty: Type<'c>) -> Self {
        Self { ty, start: 0, indices: Vec::new() }
    }

    /// The parts of this one that have any of the whole's scalars from `start` to `end`.
    fn within(&self, start: u64, end: u64) -> impl Iterator<Item = Self> {
        parts_within(self.ty, start.saturating_sub(self.start)..end - self.start).map(|(index, ty, before)| {
            let step = (!is_single_row(self.ty)).then_some(index.into());
            Self { ty, start: self.start + before, indices: self.indices.iter().copied().chain(step).collect() }
        })
    }

    /// The part, at any depth, that has this type and starts at this scalar.
    fn find(self, ty: Type<'c>, start: u64) -> Option<Self> {
        if (self.ty, self.start) == (ty, start) {
            return Some(self);
        }
        self.within(start, start + 1).next()?.find(ty, start)
    }
}

impl<'c> Lowering<'c, '_> {
    pub fn record(&mut self, op: Op<'c>) -> Result {
        let Some(record) = Record::of(op).filter(|record| record.strides().is_empty()) else { return Ok(()) };
        self.record_part(record, Part::whole(op.get(TYPE)))
    }

    fn record_part(&mut self, record: Record<'c>, part: Part<'c>) -> Result {
        let (start, end) = (record.scalar(0), record.scalar(0) + record.count());
        if start <= part.start && part.start + part.ty.scalar_count() <= end {
            let holder = self.holder(record.holding(), part.ty, part.start - start)?;
            let may_know_less = matches!(record.holding(), Holding::Value(..) | Holding::Constant(_))
                && part.ty.part_count().is_some()
                && record.count() <= MOST_RECORDED_SCALARS;
            if holder.is_some() || !may_know_less {
                (self.builder.create(Spirv::DebugVariable, holder.as_slice(), &[]).with_properties_of(record.op()))
                    .with(TYPE, self.described_type(record.op().get(TYPE))?)
                    .with_optional(INDICES, Some(&part.indices[..]).filter(|indices| !indices.is_empty()));
                return Ok(());
            }
        }
        part.within(start, end).try_for_each(|inner| self.record_part(record, inner))
    }

    /// The new value of type `ty` that starts after `skip` scalars of a holding, or the pointer to it.
    fn holder(&mut self, holding: Holding<'c>, ty: Type<'c>, skip: u64) -> Result<Option<Value<'c>>> {
        Ok(match holding {
            _ if ty.contains(&Type::is_handle) => None,
            Holding::Memory(pointer) => {
                let is_whole = pointer.defined_by(Hlsl::Variable).is_some() && pointer.ty().pointee() == Some(ty);
                self.values.get(&pointer).copied().filter(|_| is_whole)
            }
            // A wider or narrower number would ask the device for a capability.
            Holding::Constant(_)
                if ty.contains(&|part| part.as_scalar().is_some_and(|it| !matches!(it.bits(), 1 | 32))) =>
            {
                None
            }
            Holding::Constant(bits) => Some(self.literal(ty, &bits[skip as usize..][..ty.scalar_count() as usize])?),
            Holding::Value(old, first) => match (constant_bits(old), self.values.get(&old)) {
                (Some(bits), _) => self.holder(Holding::Constant(bits), ty, first + skip)?,
                (_, Some(&new)) => (Part::whole(old.ty()).find(ty, first + skip))
                    .map(|part| part.indices.iter().fold(new, |value, &index| self.extract(value, index as u32))),
                // A splat that only scales a vector is never made.
                _ => match old.defined_by(Hlsl::Splat) {
                    Some(splat) => self.holder(Holding::Value(splat.operand(0), 0), ty, 0)?,
                    None => None,
                },
            },
            Holding::Lost => None,
        })
    }

    /// The type of a variable. A resource inside it is a struct with no members.
    fn described_type(&self, ty: Type<'c>) -> Result<Type<'c>> {
        let structure = |name, members| SpirvType::Struct { name, decorations: Vec::new(), members };
        let view = match (ty.kind(), Handle::of(ty)) {
            _ if !ty.contains(&Type::is_handle) => return self.ty(ty),
            (TypeKind::Array { length, element }, _) => {
                SpirvType::Array { element: self.described_type(element)?, length, stride: None }
            }
            (TypeKind::Struct { name, members }, _) => {
                let member = |member: hlsl_ir::Member<'c>| {
                    Ok(StructMember {
                        name: member.name(),
                        ty: self.described_type(member.ty)?,
                        decorations: Vec::new(),
                    })
                };
                structure(name, members.iter().map(member).collect::<Result<_>>()?)
            }
            (_, handle) => {
                structure(handle.map_or("resource", |handle| hlsl_language::Keyword::word(handle.kind)), Vec::new())
            }
        };
        Ok(view.ty(self.context))
    }
}
