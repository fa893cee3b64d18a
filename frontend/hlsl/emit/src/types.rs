//! Types, and the decorations of members.

use crate::inline_spirv::{decoration_list, inline_type};
use hlsl_dialect::decoration;
use hlsl_ir::{Attribute, Context, Member, Type};
use hlsl_resource_dialect::{Handle, NodeObject};
use hlsl_sema::tree::{self, Interface, Program, Shape};

pub(crate) struct Types<'c, 'p> {
    context: &'c Context,
    program: &'p Program<'p>,
    /// By the number of the tree's type.
    known: Vec<Option<Type<'c>>>,
}

impl<'c, 'p> Types<'c, 'p> {
    pub(crate) fn new(context: &'c Context, program: &'p Program<'p>) -> Self {
        Self { context, program, known: Vec::new() }
    }

    /// The type of something that is not `void`.
    pub(crate) fn get(&mut self, ty: tree::Type) -> Type<'c> {
        self.unless_void(ty).expect("the checker lets no value be void")
    }

    pub(crate) fn unless_void(&mut self, ty: tree::Type) -> Option<Type<'c>> {
        if self.known.len() <= ty.index() {
            self.known.resize(ty.index() + 1, None);
        }
        if self.known[ty.index()].is_none() {
            self.known[ty.index()] = self.convert(ty);
        }
        self.known[ty.index()]
    }

    fn convert(&mut self, ty: tree::Type) -> Option<Type<'c>> {
        let context = self.context;
        Some(match self.program.shape(ty) {
            Shape::Void => return None,
            Shape::Scalar(scalar) => context.scalar(scalar),
            Shape::Vector(scalar, length) => context.vector(scalar, length),
            Shape::Matrix { scalar, rows, columns } => context.matrix(scalar, rows, columns),
            Shape::Array { element, length } => context.array(self.get(element), length),
            Shape::Struct(id) => {
                let structure = self.program.structure(id);
                context.structure(structure.name, structure.members.iter().map(|member| self.member(member)))
            }
            Shape::Node(tree::NodeObject { kind, record }) => {
                NodeObject { kind, record: record.map(|record| self.get(record)) }
                    .ty(context, hlsl_ir::Dialect::Resource)
            }
            Shape::Spirv(id) => inline_type(context, self, self.program.spirv_type(id)),
            Shape::Resource(tree::Resource { kind, access, element, row_major, samples, feedback }) => {
                let element = element.map(|element| self.get(element));
                Handle { kind, access, element, row_major, samples, stride: 0, feedback }.ty(context)
            }
        })
    }

    fn member(&mut self, member: &tree::Member<'_>) -> Member<'c> {
        let decorations = Decorations::new(self.context, &member.interface)
            .flag(decoration::BASE, member.is_base)
            .flag(decoration::ROW_MAJOR, member.row_major)
            .flag(decoration::PRECISE, member.precise)
            .flag(decoration::VECTOR_OF_ONE, member.is_vector_of_one)
            .bit_fields(member.bit_fields)
            .number(decoration::PACK_OFFSET, member.pack_offset)
            .number(decoration::PAYLOAD_ACCESS, member.payload_access.map(|access| access.0))
            .number(decoration::VULKAN_OFFSET, member.vulkan_offset);
        decorations.member(member.name, self.get(member.ty))
    }
}

/// Collects the decorations of a member.
pub(crate) struct Decorations<'c> {
    context: &'c Context,
    entries: Vec<(&'static str, Attribute<'c>)>,
}

impl<'c> Decorations<'c> {
    pub(crate) fn new(context: &'c Context, interface: &Interface<'_>) -> Self {
        let interpolation = interface.interpolation;
        Self {
            context,
            entries: Vec::from_iter(
                decoration_list(context, interface.decorations).map(|list| (decoration::SPIRV, list)),
            ),
        }
        .text(decoration::SEMANTIC, interface.semantic)
        .flag(decoration::LINEAR, interpolation.linear)
        .flag(decoration::NO_INTERPOLATION, interpolation.no_interpolation)
        .flag(decoration::NO_PERSPECTIVE, interpolation.no_perspective)
        .flag(decoration::CENTROID, interpolation.centroid)
        .flag(decoration::SAMPLE, interpolation.sample)
        .number(decoration::LOCATION, interface.location)
        .number(decoration::INDEX, interface.index)
        .text(decoration::BUILTIN, interface.builtin)
    }

    pub(crate) fn flag(mut self, name: &'static str, is_set: bool) -> Self {
        self.entries.extend(is_set.then(|| (name, self.context.unit())));
        self
    }

    pub(crate) fn ty(mut self, name: &'static str, ty: Type<'c>) -> Self {
        self.entries.push((name, ty.into()));
        self
    }

    fn number(mut self, name: &'static str, number: Option<u32>) -> Self {
        self.entries.extend(number.map(|number| (name, self.context.integer(number.into()))));
        self
    }

    fn bit_fields(mut self, fields: &[(&str, u32)]) -> Self {
        let context = self.context;
        let items = fields.iter().flat_map(|&(name, width)| [context.text(name), context.integer(width.into())]);
        self.entries.extend((!fields.is_empty()).then(|| (decoration::BIT_FIELDS, context.list(items))));
        self
    }

    fn text(mut self, name: &'static str, text: Option<&str>) -> Self {
        self.entries.extend(text.map(|text| (name, self.context.text(text))));
        self
    }

    pub(crate) fn member(self, name: &str, ty: Type<'c>) -> Member<'c> {
        Member::new(name, ty, self.entries)
    }
}
