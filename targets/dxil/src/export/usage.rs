//! Notes what each exported operation means for the shader's flags and for the masks of its signatures.

use super::Exporter;
use crate::flags::ShaderFlags;
use crate::llvm::ValueKind;
use hlsl_dx_dialect::{Declaration, Operation, ResourceProperties, Structure};
use hlsl_ir::Op;
use hlsl_language::{RegisterClass, Scalar, ShaderModel, Stage};

impl<'c> Exporter<'_, 'c, '_> {
    pub(super) fn note_handle(&mut self, properties: &ResourceProperties, from_heap: bool) {
        let writable = properties.class() == RegisterClass::UnorderedAccess;
        let flags = &mut self.shader.flags;
        flags.add_if(ShaderFlags::NO_ALIASING, writable && self.promises_no_aliasing);
        flags.add_if(ShaderFlags::WRITABLE_MULTISAMPLING, writable && properties.kind.is_multisampled());
        let heap = if properties.kind.is_sampler() { ShaderFlags::SAMPLER_HEAP } else { ShaderFlags::RESOURCE_HEAP };
        flags.add_if(heap, from_heap);
    }

    pub(super) fn note_operation(&mut self, op: Op<'c>, operation: Operation, overload: Option<Scalar>) {
        let form = operation.form();
        self.flow.waves += u32::from(form.is_wave);
        self.shader.flags.add_if(ShaderFlags::WAVE_OPERATIONS, form.is_wave);
        let in_mesh_stage = matches!(self.shader.profile.stage, Stage::Mesh | Stage::Amplification);
        self.shader.flags.add_if(ShaderFlags::DERIVATIVES_IN_MESH_STAGES, form.has_gradient && in_mesh_stage);
        if let Some((signature, column)) = form.element()
            && operation != Operation::LoadOutputControlPoint
        {
            self.note_element(op, signature, op.get(column));
        }
        match operation {
            Operation::AtomicBinOp | Operation::AtomicCompareExchange if overload == Some(Scalar::U64) => {
                self.note_64bit_atomic(op);
            }
            Operation::TextureLoad | Operation::BufferLoad => {
                let properties = self.resource_of(op).0;
                // Before handles were annotated, the validator lost track of such a resource.
                let is_hidden = self.is_in_library_array(op) && self.shader.profile.model < ShaderModel(6, 6);
                let writable = properties.class() == RegisterClass::UnorderedAccess && !is_hidden;
                self.shader.flags.add_if(ShaderFlags::TYPED_LOAD_FORMATS, writable && properties.components > 1);
            }
            _ => {}
        }
        // Only operations that take a clamp or three offsets get past these.
        if op.operand_count() >= 8 {
            self.note_texture_operands(op, operation);
        }
        self.shader.flags.add(needed_flag(operation));
    }

    /// Whether `op` accesses an element of one of a library's arrays of resources.
    fn is_in_library_array(&self, op: Op<'c>) -> bool {
        let is_array = |index: usize| self.shader.resources[index].binding.count != Some(1);
        self.shader.in_library && self.resource_of(op).1.is_some_and(is_array)
    }

    fn note_element(&mut self, op: Op<'c>, signature: Declaration, column: u32) {
        let (index, row_is_constant) = (self.element_index(op), self.operand(op, 0).kind() == ValueKind::Number);
        let signature = self.shader.signature_mut(signature);
        signature.elements[index].used |= 1 << column;
        signature.elements[index].indexed |= u8::from(!row_is_constant) << column;
    }

    fn note_texture_operands(&mut self, op: Op<'c>, operation: Operation) {
        let named = |name| op.named_operand(name).map(|operand| self.values[&operand]);
        let is_computed = |name| named(name).is_some_and(|offset| offset.kind() == ValueKind::Instruction);
        let computes_offsets =
            named("offset_z").is_some() && ["offset_x", "offset_y", "offset_z"].into_iter().any(is_computed);
        let clamps = named("clamp").is_some_and(|clamp| match clamp.kind() {
            ValueKind::Number => f32::from_bits(clamp.bits() as u32) != 0.0,
            kind => kind != ValueKind::Undefined,
        });
        let clamps = clamps && !self.shader.is_for_old_validator();
        let flags = &mut self.shader.flags;
        flags.add_if(ShaderFlags::ADVANCED_TEXTURE_OPERATIONS, computes_offsets);
        flags.add_if(ShaderFlags::TILED_RESOURCES, clamps && op.result_count() > 0);
        // The validator lets the last sampling of these kinds decide, so a plain one after the other clears the flag.
        match operation {
            Operation::SampleCmpGrad | Operation::SampleCmpBias => {
                flags.add(ShaderFlags::COMPARE_WITH_GRADIENT_OR_BIAS)
            }
            Operation::Sample | Operation::SampleBias | Operation::SampleGrad | Operation::SampleCmp => {
                flags.0 &= !ShaderFlags::COMPARE_WITH_GRADIENT_OR_BIAS.0;
            }
            _ => {}
        }
    }

    fn note_64bit_atomic(&mut self, op: Op<'c>) {
        let (properties, declared) = self.resource_of(op);
        self.shader.flags.add_if(ShaderFlags::TYPED_ATOMIC_64, properties.kind.has_texels());
        // The validator takes what it cannot trace to a declaration for a part of the heap.
        match declared.filter(|_| !self.is_in_library_array(op)) {
            Some(index) => self.shader.resources[index].has_64bit_atomics = true,
            None => self.shader.flags.add(ShaderFlags::HEAP_ATOMIC_64),
        }
    }

    /// The resource that `op` accesses, and its place in the shader's list unless it comes from a heap.
    fn resource_of(&self, op: Op<'c>) -> (ResourceProperties, Option<usize>) {
        let handle = op.operand(0).definition().expect("only operations make handles");
        if handle.is(Structure::CreateHandleFromHeap) {
            return (ResourceProperties::of(handle), None);
        }
        let index = self.resource_index(handle).0;
        (self.shader.resources[index].properties, Some(index))
    }
}

fn needed_flag(operation: Operation) -> ShaderFlags {
    match operation {
        Operation::CheckAccessFullyMapped => ShaderFlags::TILED_RESOURCES,
        Operation::AllocateRayQuery | Operation::GeometryIndex => ShaderFlags::RAY_TRACING_TIER_1_1,
        Operation::Msad => ShaderFlags::MSAD,
        Operation::Fma => ShaderFlags::DOUBLE_EXTENSIONS,
        Operation::InnerCoverage => ShaderFlags::INNER_COVERAGE,
        Operation::ViewID => ShaderFlags::VIEW_ID,
        Operation::AttributeAtVertex => ShaderFlags::BARYCENTRICS,
        Operation::SampleCmpLevel | Operation::TextureGatherRaw | Operation::TextureStoreSample => {
            ShaderFlags::ADVANCED_TEXTURE_OPERATIONS
        }
        Operation::StartVertexLocation | Operation::StartInstanceLocation => ShaderFlags::EXTENDED_COMMAND_INFORMATION,
        _ => ShaderFlags::default(),
    }
}
