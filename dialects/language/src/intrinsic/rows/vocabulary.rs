//! The short words that rows are written in.

pub(super) use super::Intrinsic as I;
pub(super) use crate::intrinsic::{
    DxForm::{self, Compare, Instruction, Operation},
    Emits, Extent, Parameter, Row,
    SpirvForm::{self, Core, Glsl, Subgroup},
    expansion::Term,
    row::{alias, function, operation, renamed},
};
pub(super) use crate::{Constant, Scalar::*, Scalars, ShaderModel, Shape, Stage, Target};
use crate::{
    Scalar,
    intrinsic::{Direction, Element, Pattern},
};

pub(super) const ANY: Scalars = Scalars::ANY;
pub(super) const BOOL: Scalars = Scalars::BOOL;
pub(super) const FLOAT: Scalars = Scalars::FLOAT;
pub(super) const INTEGER: Scalars = Scalars::INTEGER;
pub(super) const NUMBER: Scalars = Scalars::NUMBER;
pub(super) const SIGNED: Scalars = Scalars::SIGNED;
pub(super) const UNSIGNED: Scalars = Scalars::UNSIGNED;
/// The floats that most of mathematics takes. A `double` argument is narrowed.
pub(super) const REAL: Scalars = Scalars::of(&[F16, F32]);
pub(super) const INTEGER_32: Scalars = Scalars::of(&[I32, U32]);

/// The generic type, of the generic shape.
pub(super) const T: Pattern = generic(Extent::Any);

pub(super) const fn generic(extent: Extent) -> Pattern {
    Pattern { element: Element::Generic, extent }
}

/// A given type, of the generic shape.
pub(super) const fn each(scalar: Scalar) -> Pattern {
    Pattern { element: Element::Fixed(scalar), extent: Extent::Any }
}

pub(super) const fn vector(scalar: Scalar, length: u8) -> Pattern {
    Pattern { element: Element::Fixed(scalar), extent: Extent::Fixed(length) }
}

pub(super) const fn one(scalar: Scalar) -> Pattern {
    vector(scalar, 1)
}

pub(super) const fn input(name: &'static str, pattern: Pattern) -> Parameter {
    Parameter { name, direction: Direction::In, pattern }
}

pub(super) const fn output(name: &'static str, pattern: Pattern) -> Parameter {
    Parameter { name, direction: Direction::Out, pattern }
}

pub(super) const X: &[Parameter] = &[input("x", T)];
pub(super) const XY: &[Parameter] = &[input("x", T), input("y", T)];
pub(super) const XYZ: &[Parameter] = &[input("x", T), input("y", T), input("z", T)];

/// A DXIL operation that takes the row's operands and no more.
pub(super) const fn dxil(name: &'static str) -> DxForm {
    Operation(name, &[])
}

/// Every stage, from shader model 6.`minor` on.
pub(super) const fn since(minor: u8) -> (&'static [Stage], ShaderModel) {
    (&[], ShaderModel(6, minor))
}

/// The stages whose threads form groups.
pub(super) const GROUPED: &[Stage] = &[Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node];
pub(super) const PIXEL: (&[Stage], ShaderModel) = (&[Stage::Pixel], ShaderModel::OLDEST);

pub(super) fn is_vector(shape: Shape, _: Target) -> bool {
    matches!(shape, Shape::Vector(_))
}
