//! The shader flags: the features that a shader uses. The validator works them out again, and wants exactly the same.

use crate::llvm::{self, TypeKind, codes};
use crate::shader::{Shader, Signature};
use hlsl_dx_dialect::SystemValue;
use hlsl_language::{Access, Options, RegisterClass, ResourceKind, Stage};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ShaderFlags(pub(crate) u64);

/// Declares each flag with its bit in the metadata and, if a device must support it, its bit in the `SFI0` part.
macro_rules! flags {
    ($($name:ident = $bit:literal $(=> $feature:literal)?,)*) => {
        impl ShaderFlags {
            $(pub(crate) const $name: Self = Self(1 << $bit);)*
            const FEATURES: &[(Self, u32)] = &[$($((Self::$name, $feature),)?)*];
        }
    };
}

flags! {
    NO_OPTIMIZATION = 0,
    DOUBLES = 2 => 0,
    EARLY_DEPTH_STENCIL = 3,
    RAW_BUFFERS = 4,
    LOW_PRECISION = 5,
    DOUBLE_EXTENSIONS = 6 => 5,
    MSAD = 7 => 6,
    ALL_RESOURCES_BOUND = 8,
    ARRAY_INDEX_BEFORE_GEOMETRY = 9 => 13,
    INNER_COVERAGE = 10 => 10,
    STENCIL_REFERENCE = 11 => 9,
    TILED_RESOURCES = 12 => 8,
    TYPED_LOAD_FORMATS = 13 => 11,
    MANY_WRITABLE_VIEWS = 15 => 3,
    WRITABLE_VIEWS_AT_EVERY_STAGE = 16 => 2,
    ORDERED_VIEWS = 18 => 12,
    WAVE_OPERATIONS = 19 => 14,
    INT64 = 20 => 15,
    VIEW_ID = 21 => 16,
    BARYCENTRICS = 22 => 17,
    NATIVE_16BIT = 23,
    SHADING_RATE = 24 => 19,
    RAY_TRACING_TIER_1_1 = 25 => 20,
    TYPED_ATOMIC_64 = 27 => 22,
    GROUPSHARED_ATOMIC_64 = 28 => 23,
    DERIVATIVES_IN_MESH_STAGES = 29 => 24,
    RESOURCE_HEAP = 30 => 25,
    SAMPLER_HEAP = 31 => 26,
    HEAP_ATOMIC_64 = 32 => 28,
    NO_ALIASING = 33,
    ADVANCED_TEXTURE_OPERATIONS = 34 => 29,
    WRITABLE_MULTISAMPLING = 35 => 30,
    COMPARE_WITH_GRADIENT_OR_BIAS = 37 => 31,
    EXTENDED_COMMAND_INFORMATION = 38 => 32,
}

fn has_vertices(stage: Stage) -> bool {
    matches!(stage, Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry)
}

impl ShaderFlags {
    pub(crate) fn contains(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub(crate) fn add(&mut self, flag: Self) {
        self.0 |= flag.0;
    }

    pub(crate) fn add_if(&mut self, flag: Self, condition: bool) {
        if condition {
            self.add(flag);
        }
    }

    /// The contents of the `SFI0` part.
    pub(crate) fn features(self) -> u64 {
        const MINIMUM_PRECISION: u32 = 4;
        const NATIVE_LOW_PRECISION: u32 = 18;

        let precision = if self.contains(Self::NATIVE_16BIT) { NATIVE_LOW_PRECISION } else { MINIMUM_PRECISION };
        let features = Self::FEATURES.iter().copied().chain([(Self::LOW_PRECISION, precision)]);
        features.filter(|&(flag, _)| self.contains(flag)).fold(0, |bits, (_, bit)| bits | 1 << bit)
    }

    /// Adds what follows from the types that instructions use. It reads the LLVM function, where constants are folded.
    pub(crate) fn add_types(&mut self, function: llvm::Value, in_library: bool) {
        let counts = |instruction: &llvm::Value<'_>| match instruction.opcode() {
            codes::EXTRACTELEMENT | codes::INSERTELEMENT => false,
            codes::CALL => {
                !in_library || instruction.operands().last().is_some_and(|it| it.name().starts_with("dx.op."))
            }
            _ => true,
        };
        for instruction in function.blocks().flat_map(llvm::Block::instructions).filter(counts) {
            let mut used = Self::default();
            for value in instruction.operands().chain([instruction]).filter(|value| value.ty().is_number()) {
                match value.ty().kind() {
                    TypeKind::Float(64) => used.add(Self::DOUBLES),
                    TypeKind::Integer(64) => used.add(Self::INT64),
                    TypeKind::Float(16) | TypeKind::Integer(16) => used.add(Self::LOW_PRECISION),
                    _ => {}
                }
            }
            match instruction.opcode() {
                codes::FDIV | codes::UITOFP | codes::SITOFP | codes::FPTOUI | codes::FPTOSI => {
                    used.add_if(Self::DOUBLE_EXTENSIONS, used.contains(Self::DOUBLES));
                }
                codes::ATOMICRMW | codes::CMPXCHG => {
                    used.add_if(Self::GROUPSHARED_ATOMIC_64, used.contains(Self::INT64))
                }
                _ => {}
            }
            self.add(used);
        }
    }

    /// What follows from the options and the declarations alone.
    pub(crate) fn declared(shader: &Shader, options: &Options) -> Self {
        const FEW_WRITABLE_VIEWS: u64 = 8;

        let mut flags = Self::default();
        flags.add_if(Self::NO_OPTIMIZATION, options.optimization == 0);
        flags.add_if(Self::ALL_RESOURCES_BOUND, options.all_resources_bound);
        flags.add_if(Self::NATIVE_16BIT, options.native_16bit);
        flags.add_if(Self::EARLY_DEPTH_STENCIL, shader.entry.early_depth_stencil);

        for resource in &shader.resources {
            let kind = resource.properties.kind;
            flags.add_if(Self::RAW_BUFFERS, kind.is_structured() || kind == ResourceKind::ByteAddressBuffer);
            flags.add_if(Self::ORDERED_VIEWS, resource.properties.access == Access::Ordered);
        }
        let writable = shader.resources(RegisterClass::UnorderedAccess);
        let writable: u64 = writable.map(|resource| u64::from(resource.binding.count.unwrap_or(u32::MAX))).sum();
        flags.add_if(Self::MANY_WRITABLE_VIEWS, writable > FEW_WRITABLE_VIEWS);
        let stage = shader.profile.stage;
        let is_counted =
            has_vertices(stage) || shader.is_for_old_validator() && matches!(stage, Stage::Mesh | Stage::Amplification);
        flags.add_if(Self::WRITABLE_VIEWS_AT_EVERY_STAGE, writable > 0 && is_counted);
        flags.add(Self::of_signatures(shader));
        flags
    }

    pub(crate) fn of_signatures(shader: &Shader) -> Self {
        let (mut flags, stage) = (Self::default(), shader.profile.stage);
        let (inputs, outputs) = (&shader.inputs, &shader.outputs);
        let has_index = |signature: &Signature| {
            signature.has(SystemValue::RenderTargetArrayIndex) || signature.has(SystemValue::ViewportArrayIndex)
        };
        let comes_early = has_index(inputs) || has_index(outputs) && stage != Stage::Geometry;
        flags.add_if(Self::ARRAY_INDEX_BEFORE_GEOMETRY, comes_early && has_vertices(stage));
        flags.add_if(Self::STENCIL_REFERENCE, outputs.has(SystemValue::StencilRef));
        flags.add_if(Self::BARYCENTRICS, inputs.has(SystemValue::Barycentrics));
        flags.add_if(Self::SHADING_RATE, inputs.has(SystemValue::ShadingRate) || outputs.has(SystemValue::ShadingRate));
        flags
    }
}
