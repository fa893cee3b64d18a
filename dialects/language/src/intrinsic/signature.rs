//! The types that an intrinsic takes and gives.

use crate::{Numeric, Scalar, Scalars, Shape};
use smallvec::SmallVec;

/// The shapes that a parameter or result may have. All uses of a generic extent in a signature have one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Generic: a scalar, vector or matrix.
    Any,
    /// Generic: a scalar or vector.
    Vector,
    /// Generic: a matrix.
    Matrix,
    /// Generic: a matrix with as many rows as columns.
    Square,
    /// The generic matrix, transposed.
    Transposed,
    /// A vector of this length, or for 1 a scalar.
    Fixed(u8),
    /// One of the two operands of a matrix product, of any shape.
    Factor,
    /// The shape of the product of the two factors.
    Product,
}

/// The scalar type of a parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// One of [`Signature::scalars`], the same at each use.
    Generic,
    Fixed(Scalar),
    /// For a result: any type as wide as the generic one, chosen by whoever makes the operation.
    SameWidth,
}

/// The types that a parameter or result may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub element: Element,
    pub extent: Extent,
}

/// How a parameter is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// An operand.
    In,
    /// A further result of the operation, after the one that the function returns.
    Out,
    /// The memory that an atomic operation works on. Its type decides the generic type alone.
    Reference,
}

/// A parameter, as the HLSL function has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: &'static str,
    pub direction: Direction,
    pub pattern: Pattern,
}

/// What an intrinsic takes and gives.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// What [`Element::Generic`] may be.
    pub scalars: Scalars,
    pub parameters: &'static [Parameter],
    pub result: Option<Pattern>,
    /// Whether the function takes a format string, which becomes an attribute, and then any numeric values.
    pub formatted: bool,
}

impl Signature {
    /// The number of parameters that are not `out`.
    pub const fn operand_count(&self) -> usize {
        let (mut count, mut index) = (0, 0);
        while index < self.parameters.len() {
            count += !matches!(self.parameters[index].direction, Direction::Out) as usize;
            index += 1;
        }
        count
    }

    /// The number of results of the operation: the returned value and the `out` parameters.
    pub const fn result_count(&self) -> usize {
        self.result.is_some() as usize + self.parameters.len() - self.operand_count()
    }

    /// The parameters that are not `out`.
    pub fn operands(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().filter(|parameter| parameter.direction != Direction::Out)
    }

    /// The returned value, and then the `out` parameters.
    pub fn results(&self) -> impl Iterator<Item = Pattern> + use<> {
        let outputs = self.parameters.iter().filter(|parameter| parameter.direction == Direction::Out);
        self.result.into_iter().chain(outputs.map(|parameter| parameter.pattern))
    }

    /// The operand whose scalar type chooses among a row's forms: the first generic one, or else the first.
    pub fn generic_operand(&self) -> usize {
        self.operands().position(|parameter| parameter.pattern.element == Element::Generic).unwrap_or(0)
    }

    /// Checks the types of an operation's operands, which get no conversions, and gives those of its results.
    /// An [`Element::SameWidth`] result is given as the generic type.
    pub fn result_types(&self, operands: &[Numeric]) -> Result<SmallVec<[Numeric; 2]>, String> {
        if !self.formatted && operands.len() != self.operand_count() {
            return Err(format!("takes {} operands, not {}", self.operand_count(), operands.len()));
        }
        let (mut scalar, mut shape) = (None, None);
        for (parameter, operand) in self.operands().zip(operands) {
            let element_fits = match parameter.pattern.element {
                Element::Fixed(fixed) => fixed == operand.scalar,
                _ => self.scalars.contains(operand.scalar) && *scalar.get_or_insert(operand.scalar) == operand.scalar,
            };
            let extent_fits = match (parameter.pattern.extent, operand.shape) {
                (Extent::Fixed(length), actual) => actual == Shape::vector(length),
                (Extent::Factor, _) => true,
                (Extent::Square, Shape::Matrix(rows, columns)) if rows != columns => false,
                (Extent::Any, actual)
                | (Extent::Vector, actual @ (Shape::Scalar | Shape::Vector(_)))
                | (Extent::Matrix | Extent::Square, actual @ Shape::Matrix(..)) => {
                    *shape.get_or_insert(actual) == actual
                }
                _ => false,
            };
            if !element_fits || !extent_fits {
                return Err(format!("cannot take {operand} as its operand '{}'", parameter.name));
            }
        }
        let result_type = |pattern: Pattern| {
            let scalar = if let Element::Fixed(fixed) = pattern.element { fixed } else { scalar? };
            let shape = match (pattern.extent, shape) {
                (Extent::Fixed(length), _) => Shape::vector(length),
                (Extent::Product, _) => product_shape(operands[0].shape, operands[1].shape)?,
                (Extent::Transposed, Some(Shape::Matrix(rows, columns))) => Shape::Matrix(columns, rows),
                _ => shape?,
            };
            Some(Numeric { scalar, shape })
        };
        self.results().map(result_type).collect::<Option<_>>().ok_or_else(|| "has operands whose shapes differ".into())
    }
}

/// A vector is a row on the left and a column on the right, and a scalar is a vector of one.
fn product_shape(left: Shape, right: Shape) -> Option<Shape> {
    match (left, right) {
        (Shape::Matrix(rows, inner), Shape::Matrix(depth, columns)) => {
            (inner == depth).then_some(Shape::Matrix(rows, columns))
        }
        (Shape::Matrix(length, inner), vector) | (vector, Shape::Matrix(inner, length)) => {
            (vector.count() == inner.into()).then_some(Shape::vector(length))
        }
        _ => None,
    }
}
