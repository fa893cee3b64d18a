//! The types of buffers as the host sees them, and their `dx.typeAnnotations`.
//!
//! Reflection takes the offsets of a constant buffer from the annotations, and those of a structured buffer from the
//! LLVM type. So a matrix is the array of the vectors that are stored, and a `bool` or a minimum-precision value is wide.

use crate::bitcode::nodes::{Link, Nodes};
use crate::bitcode::{self, Constant, TypeId, Value};
use crate::numbers;
use crate::program::annotations::{COLUMN_MAJOR, ROW_MAJOR, STRUCTS, tag};
use hlsl_dialect::decoration;
use hlsl_dx_dialect::{Binding, keys};
use hlsl_ir::{Member, Op, Type, TypeKind};
use hlsl_language::{Options, Target};
use hlsl_resource_dialect::{Handle, Layout, Place, Rules};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Annotator<'c> {
    layout: Layout<'c>,
    native_16bit: bool,
    structs: FxHashMap<Type<'c>, TypeId>,
    names: FxHashSet<String>,
    /// A value of each struct's type, and then its annotation.
    annotations: Vec<Link>,
}

/// A member of a struct, or what a resource's own struct wraps.
#[derive(Clone, Copy)]
struct Field<'a, 'c> {
    name: &'a str,
    place: Place<'c>,
    offset: u32,
    member: Option<Member<'c>>,
    is_used: bool,
}

impl<'c> Annotator<'c> {
    pub(super) fn new(options: &Options) -> Self {
        let (structs, names, annotations) = Default::default();
        let layout = Layout::new(Rules::ConstantBuffer, Target::Dxil, options);
        Self { layout, native_16bit: options.native_16bit, structs, names, annotations }
    }

    pub(super) fn list(&self, nodes: &mut Nodes) -> Option<Link> {
        (!self.annotations.is_empty()).then(|| {
            let start = nodes.word(STRUCTS.into());
            nodes.list(&[&[start], &self.annotations[..]].concat())
        })
    }

    /// An undefined pointer to the type of a buffer that has members.
    pub(super) fn symbol(&mut self, nodes: &mut Nodes, resource: Op<'c>, name: &str) -> Option<Value> {
        let declared = resource.try_get(keys::DECLARED_TYPE)?;
        let handle = Handle::of(declared.without_arrays())?;
        let place = Place::of_element(handle)?;
        let wrapped = |name| [Field { name, place, offset: 0, member: None, is_used: false }];
        let class = if resource.has(keys::BLOCK) {
            self.layout.declare_block(place.ty);
            let fields = self.fields(place.ty, resource.try_get(keys::USED).unwrap_or_default());
            self.annotate(nodes, name, place, &fields)
        } else if handle.kind.is_constant_block() {
            self.annotate(nodes, name, place, &wrapped(name))
        } else {
            self.annotate(nodes, &format!("class.{}", handle.kind), place, &wrapped("h"))
        };
        let pointee = match declared.kind() {
            // DXC reads an array of blocks only if it has one dimension.
            TypeKind::Array { .. } if handle.kind.is_constant_block() => {
                nodes.ty(bitcode::Type::Array(Binding::of(resource).count.unwrap_or(0).into(), class))
            }
            _ => arrays_of(nodes, declared, class),
        };
        Some(nodes.constant(bitcode::Type::Pointer { pointee, address_space: 0 }, Constant::Undefined))
    }

    fn fields(&self, structure: Type<'c>, used: &[u64]) -> Vec<Field<'c, 'c>> {
        let field = |(member, index): (Member<'c>, u32)| {
            let (offset, place) = self.layout.member(structure, index);
            let name = match member.ty.kind() {
                TypeKind::Struct { name, .. } if member.decoration(decoration::BASE).is_some() => name,
                _ if member.decoration(decoration::BIT_FIELDS).is_some() => "",
                _ => member.name(),
            };
            Field { name, place, offset, member: Some(member), is_used: used.binary_search(&index.into()).is_ok() }
        };
        structure.members().into_iter().flat_map(|members| members.iter()).zip(0..).map(field).collect()
    }

    /// Makes a struct of these fields, which is as large as `whole`.
    fn annotate(&mut self, nodes: &mut Nodes, name: &str, whole: Place<'c>, fields: &[Field<'_, 'c>]) -> TypeId {
        let types = fields.iter().map(|field| self.ty(nodes, field)).collect();
        // DXC marks the structs that are stored otherwise than its code sees them.
        let is_widened = |ty: Type<'_>| !self.native_16bit && ty.scalar().is_some_and(|scalar| scalar.bits() == 16);
        let differs = whole.ty.contains(&|ty| matches!(ty.kind(), TypeKind::Matrix { .. }) || is_widened(ty));
        let mut name = if differs { ["hostlayout.", name].concat() } else { name.to_owned() };
        while !self.names.insert(name.clone()) {
            name += &format!(".{}", self.names.len());
        }
        let value = nodes.constant(bitcode::Type::Struct { name: Some(name), fields: types }, Constant::Undefined);
        if !fields.is_empty() {
            let size = nodes.word(self.layout.extent(whole).size.into());
            let operands: Vec<_> =
                [size].into_iter().chain(fields.iter().map(|field| annotation(nodes, field))).collect();
            self.annotations.extend([nodes.value(value), nodes.list(&operands)]);
        }
        value.ty
    }

    fn ty(&mut self, nodes: &mut Nodes, field: &Field<'_, 'c>) -> TypeId {
        let leaf = field.place.ty.without_arrays();
        let element = match leaf.scalar() {
            None => self.structure(nodes, leaf),
            Some(scalar) => {
                let bits = 8 * self.layout.scalar_size(scalar);
                let scalar =
                    nodes.ty(if scalar.is_float() { bitcode::Type::Float(bits) } else { bitcode::Type::Integer(bits) });
                let (count, length) = match leaf.kind() {
                    TypeKind::Matrix { rows, columns, .. } if field.place.row_major => (rows, Some(columns)),
                    TypeKind::Matrix { rows, columns, .. } => (columns, Some(rows)),
                    _ => (1, vector_length(field)),
                };
                let vector = length.map_or(scalar, |length| nodes.ty(bitcode::Type::Vector(length, scalar)));
                if count == 1 { vector } else { nodes.ty(bitcode::Type::Array(count.into(), vector)) }
            }
        };
        arrays_of(nodes, field.place.ty, element)
    }

    fn structure(&mut self, nodes: &mut Nodes, ty: Type<'c>) -> TypeId {
        if let Some(&known) = self.structs.get(&ty) {
            return known;
        }
        let name = if let TypeKind::Struct { name, .. } = ty.kind() { name } else { "" };
        let made = self.annotate(nodes, &["struct.", name].concat(), Place::new(ty, false), &self.fields(ty, &[]));
        *self.structs.entry(ty).or_insert(made)
    }
}

/// Puts `element` into as many arrays as `model` has around its own.
fn arrays_of(nodes: &mut Nodes, model: Type<'_>, element: TypeId) -> TypeId {
    let TypeKind::Array { length, element: inner } = model.kind() else { return element };
    let inner = arrays_of(nodes, inner, element);
    nodes.ty(bitcode::Type::Array(length.unwrap_or(0).into(), inner))
}

fn vector_length(field: &Field) -> Option<u32> {
    match field.place.ty.without_arrays().kind() {
        TypeKind::Vector { length, .. } => Some(length),
        _ => field.member?.decoration(decoration::VECTOR_OF_ONE).map(|_| 1),
    }
}

fn annotation(nodes: &mut Nodes, field: &Field) -> Link {
    let leaf = field.place.ty.without_arrays();
    let component = leaf.scalar().map(numbers::component_type);
    let matrix = match leaf.kind() {
        TypeKind::Matrix { rows, columns, .. } => {
            let numbers = [rows, columns, if field.place.row_major { ROW_MAJOR } else { COLUMN_MAJOR }];
            let words = numbers.map(|number| nodes.word(number.into()));
            Some(nodes.list(&words))
        }
        _ => None,
    };
    let used = field.is_used.then(|| {
        let value = nodes.number(bitcode::Type::Integer(1), 1);
        nodes.value(value)
    });
    let others = [(tag::MATRIX, matrix), (tag::USED, used), (tag::BIT_FIELDS, bit_fields(nodes, field, component))];
    let numbers = [(tag::OFFSET, Some(field.offset)), (tag::COMPONENT, component), (tag::VECTOR, vector_length(field))];
    tagged(nodes, field.name, &numbers, &others)
}

fn bit_fields(nodes: &mut Nodes, field: &Field, component: Option<u32>) -> Option<Link> {
    let mut items = field.member?.decoration(decoration::BIT_FIELDS)?.as_list()?.iter();
    let (mut list, mut offset) = (Vec::new(), 0u32);
    while let (Some(name), Some(width)) = (items.next(), items.next()) {
        let numbers = [(tag::OFFSET, Some(offset)), (tag::COMPONENT, component), (tag::BIT_WIDTH, width.as_number())];
        list.push(tagged(nodes, name.as_text()?, &numbers, &[]));
        offset = offset.saturating_add(width.as_number()?);
    }
    Some(nodes.list(&list))
}

/// The name and the values that are there, each after its tag.
fn tagged(nodes: &mut Nodes, name: &str, numbers: &[(u32, Option<u32>)], others: &[(u32, Option<Link>)]) -> Link {
    let mut operands = smallvec::SmallVec::<[Link; 12]>::from_slice(&[nodes.word(tag::NAME.into()), nodes.text(name)]);
    for &(tag, number) in numbers {
        operands.extend(number.into_iter().flat_map(|number| [tag, number]).map(|word| nodes.word(word.into())));
    }
    for &(tag, other) in others {
        operands.extend(other.into_iter().flat_map(|other| [nodes.word(tag.into()), other]));
    }
    nodes.list(&operands)
}
