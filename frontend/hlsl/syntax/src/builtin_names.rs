//! The names of the built-in types, recognised on demand so that no table is built at start-up.

use hlsl_language::node::NodeKind;
use hlsl_language::{Keyword, Shape, SubobjectKind, keywords};

keywords! {
    /// A scalar type as it is spelt. What some of them mean depends on `-enable-16bit-types`.
    pub enum ScalarName {
        Float = "float",
        Int = "int",
        Uint = "uint",
        Bool = "bool",
        Half = "half",
        Double = "double",
        Dword = "dword",
        Min10Float = "min10float",
        Min16Float = "min16float",
        Min12Int = "min12int",
        Min16Int = "min16int",
        Min16Uint = "min16uint",
        Int16 = "int16_t",
        Int32 = "int32_t",
        Int64 = "int64_t",
        Uint16 = "uint16_t",
        Uint32 = "uint32_t",
        Uint64 = "uint64_t",
        Float16 = "float16_t",
        Float32 = "float32_t",
        Float64 = "float64_t",
        Int8Packed = "int8_t4_packed",
        Uint8Packed = "uint8_t4_packed",
    }
}

/// A name such as `float`, `uint16_t2` or `half4x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NumericName {
    pub scalar: ScalarName,
    pub shape: Shape,
}

impl NumericName {
    pub fn parse(name: &str) -> Option<Self> {
        let (stem, shape) = match *name.as_bytes() {
            [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                (&name[..name.len() - 3], Shape::Matrix(rows - b'0', columns - b'0'))
            }
            [.., length @ b'1'..=b'4'] => (&name[..name.len() - 1], Shape::Vector(length - b'0')),
            _ => (name, Shape::Scalar),
        };
        Some(Self { scalar: ScalarName::from_word(stem)?, shape })
    }
}

/// What a built-in type name is to the grammar. A program may declare these names again in an inner scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinName {
    Numeric(NumericName),
    /// A type that takes no arguments, such as `SamplerState`.
    Type,
    /// A type that takes arguments, which may all be left out: `vector`, `Texture2D`.
    Template,
}

/// Recognises the built-in types of the global namespace.
pub fn builtin_name(name: &str) -> Option<BuiltinName> {
    if let Some(numeric) = NumericName::parse(name) {
        return Some(BuiltinName::Numeric(numeric));
    }
    let resource = name.strip_prefix("RW").or_else(|| name.strip_prefix("RasterizerOrdered")).unwrap_or(name);
    match resource {
        "ByteAddressBuffer" => return Some(BuiltinName::Type),
        "Buffer" | "StructuredBuffer" | "Texture1D" | "Texture1DArray" | "Texture2D" | "Texture2DArray"
        | "Texture2DMS" | "Texture2DMSArray" | "Texture3D" => return Some(BuiltinName::Template),
        _ => {}
    }
    match name {
        "vector" | "matrix" | "TextureCube" | "TextureCubeArray" | "ConstantBuffer" | "TextureBuffer" => {
            Some(BuiltinName::Template)
        }
        "AppendStructuredBuffer" | "ConsumeStructuredBuffer" | "FeedbackTexture2D" | "FeedbackTexture2DArray" => {
            Some(BuiltinName::Template)
        }
        "InputPatch" | "OutputPatch" | "PointStream" | "LineStream" | "TriangleStream" => Some(BuiltinName::Template),
        "RayQuery" | "SubpassInput" | "SubpassInputMS" => Some(BuiltinName::Template),
        "SamplerState" | "SamplerComparisonState" | "sampler" | "string" => Some(BuiltinName::Type),
        "RaytracingAccelerationStructure" | "RayDesc" | "BuiltInTriangleIntersectionAttributes" => {
            Some(BuiltinName::Type)
        }
        "RAY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => Some(BuiltinName::Type),
        "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG" => Some(BuiltinName::Type),
        _ if SubobjectKind::WORDS.contains(&name) => Some(BuiltinName::Type),
        _ => NodeKind::named(name).map(|kind| if kind.is_empty() { BuiltinName::Type } else { BuiltinName::Template }),
    }
}

/// The types of the namespace `vk`, which all take arguments.
pub const VULKAN_TYPE_TEMPLATES: [&str; 6] =
    ["SpirvType", "SpirvOpaqueType", "Literal", "integral_constant", "ext_type", "ext_result_id"];
