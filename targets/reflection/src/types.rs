//! Types as they lie in buffers. All offsets, sizes and strides are in bytes.

use crate::is_default;
use serde::{Deserialize, Serialize};

/// The type of one number or `bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ScalarType {
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Float16,
    Float32,
    Float64,
    Min16Int,
    Min16Uint,
    Min16Float,
}

impl ScalarType {
    /// A `bool` and the minimum-precision types are stored in four bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 => 1,
            Self::Int16 | Self::Uint16 | Self::Float16 => 2,
            Self::Int64 | Self::Uint64 | Self::Float64 => 8,
            _ => 4,
        }
    }
}

/// A type with its layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Type {
    Scalar {
        scalar: ScalarType,
    },
    Vector {
        scalar: ScalarType,
        length: u32,
    },
    /// In HLSL's terms on both targets. The stride is between rows if it is `row_major`, and else between columns.
    Matrix {
        scalar: ScalarType,
        rows: u32,
        columns: u32,
        row_major: bool,
        stride: u32,
    },
    /// It has no length if it fills the rest of its buffer.
    Array {
        length: Option<u32>,
        stride: u32,
        element: Box<Type>,
    },
    Struct {
        name: String,
        members: Vec<Member>,
    },
}

impl Type {
    /// From its first byte to its last, without any padding after that.
    pub fn size(&self) -> u32 {
        let repeated = |count: u32, stride: u32, size| {
            count.checked_sub(1).map_or(0, |before| before.saturating_mul(stride).saturating_add(size))
        };
        match *self {
            Self::Scalar { scalar } => scalar.size(),
            Self::Vector { scalar, length } => length.saturating_mul(scalar.size()),
            Self::Matrix { scalar, rows, columns, row_major, stride } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                repeated(count, stride, length.saturating_mul(scalar.size()))
            }
            Self::Array { length, stride, ref element } => repeated(length.unwrap_or(0), stride, element.size()),
            Self::Struct { ref members, .. } => {
                members.iter().map(|member| member.offset.saturating_add(member.size)).max().unwrap_or(0)
            }
        }
    }

    /// The members of a struct, and none of any other type.
    pub fn members(&self) -> &[Member] {
        match self {
            Self::Struct { members, .. } => members,
            _ => &[],
        }
    }
}

/// A member of a struct, or a variable of a block of constants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    pub name: String,
    /// From the start of its struct.
    pub offset: u32,
    /// As [`Type::size`] gives it.
    pub size: u32,
    /// DXIL only: whether the code reads this variable of a `cbuffer`, a `tbuffer` or `$Globals`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub used: Option<bool>,
    /// DXIL only: the bit-fields that this integer holds, from its lowest bit up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bit_fields: Vec<BitField>,
    #[serde(rename = "type")]
    pub ty: Type,
}

impl Member {
    pub(crate) fn new(name: &str, offset: u32, ty: Type) -> Self {
        Self { name: name.to_owned(), offset, size: ty.size(), used: None, bit_fields: Vec::new(), ty }
    }
}

/// Some of the bits of an integer member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BitField {
    pub name: String,
    pub first_bit: u32,
    pub bits: u32,
}
