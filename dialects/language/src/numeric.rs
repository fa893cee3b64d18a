//! Scalar, vector and matrix types, and sets of scalar types.

use crate::{Keyword, Scalar};
use std::fmt;

/// How many components a numeric value has, and how they are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Rows, then columns.
    Matrix(u8, u8),
}

impl Shape {
    /// A vector as the IR has it, where a vector of one is its scalar.
    pub const fn vector(length: u8) -> Self {
        if length == 1 { Self::Scalar } else { Self::Vector(length) }
    }

    /// The number of components. Those of a matrix are counted row by row.
    pub const fn count(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vector(length) => length as usize,
            Self::Matrix(rows, columns) => rows as usize * columns as usize,
        }
    }
}

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    pub shape: Shape,
}

impl fmt::Display for Numeric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shape {
            Shape::Scalar => write!(formatter, "{}", self.scalar),
            Shape::Vector(length) => write!(formatter, "{}{length}", self.scalar),
            Shape::Matrix(rows, columns) => write!(formatter, "{}{rows}x{columns}", self.scalar),
        }
    }
}

/// A set of scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalars(u16);

impl Scalars {
    /// `bool` alone.
    pub const BOOL: Self = Self::of(&[Scalar::Bool]);
    /// The signed integers.
    pub const SIGNED: Self = Self::of(&[Scalar::I16, Scalar::I32, Scalar::I64]);
    /// The unsigned integers.
    pub const UNSIGNED: Self = Self::of(&[Scalar::U16, Scalar::U32, Scalar::U64]);
    /// All integers, but not `bool`.
    pub const INTEGER: Self = Self::SIGNED.union(Self::UNSIGNED);
    /// All floats.
    pub const FLOAT: Self = Self::of(&[Scalar::F16, Scalar::F32, Scalar::F64]);
    /// All but `bool`.
    pub const NUMBER: Self = Self::INTEGER.union(Self::FLOAT);
    /// Every scalar type.
    pub const ANY: Self = Self::NUMBER.union(Self::BOOL);

    /// The set of these types.
    pub const fn of(scalars: &[Scalar]) -> Self {
        match scalars {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16).union(Self::of(rest)),
        }
    }

    /// The types that are in either set.
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether a type is in the set.
    pub const fn contains(self, scalar: Scalar) -> bool {
        self.0 >> scalar as u16 & 1 != 0
    }

    /// The types, in the order of their declaration.
    pub fn iter(self) -> impl Iterator<Item = Scalar> {
        Scalar::ALL.iter().copied().filter(move |&scalar| self.contains(scalar))
    }

    /// The member that an argument of type `scalar` converts to: itself, or else one of its kind, of 32 bits if
    /// nothing as wide as it is there.
    pub fn closest(self, scalar: Scalar) -> Option<Scalar> {
        self.iter().min_by_key(|&member| {
            let other_kind = member.is_float() != scalar.is_float();
            let same_width = !other_kind && member.bits() == scalar.bits();
            let other_sign = member.is_unsigned_integer() != scalar.is_unsigned_integer();
            (other_kind, !same_width, member.bits() != 32, other_sign)
        })
    }
}
