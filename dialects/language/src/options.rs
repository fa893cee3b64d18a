//! The options that decide what a compilation gives.

use crate::{Keyword, Profile, RegisterClass, keywords, keywords::serialize_as_text};
use serde::{Deserialize, Serialize};

keywords! {
    /// The binary format to produce.
    #[derive(Default)]
    pub enum Target {
        #[default]
        Dxil = "dxil",
        Spirv = "spirv",
    }
}

keywords! {
    /// What `-HV` names.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum LanguageVersion {
        V2016 = "2016",
        V2017 = "2017",
        V2018 = "2018",
        #[default]
        V2021 = "2021",
        V202x = "202x",
    }
}

keywords! {
    /// What `-fspv-target-env` names.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum VulkanEnvironment {
        #[default]
        Vulkan10 = "vulkan1.0",
        Vulkan11 = "vulkan1.1",
        Vulkan11Spirv14 = "vulkan1.1spirv1.4",
        Vulkan12 = "vulkan1.2",
        Universal15 = "universal1.5",
        Vulkan13 = "vulkan1.3",
    }
}

keywords! {
    /// How SPIR-V lays buffers out: the default, or what `-fvk-use-*-layout` names.
    #[derive(Default)]
    pub enum VulkanLayout {
        #[default]
        Relaxed = "relaxed",
        DirectX = "dx",
        OpenGl = "gl",
        Scalar = "scalar",
    }
}

keywords! {
    /// What `-denorm` names: the treatment of 32-bit subnormal floats.
    #[derive(Default)]
    pub enum Denormals {
        #[default]
        Any = "any",
        Preserve = "preserve",
        FlushToZero = "ftz",
    }
}

keywords! {
    /// The format of a root signature.
    #[derive(Default)]
    pub enum RootSignatureVersion {
        V10 = "rootsig_1_0",
        #[default]
        V11 = "rootsig_1_1",
    }
}

keywords! {
    /// What `-default-linkage` names: whether a library exports the functions that are not marked `export`.
    pub enum Linkage {
        Internal = "internal",
        External = "external",
    }
}

keywords! {
    /// What `-validator-version` names: the oldest validator, and so Direct3D runtime, that must accept the container.
    #[derive(Default)]
    pub enum ValidatorVersion {
        V16 = "1.6",
        V17 = "1.7",
        #[default]
        V18 = "1.8",
        /// The newest form, marked as one that no validator is to accept.
        Unvalidated = "0.0",
    }
}

serialize_as_text!(
    ValidatorVersion: ValidatorVersion::from_word,
    RootSignatureVersion: RootSignatureVersion::from_word,
    Denormals: Denormals::from_word,
    Target: Target::from_word,
    VulkanEnvironment: VulkanEnvironment::from_word,
    VulkanLayout: VulkanLayout::from_word,
);

/// The hint that a branch without an attribute gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchPreference {
    /// `-Gfa`: `[flatten]`.
    Avoid,
    /// `-Gfp`: `[branch]`.
    Prefer,
}

/// The options that only the HLSL front end reads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SourceOptions {
    /// `-E`.
    pub entry_point: String,
    /// `-HV`.
    pub version: LanguageVersion,
    /// `-D`, as names and replacement texts.
    pub defines: Vec<(String, String)>,
    /// `-I`.
    pub include_directories: Vec<String>,
    /// `-Zpr`.
    pub row_major: bool,
    /// `-rootsig-define`: the macro that holds the root signature.
    pub root_signature_macro: Option<String>,
    /// `-Gec`.
    pub legacy_compatibility: bool,
    /// `-flegacy-macro-expansion`: the operands of `##` are expanded first.
    pub legacy_macro_expansion: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
    /// `-Gfa` or `-Gfp`.
    pub branches: Option<BranchPreference>,
    /// `-enable-payload-qualifiers` or `-disable-payload-qualifiers`. Without either, they hold from shader model 6.7 on.
    pub payload_qualifiers: Option<bool>,
    /// `-default-linkage`. Without it, it is external for `lib_6_x` and with `-exports`.
    pub default_linkage: Option<Linkage>,
    /// The source is to be linked. Whatever its profile, it exports and leaves out functions as a library does.
    pub is_unit: bool,
}

impl Default for SourceOptions {
    fn default() -> Self {
        Self {
            entry_point: "main".to_owned(),
            version: LanguageVersion::default(),
            defines: Vec::new(),
            include_directories: Vec::new(),
            row_major: false,
            root_signature_macro: None,
            legacy_compatibility: false,
            legacy_macro_expansion: false,
            ignore_line_directives: false,
            branches: None,
            payload_qualifiers: None,
            default_linkage: None,
            is_unit: false,
        }
    }
}

/// The options that travel with a module, as its `hlsl.options` attribute. The field names are the stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// `-spirv`.
    pub target: Target,
    /// `-T`.
    pub profile: Profile,
    /// `-O0` to `-O3`. `-Od` is 0.
    pub optimization: u8,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// `-Gis`: no operation is marked `fast`.
    pub strict_ieee: bool,
    /// `-denorm`.
    pub denormals: Denormals,
    /// `-all-resources-bound`.
    pub all_resources_bound: bool,
    /// `-auto-binding-space`.
    pub auto_binding_space: Option<u32>,
    /// `-res-may-alias`: two writable views may be of the same memory.
    pub resources_may_alias: bool,
    /// `-flegacy-resource-reservation`: an unused resource keeps the register that is written down for it.
    pub legacy_resource_reservation: bool,
    /// `--stable-bindings`: on both targets, no binding depends on which resources the code uses.
    pub stable_bindings: bool,
    /// `-pack-optimized`: signatures take as few registers as they can.
    pub optimized_packing: bool,
    /// `-Gec`: `POSITION`, `VPOS`, `COLOR` and `DEPTH` are system values where they were in Direct3D 9.
    pub legacy_semantics: bool,
    /// `-HV 2016`: for DXIL too, an `[unroll]` loop that cannot be unrolled stays a loop.
    pub legacy_unrolling: bool,
    /// `-force-rootsig-ver`.
    pub root_signature_version: RootSignatureVersion,
    /// `-Qstrip_rootsignature`: the root signature is checked, but not written.
    pub strip_root_signature: bool,
    /// `-Qstrip_reflect`: the container has no `STAT` part.
    pub strip_reflection: bool,
    /// `-validator-version`.
    pub validator: ValidatorVersion,
    /// `-exports`: all that a library exports, unless empty.
    pub exports: Vec<Export>,
    /// `-export-shaders-only`.
    pub export_shaders_only: bool,
    /// What only SPIR-V heeds.
    pub vulkan: VulkanOptions,
    /// What is kept for a debugger.
    pub debug: crate::DebugOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Target::default(),
            profile: Profile::default(),
            optimization: 3,
            native_16bit: false,
            strict_ieee: false,
            denormals: Denormals::default(),
            all_resources_bound: false,
            auto_binding_space: None,
            resources_may_alias: false,
            legacy_resource_reservation: false,
            stable_bindings: false,
            optimized_packing: false,
            legacy_semantics: false,
            legacy_unrolling: false,
            root_signature_version: RootSignatureVersion::default(),
            strip_root_signature: false,
            strip_reflection: false,
            validator: ValidatorVersion::default(),
            exports: Vec::new(),
            export_shaders_only: false,
            vulkan: VulkanOptions::default(),
            debug: crate::DebugOptions::default(),
        }
    }
}

/// The `-fvk-*` and `-fspv-*` options. DXIL ignores them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VulkanOptions {
    /// `-fspv-target-env`.
    pub environment: VulkanEnvironment,
    /// `-fvk-use-*-layout`.
    pub layout: VulkanLayout,
    /// `-fspv-use-legacy-buffer-matrix-order`: byte-address buffers hold matrices row by row.
    pub legacy_buffer_matrix_order: bool,
    /// `-fvk-{b,s,t,u}-shift`.
    pub shifts: Vec<BindingShift>,
    /// `-fvk-auto-shift-bindings`: the shifts also apply to resources without a register.
    pub shift_automatic_bindings: bool,
    /// `-fvk-bind-register`. With any of these, every resource needs one.
    pub register_bindings: Vec<RegisterBinding>,
    /// `-fvk-bind-globals`.
    pub globals_binding: Option<DescriptorBinding>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap_binding: Option<DescriptorBinding>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap_binding: Option<DescriptorBinding>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap_binding: Option<DescriptorBinding>,
    /// `-fspv-preserve-bindings`: unused resources stay in the module.
    pub preserve_bindings: bool,
    /// `-fspv-preserve-interface`: unused stage variables stay in the module.
    pub preserve_interface: bool,
    /// `-fspv-extension`: the only extensions that the module may use, unless empty. `KHR` stands for all `SPV_KHR_*`.
    pub extensions: Vec<String>,
    /// `-fspv-entrypoint-name`.
    pub entry_point_name: Option<String>,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fspv-flatten-resource-arrays`: each element of an array of resources has a binding of its own.
    pub flatten_resource_arrays: bool,
    /// `-fspv-reflect`: semantics, counters and the HLSL types of resources are recorded.
    pub reflect: bool,
    /// `-fvk-stage-io-order=alpha`: locations follow the order of the semantics' names.
    pub alphabetical_locations: bool,
    /// `-fspv-use-unknown-image-format`: only `[[vk::image_format]]` gives an image a format.
    pub unknown_image_format: bool,
    /// `-fvk-invert-y`.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`.
    pub dx_position_w: bool,
    /// `-fvk-support-nonzero-base-instance`.
    pub subtract_base_instance: bool,
    /// `-fvk-support-nonzero-base-vertex`.
    pub subtract_base_vertex: bool,
}

impl VulkanOptions {
    /// Whether `-fspv-extension` names an extension.
    pub fn lists_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|listed| listed == name || (listed == "KHR" && name.starts_with("SPV_KHR_")))
    }

    /// Whether ray-tracing stages use NVIDIA's extension in place of Khronos's.
    pub fn has_nvidia_ray_tracing(&self) -> bool {
        self.lists_extension("SPV_NV_ray_tracing")
    }
}

impl VulkanEnvironment {
    /// The `x` of the SPIR-V 1.x that is written.
    pub const fn spirv_minor_version(self) -> u32 {
        match self {
            Self::Vulkan10 => 0,
            Self::Vulkan11 => 3,
            Self::Vulkan11Spirv14 => 4,
            Self::Vulkan12 | Self::Universal15 => 5,
            Self::Vulkan13 => 6,
        }
    }
}

/// A function of a library, and the name to export it under. Each name may be plain or mangled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub name: String,
    pub function: String,
}

/// A place in Vulkan's descriptor sets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DescriptorBinding {
    pub set: u32,
    pub binding: u32,
}

/// The descriptor that stands for one Direct3D register.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegisterBinding {
    pub class: RegisterClass,
    pub register: u32,
    pub space: u32,
    pub descriptor: DescriptorBinding,
}

/// An amount added to the register numbers of one class to make Vulkan bindings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BindingShift {
    pub class: RegisterClass,
    pub amount: i32,
    /// The register space that it applies to, or all of them.
    pub space: Option<u32>,
}
