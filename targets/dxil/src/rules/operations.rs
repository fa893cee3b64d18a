//! The rules for single operations.

use super::{Rules, ensure};
use crate::numbers::DEVICE_FENCE;
use hlsl_dx_dialect::{
    BIASES, Form, Instruction, Kind, Linkage, Operation, Returns, Structure, Tracing, constant_of, is_undefined, keys,
    stored_scalar,
};
use hlsl_ir::{Op, OpKind, Result, Role};
use hlsl_language::barrier::{Barrier, Fenced};
use hlsl_language::node::Launch;
use hlsl_language::{Domain, Scalar, ShaderModel, Stage};

const OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

/// Whether an exported function, which knows nothing of its caller's stage, can have an operation.
fn is_callable(form: &Form) -> bool {
    crate::container::stages_of(form.opcode).contains(&Stage::Library)
}

impl<'c> Rules<'_, 'c> {
    pub(super) fn operation(&mut self, op: Op<'c>) -> Result {
        if let Some(kind) = op.kind::<Tracing>() {
            let (stage, name) = (self.shader.profile.stage, kind.info().name);
            let is_in_stage = crate::container::stages_of(kind.opcode_and_class().0).contains(&stage);
            ensure!(op, is_in_stage, "a {stage} shader cannot use the operation '{name}'");
            return Ok(());
        }
        let may_take_undefined = op.kind::<Operation>().is_some()
            || op.role().is_terminator()
            || op.role() == Role::Loop
            || op.is(Linkage::Call);
        ensure!(op, may_take_undefined || !op.operands().into_iter().any(is_undefined), "an undefined value is read");
        if let Some(instruction) = op.kind::<Instruction>() {
            return self.instruction(op, instruction);
        }
        self.node_operation(op)?;
        match (op.kind::<Operation>(), op.kind()) {
            (Some(operation), _) => self.availability(op, operation).and_then(|()| self.operands(op, operation)),
            (_, Some(Structure::CreateHandleFromHeap)) => {
                self.needs_model(op, 6, "a descriptor heap").and_then(|()| self.resource(op))
            }
            (_, Some(Structure::DispatchMesh)) if self.shader.profile.stage != Stage::Amplification => {
                Err(op.error("only an amplification shader can call 'DispatchMesh'"))
            }
            (_, Some(Structure::Atomic | Structure::CompareExchange)) => self.atomic(op),
            _ => Ok(()),
        }
    }

    fn instruction(&self, op: Op<'c>, instruction: Instruction) -> Result {
        let scalar = stored_scalar(op.value().ty());
        match instruction {
            Instruction::UnsignedDivide | Instruction::SignedDivide => {
                // A quotient of constants is folded, so the validator does not see it.
                let is_refused = constant_of(op.operand(1)) == Some(0) && constant_of(op.operand(0)).is_none();
                ensure!(op, !is_refused, "division by zero");
            }
            Instruction::FloatRemainder => ensure!(op, scalar != Some(Scalar::F64), "DXIL has no remainder of doubles"),
            Instruction::Bitcast => {
                let has_known_bits = self.shader.native_16bit || scalar.is_some_and(|scalar| scalar.bits() > 16);
                ensure!(op, has_known_bits, "the bits of a minimum-precision value cannot be reinterpreted");
            }
            _ => {}
        }
        Ok(())
    }

    fn atomic(&self, op: Op<'c>) -> Result {
        let is_wide = stored_scalar(op.value().ty()) == Some(Scalar::U64);
        if is_wide { self.needs_model(op, 6, "a 64-bit atomic operation") } else { Ok(()) }
    }

    fn availability(&self, op: Op<'c>, operation: Operation) -> Result {
        let (form, stage) = (operation.form(), self.shader.profile.stage);
        let name = operation.info().name;
        let is_in_stage =
            form.stages.is_empty() || form.stages.contains(&stage) || stage == Stage::Library && is_callable(form);
        ensure!(op, is_in_stage, "a {stage} shader cannot use the operation '{name}'");
        if form.since > self.shader.profile.model {
            self.needs_model(op, form.since.1, &format!("the operation '{name}'"))?;
        }
        if let Some([x, y, z]) = self.shader.entry.threads.filter(|_| form.has_gradient) {
            self.needs_model(op, 6, "a derivative outside a pixel shader")?;
            let has_quads = if y == 1 && z == 1 { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
            ensure!(op, has_quads, "derivatives need a group that divides into quads, which {x}x{y}x{z} does not");
        }
        Ok(())
    }

    fn operands(&mut self, op: Op<'c>, operation: Operation) -> Result {
        let form = operation.form();
        let immediate = || form.immediates().next().map_or(0, |parameter| op.get(parameter.key()));
        match operation {
            Operation::DomainLocation => {
                let fits = immediate() < 2 || self.shader.entry.domain != Some(Domain::Quad);
                ensure!(op, fits, "a quad has no third component of 'SV_DomainLocation'");
            }
            Operation::StoreOutput | Operation::StorePatchConstant | Operation::StoreVertexOutput => {
                *self.written.entry(op.get(keys::SYMBOL)).or_default() |= 1 << immediate()
            }
            Operation::Barrier if immediate() != DEVICE_FENCE => self.group_barrier(op)?,
            Operation::BarrierByMemoryType => {
                let semantics = op.get(form.parameters[1].key());
                self.barrier(op, Barrier { fenced: Fenced::Memory(immediate()), semantics })?
            }
            Operation::BarrierByMemoryHandle => {
                self.barrier(op, Barrier { fenced: Fenced::Resource, semantics: immediate() })?
            }
            Operation::AtomicBinOp | Operation::AtomicCompareExchange => self.atomic(op)?,
            Operation::BufferUpdateCounter => {
                let handle = op.operand(0).definition().unwrap_or(op);
                let resource = handle.try_get(keys::SYMBOL).map_or(handle, |name| self.symbols[name]);
                let is_one_way = *self.steps.entry(resource).or_insert(immediate()) == immediate();
                ensure!(op, is_one_way, "a shader may increment or decrement a buffer's counter, but not both");
            }
            Operation::TextureStore
            | Operation::TextureStoreSample
            | Operation::BufferStore
            | Operation::RawBufferStore => {
                let values = form.operands().zip(op.operands()).filter(|(operand, _)| operand.kind == Kind::Overloaded);
                let mut stored = (0..).zip(values).filter(|(bit, _)| immediate() >> bit & 1 != 0);
                let is_defined = stored.all(|(_, (_, value))| !is_undefined(value));
                ensure!(op, is_defined, "a value that was never initialized is stored to a resource");
            }
            Operation::CBufferLoadLegacy => {
                let fits = (op.result_count() == 8)
                    == (self.shader.native_16bit && form.overload(op).is_some_and(|s| s.bits() == 16));
                ensure!(op, fits, "a constant register holds 8 values exactly if they are of a native 16-bit type");
            }
            _ if form.returns == Returns::Texel => self.texture_operands(op, operation)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn barrier(&self, op: Op<'c>, barrier: Barrier) -> Result {
        barrier.fault().map_or(Ok(()), |fault| Err(op.error(fault)))?;
        let stage = self.shader.profile.stage;
        let has_memory = !barrier.names_node_memory() || matches!(stage, Stage::Node | Stage::Library);
        ensure!(op, has_memory, "only a node shader has NODE_INPUT_MEMORY and NODE_OUTPUT_MEMORY");
        if barrier.needs_group() { self.group_barrier(op) } else { Ok(()) }
    }

    fn group_barrier(&self, op: Op<'c>) -> Result {
        let stage = self.shader.profile.stage;
        ensure!(op, self.has_group(), "this barrier needs a thread group, which a {stage} shader lacks");
        ensure!(
            op,
            self.launch() != Some(Launch::Thread),
            "this barrier needs a thread group, which a thread node lacks"
        );
        Ok(())
    }

    fn texture_operands(&self, op: Op<'c>, operation: Operation) -> Result {
        if operation == Operation::SampleBias {
            let bias = op.named_operand("bias").and_then(constant_of).map_or(0.0, |bits| f32::from_bits(bits as u32));
            ensure!(op, BIASES.contains(&bias), "a bias must lie between -16 and 15.99, not at {bias}");
        }
        // Gathers, which have two offsets, may compute them in every shader model.
        if self.shader.profile.model >= ShaderModel(6, 7) || op.named_operand("offset_z").is_none() {
            return Ok(());
        }
        for offset in ["offset_x", "offset_y", "offset_z"].into_iter().filter_map(|name| op.named_operand(name)) {
            let fits = is_undefined(offset) || constant_of(offset).is_some_and(|bits| OFFSETS.contains(&(bits as i32)));
            ensure!(op, fits, "before shader model 6.7, a texel offset must be a constant from -8 to 7");
        }
        Ok(())
    }
}
