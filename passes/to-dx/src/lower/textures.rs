//! What goes through a sampler: sampling, gathering, levels of detail and feedback.

use super::{Lowering, scalar_of};
use hlsl_dx_dialect::{BIASES, Operation, constant_of};
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::{ResourceKind, Scalar, ShaderModel};
use hlsl_resource_dialect::{CLAMPED, COMPONENT, Handle, Resource};
use smallvec::SmallVec;

/// The operands of a filtering operation, as they are gathered.
type Operands<'c> = SmallVec<[Value<'c>; 20]>;

impl<'c> Lowering<'_, 'c> {
    fn floats(&mut self, op: Op<'c>, name: &str, count: usize) -> Values<'c> {
        self.builder.padded(&self.named(op, name), count, Scalar::F32)
    }

    /// The handles, and then `count` coordinates.
    fn filtering(&mut self, op: Op<'c>, count: usize) -> Operands<'c> {
        let handles = (0..op.info().operands.len() - 1).map(|index| self.operand(op, index));
        let mut operands: Operands = handles.collect();
        operands.extend(self.floats(op, "coordinate", count));
        operands
    }

    /// An offset along each axis, which is zero unless given, and then undefined ones. A cube has none.
    fn offsets(&mut self, op: Op<'c>, name: &str, count: usize) -> Values<'c> {
        let kind = Handle::of_value(op.operand(0)).kind;
        let mut offsets = self.named(op, name);
        offsets.resize(if kind.is_cube() { 0 } else { kind.axes() as usize }, self.builder.word(0));
        self.builder.padded(&offsets, count, Scalar::U32)
    }

    /// What chooses the level of detail: a level, or else a bias or gradients if there are any, and a clamp.
    fn detail(&mut self, op: Op<'c>) -> Values<'c> {
        let mut detail = self.named(op, "level");
        if detail.is_empty() {
            detail = self.named(op, "bias").into_iter().map(|bias| self.bias(bias)).collect();
            for name in ["gradient_x", "gradient_y"].into_iter().filter(|name| op.named_operand(name).is_some()) {
                detail.extend(self.floats(op, name, 3));
            }
            detail.extend(self.floats(op, "clamp", 1));
        }
        detail
    }

    /// A constant bias is brought into the range that Direct3D allows.
    fn bias(&mut self, bias: Value<'c>) -> Value<'c> {
        let Some(bits) = constant_of(bias) else { return bias };
        let clamped = f32::from_bits(bits as u32).clamp(*BIASES.start(), *BIASES.end());
        self.builder.constant(Scalar::F32, clamped.to_bits().into())
    }

    fn check_sampler(&self, op: Op<'c>) -> Result {
        let compares = op.named_operand("comparison").is_some();
        match Handle::of_value(op.operand(1)).kind {
            ResourceKind::Sampler if compares => Err(op.error("a comparison needs a SamplerComparisonState")),
            ResourceKind::ComparisonSampler if !compares => Err(op.error("this needs a SamplerState")),
            _ => Ok(()),
        }
    }

    pub(super) fn sample(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        self.check_sampler(op)?;
        let texel = Handle::of_value(op.operand(0)).texel().and_then(|texel| texel.scalar()).unwrap_or(Scalar::F32);
        let has = |name| op.named_operand(name).is_some();
        if texel.bits() == 64
            || !texel.is_float() && (has("comparison") || self.options.profile.model < ShaderModel(6, 7))
        {
            return Err(op.error(format!("a texture of {texel} cannot be sampled here")));
        }
        let mut operands = self.filtering(op, 4);
        operands.extend(self.offsets(op, "offset", 3));
        operands.extend(self.named(op, "comparison"));
        let detail = self.detail(op);
        let operation = match (has("comparison"), has("level"), has("bias"), has("gradient_x")) {
            (true, true, ..) if constant_of(detail[0]) == Some(0) => Operation::SampleCmpLevelZero,
            (true, true, ..) => Operation::SampleCmpLevel,
            (true, _, true, _) => Operation::SampleCmpBias,
            (true, .., true) => Operation::SampleCmpGrad,
            (true, ..) => Operation::SampleCmp,
            (_, true, ..) => Operation::SampleLevel,
            (_, _, true, _) => Operation::SampleBias,
            (.., true) => Operation::SampleGrad,
            _ => Operation::Sample,
        };
        operands.extend(detail.into_iter().filter(|_| operation != Operation::SampleCmpLevelZero));
        let sample = self.builder.operation(operation, scalar_of(op.value()), &operands, &[]);
        let mut scalars = Values::from_slice(&sample.results()[..op.value().ty().scalar_count() as usize]);
        scalars.extend(self.status(op, &[sample]));
        Ok(scalars)
    }

    pub(super) fn gather(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        self.check_sampler(op)?;
        let scalar = scalar_of(op.value());
        let operation = match op.named_operand("comparison") {
            _ if op.is(Resource::GatherRaw) => Operation::TextureGatherRaw,
            Some(_) => Operation::TextureGatherCmp,
            None => Operation::TextureGather,
        };
        let overload = if scalar.is_float() { scalar } else { scalar.unsigned() };
        if !operation.form().overloads.is_some_and(|overloads| overloads.contains(overload)) {
            return Err(op.error(format!("a texture of {scalar} cannot be gathered in this way")));
        }
        // With four offsets, each gives one component.
        let offsets = ["offset", "offset1", "offset2", "offset3"];
        let mut gathers = SmallVec::<[_; 4]>::new();
        for name in offsets.into_iter().take(if op.named_operand(offsets[1]).is_some() { 4 } else { 1 }) {
            let mut operands = self.filtering(op, 4);
            operands.extend(self.offsets(op, name, 2));
            operands.extend(self.named(op, "comparison"));
            gathers.push(self.builder.operation(operation, scalar, &operands, op.try_get(COMPONENT).as_slice()));
        }
        let mut scalars: Values = (0..4).map(|index| gathers[index % gathers.len()].result(index)).collect();
        scalars.extend(self.status(op, &gathers));
        Ok(scalars)
    }

    pub(super) fn level_of_detail(&mut self, op: Op<'c>) -> Result<Values<'c>> {
        if self.options.profile.model < ShaderModel(6, 8) {
            self.check_sampler(op)?;
        }
        let operands = self.filtering(op, 3);
        Ok(self.builder.operation(Operation::CalculateLOD, Scalar::F32, &operands, &[op.has(CLAMPED).into()]).results())
    }

    pub(super) fn write_feedback(&mut self, op: Op<'c>) -> Values<'c> {
        let mut operands = self.filtering(op, 4);
        operands.extend(self.detail(op));
        let variants = [
            ("bias", Operation::WriteSamplerFeedbackBias),
            ("level", Operation::WriteSamplerFeedbackLevel),
            ("gradient_x", Operation::WriteSamplerFeedbackGrad),
        ];
        let variant = variants.into_iter().find(|(name, _)| op.named_operand(name).is_some());
        let operation = variant.map_or(Operation::WriteSamplerFeedback, |(_, operation)| operation);
        self.builder.operation(operation, Scalar::F32, &operands, &[]).results()
    }
}
