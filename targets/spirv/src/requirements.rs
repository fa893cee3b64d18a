//! Which capabilities each thing needs, and which extension or version of SPIR-V each capability needs.

use hlsl_language::{VulkanEnvironment, VulkanOptions};
use hlsl_spirv_dialect::{Core, Image};
use spirv::Capability::{self, *};
use spirv::{BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, ImageFormat};
use std::borrow::Cow;
use std::collections::BTreeSet;

/// An extension, and the minor version of SPIR-V that took it in.
#[derive(Clone, Copy)]
pub(crate) struct Extension(&'static str, u32);

const NEVER: u32 = u32::MAX;
pub(crate) const NON_SEMANTIC: Extension = Extension("SPV_KHR_non_semantic_info", 6);
pub(crate) const STORAGE_BUFFER: Extension = Extension("SPV_KHR_storage_buffer_storage_class", 3);

/// What a module has been found to need.
pub(crate) struct Requirements<'o> {
    /// The minor version of SPIR-V.
    pub version: u32,
    pub capabilities: BTreeSet<Capability>,
    pub extensions: BTreeSet<Cow<'static, str>>,
    options: &'o VulkanOptions,
}

impl<'o> Requirements<'o> {
    pub fn new(options: &'o VulkanOptions) -> Self {
        let version = options.environment.spirv_minor_version();
        Self { version, capabilities: [Shader].into(), extensions: BTreeSet::new(), options }
    }

    pub fn capability(&mut self, capability: Capability) -> Result<(), String> {
        if !self.capabilities.insert(capability) {
            return Ok(());
        }
        if capability == GroupNonUniform && self.options.environment == VulkanEnvironment::Vulkan10 {
            return Err("wave operations need Vulkan 1.1; pass -fspv-target-env=vulkan1.1 or later".to_owned());
        }
        let Some(extension @ Extension(name, _)) = extension_of(capability) else { return Ok(()) };
        if matches!(capability, MeshShadingEXT | RayTracingKHR) && self.version < 4 {
            return Err(format!("{name} needs SPIR-V 1.4; pass -fspv-target-env=vulkan1.1spirv1.4 or later"));
        }
        self.extension(extension)
    }

    /// The capability of ray-tracing pipelines. Their two extensions share the execution models and storage classes.
    pub fn ray_tracing(&self) -> Capability {
        if self.options.has_nvidia_ray_tracing() { RayTracingNV } else { RayTracingKHR }
    }

    pub fn allows(&self, extension: &str) -> bool {
        self.options.extensions.is_empty() || self.options.lists_extension(extension)
    }

    pub fn extension(&mut self, Extension(name, core_since): Extension) -> Result<(), String> {
        if self.version >= core_since {
            return Ok(());
        }
        if !self.allows(name) {
            return Err(format!("this needs the extension {name}, which -fspv-extension does not allow"));
        }
        self.extensions.insert(name.into());
        Ok(())
    }
}

fn extension_of(capability: Capability) -> Option<Extension> {
    Some(match capability {
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => Extension("SPV_KHR_16bit_storage", 3),
        DrawParameters => Extension("SPV_KHR_shader_draw_parameters", 3),
        VulkanMemoryModel => Extension("SPV_KHR_vulkan_memory_model", 5),
        DeviceGroup => Extension("SPV_KHR_device_group", 3),
        MultiView => Extension("SPV_KHR_multiview", 3),
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE | RoundingModeRTZ => {
            Extension("SPV_KHR_float_controls", 4)
        }
        ShaderNonUniform | RuntimeDescriptorArray => Extension("SPV_EXT_descriptor_indexing", 5),
        PhysicalStorageBufferAddresses => Extension("SPV_KHR_physical_storage_buffer", 5),
        DemoteToHelperInvocation => Extension("SPV_EXT_demote_to_helper_invocation", 6),
        ShaderViewportIndexLayerEXT => Extension("SPV_EXT_shader_viewport_index_layer", NEVER),
        Int64ImageEXT => Extension("SPV_EXT_shader_image_int64", NEVER),
        StencilExportEXT => Extension("SPV_EXT_shader_stencil_export", NEVER),
        FragmentFullyCoveredEXT => Extension("SPV_EXT_fragment_fully_covered", NEVER),
        FragmentBarycentricKHR => Extension("SPV_KHR_fragment_shader_barycentric", NEVER),
        FragmentShadingRateKHR => Extension("SPV_KHR_fragment_shading_rate", NEVER),
        SampleMaskPostDepthCoverage => Extension("SPV_KHR_post_depth_coverage", NEVER),
        ShaderClockKHR => Extension("SPV_KHR_shader_clock", NEVER),
        QuadControlKHR => Extension("SPV_KHR_quad_control", NEVER),
        ShaderViewportMaskNV => Extension("SPV_NV_viewport_array2", NEVER),
        GroupNonUniformPartitionedEXT => Extension("SPV_NV_shader_subgroup_partitioned", NEVER),
        RayQueryKHR => Extension("SPV_KHR_ray_query", NEVER),
        RayTracingKHR => Extension("SPV_KHR_ray_tracing", NEVER),
        RayTracingNV => Extension("SPV_NV_ray_tracing", NEVER),
        MeshShadingEXT => Extension("SPV_EXT_mesh_shader", NEVER),
        MeshShadingNV => Extension("SPV_NV_mesh_shader", NEVER),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            Extension("SPV_EXT_fragment_shader_interlock", NEVER)
        }
        _ => return None,
    })
}

pub(crate) fn of_instruction(instruction: Core) -> &'static [Capability] {
    use Core::*;
    match instruction {
        DPdxFine | DPdyFine | DPdxCoarse | DPdyCoarse => &[DerivativeControl],
        ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples | ImageQueryLod => &[ImageQuery],
        ImageSparseSampleImplicitLod | ImageSparseSampleExplicitLod | ImageSparseSampleDrefImplicitLod => {
            &[SparseResidency]
        }
        ImageSparseSampleDrefExplicitLod | ImageSparseGather | ImageSparseDrefGather => &[SparseResidency],
        ImageSparseFetch | ImageSparseRead | ImageSparseTexelsResident => &[SparseResidency],
        DemoteToHelperInvocation | IsHelperInvocationEXT => &[Capability::DemoteToHelperInvocation],
        ReadClockKHR => &[ShaderClockKHR],
        EmitStreamVertex | EndStreamPrimitive => &[GeometryStreams],
        GroupNonUniformElect => &[GroupNonUniform],
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformAllEqual => &[GroupNonUniform, GroupNonUniformVote],
        GroupNonUniformBallot | GroupNonUniformBallotBitCount | GroupNonUniformBroadcastFirst => {
            &[GroupNonUniform, Capability::GroupNonUniformBallot]
        }
        GroupNonUniformShuffle => &[GroupNonUniform, Capability::GroupNonUniformShuffle],
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => &[GroupNonUniform, GroupNonUniformQuad],
        GroupNonUniformPartitionNV => &[GroupNonUniform, GroupNonUniformPartitionedEXT],
        GroupNonUniformIAdd
        | GroupNonUniformFAdd
        | GroupNonUniformIMul
        | GroupNonUniformFMul
        | GroupNonUniformSMin
        | GroupNonUniformUMin
        | GroupNonUniformFMin
        | GroupNonUniformSMax
        | GroupNonUniformUMax
        | GroupNonUniformFMax
        | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr
        | GroupNonUniformBitwiseXor => &[GroupNonUniform, GroupNonUniformArithmetic],
        _ => &[],
    }
}

/// As [`of_instruction`], for inline SPIR-V. The source says what an instruction of an extension needs.
pub(crate) fn of_opcode(code: spirv::Op) -> &'static [Capability] {
    use spirv::Op as Code;
    match code {
        Code::GroupNonUniformBroadcast
        | Code::GroupNonUniformInverseBallot
        | Code::GroupNonUniformBallotBitExtract
        | Code::GroupNonUniformBallotFindLSB
        | Code::GroupNonUniformBallotFindMSB => of_instruction(Core::GroupNonUniformBallot),
        Code::GroupNonUniformShuffleXor => of_instruction(Core::GroupNonUniformShuffle),
        Code::GroupNonUniformShuffleUp | Code::GroupNonUniformShuffleDown => {
            &[GroupNonUniform, GroupNonUniformShuffleRelative]
        }
        Code::GroupNonUniformLogicalAnd | Code::GroupNonUniformLogicalOr | Code::GroupNonUniformLogicalXor => {
            of_instruction(Core::GroupNonUniformIAdd)
        }
        Code::FwidthFine | Code::FwidthCoarse => &[DerivativeControl],
        _ => Core::named(&format!("{code:?}")).map_or(&[], of_instruction),
    }
}

pub(crate) fn of_image(image: Image) -> impl Iterator<Item = Capability> {
    use ImageFormat::*;
    let either = |sampled, storage| Some(if image.storage { storage } else { sampled });
    let shape = match image.dimension {
        Dim::Dim1D => either(Sampled1D, Image1D),
        Dim::DimBuffer => either(SampledBuffer, ImageBuffer),
        Dim::DimCube if image.arrayed => either(SampledCubeArray, ImageCubeArray),
        Dim::DimSubpassData => Some(InputAttachment),
        _ => (image.storage && image.multisampled).then_some(StorageImageMultisample),
    };
    let format = match image.format {
        Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm => None,
        Rgba32i | Rgba16i | Rgba8i | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui => None,
        R64i | R64ui => Some(Int64ImageEXT),
        _ => Some(StorageImageExtendedFormats),
    };
    let samples = (image.storage && image.multisampled && image.arrayed).then_some(ImageMSArray);
    [shape, format, samples, (image.component.bits() == 64).then_some(Int64ImageEXT)].into_iter().flatten()
}

pub(crate) fn of_model(model: ExecutionModel, requirements: &Requirements<'_>) -> Option<Capability> {
    match model {
        ExecutionModel::RayGenerationKHR
        | ExecutionModel::IntersectionKHR
        | ExecutionModel::AnyHitKHR
        | ExecutionModel::ClosestHitKHR
        | ExecutionModel::MissKHR
        | ExecutionModel::CallableKHR => Some(requirements.ray_tracing()),
        ExecutionModel::Geometry => Some(Geometry),
        ExecutionModel::TessellationControl | ExecutionModel::TessellationEvaluation => Some(Tessellation),
        ExecutionModel::MeshEXT | ExecutionModel::TaskEXT => Some(MeshShadingEXT),
        ExecutionModel::MeshNV | ExecutionModel::TaskNV => Some(MeshShadingNV),
        _ => None,
    }
}

pub(crate) fn of_built_in(built_in: BuiltIn, model: ExecutionModel, version: u32) -> Option<Capability> {
    use BuiltIn as B;
    let is_vertex = matches!(model, ExecutionModel::Vertex | ExecutionModel::TessellationEvaluation);
    let is_mesh = matches!(model, ExecutionModel::MeshEXT | ExecutionModel::MeshNV);
    Some(match built_in {
        B::Layer | B::ViewportIndex if is_mesh => return None,
        B::PrimitiveId if model != ExecutionModel::Fragment => return None,
        B::CullPrimitiveEXT => MeshShadingEXT,
        B::RayGeometryIndexKHR => RayTracingKHR,
        B::ClipDistance => ClipDistance,
        B::CullDistance => CullDistance,
        B::Layer if is_vertex && version >= 5 => ShaderLayer,
        B::ViewportIndex if is_vertex && version >= 5 => ShaderViewportIndex,
        B::Layer | B::ViewportIndex if is_vertex => ShaderViewportIndexLayerEXT,
        B::PrimitiveId | B::Layer => Geometry,
        B::ViewportIndex => MultiViewport,
        B::SampleId | B::SamplePosition => SampleRateShading,
        B::SubgroupSize | B::SubgroupLocalInvocationId | B::SubgroupId | B::NumSubgroups => GroupNonUniform,
        B::SubgroupEqMask | B::SubgroupGeMask | B::SubgroupGtMask | B::SubgroupLeMask | B::SubgroupLtMask => {
            GroupNonUniformBallot
        }
        B::BaseVertex | B::BaseInstance | B::DrawIndex => DrawParameters,
        B::DeviceIndex => DeviceGroup,
        B::ViewIndex => MultiView,
        B::FragStencilRefEXT => StencilExportEXT,
        B::FullyCoveredEXT => FragmentFullyCoveredEXT,
        B::BaryCoordKHR | B::BaryCoordNoPerspKHR => FragmentBarycentricKHR,
        B::ShadingRateKHR | B::PrimitiveShadingRateKHR => FragmentShadingRateKHR,
        B::ViewportMaskNV => ShaderViewportMaskNV,
        _ => return None,
    })
}

pub(crate) fn of_decoration(decoration: Decoration) -> (Option<Capability>, Option<Extension>) {
    match decoration {
        Decoration::Stream => (Some(GeometryStreams), None),
        Decoration::Sample => (Some(SampleRateShading), None),
        Decoration::PerVertexKHR => (Some(FragmentBarycentricKHR), None),
        Decoration::UserSemantic | Decoration::CounterBuffer => {
            (None, Some(Extension("SPV_GOOGLE_hlsl_functionality1", 4)))
        }
        Decoration::UserTypeGOOGLE => (None, Some(Extension("SPV_GOOGLE_user_type", NEVER))),
        _ => (None, None),
    }
}

pub(crate) fn of_mode(mode: ExecutionMode, model: ExecutionModel) -> (Option<Capability>, Option<Extension>) {
    use ExecutionMode as M;
    let early_and_late = Some(Extension("SPV_AMD_shader_early_and_late_fragment_tests", NEVER));
    // The older extension is for compute shaders only.
    let derivatives = match model {
        ExecutionModel::GLCompute => Some(Extension("SPV_NV_compute_shader_derivatives", NEVER)),
        _ => Some(Extension("SPV_KHR_compute_shader_derivatives", NEVER)),
    };
    let capability = match mode {
        M::DerivativeGroupQuadsKHR => return (Some(ComputeDerivativeGroupQuadsKHR), derivatives),
        M::DerivativeGroupLinearKHR => return (Some(ComputeDerivativeGroupLinearKHR), derivatives),
        M::PixelInterlockOrderedEXT | M::PixelInterlockUnorderedEXT => FragmentShaderPixelInterlockEXT,
        M::SampleInterlockOrderedEXT | M::SampleInterlockUnorderedEXT => FragmentShaderSampleInterlockEXT,
        M::ShadingRateInterlockOrderedEXT | M::ShadingRateInterlockUnorderedEXT => {
            FragmentShaderShadingRateInterlockEXT
        }
        M::PostDepthCoverage => SampleMaskPostDepthCoverage,
        M::StencilRefReplacingEXT => StencilExportEXT,
        M::DenormPreserve => DenormPreserve,
        M::DenormFlushToZero => DenormFlushToZero,
        M::SignedZeroInfNanPreserve => SignedZeroInfNanPreserve,
        M::RoundingModeRTE => RoundingModeRTE,
        M::RoundingModeRTZ => RoundingModeRTZ,
        M::RequireFullQuadsKHR | M::QuadDerivativesKHR => QuadControlKHR,
        M::MaximallyReconvergesKHR => return (None, Some(Extension("SPV_KHR_maximal_reconvergence", NEVER))),
        M::EarlyAndLateFragmentTestsAMD => return (None, early_and_late),
        M::StencilRefUnchangedFrontAMD
        | M::StencilRefGreaterFrontAMD
        | M::StencilRefLessFrontAMD
        | M::StencilRefUnchangedBackAMD
        | M::StencilRefGreaterBackAMD
        | M::StencilRefLessBackAMD => {
            return (Some(StencilExportEXT), early_and_late);
        }
        _ => return (None, None),
    };
    (Some(capability), None)
}
