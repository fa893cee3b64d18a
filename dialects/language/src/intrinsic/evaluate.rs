//! Computing an intrinsic of constants: with the row's own fold, or through its expansion.

use super::{Effects, Expander, Intrinsic};
use crate::{Constant, Numeric, Scalar, Shape, Target};
use smallvec::{SmallVec, smallvec};
use std::cell::{Cell, RefCell};

/// A constant scalar, vector or matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constants {
    pub shape: Shape,
    /// As many as the shape has, row by row, all of one type.
    pub components: SmallVec<[Constant; 4]>,
}

impl Constants {
    /// The type of the whole.
    pub fn numeric(&self) -> Numeric {
        Numeric { scalar: self.components[0].scalar(), shape: self.shape }
    }

    fn map(&self, function: impl Fn(Constant) -> Constant) -> Self {
        Self { shape: self.shape, components: self.components.iter().copied().map(function).collect() }
    }
}

impl From<Constant> for Constants {
    fn from(constant: Constant) -> Self {
        Self { shape: Shape::Scalar, components: smallvec![constant] }
    }
}

impl Intrinsic {
    /// Computes a row of one scalar result from scalars that fit its signature. Gives nothing if the result is
    /// undefined, as for an integer divided by zero, or only known at run time. For `Bitcast`, see [`Self::evaluate`].
    pub fn fold(self, operands: &[Constant]) -> Option<Constant> {
        if let Some(fold) = self.row().fold {
            return fold(operands);
        }
        let operands: SmallVec<[Constants; 3]> = operands.iter().map(|&constant| constant.into()).collect();
        let types: SmallVec<[Numeric; 3]> = operands.iter().map(Constants::numeric).collect();
        let results = self.row().signature.result_types(&types).ok()?;
        Some(self.evaluate(&operands, results.first()?.scalar)?[0].components[0])
    }

    /// Computes all results from operands that fit the signature. `scalar` is the type of the first result.
    pub fn evaluate(self, operands: &[Constants], scalar: Scalar) -> Option<SmallVec<[Constants; 1]>> {
        let row = self.row();
        if self == Self::Bitcast {
            return Some(smallvec![operands[0].map(|constant| Constant::from_bits(scalar, constant.bits()))]);
        }
        if row.effects != Effects::Pure {
            return None;
        }
        if let Some(fold) = row.fold {
            let shape = operands[0].shape;
            let component = |index: usize| {
                fold(&operands.iter().map(|operand| operand.components[index]).collect::<SmallVec<[_; 3]>>())
            };
            let components = (0..shape.count()).map(component).collect::<Option<_>>()?;
            return Some(smallvec![Constants { shape, components }]);
        }
        let evaluator = Evaluator { values: RefCell::new(operands.to_vec()), failed: Cell::new(false) };
        let results = self.expand(&evaluator, &(0..operands.len()).collect::<SmallVec<[_; 4]>>())?;
        (!evaluator.failed.get()).then(|| results.iter().map(|&result| evaluator.get(result)).collect())
    }
}

struct Evaluator {
    values: RefCell<Vec<Constants>>,
    failed: Cell<bool>,
}

impl Evaluator {
    fn get(&self, value: usize) -> Constants {
        self.values.borrow()[value].clone()
    }

    fn add(&self, constants: Constants) -> usize {
        let mut values = self.values.borrow_mut();
        values.push(constants);
        values.len() - 1
    }
}

impl Expander for Evaluator {
    fn target(&self) -> Option<Target> {
        None
    }

    fn type_of(&self, value: usize) -> Numeric {
        self.values.borrow()[value].numeric()
    }

    fn uniform_constant(&self, value: usize) -> Option<Constant> {
        let components = self.get(value).components;
        components.iter().all(|&component| component == components[0]).then_some(components[0])
    }

    fn constant(&self, constant: Constant) -> usize {
        self.add(constant.into())
    }

    fn apply(&self, intrinsic: Intrinsic, operands: &[usize], results: &[Numeric]) -> usize {
        let operands: SmallVec<[Constants; 3]> = operands.iter().map(|&operand| self.get(operand)).collect();
        let Numeric { scalar, shape } = results[0];
        self.add(intrinsic.evaluate(&operands, scalar).map_or_else(
            || {
                self.failed.set(true);
                Constants { shape, components: smallvec![Constant::zero(scalar); shape.count()] }
            },
            |mut results| results.swap_remove(0),
        ))
    }

    fn cast(&self, value: usize, scalar: Scalar) -> usize {
        self.add(self.get(value).map(|constant| constant.cast(scalar)))
    }

    fn component(&self, value: usize, index: usize) -> usize {
        self.constant(self.get(value).components[index])
    }

    fn construct(&self, shape: Shape, components: &[usize]) -> usize {
        self.add(Constants {
            shape,
            components: components.iter().map(|&value| self.get(value).components[0]).collect(),
        })
    }
}
