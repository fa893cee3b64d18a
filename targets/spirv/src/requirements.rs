//! Which capabilities each thing needs, and which extension or version of SPIR-V each capability needs.

use hlsl_language::{VulkanEnvironment, VulkanOptions};
use hlsl_spirv_dialect::{Core, Image};
use spirv::Capability::{self, *};
use spirv::{BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, ImageFormat};
use std::borrow::Cow;
use std::collections::BTreeSet;

pub(crate) type Extension = &'static str;

pub(crate) const NON_SEMANTIC: Extension = "SPV_KHR_non_semantic_info";
pub(crate) const STORAGE_BUFFER: Extension = "SPV_KHR_storage_buffer_storage_class";
pub(crate) const HLSL_FUNCTIONALITY: Extension = "SPV_GOOGLE_hlsl_functionality1";

/// The minor version of SPIR-V that took an extension in, if one has.
fn core_since(extension: &str) -> Option<u32> {
    Some(match extension {
        STORAGE_BUFFER | "SPV_KHR_16bit_storage" | "SPV_KHR_variable_pointers" => 3,
        "SPV_KHR_shader_draw_parameters" | "SPV_KHR_device_group" | "SPV_KHR_multiview" => 3,
        HLSL_FUNCTIONALITY | "SPV_KHR_float_controls" | "SPV_KHR_no_integer_wrap_decoration" => 4,
        "SPV_KHR_8bit_storage" | "SPV_KHR_vulkan_memory_model" | "SPV_KHR_physical_storage_buffer" => 5,
        "SPV_EXT_descriptor_indexing" => 5,
        NON_SEMANTIC | "SPV_EXT_demote_to_helper_invocation" | "SPV_KHR_integer_dot_product" => 6,
        _ => return None,
    })
}

/// What a module has been found to need.
pub(crate) struct Requirements<'o> {
    /// The minor version of SPIR-V.
    pub version: u32,
    pub capabilities: BTreeSet<Capability>,
    pub extensions: BTreeSet<Cow<'static, str>>,
    pub options: &'o VulkanOptions,
}

impl<'o> Requirements<'o> {
    pub fn new(options: &'o VulkanOptions) -> Self {
        let version = options.environment.spirv_minor_version();
        Self { version, capabilities: [Shader].into(), extensions: BTreeSet::new(), options }
    }

    /// Declares a capability that the compiler's own code needs, and its extension.
    pub fn capability(&mut self, capability: Capability) -> Result<(), String> {
        if !self.capabilities.insert(capability) {
            return Ok(());
        }
        self.check_version(capability)?;
        extension_of(capability).map_or(Ok(()), |extension| self.extension(extension))
    }

    pub fn check_version(&self, capability: Capability) -> Result<(), String> {
        match capability {
            GroupNonUniform if self.options.environment == VulkanEnvironment::Vulkan10 => {
                Err("wave operations need Vulkan 1.1; pass -fspv-target-env=vulkan1.1 or later".to_owned())
            }
            RayTracingKHR => self.since(4, "SPV_KHR_ray_tracing"),
            ShaderLayer | ShaderViewportIndex => self.since(5, &format!("the capability {capability:?}")),
            BindlessTextureNV | GraphARM => {
                Err(format!("the capability {capability:?} needs declarations that are not supported yet"))
            }
            UniformDecoration => self.since(6, "the capability UniformDecoration"),
            _ => Ok(()),
        }
    }

    /// Refuses `what` before a minor version of SPIR-V.
    pub fn since(&self, version: u32, what: &str) -> Result<(), String> {
        let environment = match version {
            _ if self.version >= version => return Ok(()),
            ..=3 => VulkanEnvironment::Vulkan11,
            4 => VulkanEnvironment::Vulkan11Spirv14,
            5 => VulkanEnvironment::Vulkan12,
            _ => VulkanEnvironment::Vulkan13,
        };
        Err(format!("{what} needs SPIR-V 1.{version}; pass -fspv-target-env={environment} or later"))
    }

    /// The capability of ray-tracing pipelines. Their two extensions share the execution models and storage classes.
    pub fn ray_tracing(&self) -> Capability {
        if self.options.has_nvidia_ray_tracing() { RayTracingNV } else { RayTracingKHR }
    }

    pub fn allows(&self, extension: &str) -> bool {
        self.options.extensions.is_empty() || self.options.lists_extension(extension)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        core_since(name).is_some_and(|version| self.version >= version) || self.extensions.contains(name)
    }

    pub fn extension(&mut self, name: Extension) -> Result<(), String> {
        if self.has_extension(name) {
            return Ok(());
        }
        self.check_extension_version(name)?;
        if !self.allows(name) {
            return Err(format!("this needs the extension {name}, which -fspv-extension does not allow"));
        }
        self.extensions.insert(name.into());
        Ok(())
    }

    /// Declares an extension that the source names, whatever the options allow.
    pub fn named_extension(&mut self, name: &str) -> Result<(), String> {
        self.extensions.insert(name.to_owned().into());
        self.check_extension_version(name)
    }

    fn check_extension_version(&self, name: &str) -> Result<(), String> {
        match name {
            "SPV_KHR_vulkan_memory_model" => self.since(3, name),
            "SPV_EXT_mesh_shader" | "SPV_KHR_workgroup_memory_explicit_layout" => self.since(4, name),
            "SPV_NV_linear_swept_spheres" | "SPV_NV_cluster_acceleration_structure" => self.since(4, name),
            "SPV_QCOM_image_processing" | "SPV_QCOM_image_processing2" => self.since(4, name),
            "SPV_NV_shader_invocation_reorder" | "SPV_EXT_shader_invocation_reorder" => self.since(4, name),
            _ => Ok(()),
        }
    }
}

pub(crate) fn extension_of(capability: Capability) -> Option<Extension> {
    Some(match capability {
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => "SPV_KHR_16bit_storage",
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => "SPV_KHR_8bit_storage",
        DrawParameters => "SPV_KHR_shader_draw_parameters",
        DeviceGroup => "SPV_KHR_device_group",
        MultiView => "SPV_KHR_multiview",
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE | RoundingModeRTZ => {
            "SPV_KHR_float_controls"
        }
        ShaderNonUniform | RuntimeDescriptorArray => "SPV_EXT_descriptor_indexing",
        PhysicalStorageBufferAddresses => "SPV_KHR_physical_storage_buffer",
        DemoteToHelperInvocation => "SPV_EXT_demote_to_helper_invocation",
        ShaderViewportIndexLayerEXT => "SPV_EXT_shader_viewport_index_layer",
        Int64ImageEXT => "SPV_EXT_shader_image_int64",
        StencilExportEXT => "SPV_EXT_shader_stencil_export",
        FragmentFullyCoveredEXT => "SPV_EXT_fragment_fully_covered",
        FragmentBarycentricKHR => "SPV_KHR_fragment_shader_barycentric",
        FragmentShadingRateKHR => "SPV_KHR_fragment_shading_rate",
        SampleMaskPostDepthCoverage => "SPV_KHR_post_depth_coverage",
        ShaderClockKHR => "SPV_KHR_shader_clock",
        QuadControlKHR => "SPV_KHR_quad_control",
        ShaderViewportMaskNV => "SPV_NV_viewport_array2",
        GroupNonUniformPartitionedEXT => "SPV_NV_shader_subgroup_partitioned",
        RayQueryKHR => "SPV_KHR_ray_query",
        RayTracingKHR => "SPV_KHR_ray_tracing",
        RayTracingNV => "SPV_NV_ray_tracing",
        MeshShadingEXT => "SPV_EXT_mesh_shader",
        MeshShadingNV => "SPV_NV_mesh_shader",
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            "SPV_EXT_fragment_shader_interlock"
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

/// As [`of_instruction`], for inline SPIR-V. Where this has none, the grammar says.
pub(crate) fn of_opcode(code: spirv::Op) -> &'static [Capability] {
    use spirv::Op as Code;
    match code {
        Code::GroupNonUniformLogicalAnd | Code::GroupNonUniformLogicalOr | Code::GroupNonUniformLogicalXor => {
            of_instruction(Core::GroupNonUniformIAdd)
        }
        _ => Core::of_opcode(code).map_or(&[], of_instruction),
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
        Decoration::UserSemantic | Decoration::CounterBuffer => (None, Some(HLSL_FUNCTIONALITY)),
        Decoration::UserTypeGOOGLE => (None, Some("SPV_GOOGLE_user_type")),
        _ => (None, None),
    }
}

pub(crate) fn of_mode(mode: ExecutionMode, model: ExecutionModel) -> (Option<Capability>, Option<Extension>) {
    use ExecutionMode as M;
    let early_and_late = Some("SPV_AMD_shader_early_and_late_fragment_tests");
    // The older extension is for compute shaders only.
    let derivatives = match model {
        ExecutionModel::GLCompute => Some("SPV_NV_compute_shader_derivatives"),
        _ => Some("SPV_KHR_compute_shader_derivatives"),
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
        M::MaximallyReconvergesKHR => return (None, Some("SPV_KHR_maximal_reconvergence")),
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
