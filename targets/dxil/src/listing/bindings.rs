//! The table of resource bindings, and the description of a resource that follows an `annotateHandle`.

use super::word;
use crate::numbers::{self, BINDING_ORDER};
use crate::program::{Program, Resource};
use hlsl_dx_dialect::ResourceProperties;
use hlsl_language::{Access, Keyword, RegisterClass, ResourceKind};

pub(super) fn table(text: &mut String, program: &Program) {
    put!(text, ";\n; Resource Bindings:\n;\n");
    put!(text, "; Name                                 Type  Format         Dim      ID      HLSL Bind  Count\n");
    put!(text, "; ------------------------------ ---------- ------- ----------- ------- -------------- ------\n");
    for Resource { id, name, binding, properties, .. } in
        BINDING_ORDER.into_iter().flat_map(|class| program.resources(class))
    {
        let class = properties.class().index();
        let (ty, letters) = (word("texture UAV cbuffer sampler", class), word("t u cb s", class));
        let (format, dimension) = format_and_dimension(properties);
        let id = format!("{}{id}", letters.to_uppercase());
        let space = if binding.space == 0 { String::new() } else { format!(",space{}", binding.space) };
        let place = format!("{letters}{}{space}", binding.register);
        let count = binding.count.map_or("unbounded".to_owned(), |count| count.to_string());
        put!(text, "; {name:31}{ty:>10}{format:>8}{dimension:>12}{id:>8}{place:>15}{count:>6}\n");
    }
    put!(text, ";\n");
}

fn format_and_dimension(properties: &ResourceProperties) -> (&'static str, String) {
    const FORMATS: &str = "invalid i1 i16 u16 i32 u32 i64 u64 f16 f32 f64 snorm_f16 unorm_f16 snorm_f32 unorm_f32";
    const DIMENSIONS: &str = "invalid 1d 2d 2dMS 3d cube 1darray 2darray 2darrayMS cubearray buf rawbuf structbuf \
                              cbuffer sampler tbuffer ras fbtex2d fbtex2darray";

    let (kind, number) = (properties.kind, numbers::resource_kind(properties.kind));
    let access = match properties.class() {
        RegisterClass::ConstantBuffer | RegisterClass::Sampler => return ("NA", "NA".to_owned()),
        RegisterClass::ShaderResource => "r/o",
        RegisterClass::UnorderedAccess if properties.counter => "r/w+cnt",
        RegisterClass::UnorderedAccess => "r/w",
    };
    let format = match kind {
        ResourceKind::ByteAddressBuffer => return ("byte", access.to_owned()),
        _ if kind.is_structured() => return ("struct", access.to_owned()),
        _ if kind.is_feedback() => "invalid",
        ResourceKind::AccelerationStructure => "i32",
        _ => word(FORMATS, numbers::texel_type(properties)),
    };
    let samples =
        if kind.is_multisampled() && properties.samples > 0 { properties.samples.to_string() } else { String::new() };
    (format, format!("{}{samples}", word(DIMENSIONS, number)))
}

/// `RWTexture2D<4xF32>`
pub(super) fn description(properties: &ResourceProperties) -> String {
    const KINDS: &str = "invalid Texture1D Texture2D Texture2DMS Texture3D TextureCube Texture1DArray Texture2DArray \
                         Texture2DMSArray TextureCubeArray TypedBuffer ByteAddressBuffer StructuredBuffer CBuffer \
                         SamplerState TBuffer RTAccelerationStructure FeedbackTexture2D FeedbackTexture2DArray";
    const TYPES: &str = "invalid I1 I16 U16 I32 U32 I64 U64 F16 F32 F64 SNormF16 UNormF16 SNormF32 UNormF32";

    let ResourceProperties { kind, access, components, size, counter, .. } = *properties;
    let name = word(KINDS, numbers::resource_kind(kind));
    if let Some(feedback) = properties.feedback {
        return format!("{name}<{}>", word("MinMip MipRegionUsed", feedback.index()));
    }
    let arguments = match kind {
        ResourceKind::ComparisonSampler => return "SamplerComparisonState".to_owned(),
        _ if kind.is_structured() => format!("<stride={size}{}>", if counter { ", counter" } else { "" }),
        _ if kind.has_texels() && components > 1 => {
            format!("<{components}x{}>", word(TYPES, numbers::texel_type(properties)))
        }
        _ if kind.has_texels() => format!("<{}>", word(TYPES, numbers::texel_type(properties))),
        _ => String::new(),
    };
    let coherent = if properties.coherent && access != Access::Read { "globallycoherent " } else { "" };
    format!("{coherent}{}{name}{arguments}", ["", "RW", "ROV"][access.index()])
}
