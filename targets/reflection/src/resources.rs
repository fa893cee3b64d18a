//! What an application binds, and the constants that it can set.

use crate::{ScalarType, Type, is_default, words};
use hlsl_language::{Access, Normalization, RegisterClass, ResourceKind};
use serde::{Deserialize, Serialize};

/// A resource, or an array of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resource {
    /// Empty if the names have been stripped.
    pub name: String,
    #[serde(with = "words")]
    pub kind: ResourceKind,
    #[serde(with = "words")]
    pub access: Access,
    pub binding: Binding,
    /// How many there are, through all dimensions of an array. `None` if it is unbounded.
    pub count: Option<u32>,
    /// Where the buffer's counter is bound. In Direct3D that is with the buffer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counter: Option<Binding>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub texel: Option<Texel>,
    /// Of a subpass input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input_attachment: Option<u32>,
    /// The bytes of a block of constants, or from one element of a structured buffer to the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<u32>,
    /// The struct of a block of constants, or an element of a structured buffer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub contents: Option<Type>,
}

/// Where a resource, or the first of an array, is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Binding {
    Register {
        class: RegisterClass,
        space: u32,
        register: u32,
    },
    /// A resource of a DXIL library that gets its register when the library is linked.
    Unassigned,
    Descriptor {
        set: u32,
        binding: u32,
        descriptor_type: DescriptorType,
    },
    PushConstants,
    ShaderRecord,
}

/// `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DescriptorType {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
}

/// What a texture or typed buffer holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Texel {
    pub scalar: ScalarType,
    /// DXIL only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub components: Option<u32>,
    /// DXIL only.
    #[serde(default, skip_serializing_if = "is_default", with = "words::optional")]
    pub normalization: Option<Normalization>,
    /// DXIL only: the declared sample count of a multisampled texture.
    #[serde(default, skip_serializing_if = "is_default")]
    pub samples: Option<u32>,
    /// SPIR-V only: the name of its `ImageFormat`, unless that is unknown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<String>,
}

/// A scalar that the application may set when it makes a Vulkan pipeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpecializationConstant {
    pub name: String,
    pub id: u32,
    pub scalar: ScalarType,
    /// The bits of the value that it has unless the application gives another.
    pub default_bits: u64,
}
