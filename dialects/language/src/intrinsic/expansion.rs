//! Writing one intrinsic in terms of others, for whatever builds the result: IR, or constants.

use super::Intrinsic;
use crate::{Constant, Numeric, Scalar, Shape, Target};
use smallvec::SmallVec;
use std::ops;

/// What an expansion builds with. Values are known by numbers of the implementation's choosing.
pub trait Expander {
    /// The target to write for, or none when constants are being evaluated.
    fn target(&self) -> Option<Target>;
    fn type_of(&self, value: usize) -> Numeric;
    /// The constant that every component of `value` is, if that is known.
    fn uniform_constant(&self, value: usize) -> Option<Constant>;
    fn constant(&self, constant: Constant) -> usize;
    /// The operation of a row. Gives its first result, or with none, any value.
    fn apply(&self, intrinsic: Intrinsic, operands: &[usize], results: &[Numeric]) -> usize;
    fn cast(&self, value: usize, scalar: Scalar) -> usize;
    /// One component of a vector or matrix, counted row by row.
    fn component(&self, value: usize, index: usize) -> usize;
    /// A vector or matrix of these scalars, row by row.
    fn construct(&self, shape: Shape, components: &[usize]) -> usize;
}

/// A value within an expansion. Arithmetic on terms builds operations; a scalar is spread over the other operand's
/// shape, and a Rust number takes its type too.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    expander: &'a dyn Expander,
    value: usize,
}

impl Intrinsic {
    /// Builds the results of this intrinsic from other rows, if it has an expansion. Those may need expanding in turn.
    pub fn expand(self, expander: &dyn Expander, operands: &[usize]) -> Option<SmallVec<[usize; 2]>> {
        let expansions = self.row().expansions;
        let terms: SmallVec<[Term; 4]> = operands.iter().map(|&value| Term { expander, value }).collect();
        (!expansions.is_empty()).then(|| expansions.iter().map(|expansion| expansion(&terms).value).collect())
    }
}

/// What can stand beside a term as an operand.
pub(super) trait Operand<'a> {
    fn beside(self, other: Term<'a>) -> Term<'a>;
}

impl<'a> Operand<'a> for Term<'a> {
    fn beside(self, other: Self) -> Self {
        self.spread(other.shape())
    }
}

impl<'a> Operand<'a> for f64 {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        other.constant(Constant::from_f64(other.scalar(), self))
    }
}

impl<'a> Operand<'a> for i64 {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        other.constant(Constant::from_i64(other.scalar(), self))
    }
}

impl<'a> Term<'a> {
    fn with(self, value: usize) -> Self {
        Self { value, ..self }
    }

    pub(super) fn target(self) -> Option<Target> {
        self.expander.target()
    }

    pub(super) fn scalar(self) -> Scalar {
        self.expander.type_of(self.value).scalar
    }

    pub(super) fn shape(self) -> Shape {
        self.expander.type_of(self.value).shape
    }

    pub(super) fn uniform_constant(self) -> Option<Constant> {
        self.expander.uniform_constant(self.value)
    }

    /// A constant of this term's shape.
    pub(super) fn constant(self, constant: Constant) -> Self {
        self.with(self.expander.constant(constant)).spread(self.shape())
    }

    /// A number of this term's type and shape.
    pub(super) fn number(self, number: impl Operand<'a>) -> Self {
        number.beside(self)
    }

    fn spread(self, shape: Shape) -> Self {
        if self.shape() == Shape::Scalar { Self::build(shape, |_| self) } else { self }
    }

    /// Applies a row to this term and the others.
    pub(super) fn call(self, intrinsic: Intrinsic, others: &[Self]) -> Self {
        let operands: SmallVec<[usize; 4]> = [self].iter().chain(others).map(|term| term.value).collect();
        let types: SmallVec<[Numeric; 4]> = operands.iter().map(|&value| self.expander.type_of(value)).collect();
        let results = intrinsic.row().signature.result_types(&types).expect("expansions keep to the rows' signatures");
        self.with(self.expander.apply(intrinsic, &operands, &results))
    }

    pub(super) fn unary(self, intrinsic: Intrinsic) -> Self {
        self.call(intrinsic, &[])
    }

    pub(super) fn binary(self, intrinsic: Intrinsic, other: impl Operand<'a>) -> Self {
        let other = other.beside(self);
        self.spread(other.shape()).call(intrinsic, &[other])
    }

    /// `self ? chosen : otherwise`.
    pub(super) fn select(self, chosen: Self, otherwise: impl Operand<'a>) -> Self {
        self.spread(chosen.shape()).call(Intrinsic::Select, &[chosen, otherwise.beside(chosen)])
    }

    pub(super) fn cast(self, scalar: Scalar) -> Self {
        if scalar == self.scalar() { self } else { self.with(self.expander.cast(self.value, scalar)) }
    }

    pub(super) fn bitcast(self, scalar: Scalar) -> Self {
        self.with(self.expander.apply(Intrinsic::Bitcast, &[self.value], &[Numeric { scalar, shape: self.shape() }]))
    }

    /// One component, counted row by row.
    pub(super) fn at(self, index: usize) -> Self {
        if self.shape() == Shape::Scalar { self } else { self.with(self.expander.component(self.value, index)) }
    }

    /// A value made of the scalars that `component` gives for each index.
    pub(super) fn build(shape: Shape, mut component: impl FnMut(usize) -> Self) -> Self {
        let first = component(0);
        if shape == Shape::Scalar {
            return first;
        }
        let rest = (1..shape.count()).map(|index| component(index).value);
        let components: SmallVec<[usize; 16]> = [first.value].into_iter().chain(rest).collect();
        first.with(first.expander.construct(shape, &components))
    }

    /// Combines the components from first to last.
    pub(super) fn reduce(self, intrinsic: Intrinsic) -> Self {
        (1..self.shape().count()).fold(self.at(0), |total, index| total.binary(intrinsic, self.at(index)))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl<'a, Other: Operand<'a>> ops::$operator<Other> for Term<'a> {
            type Output = Self;

            fn $method(self, other: Other) -> Self {
                self.binary(Intrinsic::$intrinsic, other)
            }
        }
    )*};
}
operators!(
    Add add Add, Sub sub Sub, Mul mul Mul, Div div Div,
    BitAnd bitand And, BitOr bitor Or, Shl shl Shl, Shr shr Shr
);

impl ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Intrinsic::Neg)
    }
}
