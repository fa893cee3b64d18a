//! The table of types.

use crate::numeric::{Basic, Form, Numeric};
use crate::tree::{Resource, Shape, SpirvType, SpirvTypeId, Struct, StructId, Type};
use hlsl_language::{Scalar, Topology};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Void,
    String,
    Numeric(Numeric),
    Enum {
        number: u32,
        underlying: Basic,
        scoped: bool,
    },
    Array {
        element: Type,
        length: Option<u32>,
    },
    Struct(StructId),
    Resource(Resource),
    Node(crate::tree::NodeObject),
    Spirv(SpirvTypeId),
    /// `InputPatch` or `OutputPatch`.
    Patch {
        element: Type,
        length: u32,
        is_output: bool,
    },
    /// `PointStream`, `LineStream` or `TriangleStream`.
    Stream {
        vertex: Type,
        topology: Topology,
    },
    RayQuery {
        flags: u32,
    },
    /// An entry of a descriptor heap, until it is converted to a resource.
    Descriptor {
        sampler: bool,
    },
}

impl Type {
    pub(crate) const VOID: Self = Self(Numeric::COUNT);
    pub(crate) const STRING: Self = Self(Numeric::COUNT + 1);
    const FIRST_INTERNED: u32 = Numeric::COUNT + 2;

    pub(crate) const BOOL: Self = Self::scalar(Basic::Bool);
    pub(crate) const INT: Self = Self::scalar(Basic::Int);
    pub(crate) const UINT: Self = Self::scalar(Basic::Uint);
    pub(crate) const FLOAT: Self = Self::scalar(Basic::Float);

    pub(crate) const fn new(basic: Basic, form: Form) -> Self {
        Self(Numeric { basic, form }.number())
    }

    pub(crate) const fn scalar(basic: Basic) -> Self {
        Self::new(basic, Form::Scalar)
    }

    /// A vector, or the scalar if the length is 1.
    pub(crate) const fn vector(basic: Basic, length: u8) -> Self {
        Self::new(basic, if length == 1 { Form::Scalar } else { Form::Vector(length) })
    }

    pub(crate) fn numeric(self) -> Option<Numeric> {
        (self.0 < Numeric::COUNT).then(|| Numeric::from_number(self.0))
    }
}

#[derive(Default)]
pub(crate) struct Types<'a> {
    interned: IndexSet<Kind, FxBuildHasher>,
    pub(crate) structs: Vec<Struct<'a>>,
    pub(crate) spirv: Vec<SpirvType>,
}

impl<'a> Types<'a> {
    pub(crate) fn intern(&mut self, kind: Kind) -> Type {
        match kind {
            Kind::Void => Type::VOID,
            Kind::String => Type::STRING,
            Kind::Numeric(numeric) => Type(numeric.number()),
            _ => Type(Type::FIRST_INTERNED + self.interned.insert_full(kind).0 as u32),
        }
    }

    pub(crate) fn kind(&self, ty: Type) -> Kind {
        match ty {
            Type::VOID => Kind::Void,
            Type::STRING => Kind::String,
            _ => ty.numeric().map_or_else(|| self.interned[(ty.0 - Type::FIRST_INTERNED) as usize], Kind::Numeric),
        }
    }

    pub(crate) fn shape(&self, ty: Type) -> Shape {
        match self.kind(ty) {
            Kind::Void | Kind::String | Kind::Descriptor { .. } => Shape::Void,
            Kind::Numeric(Numeric { basic, form }) => match form {
                Form::Scalar | Form::Vector(1) => Shape::Scalar(basic.scalar()),
                Form::Vector(length) => Shape::Vector(basic.scalar(), length.into()),
                Form::Matrix(rows, columns) => {
                    Shape::Matrix { scalar: basic.scalar(), rows: rows.into(), columns: columns.into() }
                }
            },
            Kind::Enum { underlying, .. } => Shape::Scalar(underlying.scalar()),
            Kind::Array { element, length } => Shape::Array { element, length },
            Kind::Patch { element, length, .. } => Shape::Array { element, length: Some(length) },
            Kind::Stream { .. } | Kind::RayQuery { .. } => Shape::Scalar(Scalar::U32),
            Kind::Node(object) => Shape::Node(object),
            Kind::Spirv(id) => Shape::Spirv(id),
            Kind::Struct(id) => Shape::Struct(id),
            Kind::Resource(resource) => Shape::Resource(resource),
        }
    }

    pub(crate) fn structure(&self, id: StructId) -> &Struct<'a> {
        &self.structs[id.index()]
    }
}
