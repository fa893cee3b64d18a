//! What stands for a value of the source, and the instructions that only rearrange scalars.

use crate::function::Importer;
use crate::reference::Reference;
use crate::{Result, malformed};
use hlsl_dialect::constant_index;
use hlsl_dxil::bitcode::{self, Constant, TypeId, ValueId};
use hlsl_ir::{Value, Values};
use hlsl_language::{Intrinsic, Scalar};
use smallvec::smallvec;

#[derive(Clone)]
pub(crate) enum Item<'c> {
    /// Each scalar, in order.
    Numbers(Values<'c>),
    Reference(Reference<'c>),
}

impl<'c> Item<'c> {
    pub fn nothing((): ()) -> Self {
        Self::Numbers(Values::new())
    }

    pub fn numbers(self) -> Result<Values<'c>> {
        match self {
            Self::Numbers(numbers) => Ok(numbers),
            Self::Reference(_) => {
                Err("a pointer or a handle cannot be used as a number, or in an aggregate".to_owned())
            }
        }
    }

    pub fn scalar(self) -> Result<Value<'c>> {
        match self.numbers()?[..] {
            [only] => Ok(only),
            _ => Err(malformed("an operand is not a scalar")),
        }
    }
}

impl<'c> From<Values<'c>> for Item<'c> {
    fn from(numbers: Values<'c>) -> Self {
        Self::Numbers(numbers)
    }
}

impl<'c> From<Value<'c>> for Item<'c> {
    fn from(number: Value<'c>) -> Self {
        Self::Numbers(smallvec![number])
    }
}

impl<'c> From<Reference<'c>> for Item<'c> {
    fn from(reference: Reference<'c>) -> Self {
        Self::Reference(reference)
    }
}

impl<'c> Importer<'_, '_, 'c> {
    pub fn item(&mut self, value: bitcode::Value) -> Result<Item<'c>> {
        match value.id {
            ValueId::Local(local) => {
                let item = self.frame.locals.get(local as usize).cloned().flatten();
                Ok(match item.ok_or_else(|| malformed("a value is used before it is defined"))? {
                    Item::Numbers(numbers) => {
                        Item::Numbers(numbers.into_iter().map(|number| self.visible(number)).collect())
                    }
                    Item::Reference(mut reference) => {
                        let Reference { which, descriptor, element, offset, .. } = &mut reference;
                        let steps = offset.steps.as_mut().map(|(steps, _)| steps);
                        [which, descriptor, element]
                            .into_iter()
                            .chain(steps)
                            .for_each(|part| *part = self.visible(*part));
                        reference.into()
                    }
                })
            }
            ValueId::Constant(place) => self.constant(value, &self.source.constants[place as usize].1),
            ValueId::Global(place) => self.global(place).map(Item::from),
            _ => Err("the address of a function is not supported".to_owned()),
        }
    }

    fn constant(&mut self, value: bitcode::Value, constant: &Constant) -> Result<Item<'c>> {
        let bits: smallvec::SmallVec<[u64; 4]> = match *constant {
            Constant::Undefined => return self.undefined(value.ty),
            Constant::Zero if self.unit.types.is_reference(value.ty) => return self.undefined(value.ty),
            Constant::Cast(code, operand) => return self.cast(code, operand, value.ty),
            Constant::Address(ref address) => return self.address(address).map(Item::from),
            Constant::Aggregate(ref parts) => return self.concatenated(parts).map(Item::from),
            Constant::Zero => smallvec![0],
            Constant::Integer(number) => smallvec![number as u64],
            Constant::Float(bits) => smallvec![bits],
            Constant::Data(ref elements) => elements[..].into(),
        };
        let leaves = self.unit.types.leaves(value.ty)?.into_iter().zip(bits.into_iter().chain(std::iter::repeat(0)));
        Ok(Item::Numbers(
            leaves.map(|(leaf, bits)| self.literal(leaf.number.scalar, bits & leaf.number.mask())).collect(),
        ))
    }

    pub fn literal(&mut self, scalar: Scalar, bits: u64) -> Value<'c> {
        self.builder.scalar(hlsl_language::Constant::from_bits(scalar, bits))
    }

    pub fn unknown(&mut self, scalar: Scalar) -> Value<'c> {
        self.builder.undefined(self.unit.context().scalar(scalar))
    }

    pub fn undefined(&mut self, ty: TypeId) -> Result<Item<'c>> {
        if self.unit.types.is_reference(ty) {
            return Ok(self.refer(None).into());
        }
        Ok(Item::Numbers(
            self.unit.types.leaves(ty)?.into_iter().map(|leaf| self.unknown(leaf.number.scalar)).collect(),
        ))
    }

    pub fn is_undefined(&self, value: bitcode::Value) -> bool {
        self.source.constant(value) == Some(&Constant::Undefined)
    }

    /// Holds each result to its type, so that operands can be trusted to have theirs.
    pub fn check_type(&self, item: &Item<'c>, ty: TypeId) -> Result {
        let Item::Numbers(numbers) = item else { return Ok(()) };
        let expected = if numbers.is_empty() && self.unit.types.leaf_count(ty) == 0 {
            Default::default()
        } else {
            self.unit.types.leaves(ty)?
        };
        match numbers.iter().map(|&number| number.scalar()).eq(expected.iter().map(|leaf| leaf.number.scalar)) {
            true => Ok(()),
            false => Err(malformed("an instruction does not give the type that it declares")),
        }
    }

    pub fn numbers(&mut self, value: bitcode::Value) -> Result<Values<'c>> {
        self.item(value)?.numbers()
    }

    /// The scalars of several values, as one list.
    pub fn concatenated(&mut self, values: &[bitcode::Value]) -> Result<Values<'c>> {
        let mut numbers = Values::new();
        values.iter().try_for_each(|&value| self.numbers(value).map(|more| numbers.extend(more)))?;
        Ok(numbers)
    }

    pub fn scalar(&mut self, value: bitcode::Value) -> Result<Value<'c>> {
        self.item(value)?.scalar()
    }

    /// A scalar as another type of its kind.
    pub fn typed(&mut self, value: bitcode::Value, scalar: Scalar) -> Result<Value<'c>> {
        let value = self.scalar(value)?;
        self.retyped(value, scalar)
    }

    pub fn retyped(&mut self, value: Value<'c>, scalar: Scalar) -> Result<Value<'c>> {
        match value.scalar() {
            own if own.is_float() == scalar.is_float() => Ok(self.builder.cast(value, scalar)),
            own => Err(malformed(format!("a {own} stands where a {scalar} is needed"))),
        }
    }

    pub fn word(&mut self, value: bitcode::Value) -> Result<Value<'c>> {
        self.typed(value, Scalar::U32)
    }

    pub fn reference(&mut self, value: bitcode::Value) -> Result<Reference<'c>> {
        match self.item(value)? {
            Item::Reference(reference) => Ok(reference),
            Item::Numbers(_) => Err("a number cannot be used as a pointer or a handle".to_owned()),
        }
    }

    pub fn select(
        &mut self,
        condition: bitcode::Value,
        then: bitcode::Value,
        otherwise: bitcode::Value,
    ) -> Result<Item<'c>> {
        if self.unit.types.is_reference(then.ty) {
            let (condition, choices) =
                (self.typed(condition, Scalar::Bool)?, [self.reference(then)?, self.reference(otherwise)?]);
            return Ok(self.select_reference(condition, choices).into());
        }
        let (conditions, then, otherwise) = (self.numbers(condition)?, self.numbers(then)?, self.numbers(otherwise)?);
        let choices = conditions.iter().cycle().zip(then).zip(otherwise);
        let select = |((&condition, then), otherwise): ((_, Value<'c>), _)| {
            self.compute(Intrinsic::Select, then.scalar(), &[condition, then, otherwise])
        };
        choices.map(select).collect::<Result<Values>>().map(Item::from)
    }

    fn part_range(&self, aggregate: bitcode::Value, index: u32) -> Result<std::ops::Range<usize>> {
        self.unit.types.leaves_of_part(aggregate.ty, index).ok_or_else(|| malformed("an aggregate lacks a part"))
    }

    pub fn extract(&mut self, aggregate: bitcode::Value, index: u32) -> Result<Item<'c>> {
        if self.unit.types.is_reference(aggregate.ty) {
            return self.item(aggregate);
        }
        let (range, numbers) = (self.part_range(aggregate, index)?, self.numbers(aggregate)?);
        Ok(Values::from_slice(numbers.get(range).unwrap_or_default()).into())
    }

    pub fn insert(&mut self, aggregate: bitcode::Value, value: bitcode::Value, index: u32) -> Result<Item<'c>> {
        if self.unit.types.is_reference(aggregate.ty) {
            return self.item(value);
        }
        let (range, mut numbers) = (self.part_range(aggregate, index)?, self.numbers(aggregate)?);
        numbers.iter_mut().skip(range.start).zip(self.numbers(value)?).for_each(|(old, new)| *old = new);
        Ok(numbers.into())
    }

    pub fn extract_element(&mut self, vector: bitcode::Value, index: bitcode::Value) -> Result<Value<'c>> {
        let (components, index) = (self.numbers(vector)?, self.word(index)?);
        self.choose(&components, index).ok_or_else(|| malformed("a vector is empty"))
    }

    /// The value at an index.
    pub fn choose(&mut self, values: &[Value<'c>], index: Value<'c>) -> Option<Value<'c>> {
        if let Some(&value) = constant_index(index).and_then(|index| values.get(index as usize)) {
            return Some(value);
        }
        let choose = |chosen, (&value, place)| {
            let is_it = self.with_constant(Intrinsic::Eq, index, place);
            self.builder.intrinsic(Intrinsic::Select, &[is_it, value, chosen])
        };
        let (&first, others) = values.split_first()?;
        Some(others.iter().zip(1..).fold(first, choose))
    }

    pub fn insert_element(
        &mut self,
        vector: bitcode::Value,
        value: bitcode::Value,
        index: bitcode::Value,
    ) -> Result<Values<'c>> {
        let (components, value, index) = (self.numbers(vector)?, self.scalar(value)?, self.word(index)?);
        let replace = |(old, place): (Value<'c>, _)| {
            let is_it = self.with_constant(Intrinsic::Eq, index, place);
            self.compute(Intrinsic::Select, old.scalar(), &[is_it, value, old])
        };
        components.into_iter().zip(0..).map(replace).collect()
    }

    pub fn shuffle(&mut self, vectors: [bitcode::Value; 2], mask: bitcode::Value) -> Result<Values<'c>> {
        let (components, lanes) = (self.concatenated(&vectors)?, self.numbers(mask)?);
        let undefined = self.unknown(self.unit.types.number(vectors[0].ty)?.scalar);
        let pick = |lane| constant_index(lane).and_then(|lane| components.get(lane as usize)).copied();
        Ok(lanes.into_iter().map(|lane| pick(lane).unwrap_or(undefined)).collect())
    }
}
