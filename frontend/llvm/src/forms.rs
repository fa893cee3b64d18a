//! The intrinsic table, read backwards: which row has a given form in DXIL.

use crate::function::Importer;
use crate::{Result, malformed};
use hlsl_dx_dialect::Operation;
use hlsl_ir::{Value, Values};
use hlsl_language::intrinsic::{DxForm, Effects, Element, Extent};
use hlsl_language::{Intrinsic, Scalar, VulkanEnvironment};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Instruction(&'static str),
    Compare(&'static str),
    /// With its immediates.
    Operation(Operation, SmallVec<[u8; 2]>),
}

/// By a form and its signless type: the row, and the type that makes it take that form.
pub(crate) struct Forms(FxHashMap<(Form, Scalar), (Intrinsic, Scalar)>);

/// The type as the importer holds it.
fn signless(scalar: Scalar) -> Scalar {
    if scalar.is_integer() { scalar.unsigned() } else { scalar }
}

impl Forms {
    /// Where several have one form, the last stands: the unsigned type, which needs no cast, and `ddx_coarse`, which
    /// says more than `ddx`.
    pub fn new() -> Self {
        let mut forms = FxHashMap::default();
        for &intrinsic in Intrinsic::ALL {
            for scalar in intrinsic.row().signature.scalars.iter() {
                let form = match intrinsic.row().dx(scalar) {
                    Some(DxForm::Instruction(name)) => Some(Form::Instruction(name)),
                    Some(DxForm::Compare(name)) => Some(Form::Compare(name)),
                    Some(DxForm::Operation(name, immediates)) => {
                        Operation::named(name).map(|operation| Form::Operation(operation, immediates.into()))
                    }
                    Some(DxForm::Custom) | None => None,
                };
                forms.extend(form.map(|form| ((form, signless(scalar)), (intrinsic, scalar))));
            }
        }
        Self(forms)
    }

    pub fn get(&self, form: Form, scalar: Scalar) -> Option<(Intrinsic, Scalar)> {
        self.0.get(&(form, scalar)).copied()
    }
}

impl<'c> Importer<'_, '_, 'c> {
    /// Applies a row to the scalars of its operands, and gives the scalars of its results. `generic` and `lanes` are the
    /// type and length of the operands whose signature leaves those open.
    pub fn apply(
        &mut self,
        intrinsic: Intrinsic,
        generic: Scalar,
        lanes: usize,
        mut scalars: &[Value<'c>],
    ) -> Result<Values<'c>> {
        let row = intrinsic.row();
        let refusal = |what: String| format!("'{}' {what}", if row.name.is_empty() { row.op } else { row.name });
        let mut operands = Values::new();
        for parameter in row.signature.operands() {
            let length = if let Extent::Fixed(length) = parameter.pattern.extent { length.into() } else { lanes };
            let scalar = if let Element::Fixed(fixed) = parameter.pattern.element { fixed } else { generic };
            let given = scalars.split_off(..length).filter(|_| (1..=4).contains(&length));
            let given = given.ok_or_else(|| refusal(format!("cannot take {length} values as '{}'", parameter.name)))?;
            let components: Values = given.iter().map(|&value| self.retyped(value, scalar)).collect::<Result<_>>()?;
            operands.push(self.builder.vector(&components));
        }
        let types: SmallVec<[_; 4]> =
            operands.iter().filter_map(|operand| hlsl_dialect::numeric_of(operand.ty())).collect();
        row.signature.result_types(&types).map_err(refusal)?;
        if row.op.starts_with("wave") || row.op.starts_with("quad") {
            self.unit.needs_vulkan(VulkanEnvironment::Vulkan11);
        }
        let op = self.builder.intrinsic_op(intrinsic, &operands);
        let folds = op.result_count() == 1 && row.effects == Effects::Pure;
        let results = if folds { smallvec::smallvec![self.builder.folded(op)] } else { op.results() };
        let scalars: Values = results.into_iter().flat_map(|result| self.builder.flatten(result)).collect();
        Ok(scalars.into_iter().map(|value| self.builder.cast(value, signless(value.scalar()))).collect())
    }

    /// Applies a row that gives a scalar to scalars.
    pub fn compute(&mut self, intrinsic: Intrinsic, generic: Scalar, operands: &[Value<'c>]) -> Result<Value<'c>> {
        Ok(self.apply(intrinsic, generic, 1, operands)?[0])
    }

    /// Computes what has this form in DXIL.
    pub fn by_form(&mut self, form: Form, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let scalar = operands[0].scalar();
        let (intrinsic, generic) = self
            .unit
            .forms
            .get(form, scalar)
            .ok_or_else(|| malformed(format!("an instruction cannot take a {scalar}")))?;
        self.compute(intrinsic, generic, operands)
    }

    /// Applies an operator to a value and to a constant of its type.
    pub fn with_constant(&mut self, intrinsic: Intrinsic, value: Value<'c>, bits: u64) -> Value<'c> {
        let constant = self.literal(value.scalar(), bits);
        self.builder.intrinsic(intrinsic, &[value, constant])
    }
}
