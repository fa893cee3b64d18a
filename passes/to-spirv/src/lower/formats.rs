//! The image type of a texture or typed buffer.

use super::types::widened;
use crate::descriptors::handle_of;
use hlsl_ir::{Op, Result};
use hlsl_language::{Options, ResourceKind, Scalar};
use hlsl_resource_dialect::IMAGE_FORMAT;
use hlsl_spirv_dialect::Image;
use spirv::Dim;
use spirv::ImageFormat::{self, *};

/// What `[[vk::image_format]]` can name, by the type that a shader sees. The names are the grammar's, in lower case.
const FORMATS: [(Scalar, &[ImageFormat]); 5] = [
    (
        Scalar::F32,
        &[
            Rgba32f,
            Rg32f,
            R32f,
            Rgba16f,
            Rg16f,
            R16f,
            R11fG11fB10f,
            Rgb10A2,
            Rgba16,
            Rg16,
            R16,
            Rgba8,
            Rg8,
            R8,
            Rgba16Snorm,
            Rg16Snorm,
            R16Snorm,
            Rgba8Snorm,
            Rg8Snorm,
            R8Snorm,
        ],
    ),
    (Scalar::I32, &[Rgba32i, Rg32i, R32i, Rgba16i, Rg16i, R16i, Rgba8i, Rg8i, R8i]),
    (Scalar::U32, &[Rgba32ui, Rg32ui, R32ui, Rgba16ui, Rg16ui, R16ui, Rgba8ui, Rg8ui, R8ui, Rgb10a2ui]),
    (Scalar::I64, &[R64i]),
    (Scalar::U64, &[R64ui]),
];

fn named(declaration: Op<'_>, name: &str, component: Scalar) -> Result<ImageFormat> {
    let spelling = if name == "r11g11b10f" { "r11fg11fb10f" } else { name };
    let mut formats = FORMATS.iter().flat_map(|&(scalar, formats)| formats.iter().map(move |&format| (scalar, format)));
    match formats.find(|(_, format)| format!("{format:?}").eq_ignore_ascii_case(spelling)) {
        Some((scalar, format)) if scalar == component => Ok(format),
        Some(_) => {
            Err(declaration.error(format!("the image format '{name}' does not hold values of type {component}")))
        }
        None if name == "unknown" => Ok(Unknown),
        None => Err(declaration.error(format!("unknown image format '{name}'"))),
    }
}

/// The format that DXC takes for a texel.
fn implied(scalar: Scalar, length: u32) -> ImageFormat {
    let [one, two, four] = match scalar {
        Scalar::F32 => [R32f, Rg32f, Rgba32f],
        Scalar::F16 => [R16f, Rg16f, Rgba16f],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::I16 => [R16i, Rg16i, Rgba16i],
        Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
        Scalar::U16 => [R16ui, Rg16ui, Rgba16ui],
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        Scalar::Bool | Scalar::F64 => [Unknown; 3],
    };
    [one, two, Unknown, four][length as usize - 1]
}

pub(super) fn image_of(declaration: Op<'_>, options: &Options) -> Result<Image> {
    let handle = handle_of(declaration);
    let (kind, texel) = (handle.kind, handle.texel().expect("the resource has texels"));
    let scalar = texel.expect_scalar();
    if scalar == Scalar::F64 {
        return Err(declaration.error("Vulkan has no textures or typed buffers of doubles"));
    }
    let is_bool = handle.element.is_some_and(|element| element.scalar() == Some(Scalar::Bool));
    let has_format =
        (handle.is_writable() || kind == ResourceKind::TypedBuffer) && !options.vulkan.unknown_image_format;
    let format = match declaration.try_get(IMAGE_FORMAT) {
        Some(name) => named(declaration, name, widened(scalar))?,
        None if has_format && !is_bool => implied(scalar, texel.scalar_count() as u32),
        None => Unknown,
    };
    let dimension = match kind.axes() {
        _ if kind == ResourceKind::TypedBuffer => Dim::DimBuffer,
        _ if kind.is_subpass_input() => Dim::DimSubpassData,
        _ if kind.is_cube() => Dim::DimCube,
        1 => Dim::Dim1D,
        2 => Dim::Dim2D,
        _ => Dim::Dim3D,
    };
    let (arrayed, multisampled) = (kind.is_arrayed(), kind.is_multisampled());
    let storage = handle.is_writable() || kind.is_subpass_input();
    Ok(Image { component: widened(scalar), dimension, format, arrayed, multisampled, storage })
}
