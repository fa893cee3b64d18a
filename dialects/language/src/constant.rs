//! Scalar constants, with the conversions and the arithmetic that a shader would do at run time.

use crate::Scalar;
use half::f16;
use std::{cmp::Ordering, fmt};

/// A value of a scalar type. Two are equal when their bits are, so a NaN equals itself and 0.0 is not -0.0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Constant {
    scalar: Scalar,
    bits: u64,
}

impl Constant {
    /// Keeps as many low bits as the type has. A float is given by its own IEEE encoding.
    pub const fn from_bits(scalar: Scalar, bits: u64) -> Self {
        Self { scalar, bits: bits & (u64::MAX >> (64 - scalar.bits())) }
    }

    /// 0, or false.
    pub const fn zero(scalar: Scalar) -> Self {
        Self { scalar, bits: 0 }
    }

    /// A `bool`.
    pub const fn from_bool(value: bool) -> Self {
        Self { scalar: Scalar::Bool, bits: value as u64 }
    }

    /// Converts an integer: other integers wrap, and floats round to nearest.
    pub fn from_i64(scalar: Scalar, value: i64) -> Self {
        Self::from_integer(scalar, value.into())
    }

    /// Converts an integer: other integers wrap, and floats round to nearest.
    pub fn from_u64(scalar: Scalar, value: u64) -> Self {
        Self::from_integer(scalar, value.into())
    }

    fn from_integer(scalar: Scalar, value: i128) -> Self {
        match scalar {
            Scalar::Bool => Self::from_bool(value != 0),
            Scalar::F32 => Self::from_bits(scalar, (value as f32).to_bits().into()),
            Scalar::F16 | Scalar::F64 => Self::from_f64(scalar, value as f64),
            _ => Self::from_bits(scalar, value as u64),
        }
    }

    /// Converts a float as Direct3D does: floats round to nearest; integers truncate and saturate, and NaN is 0.
    pub fn from_f64(scalar: Scalar, value: f64) -> Self {
        let bits = match scalar {
            Scalar::Bool => (value != 0.0).into(),
            Scalar::I16 => value as i16 as u64,
            Scalar::U16 => (value as u16).into(),
            Scalar::I32 => value as i32 as u64,
            Scalar::U32 => (value as u32).into(),
            Scalar::I64 => value as i64 as u64,
            Scalar::U64 => value as u64,
            Scalar::F16 => round_to_half(value).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            Scalar::F64 => value.to_bits(),
        };
        Self::from_bits(scalar, bits)
    }

    /// The value's type.
    pub const fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The encoding, extended with zeros.
    pub const fn bits(self) -> u64 {
        self.bits
    }

    /// The value as a cast to `bool` gives it.
    pub fn to_bool(self) -> bool {
        if self.scalar.is_float() { self.to_f64() != 0.0 } else { self.bits != 0 }
    }

    /// The value as a cast to `int64_t` gives it.
    pub fn to_i64(self) -> i64 {
        if self.scalar.is_float() { self.to_f64() as i64 } else { self.integer() as i64 }
    }

    /// The value as a cast to `double` gives it.
    pub fn to_f64(self) -> f64 {
        match self.scalar {
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64(),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            _ => self.integer() as f64,
        }
    }

    /// The value of an integer or a `bool`.
    pub(crate) fn integer(self) -> i128 {
        let unused = 64 - self.scalar.bits();
        if self.scalar.is_signed_integer() { ((self.bits << unused) as i64 >> unused).into() } else { self.bits.into() }
    }

    /// Converts the value, as an HLSL cast does.
    pub fn cast(self, scalar: Scalar) -> Self {
        if scalar == self.scalar {
            self
        } else if self.scalar.is_float() {
            Self::from_f64(scalar, self.to_f64())
        } else {
            Self::from_integer(scalar, self.integer())
        }
    }

    /// Compares the values of two constants of one type. A NaN is unordered.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        if self.scalar.is_float() {
            self.to_f64().partial_cmp(&other.to_f64())
        } else {
            Some(self.integer().cmp(&other.integer()))
        }
    }

    /// Computes with more precision and rounds or wraps once, which is exact for the four basic operations.
    pub(crate) fn combine(
        self,
        other: Self,
        float: fn(f64, f64) -> f64,
        integer: fn(i128, i128) -> Option<i128>,
    ) -> Option<Self> {
        if self.scalar.is_float() {
            Some(self.with_float(float(self.to_f64(), other.to_f64())))
        } else {
            integer(self.integer(), other.integer()).map(|value| Self::from_integer(self.scalar, value))
        }
    }

    /// A computed float of this type. Hosts differ in the NaNs that they make, and the output must not.
    pub(crate) fn with_float(self, value: f64) -> Self {
        const QUIET_NAN: f64 = f64::from_bits(0x7ff8 << 48);
        Self::from_f64(self.scalar, if value.is_nan() { QUIET_NAN } else { value })
    }

    pub(crate) const fn with_bits(self, bits: u64) -> Self {
        Self::from_bits(self.scalar, bits)
    }
}

/// Goes through `f32` rounded to odd, so that rounding twice gives what rounding once would.
fn round_to_half(value: f64) -> f16 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return f16::from_f32(nearest);
    }
    let truncated = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f16::from_f32(f32::from_bits(truncated | 1))
}

impl fmt::Display for Constant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scalar {
            Scalar::Bool => write!(formatter, "{}", self.to_bool()),
            Scalar::F16 | Scalar::F32 => write!(formatter, "{:?}", self.to_f64() as f32),
            Scalar::F64 => write!(formatter, "{:?}", self.to_f64()),
            _ => write!(formatter, "{}", self.integer()),
        }
    }
}

impl fmt::Debug for Constant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}({self})", self.scalar)
    }
}
