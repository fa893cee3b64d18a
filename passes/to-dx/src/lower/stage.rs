//! The entry point, its inputs and outputs, and what only a pixel shader does with them.

use super::builder::constant_of;
use super::{Lowering, scalar_of};
use crate::signature::{self, Passing};
use hlsl_dialect::{
    Direction, EARLY_DEPTH_STENCIL, ENTRY_NAME, SYMBOL, THREADS, WAVE_OPS_INCLUDE_HELPER_LANES, WAVE_SIZE, intrinsic_of,
};
use hlsl_dx_dialect::{
    Declaration, EntryPoint, Instruction, Interpolation, Operation, Predicate, SignatureElement, Structure,
    SystemValue, WaveSize, keys,
};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Result, Value, Values};
use hlsl_language::{Intrinsic, Scalar, ShaderModel, Stage};
use smallvec::smallvec;

const HELPER_LANE_OPERATION: ShaderModel = ShaderModel(6, 6);

pub(super) fn entry_point(op: Op<'_>) -> EntryPoint {
    let three = |numbers: &[u64]| [0, 1, 2].map(|index| numbers.get(index).map_or(0, |&number| number as u32));
    let wave_size = |[minimum, maximum, preferred]: [u32; 3]| match maximum == minimum {
        true => WaveSize { minimum, maximum: 0, preferred: 0 },
        false => WaveSize { minimum, maximum, preferred },
    };
    EntryPoint {
        name: op.get(ENTRY_NAME).to_owned(),
        threads: op.try_get(THREADS).map(three),
        wave_size: op.try_get(WAVE_SIZE).map(three).map(wave_size),
        early_depth_stencil: op.has(EARLY_DEPTH_STENCIL),
        waves_include_helper_lanes: op.has(WAVE_OPS_INCLUDE_HELPER_LANES),
        root_signature: op.try_get(hlsl_dialect::ROOT_SIGNATURE).map(str::to_owned),
    }
}

/// The type in which a signature's registers hold a scalar.
fn in_register(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn declare_signatures(&mut self, module: Module<'c>) -> Result {
        for (direction, kind) in [(Direction::Input, Declaration::Input), (Direction::Output, Declaration::Output)] {
            for variable in signature::variables(module, direction, self.options)? {
                if variable.is_in_signature() {
                    variable.element.store(self.declare(variable.op, kind));
                }
                self.variables.insert(variable.op.get(NAME), variable);
            }
        }
        Ok(())
    }

    /// An operation on one scalar of the element that `op` names.
    fn on_element(
        &self,
        op: Op<'c>,
        operation: Operation,
        scalar: Scalar,
        operands: &[Value<'c>],
        column: u32,
    ) -> Op<'c> {
        let element = self.declared[op.get(SYMBOL)].get(NAME);
        self.builder.operation(operation, scalar, operands, &[column]).with(keys::SYMBOL, element)
    }

    pub(super) fn load_input(&mut self, op: Op<'c>) -> Values<'c> {
        let variable = &self.variables[op.get(SYMBOL)];
        let scalar = variable.op.get(TYPE).without_arrays().scalar().expect("the verifier checks the type");
        let (passing, cells) = (variable.passing, variable.cells());
        let load = |(row, column)| {
            let (value, from) = match passing {
                Passing::Zero => (self.builder.word(0), Scalar::U32),
                Passing::Shadow(operation) | Passing::Operation(operation) => {
                    (self.builder.operation(operation, Scalar::U32, &[], &[column]).value(), Scalar::U32)
                }
                _ => {
                    let (operands, stored) =
                        ([self.builder.word(row), self.builder.undefined(Scalar::U32)], in_register(scalar));
                    (self.on_element(op, Operation::LoadInput, stored, &operands, column).value(), stored)
                }
            };
            self.builder.convert(value, from, scalar)
        };
        cells.map(load).collect()
    }

    pub(super) fn store_output(&mut self, op: Op<'c>) -> Values<'c> {
        let variable = &self.variables[op.get(SYMBOL)];
        let scalar = variable.element.scalar;
        for ((row, column), value) in variable.cells().zip(self.scalars(op.operand(0))) {
            if value.defined_by(Structure::Undefined).is_none() {
                let operands = [self.builder.word(row), self.builder.convert(value, scalar, in_register(scalar))];
                self.on_element(op, Operation::StoreOutput, in_register(scalar), &operands, column);
            }
        }
        Values::new()
    }

    /// Reads again, in another way, the input that the first operand was loaded from.
    pub(super) fn evaluate(&mut self, op: Op<'c>, operation: Operation) -> Result<Values<'c>> {
        let (name, value) = (intrinsic_of(op).map_or("", |intrinsic| intrinsic.row().name), self.operand(op, 0));
        let truth = value.defined_by(Instruction::Compare).map(|comparison| comparison.operand(0));
        let load = truth.unwrap_or(value).defined_by(Operation::LoadInput);
        let load = load.ok_or_else(|| op.error(format!("'{name}' needs an input of the pixel shader, unchanged")))?;
        let declared = self.declared.values().find(|declaration| declaration.get(NAME) == load.get(keys::SYMBOL));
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
        let scalar = scalar_of(op.value());
        let read = self.builder.operation(operation, in_register(scalar), &operands, &immediates);
        let read = read.with(keys::SYMBOL, load.get(keys::SYMBOL)).value();
        Ok(smallvec![self.builder.convert(read, in_register(scalar), scalar)])
    }

    /// Before DXIL had `IsHelperLane`, a lane is a helper if it covers no sample or has been discarded.
    pub(super) fn track_discards(&mut self, function: Op<'c>) {
        let profile = self.options.profile;
        let mut asks = false;
        if profile.stage == Stage::Pixel && profile.model < HELPER_LANE_OPERATION {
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
        let operands = [memory, self.builder.word(0), self.builder.convert(is_helper, Scalar::Bool, Scalar::U32)];
        self.builder.inner.create(Structure::Store, &operands, &[]);
    }

    pub(super) fn is_helper_lane(&mut self) -> Value<'c> {
        if self.options.profile.model >= HELPER_LANE_OPERATION {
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
