//! What only a pixel shader does: evaluating inputs at other places, discarding, and asking for helper lanes.

use super::{Lowering, scalar_of};
use hlsl_dialect::{Hlsl, constant_index, intrinsic_of};
use hlsl_dx_dialect::{
    Instruction, Interpolation, Operation, Predicate, SignatureElement, Structure, SystemValue, constant_of, keys,
};
use hlsl_ir::property::NAME;
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::{Intrinsic, Scalar, ShaderModel, Stage};
use smallvec::smallvec;
use std::collections::BTreeMap;

const HELPER_LANE_OPERATION: ShaderModel = ShaderModel(6, 6);

impl<'c> Lowering<'_, 'c> {
    /// Reads again, in another way, the input that the first operand of `op` was loaded from.
    pub(super) fn evaluate(&mut self, op: Op<'c>, operation: Operation) -> Result<Values<'c>> {
        let Some((element, stored)) = self.copied_array(op.operand(0)) else {
            return Ok(smallvec![self.evaluate_value(op, operation, self.operand(op, 0))?]);
        };
        let (index, mut chosen) = (self.values[&element][1], None);
        for (place, value) in stored {
            let (value, place) = (self.evaluate_value(op, operation, value)?, self.builder.word(place));
            chosen = Some(chosen.map_or(value, |other| {
                let is_wanted = self.builder.compare(Predicate::Equal, index, place);
                self.builder.instruction(Instruction::Select, &[is_wanted, value, other])
            }));
        }
        Ok(chosen.into_iter().collect())
    }

    /// An array of inputs is copied to memory to be indexed. If `old` is loaded from an array whose elements are each
    /// stored once, this gives its `hlsl.element` and what lies at each place.
    fn copied_array(&self, old: Value<'c>) -> Option<(Value<'c>, BTreeMap<u32, Value<'c>>)> {
        let loaded = old.defined_by(Hlsl::Load)?.operand(0).defined_by(Hlsl::Element)?;
        let (variable, mut stored) = (loaded.operand(0).defined_by(Hlsl::Variable)?, BTreeMap::new());
        for element in variable.value().uses().into_iter().map(|usage| usage.op) {
            let accesses = element.is(Hlsl::Element).then(|| element.value().uses())?;
            for store in accesses.into_iter().map(|usage| usage.op).filter(|access| !access.is(Hlsl::Load)) {
                let is_certain = store.is(Hlsl::Store) && store.parent_block() == variable.parent_block();
                let place =
                    constant_index(element.operand(1)).filter(|place| is_certain && !stored.contains_key(place))?;
                stored.insert(place, self.values.get(&store.operand(1))?[0]);
            }
        }
        (!stored.is_empty()).then_some((loaded.value(), stored))
    }

    fn evaluate_value(&mut self, op: Op<'c>, operation: Operation, value: Value<'c>) -> Result<Value<'c>> {
        // An index into an input has become a choice between its elements.
        if let Some(choice) = value.defined_by(Instruction::Select) {
            let (then, otherwise) = (
                self.evaluate_value(op, operation, choice.operand(1))?,
                self.evaluate_value(op, operation, choice.operand(2))?,
            );
            return Ok(self.builder.instruction(Instruction::Select, &[choice.operand(0), then, otherwise]));
        }
        let name = intrinsic_of(op).map_or("", |intrinsic| intrinsic.row().name);
        let load = value.defined_by(Operation::LoadInput);
        let load = load.ok_or_else(|| op.error(format!("'{name}' needs an input of the pixel shader, unchanged")))?;
        let declared =
            self.declared.values().flatten().find(|declaration| declaration.get(NAME) == load.get(keys::SYMBOL));
        let element = SignatureElement::of(*declared.expect("the input was declared"));
        let at_vertex = operation == Operation::AttributeAtVertex;
        if at_vertex != (element.interpolation == Interpolation::Constant)
            || element.system_value == SystemValue::Position
        {
            let wanted = if at_vertex { "is 'nointerpolation'" } else { "is interpolated, and is not the position" };
            return Err(op.error(format!("'{name}' needs an input that {wanted}")));
        }
        let mut operands: Values = smallvec![load.operand(0)];
        let mut immediates: Vec<_> =
            Operation::LoadInput.form().immediates().map(|column| load.get(column.key())).collect();
        if at_vertex {
            let vertex = constant_of(self.operand(op, 1)).filter(|&vertex| vertex < 3);
            immediates
                .push(vertex.ok_or_else(|| op.error(format!("'{name}' needs a constant vertex from 0 to 2")))? as u32);
        } else {
            operands.extend(op.operands_from(1).into_iter().flat_map(|operand| self.scalars(operand)));
        }
        let read = self.builder.operation(operation, scalar_of(op.value()), &operands, &immediates);
        Ok(read.with(keys::SYMBOL, load.get(keys::SYMBOL)).value())
    }

    /// Before DXIL had `IsHelperLane`, a lane is a helper if it covers no sample or has been discarded.
    pub(super) fn track_discards(&mut self, function: Op<'c>) {
        let mut asks = false;
        self.discarded = None;
        if self.stage == Stage::Pixel && self.options.profile.model < HELPER_LANE_OPERATION {
            function.walk(&mut |op| asks |= intrinsic_of(op) == Some(Intrinsic::IsHelperLane));
        }
        if asks {
            let memory = self.allocate(function.context().array(self.builder.ty(Scalar::U32), Some(1)));
            let zero = self.builder.word(0);
            let coverage = self.builder.operation(Operation::Coverage, Scalar::U32, &[], &[]).value();
            self.discarded = Some(memory);
            self.set_helper(memory, self.builder.compare(Predicate::Equal, coverage, zero));
        }
    }

    fn set_helper(&mut self, memory: Value<'c>, is_helper: Value<'c>) {
        let operands = [memory, self.builder.convert(is_helper, Scalar::Bool, Scalar::U32), self.builder.word(0)];
        self.builder.inner.create(Structure::Store, &operands, &[]);
    }

    pub(super) fn is_helper_lane(&mut self) -> Value<'c> {
        // An exported function cannot know what its caller has discarded, so it needs the operation.
        if self.options.profile.model >= HELPER_LANE_OPERATION || self.stage == Stage::Library {
            return self.builder.operation(Operation::IsHelperLane, Scalar::Bool, &[], &[]).value();
        }
        let Some(memory) = self.discarded else { return self.builder.constant(Scalar::Bool, 0) };
        let zero = self.builder.word(0);
        let flag = self.builder.inner.value(Structure::Load, &[memory, zero], zero.ty());
        self.builder.convert(flag, Scalar::U32, Scalar::Bool)
    }

    pub(super) fn discard(&mut self, condition: Value<'c>) -> Values<'c> {
        if let Some(memory) = self.discarded {
            let before = self.is_helper_lane();
            self.set_helper(memory, self.builder.instruction(Instruction::Or, &[before, condition]));
        }
        self.builder.operation(Operation::Discard, Scalar::Bool, &[condition], &[]).results()
    }
}
