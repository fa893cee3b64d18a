//! The scalar types that values have at run time.

use crate::keywords;

keywords! {
    /// A scalar type. Without [`Options::native_16bit`](crate::Options), the 16-bit ones are the minimum-precision
    /// types: a target may compute them with more bits, and they take 32 bits in buffers.
    pub enum Scalar {
        Bool = "bool",
        I16 = "int16_t",
        U16 = "uint16_t",
        I32 = "int",
        U32 = "uint",
        I64 = "int64_t",
        U64 = "uint64_t",
        F16 = "half",
        F32 = "float",
        F64 = "double",
    }
}

impl Scalar {
    /// The width in a register.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    /// The bytes that it takes in memory. A `bool` takes four, and so does a minimum-precision type.
    pub const fn stored_size(self, native_16bit: bool) -> u32 {
        match self.bits() {
            16 if native_16bit => 2,
            64 => 8,
            _ => 4,
        }
    }

    /// Whether it is a float of any width.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether it is an integer with a sign.
    pub const fn is_signed_integer(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64)
    }

    /// Whether it is an integer with no sign. `bool` is none.
    pub const fn is_unsigned_integer(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64)
    }

    /// Whether it is an integer of either kind.
    pub const fn is_integer(self) -> bool {
        self.is_signed_integer() || self.is_unsigned_integer()
    }

    /// The signed integer as wide as an integer. Any other type stays as it is.
    pub const fn signed(self) -> Self {
        match self {
            Self::U16 => Self::I16,
            Self::U32 => Self::I32,
            Self::U64 => Self::I64,
            _ => self,
        }
    }

    /// The unsigned integer as wide as this type is in memory, where a `bool` takes 32 bits.
    pub const fn unsigned(self) -> Self {
        match self.bits() {
            16 => Self::U16,
            64 => Self::U64,
            _ => Self::U32,
        }
    }
}
