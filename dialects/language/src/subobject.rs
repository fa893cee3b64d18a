//! Subobjects: the parts of a ray-tracing pipeline that a library can declare in place of the application.

use crate::keywords;

keywords! {
    /// The type of a subobject, as it is spelt.
    pub enum SubobjectKind {
        StateObjectConfig = "StateObjectConfig",
        GlobalRootSignature = "GlobalRootSignature",
        LocalRootSignature = "LocalRootSignature",
        Association = "SubobjectToExportsAssociation",
        ShaderConfig = "RaytracingShaderConfig",
        PipelineConfig = "RaytracingPipelineConfig",
        PipelineConfigWithFlags = "RaytracingPipelineConfig1",
        TriangleHitGroup = "TriangleHitGroup",
        ProceduralHitGroup = "ProceduralPrimitiveHitGroup",
    }
}

/// What a value in the initialiser of a subobject is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubobjectField {
    Number,
    Text,
    /// A string that may be empty.
    OptionalText,
}

impl SubobjectKind {
    /// What its initialiser lists.
    pub fn fields(self) -> &'static [SubobjectField] {
        use SubobjectField::{Number, OptionalText, Text};
        match self {
            Self::StateObjectConfig | Self::PipelineConfig => &[Number],
            Self::ShaderConfig | Self::PipelineConfigWithFlags => &[Number, Number],
            Self::GlobalRootSignature | Self::LocalRootSignature => &[Text],
            Self::Association => &[Text, OptionalText],
            Self::TriangleHitGroup => &[OptionalText, OptionalText],
            Self::ProceduralHitGroup => &[OptionalText, OptionalText, Text],
        }
    }

    /// Whether it is a root signature, global or local.
    pub fn is_root_signature(self) -> bool {
        matches!(self, Self::GlobalRootSignature | Self::LocalRootSignature)
    }
}
