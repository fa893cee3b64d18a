//! Pointers and handles. Neither target can hold one in a value, so each is taken apart into what is known while
//! importing and four numbers, which control flow carries like any others.

use crate::function::Importer;
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dialect::{Hlsl, constant_index};
use hlsl_ir::{Op, Value, Values};
use hlsl_language::{Intrinsic, Normalization};
use hlsl_resource_dialect::Handle;
use smallvec::{SmallVec, smallvec};

/// A resource or an array of them, as an access sees it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct View<'c> {
    /// None for a descriptor heap.
    pub declaration: Option<Op<'c>>,
    pub handle: Handle<'c>,
    pub non_uniform: bool,
    pub coherent: bool,
    pub normalization: Option<Normalization>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Base<'c> {
    /// A place in the importer's objects.
    Memory(usize),
    /// A resource, or what is in it.
    Resource(View<'c>),
    /// An entry of a descriptor heap, before `annotateHandle` has said what it is.
    Heap { non_uniform: bool },
    /// The variable that stands for a resource in a DXIL library. Each descriptor takes `size` bytes of it.
    Symbol { view: View<'c>, size: u32 },
}

/// `steps * scale + bytes`. Keeping the factor spares the division that would give an index again.
#[derive(Clone, Copy)]
pub(crate) struct Offset<'c> {
    pub steps: Option<(Value<'c>, u32)>,
    pub bytes: u32,
}

impl<'c> Offset<'c> {
    pub const ZERO: Self = Self { steps: None, bytes: 0 };

    pub fn plus(self, bytes: u32) -> Self {
        Self { bytes: self.bytes.wrapping_add(bytes), ..self }
    }

    pub fn constant(self) -> Option<u32> {
        self.steps.is_none().then_some(self.bytes)
    }

    pub fn is_multiple_of(self, size: u32) -> bool {
        self.bytes.is_multiple_of(size) && self.steps.is_none_or(|(_, scale)| scale.is_multiple_of(size))
    }
}

#[derive(Clone)]
pub(crate) struct Reference<'c> {
    /// What it may refer to. With none it is undefined, or null.
    pub bases: SmallVec<[Base<'c>; 1]>,
    /// The place of the one that it does refer to.
    pub which: Value<'c>,
    /// The index into an array of resources, or into a heap.
    pub descriptor: Value<'c>,
    /// The element of a structured or typed buffer.
    pub element: Value<'c>,
    pub offset: Offset<'c>,
}

impl<'c> Reference<'c> {
    pub fn plus(&self, bytes: u32) -> Self {
        Self { offset: self.offset.plus(bytes), ..self.clone() }
    }

    pub fn base(&self) -> Result<Base<'c>> {
        match self.bases[..] {
            [only] => Ok(only),
            [] => Err("a null or undefined pointer or handle is used".to_owned()),
            _ => Err("this use of a pointer or handle that is chosen at run time is not supported".to_owned()),
        }
    }

    pub fn view(&self) -> Result<View<'c>> {
        match self.base()? {
            Base::Resource(view) => Ok(view),
            _ => Err(malformed("a resource is used through what is no annotated handle")),
        }
    }
}

/// The variables that hold an item. They are made when it is first written.
#[derive(Clone, Default)]
pub(crate) struct Slot<'c> {
    variables: Values<'c>,
    /// For a reference, all that has been written.
    bases: Option<SmallVec<[Base<'c>; 1]>>,
    /// Whether a loop has read it, and so counts on those being all.
    is_settled: bool,
    /// Whether it is memory, which must outlive every loop.
    lasts: bool,
}

impl Slot<'_> {
    pub fn lasting() -> Self {
        Self { lasts: true, ..Self::default() }
    }
}

fn greatest_common_divisor(one: u32, other: u32) -> u32 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

impl<'c> Importer<'_, '_, 'c> {
    pub fn refer(&mut self, base: Option<Base<'c>>) -> Reference<'c> {
        let zero = self.builder.uint(0);
        Reference {
            bases: base.into_iter().collect(),
            which: zero,
            descriptor: zero,
            element: zero,
            offset: Offset::ZERO,
        }
    }

    /// `offset + index * scale`.
    pub fn advance(&mut self, offset: Offset<'c>, index: Value<'c>, scale: u32) -> Offset<'c> {
        if let Some(count) = constant_index(index).or((scale == 0).then_some(0)) {
            return offset.plus(count.wrapping_mul(scale));
        }
        let Some((steps, old)) = offset.steps else { return Offset { steps: Some((index, scale)), ..offset } };
        let common = greatest_common_divisor(old, scale);
        let terms = [(steps, old), (index, scale)]
            .map(|(count, scale)| self.with_constant(Intrinsic::Mul, count, (scale / common).into()));
        Offset { steps: Some((self.builder.intrinsic(Intrinsic::Add, &terms), common)), ..offset }
    }

    /// An offset in units of `size` bytes, rounded down.
    pub fn in_units(&mut self, offset: Offset<'c>, size: u32) -> Value<'c> {
        let Some((steps, scale)) = offset.steps else { return self.builder.uint(offset.bytes / size) };
        if !scale.is_multiple_of(size) {
            let bytes = self.in_units(offset, 1);
            return match size.is_power_of_two() {
                true => self.with_constant(Intrinsic::Shr, bytes, size.ilog2().into()),
                false => self.with_constant(Intrinsic::Div, bytes, size.into()),
            };
        }
        let scaled = self.with_constant(Intrinsic::Mul, steps, (scale / size).into());
        self.with_constant(Intrinsic::Add, scaled, (offset.bytes as i32).div_euclid(size as i32) as u64)
    }

    /// The bytes by which an offset lies past a multiple of `size`, which is a power of two.
    pub fn remainder(&mut self, offset: Offset<'c>, size: u32) -> Value<'c> {
        let steps = offset.steps.filter(|(_, scale)| !scale.is_multiple_of(size));
        let bytes = self.in_units(Offset { steps, ..offset }, 1);
        self.with_constant(Intrinsic::And, bytes, (size - 1).into())
    }

    /// The numbers of a reference, with `which` counting in `bases`, to which its own are added.
    fn numbers_among(&mut self, reference: &Reference<'c>, bases: &mut SmallVec<[Base<'c>; 1]>) -> Values<'c> {
        let mut which = self.builder.uint(0);
        for (&base, own) in reference.bases.iter().zip(0..) {
            let place = bases.iter().position(|&known| known == base).unwrap_or(bases.len());
            bases.extend((place == bases.len()).then_some(base));
            let place = self.builder.uint(place as u32);
            let is_it = self.with_constant(Intrinsic::Eq, reference.which, own);
            which = if own == 0 { place } else { self.builder.intrinsic(Intrinsic::Select, &[is_it, place, which]) };
        }
        smallvec![which, reference.descriptor, reference.element, self.in_units(reference.offset, 1)]
    }

    fn of_numbers(&mut self, bases: SmallVec<[Base<'c>; 1]>, numbers: &[Value<'c>]) -> Reference<'c> {
        let offset = self.advance(Offset::ZERO, numbers[3], 1);
        Reference { bases, which: numbers[0], descriptor: numbers[1], element: numbers[2], offset }
    }

    pub fn select_reference(&mut self, condition: Value<'c>, choices: [Reference<'c>; 2]) -> Reference<'c> {
        let mut bases = SmallVec::new();
        let [then, otherwise] = choices.map(|choice| self.numbers_among(&choice, &mut bases));
        let select = |(then, otherwise)| self.builder.intrinsic(Intrinsic::Select, &[condition, then, otherwise]);
        let numbers: Values = then.into_iter().zip(otherwise).map(select).collect();
        self.of_numbers(bases, &numbers)
    }

    pub fn write_slot(&mut self, slot: &mut Slot<'c>, item: &Item<'c>) -> Result {
        let numbers = match item {
            Item::Numbers(numbers) => numbers.clone(),
            Item::Reference(reference) => {
                let bases = slot.bases.get_or_insert_default();
                let count = bases.len();
                let numbers = self.numbers_among(reference, bases);
                if slot.is_settled && self.nesting.loops > 0 && bases.len() > count {
                    return Err("a pointer or handle that a loop turns to another object is not supported".to_owned());
                }
                numbers
            }
        };
        if slot.variables.is_empty() {
            let point = if slot.lasts { self.function.block(0).start() } else { self.builder.point };
            slot.variables =
                self.builder.at(point, |builder| numbers.iter().map(|number| builder.variable(number.ty())).collect());
        }
        if numbers.len() != slot.variables.len() {
            return Err(malformed("values of different types meet"));
        }
        for (&variable, number) in slot.variables.iter().zip(numbers) {
            self.widen_scope(variable);
            self.builder.store(variable, number);
        }
        Ok(())
    }

    pub fn read_slot(&mut self, slot: &mut Slot<'c>) -> Item<'c> {
        slot.variables.iter().for_each(|&variable| self.widen_scope(variable));
        slot.is_settled |= self.nesting.loops > 0;
        let numbers: Values = slot.variables.iter().map(|&variable| self.builder.load(variable)).collect();
        match slot.bases.clone() {
            Some(bases) => self.of_numbers(bases, &numbers).into(),
            None => numbers.into(),
        }
    }

    /// Builds an access once for each base of a reference, in the cases of a switch if there are several.
    pub fn for_each_base(
        &mut self,
        reference: &Reference<'c>,
        access: &mut dyn FnMut(&mut Self, &Reference<'c>) -> Result<Item<'c>>,
    ) -> Result<Item<'c>> {
        let count = reference.bases.len();
        if count < 2 {
            return access(self, reference);
        }
        let switch = self.builder.create_switch(Hlsl::Switch, reference.which, (1..).zip(1..count), 0, count, &[]);
        let mut result = Slot::default();
        for (block, &base) in switch.blocks().zip(&reference.bases) {
            self.region(block, |this| {
                let single = Reference { bases: smallvec![base], which: this.builder.uint(0), ..*reference };
                let item = access(this, &single)?;
                this.write_slot(&mut result, &item)
            })?;
        }
        Ok(self.read_slot(&mut result))
    }
}
