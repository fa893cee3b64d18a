//! The entry point, its inputs and outputs, and what only a pixel shader does with them.

use super::{Lowering, scalar_of};
use crate::signature::{self, Passing};
use hlsl_dialect::{
    Direction, EARLY_DEPTH_STENCIL, ENTRY_NAME, SYMBOL, THREADS, WAVE_OPS_INCLUDE_HELPER_LANES, WAVE_SIZE, intrinsic_of,
};
use hlsl_dx_dialect::{
    Declaration, EntryPoint, Instruction, Interpolation, Operation, Predicate, SignatureElement, Structure,
    SystemValue, WaveSize, constant_of, is_undefined, keys,
};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Result, Value, Values};
use hlsl_language::{Intrinsic, Options, Scalar, ShaderModel, Stage};
use smallvec::smallvec;

const HELPER_LANES_IN_WAVES: ShaderModel = ShaderModel(6, 7);
const HELPER_LANE_OPERATION: ShaderModel = ShaderModel(6, 6);

pub(super) fn entry_point(op: Op<'_>, options: &Options) -> EntryPoint {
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
        waves_include_helper_lanes: op.has(WAVE_OPS_INCLUDE_HELPER_LANES)
            && options.profile.stage == Stage::Pixel
            && options.profile.model >= HELPER_LANES_IN_WAVES,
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
                variable.elements().iter().for_each(|element| element.store(self.declare(variable.op, kind)));
                self.variables.insert(variable.op.get(NAME), variable);
            }
        }
        Ok(())
    }

    /// Loads or stores one scalar of the variable that `op` names. `last` is the operand after the row.
    fn access_element(
        &mut self,
        op: Op<'c>,
        operation: Operation,
        scalar: Scalar,
        (row, column): (u32, u32),
        last: Value<'c>,
    ) -> Op<'c> {
        let (element, row) = match &self.declared[op.get(SYMBOL)][..] {
            [whole] => (whole.get(NAME), row),
            rows => (rows[row as usize].get(NAME), 0),
        };
        let operands = [self.builder.word(row), last];
        self.builder.operation(operation, scalar, &operands, &[column]).with(keys::SYMBOL, element)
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
                    let (no_vertex, stored) = (self.builder.undefined(Scalar::U32), in_register(scalar));
                    (self.access_element(op, Operation::LoadInput, stored, (row, column), no_vertex).value(), stored)
                }
            };
            self.builder.convert(value, from, scalar)
        };
        cells.map(load).collect()
    }

    pub(super) fn store_output(&mut self, op: Op<'c>) -> Values<'c> {
        let variable = &self.variables[op.get(SYMBOL)];
        let scalar = variable.element.scalar;
        for (cell, value) in variable.cells().zip(self.scalars(op.operand(0))) {
            if !is_undefined(value) {
                let stored = self.builder.convert(value, scalar, in_register(scalar));
                self.access_element(op, Operation::StoreOutput, in_register(scalar), cell, stored);
            }
        }
        Values::new()
    }

    /// Reads again, in another way, the input that `value` was loaded from.
    pub(super) fn evaluate(&mut self, op: Op<'c>, operation: Operation, value: Value<'c>) -> Result<Value<'c>> {
        // An index into an input has become a choice between its elements.
        if let Some(choice) = value.defined_by(Instruction::Select) {
            let (then, otherwise) =
                (self.evaluate(op, operation, choice.operand(1))?, self.evaluate(op, operation, choice.operand(2))?);
            return Ok(self.builder.instruction(Instruction::Select, &[choice.operand(0), then, otherwise]));
        }
        let name = intrinsic_of(op).map_or("", |intrinsic| intrinsic.row().name);
        let truth = value.defined_by(Instruction::Compare).map(|comparison| comparison.operand(0));
        let load = truth.unwrap_or(value).defined_by(Operation::LoadInput);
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
        let scalar = scalar_of(op.value());
        let read = self.builder.operation(operation, in_register(scalar), &operands, &immediates);
        let read = read.with(keys::SYMBOL, load.get(keys::SYMBOL)).value();
        Ok(self.builder.convert(read, in_register(scalar), scalar))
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
