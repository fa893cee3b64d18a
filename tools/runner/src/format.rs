//! The formats of texels, named as `[[vk::image_format]]` names them.

use crate::number::{Class, Number};
use ash::vk;
use spirv::ImageFormat;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub name: &'static str,
    pub vulkan: vk::Format,
    spirv: ImageFormat,
    /// How a component is stored. Normalised formats store integers.
    pub component: Number,
    pub components: usize,
}

macro_rules! formats {
    ($($name:literal $vulkan:ident $spirv:ident $components:literal x $class:ident $bytes:literal,)*) => {
        &[$(Format {
            name: $name,
            vulkan: vk::Format::$vulkan,
            spirv: ImageFormat::$spirv,
            component: Number { class: Class::$class, bytes: $bytes },
            components: $components,
        }),*]
    };
}

const FORMATS: &[Format] = formats![
    "rgba32f" R32G32B32A32_SFLOAT Rgba32f 4 x Float 4,
    "rgba32i" R32G32B32A32_SINT Rgba32i 4 x Signed 4,
    "rgba32ui" R32G32B32A32_UINT Rgba32ui 4 x Unsigned 4,
    "rg32f" R32G32_SFLOAT Rg32f 2 x Float 4,
    "rg32i" R32G32_SINT Rg32i 2 x Signed 4,
    "rg32ui" R32G32_UINT Rg32ui 2 x Unsigned 4,
    "r32f" R32_SFLOAT R32f 1 x Float 4,
    "r32i" R32_SINT R32i 1 x Signed 4,
    "r32ui" R32_UINT R32ui 1 x Unsigned 4,
    "r64i" R64_SINT R64i 1 x Signed 8,
    "r64ui" R64_UINT R64ui 1 x Unsigned 8,
    "rgba16f" R16G16B16A16_SFLOAT Rgba16f 4 x Float 2,
    "rgba16i" R16G16B16A16_SINT Rgba16i 4 x Signed 2,
    "rgba16ui" R16G16B16A16_UINT Rgba16ui 4 x Unsigned 2,
    "rg16f" R16G16_SFLOAT Rg16f 2 x Float 2,
    "rg16i" R16G16_SINT Rg16i 2 x Signed 2,
    "rg16ui" R16G16_UINT Rg16ui 2 x Unsigned 2,
    "r16f" R16_SFLOAT R16f 1 x Float 2,
    "r16i" R16_SINT R16i 1 x Signed 2,
    "r16ui" R16_UINT R16ui 1 x Unsigned 2,
    "rgba8" R8G8B8A8_UNORM Rgba8 4 x Unsigned 1,
    "rgba8snorm" R8G8B8A8_SNORM Rgba8Snorm 4 x Signed 1,
    "rgba8i" R8G8B8A8_SINT Rgba8i 4 x Signed 1,
    "rgba8ui" R8G8B8A8_UINT Rgba8ui 4 x Unsigned 1,
    "r8" R8_UNORM R8 1 x Unsigned 1,
    "d32f" D32_SFLOAT Unknown 1 x Float 4,
];

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        FORMATS.iter().find(|format| format.name == name).copied()
    }

    /// The format that a module declares or, where it declares none, the widest one with its type of component.
    pub fn declared(declared: ImageFormat, component: Number) -> Option<Self> {
        let matches = |format: &&Self| match declared {
            ImageFormat::Unknown => format.component == component,
            _ => format.spirv == declared,
        };
        FORMATS.iter().find(matches).copied()
    }

    pub fn bytes(self) -> usize {
        self.components * self.component.bytes
    }
}
