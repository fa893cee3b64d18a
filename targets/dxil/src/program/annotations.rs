//! `dx.typeAnnotations`: what the source said of the structs in buffers, and their LLVM types do not.

use super::{Node, Program, component};
use crate::bitcode::{Module, Type, TypeId};
use crate::error::Result;
use hlsl_language::{Normalization, Scalar};
use rustc_hash::FxHashMap;

/// The keys of a field's list of tagged values.
pub(crate) mod tag {
    pub(crate) const MATRIX: u32 = 2;
    pub(crate) const OFFSET: u32 = 3;
    pub(crate) const NAME: u32 = 6;
    pub(crate) const COMPONENT: u32 = 7;
    pub(crate) const USED: u32 = 9;
    pub(crate) const BIT_FIELDS: u32 = 11;
    pub(crate) const BIT_WIDTH: u32 = 12;
    pub(crate) const VECTOR: u32 = 13;
}

/// What the list of structs starts with. That of functions starts with 1.
pub(crate) const STRUCTS: u32 = 0;
pub(crate) const ROW_MAJOR: u32 = 1;
pub(crate) const COLUMN_MAJOR: u32 = 2;

/// The annotation of a struct.
pub struct Struct<'m> {
    /// In a constant buffer.
    pub size: u32,
    pub fields: Vec<Field<'m>>,
}

/// The annotation of a member.
pub struct Field<'m> {
    pub name: &'m str,
    pub ty: TypeId,
    /// In a constant buffer.
    pub offset: u32,
    pub component: Option<(Scalar, Option<Normalization>)>,
    pub matrix: Option<Matrix>,
    /// Whether the code reads this variable of a constant buffer.
    pub used: bool,
    /// The name, the first bit and the width of each.
    pub bit_fields: Vec<(&'m str, u32, u32)>,
}

/// The shape and orientation of a member that is a matrix.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub rows: u32,
    pub columns: u32,
    pub row_major: bool,
}

/// The annotations of a module, and how its types lie in a structured buffer.
pub struct Annotations<'m> {
    module: &'m Module,
    structs: FxHashMap<TypeId, Struct<'m>>,
    /// The size and alignment of each type.
    extents: Vec<(u32, u32)>,
}

impl<'m> Annotations<'m> {
    /// Reads those of a module, whose description `program` is.
    pub fn read(module: &'m Module, program: &Program) -> Result<Self> {
        let mut this = Self { module, structs: FxHashMap::default(), extents: Vec::new() };
        for ty in &module.types {
            this.extents.push(this.extent(ty, if program.native_16bit() { 2 } else { 4 }));
        }
        for list in Node::named(module, "dx.typeAnnotations").filter(|list| list.word(0) == Ok(STRUCTS)) {
            for index in (1..list.len()).step_by(2) {
                let (Some(value), node) = (list.value(index), list.node(index + 1)) else { continue };
                let fields = module.ty(value.ty).parts().zip(node.nodes().skip(1));
                let mut fields: Vec<_> = fields.map(|(ty, node)| Field::read(ty, node)).collect::<Result<_>>()?;
                // Use is recorded only among several variables, and only from validator 1.5 on.
                if fields.len() == 1 || ([1, 0]..[1, 5]).contains(&program.validator) {
                    fields.iter_mut().for_each(|field| field.used = true);
                }
                this.structs.insert(value.ty, Struct { size: node.word(0)?, fields });
            }
        }
        this.check_size(program).map(|()| this)
    }

    /// Checks that the members of the buffers can be listed, though a struct may be a member many times over.
    fn check_size(&self, program: &Program) -> Result<()> {
        let mut sizes: Vec<usize> = Vec::new();
        for (id, ty) in (0..).zip(&self.module.types) {
            let fields = self.of(id).into_iter().flat_map(|it| &it.fields);
            let names = fields.flat_map(|field| field.bit_fields.iter().map(|bits| bits.0).chain([field.name]));
            let own = names.chain([self.source_name(id)]).map(|name| size_of::<&str>() + name.len());
            sizes.push(ty.parts().map(|part| sizes[part as usize]).chain(own).fold(0, usize::saturating_add));
        }
        let budget = super::node::budget_for(self.module);
        program.resources.iter().try_for_each(|resource| budget.spend(sizes[resource.symbol.ty as usize]))
    }

    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// The name of a struct, without what DXC puts before it.
    pub fn source_name(&self, ty: TypeId) -> &'m str {
        let Type::Struct { name: Some(name), .. } = self.module.ty(ty) else { return "" };
        let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
        prefixes.into_iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name))
    }

    /// The annotation of a struct, if it has one.
    pub fn of(&self, ty: TypeId) -> Option<&Struct<'m>> {
        self.structs.get(&ty)
    }

    /// The bytes that a type takes in a structured buffer.
    pub fn size(&self, ty: TypeId) -> u32 {
        self.extents[ty as usize].0
    }

    /// Where each field of a struct lies in a structured buffer.
    pub fn offsets(&self, ty: TypeId) -> Vec<u32> {
        self.lay_out(self.module.ty(ty)).0
    }

    /// The offsets of the fields, and their end.
    fn lay_out(&self, structure: &Type) -> (Vec<u32>, u32) {
        let mut end = 0;
        let place = |field| {
            let (size, alignment) = self.extents[field as usize];
            let offset = round_up(end, alignment);
            end = offset.saturating_add(size);
            offset
        };
        (structure.parts().map(place).collect(), end)
    }

    fn extent(&self, ty: &Type, narrowest: u32) -> (u32, u32) {
        let alignment = ty.parts().map(|part| self.extents[part as usize].1).max().unwrap_or(1);
        let repeated = |count: u64, element| count.saturating_mul(self.size(element).into()).try_into();
        match *ty {
            Type::Integer(16) | Type::Float(16) => (narrowest, narrowest),
            Type::Integer(64) | Type::Float(64) => (8, 8),
            Type::Array(length, element) => (repeated(length, element).unwrap_or(u32::MAX), alignment),
            Type::Vector(length, element) => (repeated(length.into(), element).unwrap_or(u32::MAX), alignment),
            Type::Struct { .. } => (round_up(self.lay_out(ty).1, alignment), alignment),
            _ => (4, 4),
        }
    }

    /// The lengths of the arrays that a field is declared as, and the type of an element. The arrays that hold the
    /// vectors of a matrix belong to the element.
    pub fn dimensions(&self, field: &Field) -> (Vec<u32>, TypeId) {
        let (mut lengths, mut types) = (Vec::new(), vec![field.ty]);
        while let Type::Array(length, element) = *self.module.ty(types[lengths.len()]) {
            lengths.push(length.try_into().unwrap_or(u32::MAX));
            types.push(element);
        }
        if let Some(matrix) = field.matrix {
            let mut scalars = match *self.module.ty(types[lengths.len()]) {
                Type::Vector(length, _) => length,
                Type::Struct { .. } => u32::MAX,
                _ => 1,
            };
            while let Some(length) = lengths.pop_if(|_| scalars < matrix.rows * matrix.columns) {
                scalars = scalars.saturating_mul(length);
            }
        }
        let element = types[lengths.len()];
        (lengths, element)
    }
}

fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl<'m> Field<'m> {
    fn read(ty: TypeId, node: Node<'m>) -> Result<Self> {
        let name = |node: Node<'m>| node.tagged(tag::NAME).map_or(Ok(""), |name| name.text(0));
        let matrix = |list: Node| {
            let [rows, columns, orientation] = list.node(0).words()?;
            Ok(Matrix { rows: rows.clamp(1, 4), columns: columns.clamp(1, 4), row_major: orientation == ROW_MAJOR })
        };
        let number = |node: Node, tag| node.tagged_word(tag).map(Option::unwrap_or_default);
        let bit_field = |node| Ok((name(node)?, number(node, tag::OFFSET)?, number(node, tag::BIT_WIDTH)?));
        let bit_fields = node.tagged(tag::BIT_FIELDS).into_iter().flat_map(|list| list.node(0).nodes());
        Ok(Self {
            name: name(node)?,
            ty,
            offset: number(node, tag::OFFSET)?,
            component: node.tagged_word(tag::COMPONENT)?.and_then(|number| component(number).ok()),
            matrix: node.tagged(tag::MATRIX).map(matrix).transpose()?,
            used: node.tagged_word(tag::USED)? == Some(1),
            bit_fields: bit_fields.map(bit_field).collect::<Result<_>>()?,
        })
    }
}
