//! The kinds of resource objects.

use crate::{Keyword, keywords, keywords::serialize_as_text};

keywords! {
    /// The shape of a resource, apart from its [`Access`] and its element type.
    pub enum ResourceKind {
        Texture1D = "texture_1d",
        Texture1DArray = "texture_1d_array",
        Texture2D = "texture_2d",
        Texture2DArray = "texture_2d_array",
        Texture2DMultisampled = "texture_2d_ms",
        Texture2DMultisampledArray = "texture_2d_ms_array",
        Texture3D = "texture_3d",
        TextureCube = "texture_cube",
        TextureCubeArray = "texture_cube_array",
        FeedbackTexture2D = "feedback_texture_2d",
        FeedbackTexture2DArray = "feedback_texture_2d_array",
        /// Vulkan's `SubpassInput`, whose one texel is at coordinate 0.
        SubpassInput = "subpass_input",
        SubpassInputMultisampled = "subpass_input_ms",
        TypedBuffer = "typed_buffer",
        ByteAddressBuffer = "byte_address_buffer",
        StructuredBuffer = "structured_buffer",
        AppendBuffer = "append_buffer",
        ConsumeBuffer = "consume_buffer",
        /// `cbuffer` and `ConstantBuffer<T>`.
        ConstantBuffer = "constant_buffer",
        /// `tbuffer` and `TextureBuffer<T>`.
        TextureBuffer = "texture_buffer",
        AccelerationStructure = "acceleration_structure",
        Sampler = "sampler",
        ComparisonSampler = "comparison_sampler",
    }
}

keywords! {
    /// What a shader may do with a resource.
    pub enum Access {
        Read = "read",
        /// The `RW` types, append and consume buffers, and feedback textures.
        Write = "write",
        /// The `RasterizerOrdered` types.
        Ordered = "ordered",
    }
}

keywords! {
    /// Direct3D's register classes, in the order of DXIL's numbers.
    pub enum RegisterClass {
        ShaderResource = "t",
        UnorderedAccess = "u",
        ConstantBuffer = "b",
        Sampler = "s",
    }
}

keywords! {
    /// The range of the floats in a texture or typed buffer.
    pub enum Normalization {
        Signed = "snorm",
        Unsigned = "unorm",
    }
}

keywords! {
    /// What a feedback texture records, in the order of DXIL's numbers.
    pub enum Feedback {
        MinMip = "min_mip",
        MipRegionUsed = "mip_region_used",
    }
}

impl ResourceKind {
    /// The kind of register that such a resource is bound to.
    pub const fn register_class(self, access: Access) -> RegisterClass {
        match (self, access) {
            (Self::ConstantBuffer, _) => RegisterClass::ConstantBuffer,
            (Self::Sampler | Self::ComparisonSampler, _) => RegisterClass::Sampler,
            (_, Access::Read) => RegisterClass::ShaderResource,
            _ => RegisterClass::UnorderedAccess,
        }
    }

    /// How many axes a texel's position has, without the array layer. A cube is addressed by a direction.
    pub const fn axes(self) -> u32 {
        match self {
            Self::Texture1D | Self::Texture1DArray | Self::TypedBuffer => 1,
            Self::Texture2D | Self::Texture2DArray | Self::FeedbackTexture2D | Self::FeedbackTexture2DArray => 2,
            Self::Texture2DMultisampled | Self::Texture2DMultisampledArray => 2,
            Self::SubpassInput | Self::SubpassInputMultisampled => 2,
            Self::Texture3D | Self::TextureCube | Self::TextureCubeArray => 3,
            _ => 0,
        }
    }

    /// How many components a coordinate has: the axes, then the array layer.
    pub const fn coordinates(self) -> u32 {
        self.axes() + self.is_arrayed() as u32
    }

    /// How many numbers a resource's size has: one for each axis (two for a cube) and for the layers, or one for a buffer.
    pub const fn size_components(self) -> u32 {
        if self.is_texture() { self.coordinates() - self.is_cube() as u32 } else { 1 }
    }

    /// Whether it is a texture with layers.
    pub const fn is_arrayed(self) -> bool {
        matches!(
            self,
            Self::Texture1DArray
                | Self::Texture2DArray
                | Self::Texture2DMultisampledArray
                | Self::TextureCubeArray
                | Self::FeedbackTexture2DArray
        )
    }

    /// Whether it is a texture of any kind, or a subpass input.
    pub const fn is_texture(self) -> bool {
        self.axes() > 0 && !matches!(self, Self::TypedBuffer)
    }

    /// Whether elements are texels, converted from a format: textures and typed buffers.
    pub const fn has_texels(self) -> bool {
        self.axes() > 0 && !self.is_feedback()
    }

    /// Whether it is a cube texture, or an array of them.
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::TextureCube | Self::TextureCubeArray)
    }

    /// Whether each texel has several samples.
    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMultisampled | Self::Texture2DMultisampledArray | Self::SubpassInputMultisampled)
    }

    /// Whether it is a subpass input, multisampled or not.
    pub const fn is_subpass_input(self) -> bool {
        matches!(self, Self::SubpassInput | Self::SubpassInputMultisampled)
    }

    /// Whether it is a feedback texture, with layers or not.
    pub const fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }

    /// Whether it is a structured, append or consume buffer.
    pub const fn is_structured(self) -> bool {
        matches!(self, Self::StructuredBuffer | Self::AppendBuffer | Self::ConsumeBuffer)
    }

    /// Whether the resource is one block of constants.
    pub const fn is_constant_block(self) -> bool {
        matches!(self, Self::ConstantBuffer | Self::TextureBuffer)
    }

    /// Whether it is a sampler of either kind.
    pub const fn is_sampler(self) -> bool {
        matches!(self, Self::Sampler | Self::ComparisonSampler)
    }
}

serialize_as_text!(RegisterClass: RegisterClass::from_word);

/// The name of the constant buffer that holds the uniforms which are declared outside any.
pub const GLOBALS: &str = "$Globals";
