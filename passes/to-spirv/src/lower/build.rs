//! Making instructions and constants. Everything here takes and gives new values and types.

use super::Lowering;
use hlsl_ir::{Builder, Op, OpKind, Type, Value, Values};
use hlsl_language::{Constant, Scalar};
use hlsl_spirv_dialect::{Core, INDICES, NON_UNIFORM, Spirv, VALUE, part_of, pointee_of};
use smallvec::SmallVec;

/// The bits of a new value that is a constant.
pub(super) fn constant_bits(value: Value<'_>) -> Option<&[u64]> {
    Some(value.defined_by(Spirv::Constant)?.get(VALUE))
}

pub(super) fn pointee(pointer: Value<'_>) -> Type<'_> {
    pointee_of(pointer.ty()).expect("the value is a pointer").0
}

fn is_negative(index: Value<'_>) -> bool {
    constant_bits(index).is_some_and(|bits| bits[0] >> (index.scalar().bits() - 1) != 0)
        && index.scalar().is_signed_integer()
}

/// Whether a pointer or a descriptor may differ between lanes.
pub(super) fn is_non_uniform(value: Value<'_>) -> bool {
    value.definition().is_some_and(|op| op.has(NON_UNIFORM))
}

impl<'c> Lowering<'c, '_> {
    pub fn create(&mut self, kind: impl OpKind, operands: &[Value<'c>], result: Option<Type<'c>>) -> Op<'c> {
        *self.latest.insert(self.builder.create(kind, operands, result.as_slice()))
    }

    pub fn emit(&mut self, kind: impl OpKind, operands: &[Value<'c>], result: Type<'c>) -> Value<'c> {
        self.create(kind, operands, Some(result)).value()
    }

    /// An instruction whose result has the type of its first operand.
    pub fn binary(&mut self, kind: impl OpKind, x: Value<'c>, y: Value<'c>) -> Value<'c> {
        self.emit(kind, &[x, y], x.ty())
    }

    /// A builder for what the whole function may use.
    pub fn at_start(&self) -> Builder<'c> {
        Builder::new(self.function.block(0).start(), self.builder.location)
    }

    pub fn constant(&mut self, ty: Type<'c>, bits: &[u64]) -> Value<'c> {
        let builder = self.at_start();
        let make = || builder.create(Spirv::Constant, &[], &[ty]).with(VALUE, bits).value();
        *self.constants.entry((ty, bits.into())).or_insert_with(make)
    }

    pub fn undefined(&mut self, ty: Type<'c>) -> Value<'c> {
        self.at_start().value(Spirv::Undef, &[], ty)
    }

    pub fn uint(&mut self, value: u32) -> Value<'c> {
        self.constant(self.context.scalar(Scalar::U32), &[value.into()])
    }

    /// A scalar or vector with one number in every component.
    pub fn filled(&mut self, ty: Type<'c>, value: f64) -> Value<'c> {
        let bits = Constant::from_f64(Scalar::F64, value).cast(ty.expect_scalar()).bits();
        self.constant(ty, &SmallVec::<[u64; 4]>::from_elem(bits, ty.lanes().unwrap_or(1) as usize))
    }

    /// A composite from its parts. A scalar is its one part.
    pub fn construct(&mut self, ty: Type<'c>, parts: &[Value<'c>]) -> Value<'c> {
        match parts {
            &[part] if part.ty() == ty => part,
            _ => self.emit(Core::CompositeConstruct, parts, ty),
        }
    }

    /// A part of a composite. A scalar is its one part.
    pub fn extract(&mut self, composite: Value<'c>, index: u32) -> Value<'c> {
        let Some(part) = part_of(composite.ty(), index) else { return composite };
        self.create(Core::CompositeExtract, &[composite], Some(part)).with(INDICES, &[index.into()]).value()
    }

    pub fn components(&mut self, vector: Value<'c>) -> Values<'c> {
        (0..vector.ty().lanes().unwrap_or(1)).map(|lane| self.extract(vector, lane)).collect()
    }

    /// The first components of a vector. Where it has too few, the last is repeated.
    pub fn resize(&mut self, vector: Value<'c>, length: u32) -> Value<'c> {
        let (had, ty) = (vector.ty().lanes().unwrap_or(1), self.context.vector(vector.scalar(), length));
        match (had, length) {
            _ if had == length => vector,
            (_, 1) => self.extract(vector, 0),
            (1, _) => self.construct(ty, &Values::from_elem(vector, length as usize)),
            _ => {
                let lanes: SmallVec<[u64; 4]> = (0..length).map(|lane| lane.min(had - 1).into()).collect();
                self.create(Core::VectorShuffle, &[vector, vector], Some(ty)).with(INDICES, &lanes).value()
            }
        }
    }

    /// Takes the bits of a value as another type, if it is another.
    pub fn bitcast(&mut self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        if value.ty() == ty { value } else { self.emit(Core::Bitcast, &[value], ty) }
    }

    /// Converts each component of a scalar or vector, as HLSL does.
    pub fn convert(&mut self, value: Value<'c>, to: Scalar) -> Value<'c> {
        let (from, ty) = (value.scalar(), value.ty().with_scalar(to));
        let instruction = match (from, to) {
            _ if from == to => return value,
            (Scalar::Bool, _) => {
                let (one, zero) = (self.filled(ty, 1.0), self.filled(ty, 0.0));
                return self.emit(Core::Select, &[value, one, zero], ty);
            }
            (_, Scalar::Bool) => {
                let zero = self.filled(value.ty(), 0.0);
                return self.emit(
                    if from.is_float() { Core::FUnordNotEqual } else { Core::INotEqual },
                    &[value, zero],
                    ty,
                );
            }
            _ if from.is_float() && to.is_float() => Core::FConvert,
            _ if from.is_float() && to.is_signed_integer() => Core::ConvertFToS,
            _ if from.is_float() => Core::ConvertFToU,
            _ if to.is_float() && from.is_signed_integer() => Core::ConvertSToF,
            _ if to.is_float() => Core::ConvertUToF,
            _ if from.bits() == to.bits() => Core::Bitcast,
            _ if from.is_signed_integer() => Core::SConvert,
            _ => {
                let resized = self.emit(Core::UConvert, &[value], ty.with_scalar(to.unsigned()));
                return self.bitcast(resized, ty);
            }
        };
        self.emit(instruction, &[value], ty)
    }

    /// A pointer to a part of what `base` points to. An index into a struct is a constant.
    pub fn chain(&mut self, base: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        if indices.is_empty() {
            return base;
        }
        let (whole, storage) = pointee_of(base.ty()).expect("the base is a pointer");
        let ty = indices.iter().fold(whole, |ty, &index| part_at(ty, index));
        let mut operands: Values = [base].into_iter().chain(indices.iter().copied()).collect();
        // An element that is out of range may be any, and SPIR-V forbids a negative constant.
        operands[1..].iter_mut().filter(|index| is_negative(**index)).for_each(|index| *index = self.uint(0));
        self.shared(&operands, |this| {
            let pointer = this.types.pointer(storage, ty);
            this.create(Core::AccessChain, &operands, Some(pointer)).with(NON_UNIFORM, is_non_uniform(base)).value()
        })
    }

    /// An address or descriptor that was made from the same operands and is visible here, or else a new one.
    pub fn shared(&mut self, operands: &Values<'c>, make: impl FnOnce(&mut Self) -> Value<'c>) -> Value<'c> {
        let here = self.builder.point.block();
        self.addresses.get(operands).copied().filter(|known| known.block().encloses(here)).unwrap_or_else(|| {
            let made = make(self);
            self.addresses.insert(operands.clone(), made);
            made
        })
    }

    pub fn load(&mut self, pointer: Value<'c>) -> Value<'c> {
        self.emit(Core::Load, &[pointer], pointee(pointer))
    }

    pub fn store(&mut self, pointer: Value<'c>, value: Value<'c>) -> Op<'c> {
        self.create(Core::Store, &[pointer, value], None)
    }
}

/// The type of the part that an index names. An element that is out of range has a type too.
pub(super) fn part_at<'c>(ty: Type<'c>, index: Value<'c>) -> Type<'c> {
    let named = constant_bits(index).and_then(|bits| part_of(ty, bits[0] as u32));
    named.or_else(|| part_of(ty, 0)).expect("the index is into a composite")
}
