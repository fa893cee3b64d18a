//! Types as they are at run time.

use super::{Interface, StructId, Type};
use hlsl_language::ray::PayloadAccess;
use hlsl_language::{Access, Feedback, ResourceKind, Scalar};
use hlsl_syntax::Span;

/// What a [`Type`] is at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Void,
    /// A scalar, or a vector of one.
    Scalar(Scalar),
    /// A vector of two to four.
    Vector(Scalar, u32),
    /// A matrix of one to four logical rows and columns.
    Matrix {
        scalar: Scalar,
        rows: u32,
        columns: u32,
    },
    /// Only an array of resources can lack a length.
    Array {
        element: Type,
        length: Option<u32>,
    },
    Struct(StructId),
    Resource(Resource),
    Node(NodeObject),
    Spirv(super::SpirvTypeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub kind: ResourceKind,
    pub access: Access,
    /// The texel, the element of a structured buffer, or the struct of a constant or texture buffer.
    pub element: Option<Type>,
    /// Whether an element that is a matrix, or an array of them, is stored row by row.
    pub row_major: bool,
    /// The declared sample count of a multisampled texture, or 0.
    pub samples: u32,
    pub feedback: Option<Feedback>,
}

/// The input of a node of a work graph, an output, or records that an output has given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeObject {
    pub kind: hlsl_language::node::NodeKind,
    pub record: Option<Type>,
}

#[derive(Clone, Debug)]
pub struct Struct<'a> {
    /// Qualified, and with template arguments. The struct of a `cbuffer` has the buffer's name.
    pub name: &'a str,
    pub span: Span,
    /// Base classes come first. A run of bit-fields is one integer member.
    pub members: Vec<Member<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: Type,
    pub is_base: bool,
    /// Whether a matrix, or an array of them, is stored row by row. False for other types.
    pub row_major: bool,
    pub precise: bool,
    /// Whether it is declared as a vector of one component, or an array of them. Only reflection tells that from a scalar.
    pub is_vector_of_one: bool,
    /// The name and width of each bit-field that it holds, from its lowest bit up.
    pub bit_fields: &'a [(&'a str, u32)],
    /// In bytes: `packoffset`, or `register(cN)` in `$Globals`.
    pub pack_offset: Option<u32>,
    /// `[[vk::offset]]`, in bytes.
    pub vulkan_offset: Option<u32>,
    /// Every member of a `[raypayload]` struct has this, where the qualifiers are heeded. One that is such a struct
    /// itself allows nothing, since its own members decide.
    pub payload_access: Option<PayloadAccess>,
    pub interface: Interface<'a>,
}
