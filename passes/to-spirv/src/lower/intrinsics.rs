//! Operators and intrinsics. Most are one instruction, which their row in the intrinsic table names.

use super::build::constant_bits;
use super::{Lowering, unexpected};
use hlsl_dialect::{FAST, Hlsl, IntrinsicOp};
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::intrinsic::SpirvForm;
use hlsl_language::{Intrinsic as I, Scalar};
use hlsl_spirv_dialect::{Core, FORMAT, Glsl, NO_CONTRACTION, Spirv, part_of};
use smallvec::smallvec;
use spirv::{MemorySemantics as Memory, Scope};

const DEVICE_MEMORY: Memory = Memory::UNIFORM_MEMORY.union(Memory::IMAGE_MEMORY);
const CLOCKS: [Scope; 2] = [Scope::Device, Scope::Subgroup];
const ALL_MEMORY: Memory = DEVICE_MEMORY.union(Memory::WORKGROUP_MEMORY);

/// The operand that is one scalar in every component, if an operation multiplies a vector of floats by one.
pub(super) fn scale_of(op: Op<'_>) -> Option<usize> {
    let scales = op.is(IntrinsicOp(I::Mul)) && op.value().ty().lanes().and(op.value().ty().scalar())?.is_float();
    [1, 0].into_iter().find(|&index| scales && op.operand(index).defined_by(Hlsl::Splat).is_some())
}

impl<'c> Lowering<'c, '_> {
    pub fn intrinsic(&mut self, op: Op<'c>, intrinsic: I) -> Result<Values<'c>> {
        let row = intrinsic.row();
        let generic = op.operands().get(row.signature.generic_operand()).and_then(|operand| operand.ty().scalar());
        let form = row.spirv(generic.unwrap_or(Scalar::U32)).ok_or_else(|| unexpected(op))?;
        let (form, operands) = match scale_of(op).and_then(|index| Some((index, op.operand(index).definition()?))) {
            Some((index, splat)) => {
                (SpirvForm::Core("VectorTimesScalar"), smallvec![op.operand(1 - index), splat.operand(0)])
            }
            None => (form, op.operands()),
        };
        let operands = self.values(&operands)?;
        let result = match form {
            SpirvForm::Core(name) => self.core(op, Core::named(name).ok_or_else(|| unexpected(op))?, &operands)?,
            SpirvForm::Glsl(name) => {
                self.emit(Glsl::named(name).ok_or_else(|| unexpected(op))?, &operands, self.result_type(op)?)
            }
            SpirvForm::Subgroup(name, operation) => {
                return Ok(smallvec![self.subgroup_form(op, name, operation, &operands)?]);
            }
            SpirvForm::Custom if op.result_count() == 1 => self.custom_value(op, intrinsic, &operands)?,
            SpirvForm::Custom => return self.custom_statement(op, intrinsic, &operands),
        };
        let rounds = op.value().ty().scalar().is_some_and(Scalar::is_float) && generic.is_some_and(Scalar::is_float);
        let moves =
            matches!(intrinsic, I::Select | I::Bitcast | I::Transpose) || op.info().effects != hlsl_ir::Effects::Pure;
        if let Some(made) = self.latest.filter(|_| rounds && !moves && !op.has(FAST)) {
            made.set(NO_CONTRACTION, true);
        }
        Ok(smallvec![result])
    }

    fn core(&mut self, op: Op<'c>, instruction: Core, operands: &[Value<'c>]) -> Result<Value<'c>> {
        use Core::*;
        let ty = self.result_type(op)?;
        if instruction == ReadClockKHR
            && !CLOCKS.iter().any(|&scope| constant_bits(operands[0]) == Some(&[scope as u64]))
        {
            return Err(self.error("'vk::ReadClock' takes vk::DeviceScope or vk::SubgroupScope"));
        }
        if matches!(instruction, DPdx | DPdy | DPdxFine | DPdyFine | DPdxCoarse | DPdyCoarse | Fwidth) {
            self.use_derivatives()?;
        }
        Ok(if instruction == Bitcast { self.bitcast(operands[0], ty) } else { self.emit(instruction, operands, ty) })
    }

    fn custom_value(&mut self, op: Op<'c>, intrinsic: I, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let (ty, context) = (self.result_type(op)?, self.context);
        let (word, words, floats) =
            (context.scalar(Scalar::U32), context.vector(Scalar::U32, 2), context.vector(Scalar::F32, 2));
        Ok(match (intrinsic, operands) {
            // The matrices are transposed, so the factors change places.
            (I::MatMul, &[x, y]) => {
                let instruction = match [x, y].map(|factor| factor.ty().lanes().is_some()) {
                    [true, _] => Core::MatrixTimesVector,
                    [_, true] => Core::VectorTimesMatrix,
                    _ => Core::MatrixTimesMatrix,
                };
                self.emit(instruction, &[y, x], ty)
            }
            (I::MakeDouble, _) => self.map_components(operands, ty, |this, halves| {
                let halves = this.construct(words, halves);
                this.bitcast(halves, context.scalar(Scalar::F64))
            }),
            (I::F16ToF32, _) => self.map_components(operands, ty, |this, packed| {
                let pair = this.emit(Glsl::UnpackHalf2x16, packed, floats);
                this.extract(pair, 0)
            }),
            (I::F32ToF16, _) => self.map_components(operands, ty, |this, low| {
                let zero = this.filled(low[0].ty(), 0.0);
                let pair = this.construct(floats, &[low[0], zero]);
                this.emit(Glsl::PackHalf2x16, &[pair], word)
            }),
            (I::IsHelperLane, _) => self.is_helper_lane(),
            (I::EvaluateAttributeAtSample | I::EvaluateAttributeCentroid | I::EvaluateAttributeSnapped, _)
            | (I::GetAttributeAtVertex, _) => {
                self.require_stage(&[hlsl_language::Stage::Pixel], intrinsic.row().name)?;
                self.evaluate_attribute(op, intrinsic, operands.get(1).copied())?
            }
            _ => self.custom_wave(op, intrinsic, operands)?,
        })
    }

    /// Builds a scalar or vector from the same component of each operand.
    pub fn map_components(
        &mut self,
        operands: &[Value<'c>],
        ty: hlsl_ir::Type<'c>,
        mut build: impl FnMut(&mut Self, &[Value<'c>]) -> Value<'c>,
    ) -> Value<'c> {
        let mut results = Values::new();
        for lane in 0..ty.lanes().unwrap_or(1) {
            let components: Values = operands.iter().map(|&operand| self.extract(operand, lane)).collect();
            results.push(build(self, &components));
        }
        self.construct(ty, &results)
    }

    /// The intrinsics with no result, or with two.
    fn custom_statement(&mut self, op: Op<'c>, intrinsic: I, operands: &[Value<'c>]) -> Result<Values<'c>> {
        match intrinsic {
            I::SplitDouble => return Ok(self.split_double(operands[0], self.result_type(op)?)),
            I::Printf => self.print(op, operands),
            I::GroupMemoryBarrier => self.barrier(Memory::WORKGROUP_MEMORY, Scope::Workgroup, false)?,
            I::GroupMemoryBarrierWithGroupSync => self.barrier(Memory::WORKGROUP_MEMORY, Scope::Workgroup, true)?,
            I::DeviceMemoryBarrier => self.barrier(DEVICE_MEMORY, Scope::Device, false)?,
            I::DeviceMemoryBarrierWithGroupSync => self.barrier(DEVICE_MEMORY, Scope::Device, true)?,
            I::AllMemoryBarrier => self.barrier(ALL_MEMORY, Scope::Device, false)?,
            I::AllMemoryBarrierWithGroupSync => self.barrier(ALL_MEMORY, Scope::Device, true)?,
            I::Barrier => self.barrier_by_flags(operands)?,
            _ => return Err(unexpected(op)),
        }
        Ok(Values::new())
    }

    fn split_double(&mut self, doubles: Value<'c>, ty: hlsl_ir::Type<'c>) -> Values<'c> {
        let words = self.context.vector(Scalar::U32, 2);
        let pairs: Values = self.components(doubles).into_iter().map(|double| self.bitcast(double, words)).collect();
        let half = |index| {
            let halves: Values = pairs.iter().map(|&pair| self.extract(pair, index)).collect();
            self.construct(ty, &halves)
        };
        [0, 1].map(half).into_iter().collect()
    }

    /// `DebugPrintf` takes scalars and vectors of numbers.
    fn print(&mut self, op: Op<'c>, operands: &[Value<'c>]) {
        let mut values = Values::new();
        for &operand in operands {
            let is_vector = operand.ty().lanes().is_some() || part_of(operand.ty(), 0).is_none();
            for value in if is_vector { smallvec![operand] } else { self.flatten(operand) } {
                let is_bool = value.scalar() == Scalar::Bool;
                values.push(if is_bool { self.convert(value, Scalar::U32) } else { value });
            }
        }
        self.create(Spirv::DebugPrintf, &values, None).set(FORMAT, op.get(hlsl_dialect::FORMAT));
    }

    pub fn barrier(&mut self, memory: Memory, scope: Scope, waits: bool) -> Result {
        if waits || scope == Scope::Workgroup && !memory.is_empty() {
            self.require_group("this barrier", true)?;
        }
        let semantics = if memory.is_empty() { memory } else { memory | Memory::ACQUIRE_RELEASE };
        let operands = [Scope::Workgroup as u32, scope as u32, semantics.bits()].map(|number| self.uint(number));
        if waits {
            self.create(Core::ControlBarrier, &operands, None);
        } else if !memory.is_empty() {
            self.create(Core::MemoryBarrier, &operands[1..], None);
        }
        Ok(())
    }

    /// `Barrier`, with its `MEMORY_TYPE_FLAG` and `BARRIER_SEMANTIC_FLAG`.
    fn barrier_by_flags(&mut self, operands: &[Value<'c>]) -> Result {
        const MEMORIES: [(u64, Memory); 2] = [(1, DEVICE_MEMORY), (2, Memory::WORKGROUP_MEMORY)];
        const GROUP_SYNC: u64 = 1;
        const DEVICE_SCOPE: u64 = 4;
        let (Some(&[memories]), Some(&[semantics])) = (constant_bits(operands[0]), constant_bits(operands[1])) else {
            return Err(self.error("the flags of 'Barrier' must be constants"));
        };
        let has_group = self.entry_point.has(hlsl_dialect::THREADS);
        let named = MEMORIES.into_iter().filter(|(flag, _)| memories & flag != 0).map(|(_, memory)| memory);
        let memory = named.collect::<Memory>() & if has_group { ALL_MEMORY } else { DEVICE_MEMORY };
        let scope = if semantics & DEVICE_SCOPE != 0 || !has_group { Scope::Device } else { Scope::Workgroup };
        self.barrier(memory, scope, has_group && semantics & GROUP_SYNC != 0)
    }
}
