//! Types as they are spelt.

use super::{Enum, Expression, Path, Record};
use crate::{NumericName, Span};
use hlsl_language::{Keyword, keywords};

/// A base type with its modifiers and array dimensions.
///
/// The dimensions of a declarator are part of its type: in `float a[2], b;` each variable has its own `Type`.
#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub kind: TypeKind<'a>,
    /// Every modifier around the base type, storage classes and parameter directions too.
    pub modifiers: Modifiers,
    /// Outermost first. `None` is `[]`.
    pub dimensions: &'a [Option<&'a Expression<'a>>],
    /// The `#pragma pack_matrix` in force here, if there has been one.
    pub pack_matrix: Option<Orientation>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind<'a> {
    Void,
    /// `float4`, unless the program has declared that name. `unsigned` alone is `int` with [`Modifier::Unsigned`].
    Numeric(NumericName),
    /// Any other name, also after `typename`, or after `struct`, `class` or `enum` without a body.
    Named(&'a Path<'a>),
    /// `struct S { … }`. All the declarators of one declaration share the node: define it once, by its address.
    Record(&'a Record<'a>),
    /// `enum E { … }`, shared as a record is.
    Enum(&'a Enum<'a>),
    /// `__decltype(expression)`.
    Decltype(&'a Expression<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    RowMajor,
    ColumnMajor,
}

keywords! {
    /// A word that may stand around a type. The parser does not check where each makes sense.
    pub enum Modifier {
        Const = "const",
        Volatile = "volatile",
        Static = "static",
        Extern = "extern",
        Inline = "inline",
        Export = "export",
        Uniform = "uniform",
        Shared = "shared",
        GroupShared = "groupshared",
        GloballyCoherent = "globallycoherent",
        Precise = "precise",
        Unsigned = "unsigned",
        RowMajor = "row_major",
        ColumnMajor = "column_major",
        Snorm = "snorm",
        Unorm = "unorm",
        In = "in",
        Out = "out",
        InOut = "inout",
        Linear = "linear",
        Centroid = "centroid",
        NoInterpolation = "nointerpolation",
        NoPerspective = "noperspective",
        Sample = "sample",
        Center = "center",
        Point = "point",
        Line = "line",
        Triangle = "triangle",
        LineAdjacent = "lineadj",
        TriangleAdjacent = "triangleadj",
        Indices = "indices",
        Vertices = "vertices",
        Primitives = "primitives",
        Payload = "payload",
    }
}

/// A set of [`Modifier`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(u64);

impl Modifiers {
    pub const fn contains(self, modifier: Modifier) -> bool {
        self.0 >> modifier as u32 & 1 != 0
    }

    pub const fn with(self, modifier: Modifier) -> Self {
        Self(self.0 | 1 << modifier as u32)
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Modifier> {
        Modifier::ALL.iter().copied().filter(move |&modifier| self.contains(modifier))
    }
}
