//! What Direct3D's validator would refuse of a well-formed `dx` module, refused here with its place in the source.

use crate::shader::Shader;
use hlsl_dx_dialect::{
    BIASES, Declaration, Form, Instruction, Interpolation, Kind, Operation, ResourceProperties, Returns, Structure,
    SystemValue, constant_of, flat_array, is_undefined, keys, stored_scalar,
};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, OpKind, Result, Role};
use hlsl_language::{Access, Constant, ResourceKind, Scalar, ShaderModel, Stage};
use rustc_hash::FxHashMap;

const GROUPSHARED_BYTES: u64 = 32 * 1024;
const CONSTANT_BUFFER_BYTES: u32 = 64 * 1024;
const STRIDE_BYTES: u32 = 2048;
const GROUP_THREADS: u64 = 1024;
const GROUP_DEPTH: u32 = 64;
const OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

/// Fails at an operation unless a condition holds.
macro_rules! ensure {
    ($op:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($op.error(format!($($message)+)));
        }
    };
}

pub(crate) fn check<'c>(module: Module<'c>, function: Op<'c>, shader: &Shader) -> Result {
    let mut rules =
        Rules { shader, symbols: module.symbols(), steps: FxHashMap::default(), written: FxHashMap::default() };
    rules.entry_point(function)?;
    rules.groupshared(module)?;
    module.declarations(Declaration::Resource).try_for_each(|resource| rules.resource(resource))?;
    rules.conservative_depth(module)?;
    function.try_walk(&mut |op| rules.operation(op))?;
    module.declarations(Declaration::Output).zip(shader.outputs.declared()).try_for_each(|(op, output)| {
        let may_be_partial = matches!(output.system_value, SystemValue::Arbitrary | SystemValue::Target);
        let is_whole = rules.written.get(op.get(NAME)) == Some(&((1 << output.columns) - 1));
        ensure!(op, may_be_partial || is_whole, "not all components of the output '{}' are written", output.semantic);
        Ok(())
    })
}

struct Rules<'a, 'c> {
    shader: &'a Shader,
    symbols: FxHashMap<&'c str, Op<'c>>,
    /// The direction in which each resource's counter is moved.
    steps: FxHashMap<Op<'c>, u32>,
    /// The columns of each output that are written.
    written: FxHashMap<&'c str, u32>,
}

impl<'c> Rules<'_, 'c> {
    fn needs_model(&self, op: Op<'c>, minor: u8, what: &str) -> Result {
        let (needed, profile) = (ShaderModel(6, minor), self.shader.profile);
        ensure!(op, profile.model >= needed, "{what} needs shader model {needed}, but the profile is {profile}");
        Ok(())
    }

    fn entry_point(&self, function: Op<'c>) -> Result {
        let Shader { entry, profile, .. } = self.shader;
        let is_supported = matches!(profile.stage, Stage::Compute | Stage::Vertex | Stage::Pixel);
        ensure!(function, is_supported, "{} shaders are not supported yet", profile.stage);
        let has_groups = profile.stage == Stage::Compute;
        ensure!(
            function,
            entry.threads.is_some() == has_groups,
            "a compute shader, and no other, needs a thread group"
        );
        if let Some(threads @ [_, _, depth]) = entry.threads {
            let count = threads.into_iter().map(u64::from).fold(1, u64::saturating_mul);
            ensure!(
                function,
                (1..=GROUP_THREADS).contains(&count),
                "a group has 1 to {GROUP_THREADS} threads, not {count}"
            );
            ensure!(function, depth <= GROUP_DEPTH, "a group is at most {GROUP_DEPTH} threads deep, not {depth}");
        }
        match entry.wave_size {
            Some(size) if size.maximum != 0 => self.needs_model(function, 8, "a range of wave sizes"),
            Some(_) => self.needs_model(function, 6, "a wave size"),
            None => Ok(()),
        }
    }

    fn groupshared(&self, module: Module<'c>) -> Result {
        let mut total = 0;
        for op in module.declarations(Declaration::Global).filter(|op| !op.has(keys::INITIAL)) {
            let stage = self.shader.profile.stage;
            ensure!(op, stage == Stage::Compute, "a {stage} shader has no groupshared memory");
            let size = |(scalar, length)| u64::from(self.shader.stored_size(scalar)) * u64::from(length);
            total += flat_array(op.get(TYPE)).map_or(0, size);
            ensure!(
                op,
                total <= GROUPSHARED_BYTES,
                "groupshared memory reaches {total} bytes, of at most {GROUPSHARED_BYTES}"
            );
        }
        Ok(())
    }

    /// A depth that is promised to move one way is compared with the position's, which must lie inside the primitive.
    fn conservative_depth(&self, module: Module<'c>) -> Result {
        let Shader { inputs, outputs, .. } = self.shader;
        let is_conservative = |value| matches!(value, SystemValue::DepthLessEqual | SystemValue::DepthGreaterEqual);
        if !outputs.declared().any(|output| is_conservative(output.system_value))
            || inputs.declared().any(|input| input.needs_sample_frequency())
        {
            return Ok(());
        }
        module.declarations(Declaration::Input).zip(inputs.declared()).try_for_each(|(op, input)| {
            let is_inside = input.system_value != SystemValue::Position
                || input.interpolation == Interpolation::NoPerspectiveCentroid;
            ensure!(op, is_inside, "with a conservative depth output, 'SV_Position' must be 'centroid' or 'sample'");
            Ok(())
        })
    }

    /// Checks a declaration, or a handle from a heap.
    fn resource(&self, op: Op<'c>) -> Result {
        let ResourceProperties { kind, access, size, coherent, counter, .. } = ResourceProperties::of(op);
        ensure!(op, !(coherent && counter), "a buffer whose counter is used cannot be 'globallycoherent'");
        let in_pixel_shader = self.shader.profile.stage == Stage::Pixel;
        ensure!(
            op,
            access != Access::Ordered || in_pixel_shader,
            "only a pixel shader can use a rasterizer-ordered view"
        );
        if kind == ResourceKind::ConstantBuffer {
            ensure!(
                op,
                size <= CONSTANT_BUFFER_BYTES,
                "a constant buffer has at most {CONSTANT_BUFFER_BYTES} bytes, not {size}"
            );
        } else if kind.is_structured() {
            ensure!(
                op,
                size <= STRIDE_BYTES,
                "a structured buffer's element has at most {STRIDE_BYTES} bytes, not {size}"
            );
        } else if kind.is_multisampled() && access != Access::Read {
            self.needs_model(op, 7, "a writable multisampled texture")?;
        }
        Ok(())
    }

    fn operation(&mut self, op: Op<'c>) -> Result {
        let may_take_undefined =
            op.kind::<Operation>().is_some() || op.role().is_terminator() || op.role() == Role::Loop;
        ensure!(op, may_take_undefined || !op.operands().into_iter().any(is_undefined), "an undefined value is read");
        if let Some(instruction) = op.kind::<Instruction>() {
            return self.instruction(op, instruction);
        }
        match (op.kind::<Operation>(), op.kind()) {
            (Some(operation), _) => self.availability(op, operation).and_then(|()| self.operands(op, operation)),
            (_, Some(Structure::CreateHandleFromHeap)) => {
                self.needs_model(op, 6, "a descriptor heap").and_then(|()| self.resource(op))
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
        let is_in_stage = form.stages.is_empty() || form.stages.contains(&stage);
        ensure!(op, is_in_stage, "a {stage} shader cannot use the operation '{name}'");
        if form.since > self.shader.profile.model {
            self.needs_model(op, form.since.1, &format!("the operation '{name}'"))?;
        }
        if let Some([x, y, z]) = self.shader.entry.threads.filter(|_| form.has_gradient) {
            self.needs_model(op, 6, "a derivative in a compute shader")?;
            let has_quads = if y == 1 && z == 1 { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
            ensure!(op, has_quads, "derivatives need a group that divides into quads, which {x}x{y}x{z} does not");
        }
        Ok(())
    }

    fn operands(&mut self, op: Op<'c>, operation: Operation) -> Result {
        let form = operation.form();
        let immediate = || form.immediates().next().map_or(0, |parameter| op.get(parameter.key()));
        match operation {
            Operation::StoreOutput => *self.written.entry(op.get(keys::SYMBOL)).or_default() |= 1 << immediate(),
            Operation::Barrier | Operation::BarrierByMemoryType => self.barrier(op, form)?,
            Operation::Asin
            | Operation::Acos
            | Operation::Log
            | Operation::DerivCoarseX
            | Operation::DerivCoarseY
            | Operation::DerivFineX
            | Operation::DerivFineY => {
                let value = constant_of(op.operand(0))
                    .zip(form.overload(op))
                    .map(|(bits, scalar)| Constant::from_bits(scalar, bits));
                ensure!(op, !value.is_some_and(|value| value.to_f64().is_infinite()), "this has no value at infinity");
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

    fn barrier(&self, op: Op<'c>, form: &Form) -> Result {
        const DEVICE_FENCE: u32 = 2;
        const RESOURCE_MEMORY: u32 = 1;
        const GROUPSHARED_MEMORY: u32 = 2;
        const ALL_MEMORY: u32 = 15;
        const GROUP_SEMANTICS: u32 = 3;
        const DEVICE_SCOPE: u32 = 4;

        let flags: Vec<_> = form.immediates().map(|parameter| op.get(parameter.key())).collect();
        let needs_group = match flags[..] {
            [memory, semantics] => {
                // `ALL_MEMORY` stands for what the stage has.
                let named = if memory == ALL_MEMORY { RESOURCE_MEMORY } else { memory };
                ensure!(
                    op,
                    named <= RESOURCE_MEMORY | GROUPSHARED_MEMORY,
                    "this stage has no memory of the kind {named}"
                );
                ensure!(
                    op,
                    semantics <= GROUP_SEMANTICS | DEVICE_SCOPE,
                    "{semantics} is not a set of barrier semantics"
                );
                let reaches_device = semantics & DEVICE_SCOPE == 0 || named & RESOURCE_MEMORY != 0;
                ensure!(op, reaches_device, "DEVICE_SCOPE needs memory that other groups can see");
                named & GROUPSHARED_MEMORY != 0 || semantics & GROUP_SEMANTICS != 0
            }
            _ => flags != [DEVICE_FENCE],
        };
        let stage = self.shader.profile.stage;
        ensure!(
            op,
            !needs_group || stage == Stage::Compute,
            "this barrier needs a thread group, which a {stage} shader lacks"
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
