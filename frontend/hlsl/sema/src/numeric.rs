//! Scalar, vector and matrix types as the language tells them apart, and the rules that relate them.

pub(crate) use hlsl_language::Shape as Form;
use hlsl_language::{Keyword, Scalar, keywords};
use hlsl_syntax::ScalarName;

keywords! {
    /// A scalar type. Several may be the same [`Scalar`] at run time, yet choose different overloads.
    pub(crate) enum Basic {
        Bool = "bool",
        LiteralInt = "literal int",
        Min12Int = "min12int",
        Min16Int = "min16int",
        Min16Uint = "min16uint",
        Int16 = "int16_t",
        Uint16 = "uint16_t",
        Int = "int",
        Uint = "uint",
        Int64 = "int64_t",
        Uint64 = "uint64_t",
        PackedInt8 = "int8_t4_packed",
        PackedUint8 = "uint8_t4_packed",
        LiteralFloat = "literal float",
        Min10Float = "min10float",
        Min16Float = "min16float",
        Float16 = "float16_t",
        /// `half` without 16-bit types.
        Half = "half",
        Float = "float",
        Double = "double",
    }
}

impl Basic {
    /// What a name means, or `None` for one that needs 16-bit types when they are off.
    pub(crate) fn named(name: ScalarName, native_16bit: bool) -> Option<Self> {
        use ScalarName::*;
        Some(match name {
            Bool => Self::Bool,
            Int | Int32 => Self::Int,
            Uint | Uint32 | Dword => Self::Uint,
            Int64 => Self::Int64,
            Uint64 => Self::Uint64,
            Float | Float32 => Self::Float,
            Double | Float64 => Self::Double,
            Int8Packed => Self::PackedInt8,
            Uint8Packed => Self::PackedUint8,
            Half | Float16 if native_16bit => Self::Float16,
            Int16 if native_16bit => Self::Int16,
            Uint16 if native_16bit => Self::Uint16,
            Half => Self::Half,
            Min10Float => Self::Min10Float,
            Min16Float => Self::Min16Float,
            Min12Int => Self::Min12Int,
            Min16Int => Self::Min16Int,
            Min16Uint => Self::Min16Uint,
            Int16 | Uint16 | Float16 => return None,
        })
    }

    /// The plainest type that is `scalar` at run time.
    pub(crate) fn of(scalar: Scalar, native_16bit: bool) -> Self {
        match (scalar, native_16bit) {
            (Scalar::Bool, _) => Self::Bool,
            (Scalar::I16, true) => Self::Int16,
            (Scalar::U16, true) => Self::Uint16,
            (Scalar::F16, true) => Self::Float16,
            (Scalar::I16, false) => Self::Min16Int,
            (Scalar::U16, false) => Self::Min16Uint,
            (Scalar::F16, false) => Self::Min16Float,
            (Scalar::I32, _) => Self::Int,
            (Scalar::U32, _) => Self::Uint,
            (Scalar::I64, _) => Self::Int64,
            (Scalar::U64, _) => Self::Uint64,
            (Scalar::F32, _) => Self::Float,
            (Scalar::F64, _) => Self::Double,
        }
    }

    /// Literals are computed in 64 bits until they meet another type.
    pub(crate) fn scalar(self) -> Scalar {
        match self {
            Self::Bool => Scalar::Bool,
            Self::Min12Int | Self::Min16Int | Self::Int16 => Scalar::I16,
            Self::Min16Uint | Self::Uint16 => Scalar::U16,
            Self::Int => Scalar::I32,
            Self::Uint | Self::PackedInt8 | Self::PackedUint8 => Scalar::U32,
            Self::LiteralInt | Self::Int64 => Scalar::I64,
            Self::Uint64 => Scalar::U64,
            Self::Min10Float | Self::Min16Float | Self::Float16 => Scalar::F16,
            Self::Half | Self::Float => Scalar::F32,
            Self::LiteralFloat | Self::Double => Scalar::F64,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        self.scalar().is_float()
    }

    pub(crate) fn is_integer(self) -> bool {
        self.scalar().is_integer()
    }

    pub(crate) fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    pub(crate) fn is_minimum_precision(self) -> bool {
        matches!(self, Self::Min12Int | Self::Min16Int | Self::Min16Uint | Self::Min10Float | Self::Min16Float)
    }

    /// What a literal becomes where nothing else decides.
    pub(crate) fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            other => other,
        }
    }

    /// The usual arithmetic conversion. Unlike C, it promotes nothing to `int`, and unsigned wins at any width.
    pub(crate) fn common(self, other: Self) -> Self {
        let (low, high) = (self.min(other), self.max(other));
        match (low, high) {
            _ if low == high => low,
            (Self::Bool, Self::LiteralInt) => Self::Int,
            (Self::LiteralInt, Self::LiteralFloat) => high,
            (Self::Bool | Self::LiteralInt, Self::PackedInt8 | Self::PackedUint8) => Self::Uint,
            (Self::LiteralInt | Self::LiteralFloat, _) => high,
            _ if high.is_float() => match (low, high) {
                (Self::Bool | Self::Min10Float | Self::Min16Float, Self::Half) => high,
                (_, Self::Half) => Self::Float,
                _ => high.concrete(),
            },
            (Self::Bool, _) => high,
            _ => {
                let (left, right) = (low.scalar(), high.scalar());
                let wider = if left.bits() > right.bits() { left } else { right };
                let unsigned = left.is_unsigned_integer() || right.is_unsigned_integer();
                Self::of(if unsigned { wider.unsigned() } else { wider }, !high.is_minimum_precision())
            }
        }
    }

    /// Whether `wider` holds every value of this type, in the sense of overload resolution.
    pub(crate) fn promotes_to(self, wider: Self) -> bool {
        match self {
            Self::Min10Float | Self::Min16Float | Self::Float16 | Self::Half | Self::Float => wider > self,
            Self::Int16 | Self::Uint16 => matches!(wider, Self::Int | Self::Uint | Self::Int64 | Self::Uint64),
            Self::Int | Self::Uint => matches!(wider, Self::Int64 | Self::Uint64),
            Self::Min12Int => matches!(wider, Self::Min16Int | Self::Int | Self::Int64),
            Self::Min16Int => matches!(wider, Self::Int | Self::Int64),
            Self::Min16Uint => matches!(wider, Self::Uint | Self::Uint64),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeric {
    pub(crate) basic: Basic,
    pub(crate) form: Form,
}

impl Numeric {
    const FORMS: u32 = 21;
    /// How many numeric types there are.
    pub(crate) const COUNT: u32 = Basic::ALL.len() as u32 * Self::FORMS;

    /// A number below [`Self::COUNT`], which spares these types a table.
    pub(crate) const fn number(self) -> u32 {
        let form = match self.form {
            Form::Scalar => 0,
            Form::Vector(length) => length,
            Form::Matrix(rows, columns) => 4 * rows + columns,
        };
        self.basic as u32 * Self::FORMS + form as u32
    }

    pub(crate) fn from_number(number: u32) -> Self {
        let form = match (number % Self::FORMS) as u8 {
            0 => Form::Scalar,
            length @ 1..=4 => Form::Vector(length),
            form => Form::Matrix((form - 1) / 4, (form - 1) % 4 + 1),
        };
        Self { basic: Basic::ALL[(number / Self::FORMS) as usize], form }
    }

    pub(crate) fn count(self) -> u8 {
        count(self.form)
    }
}

/// Rows and columns. A vector is one row.
pub(crate) fn extent(form: Form) -> (u8, u8) {
    match form {
        Form::Scalar => (1, 1),
        Form::Vector(length) => (1, length),
        Form::Matrix(rows, columns) => (rows, columns),
    }
}

pub(crate) fn count(form: Form) -> u8 {
    let (rows, columns) = extent(form);
    rows * columns
}

/// Whether one form converts to another, by a splat, a truncation or a change of shape.
pub(crate) fn converts(from: Form, to: Form) -> bool {
    if count(from) == 1 || count(to) == 1 {
        return true;
    }
    match (from, to) {
        (Form::Matrix(from_rows, from_columns), Form::Matrix(rows, columns)) => {
            rows <= from_rows && columns <= from_columns
        }
        (Form::Matrix(2.., 2..), _) | (_, Form::Matrix(2.., 2..)) => count(from) == count(to),
        _ => count(to) <= count(from),
    }
}

/// The form that the operands of a binary operator take: the larger if the smaller splats, and otherwise the smaller.
pub(crate) fn common_form(left: Form, right: Form) -> Option<Form> {
    let (larger, smaller) = if count(left) >= count(right) { (left, right) } else { (right, left) };
    if converts(smaller, larger) { Some(larger) } else { converts(larger, smaller).then_some(smaller) }
}
