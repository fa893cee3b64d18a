//! Upstream's types and attributes, read from their text, which is their stable form.

use hlsl_ir::{Op, Result, Value};
use hlsl_language::{Constant, Scalar};

/// More scalars than any register file holds.
const LARGEST_VECTOR: u64 = 4096;

/// A scalar, or a vector of them.
#[derive(Clone, PartialEq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub shape: Vec<u32>,
}

/// A memref. `None` stands for what is known only at run time.
#[derive(Clone, PartialEq)]
pub struct MemoryType {
    pub element: Numeric,
    pub sizes: Vec<Option<i64>>,
    /// The strides and the offset, unless the rows simply follow one another.
    pub layout: Option<(Vec<Option<i64>>, Option<i64>)>,
}

pub fn unsupported<T>(op: Op<'_>, what: impl std::fmt::Display) -> Result<T> {
    Err(op.error(format!("{what} cannot be imported")))
}

/// The sizes before the element type, and the rest.
fn dimensions(mut text: &str) -> (Vec<Option<i64>>, &str) {
    let mut sizes = Vec::new();
    while let Some((size, rest)) = text.split_once('x').filter(|(size, _)| *size == "?" || size.parse::<u32>().is_ok())
    {
        sizes.push(size.parse().ok());
        text = rest;
    }
    (sizes, text)
}

impl Numeric {
    fn parse(text: &str) -> Option<Self> {
        let (sizes, name) =
            text.strip_prefix("vector<").and_then(|rest| rest.strip_suffix('>')).map_or((Vec::new(), text), dimensions);
        let scalar = match name {
            "i1" => Scalar::Bool,
            "i16" => Scalar::U16,
            "i32" | "index" => Scalar::U32,
            "i64" => Scalar::U64,
            "f16" => Scalar::F16,
            "f32" => Scalar::F32,
            "f64" => Scalar::F64,
            _ => return None,
        };
        let shape: Vec<_> = sizes.into_iter().map(|size| size.map(|size| size as u32)).collect::<Option<_>>()?;
        let count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size.into()));
        (count <= LARGEST_VECTOR).then_some(Self { scalar, shape })
    }

    /// `op` is blamed for a type that is not supported.
    pub fn of(op: Op<'_>, value: Value<'_>) -> Result<Self> {
        Self::parse(&value.ty().to_string())
            .map_or_else(|| unsupported(op, format_args!("the type '{}'", value.ty())), Ok)
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product::<u32>() as usize
    }
}

impl MemoryType {
    fn parse(text: &str) -> Option<Self> {
        let (sizes, rest) = dimensions(text.strip_prefix("memref<")?.strip_suffix('>')?);
        let (element, details) = rest.split_once(", ").unwrap_or((rest, ""));
        let layout = details.strip_prefix("strided<[").and_then(|rest| rest.split_once(']')).map(|(strides, rest)| {
            let offset = rest.strip_prefix(", offset: ").map_or(Some(0), |rest| rest.split('>').next()?.parse().ok());
            (
                strides.split(", ").filter(|stride| !stride.is_empty()).map(|stride| stride.parse().ok()).collect(),
                offset,
            )
        });
        let element = Numeric::parse(element).filter(|_| !details.contains("affine_map"))?;
        Some(Self { element, sizes, layout })
    }

    /// `None` for a value that is no memref.
    pub fn of(op: Op<'_>, value: Value<'_>) -> Result<Option<Self>> {
        let text = value.ty().to_string();
        match Self::parse(&text) {
            None if text.starts_with("memref<") => unsupported(op, format_args!("the type '{text}'")),
            parsed => Ok(parsed),
        }
    }
}

/// The text of an attribute, or nothing.
pub fn text(op: Op<'_>, name: &str) -> String {
    op.upstream_attribute(name).map(|attribute| attribute.to_string()).unwrap_or_default()
}

/// The last word of an attribute such as `#gpu<dim x>`.
pub fn word(op: Op<'_>, name: &str) -> String {
    text(op, name).trim_end_matches('>').rsplit([' ', '<']).next().unwrap_or_default().to_owned()
}

pub fn number(op: Op<'_>, name: &str) -> Option<i64> {
    text(op, name).split(' ').next()?.parse().ok()
}

/// The numbers of an `array<i64: …>`. Upstream marks one that is an operand with the least `i64`.
pub fn numbers(op: Op<'_>, name: &str) -> Vec<Option<i64>> {
    let text = text(op, name);
    let list = text.split_once(": ").map_or("", |(_, list)| list.trim_end_matches('>'));
    list.split(", ")
        .filter_map(|number| number.parse().ok())
        .map(|number| (number != i64::MIN).then_some(number))
        .collect()
}

/// The operands in one of the groups that `operandSegmentSizes` counts.
pub fn segment<'c>(op: Op<'c>, index: usize) -> Vec<Value<'c>> {
    let sizes: Vec<_> = numbers(op, "operandSegmentSizes").into_iter().map(|size| size.unwrap_or(0) as usize).collect();
    op.each_operand().skip(sizes.iter().take(index).sum()).take(sizes.get(index).copied().unwrap_or(0)).collect()
}

/// The scalars of an `arith.constant`.
pub fn constants(op: Op<'_>) -> Result<Vec<Constant>> {
    let (ty, text) = (Numeric::of(op, op.value())?, text(op, "value"));
    let is_index = op.value().ty().to_string().contains("index");
    let scalar = |word: &str| match (word, word.strip_prefix("0x")) {
        ("true" | "false", _) => Some(Constant::from_bool(word == "true")),
        (_, Some(digits)) => Some(Constant::from_bits(ty.scalar, u64::from_str_radix(digits, 16).ok()?)),
        _ if ty.scalar.is_float() => Some(Constant::from_f64(ty.scalar, word.parse().ok()?)),
        _ => {
            let fits = |number: &i64| !is_index || (i32::MIN.into()..=u32::MAX.into()).contains(number);
            Some(Constant::from_i64(ty.scalar, word.parse().ok().filter(fits)?))
        }
    };
    let value = text.split(" : ").next().unwrap_or_default().trim_start_matches("dense<");
    let words = value.split(['[', ']', ',', ' ', '>']).filter(|word| !word.is_empty());
    match words.map(scalar).collect::<Option<Vec<_>>>() {
        Some(one) if one.len() == 1 => Ok(one.repeat(ty.count())),
        Some(all) if all.len() == ty.count() => Ok(all),
        _ => unsupported(op, format_args!("the constant '{text:.60}'")),
    }
}

/// The number that a value is, if an `arith.constant` gives it.
pub fn constant_number(value: Value<'_>) -> Option<u32> {
    let op = value.definition().filter(|op| op.name() == "arith.constant")?;
    number(op, "value")?.try_into().ok()
}
