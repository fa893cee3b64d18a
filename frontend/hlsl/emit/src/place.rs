//! Places: finding them, reading them and writing them.
//!
//! A swizzle or a bit-field has no address, so a place is a pointer and a [`View`] of what it points to. A write never
//! touches the other components of memory that other threads can see.

use crate::function::Emitter;
use hlsl_dialect::{self as hlsl, Hlsl, constant_index, decoration};
use hlsl_ir::{Space, Type, TypeKind, Value, Values};
use hlsl_language::{Intrinsic, Scalar, Stage};
use hlsl_resource_dialect::{ALIGNMENT, Handle};
use hlsl_sema::tree::{Expression, ExpressionKind, GlobalId, LocalId};
use smallvec::SmallVec;

#[derive(Clone)]
pub(crate) struct Place<'c> {
    pointer: Value<'c>,
    view: View<'c>,
    /// Whether a few components are best reached by reading, and writing back, all of them. That is so for a variable
    /// that will become a value, and for a texel, which is only ever written whole.
    is_one_value: bool,
    is_precise: bool,
}

#[derive(Clone)]
enum View<'c> {
    Whole,
    /// Components of a scalar, vector or matrix, seen as a value of this type.
    Components(SmallVec<[Component<'c>; 4]>, Type<'c>),
    Bits {
        offset: u32,
        width: u32,
        scalar: Scalar,
    },
}

/// The number of a component. Those of a matrix are numbered row by row.
#[derive(Clone, Copy)]
enum Component<'c> {
    Fixed(u8),
    /// A `uint`, as in `v.zx[i]`.
    Computed(Value<'c>),
}

impl<'c> Place<'c> {
    fn new(pointer: Value<'c>, is_one_value: bool, is_precise: bool) -> Self {
        Self { pointer, view: View::Whole, is_one_value, is_precise }
    }

    fn stored_type(&self) -> Type<'c> {
        self.pointer.ty().pointee().expect("a place has a pointer")
    }

    pub(crate) fn is_precise_variable(&self) -> bool {
        self.is_precise && self.is_one_value
    }
}

fn all_fixed(components: &[Component<'_>]) -> Option<SmallVec<[u8; 16]>> {
    components
        .iter()
        .map(|&component| if let Component::Fixed(number) = component { Some(number) } else { None })
        .collect()
}

/// Finding places.
impl<'c> Emitter<'_, 'c, '_> {
    pub(crate) fn local(&self, id: LocalId) -> Place<'c> {
        let pointer = self.variables[&id];
        // Any reference may stand for an output of the mesh, which threads share and cannot read.
        let may_be_output =
            pointer.definition().is_none() && self.program.entry_points.iter().any(|entry| entry.stage == Stage::Mesh);
        Place::new(pointer, !may_be_output, self.program.local(id).precise)
    }

    pub(crate) fn place(&mut self, expression: &Expression<'_>) -> Place<'c> {
        use ExpressionKind::*;
        match expression.kind {
            Local(id) => self.local(id),
            Global(id) => self.global(id, expression),
            This => Place::new(self.this.expect("the function is a method"), false, false),
            Aliased(temporary) => self.aliased[&temporary].clone(),
            Member { base, index } => {
                let base = self.place(base);
                let member = base.stored_type().members().and_then(|members| members.get(index as usize));
                let is_precise =
                    base.is_precise || member.is_some_and(|it| it.decoration(decoration::PRECISE).is_some());
                Place { pointer: self.at(expression.span).member(base.pointer, index), is_precise, ..base }
            }
            Index { base, index } => {
                let (base, index) = (self.place(base), self.value(index));
                self.at(expression.span);
                self.indexed(base, index)
            }
            Swizzle { base, components } => {
                let base = self.place(base);
                let pick = |&number: &u8| match &base.view {
                    View::Components(outer, _) => outer[usize::from(number)],
                    _ => Component::Fixed(number),
                };
                match base.view {
                    View::Bits { .. } if components.len() == 1 => base,
                    View::Bits { .. } => self.copy_of(&base, components, expression),
                    _ => Place {
                        view: View::Components(components.iter().map(pick).collect(), self.ty(expression.ty)),
                        ..base
                    },
                }
            }
            BitField { base, offset, width } => Place {
                view: View::Bits { offset, width, scalar: self.ty(expression.ty).expect_scalar() },
                ..self.place(base)
            },
            Record { records, index } => Place::new(self.node_record(records, index, expression), false, false),
            _ => self.place_in_resource(expression),
        }
    }

    /// `bit_field.xx`, which can only be read.
    fn copy_of(&mut self, base: &Place<'c>, components: &[u8], expression: &Expression<'_>) -> Place<'c> {
        let (value, ty) = (self.load(base), self.ty(expression.ty));
        let (value, variable) = (self.swizzle(value, components, ty), self.builder.variable(ty));
        self.builder.store(variable, value);
        Place::new(variable, true, false)
    }

    fn global(&mut self, id: GlobalId, expression: &Expression<'_>) -> Place<'c> {
        let (declaration, global) = (self.module.global(id), self.program.global(id));
        let is_one_value = matches!(declaration.get(hlsl::SPACE), Space::Private | Space::Constant);
        Place::new(self.at(expression.span).address_of(declaration), is_one_value, global.precise)
    }

    fn place_in_resource(&mut self, expression: &Expression<'_>) -> Place<'c> {
        let (ty, span) = ([self.module.context.pointer(self.ty(expression.ty), Space::Resource)], expression.span);
        let op = match expression.kind {
            ExpressionKind::Contents(buffer) => {
                let buffer = self.value(buffer);
                self.at(span).create(Hlsl::BufferContents, &[buffer], &ty)
            }
            ExpressionKind::Element { resource, index, sample } => {
                let operands = [self.value(resource), self.value(index)];
                let sample = [("sample", sample.map(|sample| self.value(sample)))];
                let op = self.at(span).create_with_optional(Hlsl::BufferElement, &operands, &sample, &ty);
                return Place::new(op.value(), Handle::of_value(operands[0]).kind.has_texels(), false);
            }
            ExpressionKind::Bytes { resource, offset, row_major } => {
                let operands = [self.value(resource), self.value(offset)];
                self.at(span).create(Hlsl::BufferBytes, &operands, &ty).with(hlsl::ROW_MAJOR, row_major)
            }
            ExpressionKind::DeviceMemory { address, alignment } => {
                let address = self.value(address);
                self.at(span).create(Hlsl::DeviceMemory, &[address], &ty).with(ALIGNMENT, alignment)
            }
            _ => unreachable!("the checker has found the expression to be a place"),
        };
        Place::new(op.value(), false, false)
    }

    fn indexed(&mut self, base: Place<'c>, index: Value<'c>) -> Place<'c> {
        let View::Components(components, ty) = &base.view else {
            let is_one_value = base.is_one_value && constant_index(index).is_some();
            return Place { pointer: self.builder.element(base.pointer, index), is_one_value, ..base };
        };
        let Some(row_type) = ty.element() else { return base };
        let rows = components.chunks(row_type.scalar_count() as usize);
        let row = match constant_index(index).and_then(|index| rows.clone().nth(index as usize)) {
            Some(row) => row.into(),
            None => (0..row_type.scalar_count() as usize)
                .map(|column| {
                    let numbers: Values = rows.clone().map(|row| self.component_number(row[column])).collect();
                    let ty = self.module.context.vector(Scalar::U32, numbers.len() as u32);
                    let table = self.builder.construct(ty, &numbers);
                    Component::Computed(self.builder.index(table, index))
                })
                .collect(),
        };
        Place { view: View::Components(row, row_type), ..base }
    }

    fn component_number(&mut self, component: Component<'c>) -> Value<'c> {
        match component {
            Component::Fixed(number) => self.builder.uint(number.into()),
            Component::Computed(number) => number,
        }
    }

    fn component_pointer(&mut self, place: &Place<'c>, component: Component<'c>) -> Value<'c> {
        let TypeKind::Matrix { columns, .. } = place.stored_type().kind() else {
            let number = self.component_number(component);
            return self.builder.element(place.pointer, number);
        };
        let steps = match component {
            Component::Fixed(number) => {
                [u32::from(number) / columns, u32::from(number) % columns].map(|it| self.builder.uint(it))
            }
            Component::Computed(number) => {
                let operands = [number, self.builder.uint(columns)];
                [Intrinsic::Div, Intrinsic::Rem].map(|operation| self.builder.intrinsic(operation, &operands))
            }
        };
        steps.into_iter().fold(place.pointer, |pointer, step| self.builder.element(pointer, step))
    }

    /// The address of a place that has one: all of a value, or one component.
    pub(crate) fn pointer(&mut self, place: &Place<'c>) -> Value<'c> {
        match &place.view {
            View::Whole => place.pointer,
            View::Components(components, _) if components.len() == 1 => self.component_pointer(place, components[0]),
            _ => unreachable!("the checker copies a swizzle or a bit-field that is passed by reference"),
        }
    }
}

/// Reading and writing.
impl<'c> Emitter<'_, 'c, '_> {
    pub(crate) fn load(&mut self, place: &Place<'c>) -> Value<'c> {
        match place.view {
            View::Whole => self.builder.load(place.pointer),
            View::Bits { offset, width, scalar } => {
                let word = self.builder.load(place.pointer);
                self.read_bits(word, offset, width, scalar)
            }
            View::Components(ref components, ty) => {
                let few = if place.stored_type().lanes().is_some() { 1 } else { 4 };
                let reads_whole = place.is_one_value || components.len() > few;
                if let Some(numbers) = all_fixed(components).filter(|_| reads_whole) {
                    let whole = self.builder.load(place.pointer);
                    return self.swizzle(whole, &numbers, ty);
                }
                let load = |&component| {
                    let pointer = self.component_pointer(place, component);
                    self.builder.load(pointer)
                };
                let scalars: Values = components.iter().map(load).collect();
                self.builder.assemble(ty, &mut scalars.into_iter())
            }
        }
    }

    /// Returns what the place then holds.
    pub(crate) fn store(&mut self, place: &Place<'c>, value: Value<'c>) -> Value<'c> {
        let value = self.as_stored(value, place.is_precise);
        match place.view {
            View::Whole => self.builder.store(place.pointer, value),
            View::Components(ref components, _) => self.store_components(place, components, value),
            View::Bits { offset, width, scalar } => {
                let word = self.builder.load(place.pointer);
                let word = self.write_bits(word, offset, width, value);
                self.builder.store(place.pointer, word);
                return self.read_bits(word, offset, width, scalar);
            }
        }
        value
    }

    fn store_components(&mut self, place: &Place<'c>, components: &[Component<'c>], value: Value<'c>) {
        let ty = place.stored_type();
        let writes_all = components.len() as u64 == ty.scalar_count();
        let whole = match all_fixed(components) {
            Some(numbers) if writes_all => {
                let mut inverse = numbers.clone();
                (0..).zip(&numbers).for_each(|(source, &number)| inverse[usize::from(number)] = source);
                self.swizzle(value, &inverse, ty)
            }
            Some(numbers) if place.is_one_value => {
                let old = self.builder.load(place.pointer);
                self.merge(old, &numbers, value)
            }
            _ => {
                for (&component, scalar) in components.iter().zip(self.builder.flatten(value)) {
                    let pointer = self.component_pointer(place, component);
                    self.builder.store(pointer, scalar);
                }
                return;
            }
        };
        self.builder.store(place.pointer, whole);
    }
}
