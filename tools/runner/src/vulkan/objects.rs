//! The buffers, images and samplers behind descriptors, vertex inputs and render targets. All data goes in and out
//! through a mapped buffer.

use super::device::Device;
use crate::Error;
use crate::job::{Resource, Settings};
use crate::reflect::Place;
use ash::vk::{self, DescriptorType, FormatFeatureFlags as Feature};
use spirv::Dim;

pub(super) const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// The objects of one resource. Handles that its kind does not need are null.
#[derive(Default)]
pub(super) struct Object {
    pub buffer: vk::DescriptorBufferInfo,
    pub texel_view: vk::BufferView,
    pub image_view: vk::DescriptorImageInfo,
    image: vk::Image,
    mapped: Option<*mut u8>,
    range: vk::ImageSubresourceRange,
    mips: Vec<vk::BufferImageCopy>,
}

impl Object {
    pub fn new(device: &Device, resource: &Resource<'_>) -> Result<Self, Error> {
        let place = resource.variable.place;
        let kind = if let Place::Descriptor { kind, .. } = place { Some(kind) } else { None };
        let mut object = Self::default();
        if matches!(kind, Some(DescriptorType::SAMPLER | DescriptorType::COMBINED_IMAGE_SAMPLER)) {
            object.image_view.sampler = sampler(device, &resource.settings)?;
        }
        if kind != Some(DescriptorType::SAMPLER) {
            object.create_buffer(device, &resource.contents.bytes, kind)?;
        }
        let Some(format) = resource.settings.format else { return Ok(object) };
        let vk::FormatProperties { buffer_features, optimal_tiling_features, .. } =
            device.format_properties(format.vulkan);
        let (offered, needed) = match (kind, place) {
            (Some(DescriptorType::UNIFORM_TEXEL_BUFFER), _) => (buffer_features, Feature::UNIFORM_TEXEL_BUFFER),
            (Some(DescriptorType::STORAGE_TEXEL_BUFFER), _) => (buffer_features, Feature::STORAGE_TEXEL_BUFFER),
            (Some(DescriptorType::STORAGE_IMAGE), _) => (optimal_tiling_features, Feature::STORAGE_IMAGE),
            (_, Place::Color(_)) => (optimal_tiling_features, Feature::COLOR_ATTACHMENT),
            (_, Place::Depth) => (optimal_tiling_features, Feature::DEPTH_STENCIL_ATTACHMENT),
            _ => (optimal_tiling_features, Feature::SAMPLED_IMAGE),
        };
        if !offered.contains(needed) {
            return Err(Error::new(format!("{} cannot use {} for '{}'", device.name, format.name, resource.name)));
        }
        match resource.variable.image {
            Some(image) if image.dimension != Dim::DimBuffer => {
                object.create_image(device, resource, format.vulkan, (image.dimension, image.arrayed))?;
            }
            _ => {
                let info = vk::BufferViewCreateInfo::default().buffer(object.buffer.buffer).format(format.vulkan);
                let view = unsafe { device.handle.create_buffer_view(&info.range(object.buffer.range), None) };
                object.texel_view = device.own(view, ash::Device::destroy_buffer_view)?;
            }
        }
        Ok(object)
    }

    fn create_buffer(&mut self, device: &Device, bytes: &[u8], kind: Option<DescriptorType>) -> Result<(), Error> {
        use vk::BufferUsageFlags as Usage;
        let usage = match kind {
            Some(DescriptorType::UNIFORM_BUFFER) => Usage::UNIFORM_BUFFER,
            Some(DescriptorType::STORAGE_BUFFER) => Usage::STORAGE_BUFFER,
            Some(DescriptorType::UNIFORM_TEXEL_BUFFER) => Usage::UNIFORM_TEXEL_BUFFER,
            Some(DescriptorType::STORAGE_TEXEL_BUFFER) => Usage::STORAGE_TEXEL_BUFFER,
            _ => Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::VERTEX_BUFFER,
        };
        // Drivers check the bounds of constants a whole register at a time.
        let size = bytes.len().next_multiple_of(if usage == Usage::UNIFORM_BUFFER { 16 } else { 1 });
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        let vulkan = &device.handle;
        let buffer = device.own(unsafe { vulkan.create_buffer(&info, None) }, ash::Device::destroy_buffer)?;
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory = allocate(device, unsafe { vulkan.get_buffer_memory_requirements(buffer) }, visible)?;
        unsafe {
            vulkan.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = vulkan.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapped.write_bytes(0, size);
            mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.mapped = Some(mapped);
        }
        self.buffer = vk::DescriptorBufferInfo { buffer, offset: 0, range: size as u64 };
        Ok(())
    }

    fn create_image(
        &mut self,
        device: &Device,
        resource: &Resource<'_>,
        format: vk::Format,
        shape: (Dim, bool),
    ) -> Result<(), Error> {
        use vk::{ImageType, ImageUsageFlags as Usage, ImageViewType};
        let (image_type, view_type) = match shape {
            (Dim::Dim1D, false) => (ImageType::TYPE_1D, ImageViewType::TYPE_1D),
            (Dim::Dim1D, true) => (ImageType::TYPE_1D, ImageViewType::TYPE_1D_ARRAY),
            (Dim::Dim3D, _) => (ImageType::TYPE_3D, ImageViewType::TYPE_3D),
            (Dim::DimCube, false) => (ImageType::TYPE_2D, ImageViewType::CUBE),
            (Dim::DimCube, true) => (ImageType::TYPE_2D, ImageViewType::CUBE_ARRAY),
            (_, false) => (ImageType::TYPE_2D, ImageViewType::TYPE_2D),
            (_, true) => (ImageType::TYPE_2D, ImageViewType::TYPE_2D_ARRAY),
        };
        let settings = &resource.settings;
        let usage = match resource.variable.place {
            Place::Color(_) => Usage::COLOR_ATTACHMENT,
            Place::Depth => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ if resource.variable.writable => Usage::STORAGE,
            _ => Usage::SAMPLED,
        };
        let info = vk::ImageCreateInfo::default()
            .flags(if shape.0 == Dim::DimCube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { Default::default() })
            .image_type(image_type)
            .format(format)
            .extent(extent(settings.size))
            .mip_levels(settings.mips)
            .array_layers(settings.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let vulkan = &device.handle;
        self.image = device.own(unsafe { vulkan.create_image(&info, None) }, ash::Device::destroy_image)?;
        let requirements = unsafe { vulkan.get_image_memory_requirements(self.image) };
        let memory = allocate(device, requirements, vk::MemoryPropertyFlags::empty())?;
        unsafe { vulkan.bind_image_memory(self.image, memory, 0) }?;

        let is_depth = format == vk::Format::D32_SFLOAT;
        self.plan_copies(settings, if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR });
        let info = vk::ImageViewCreateInfo::default().image(self.image).view_type(view_type).format(format);
        let view = unsafe { vulkan.create_image_view(&info.subresource_range(self.range), None) };
        self.image_view.image_view = device.own(view, ash::Device::destroy_image_view)?;
        self.image_view.image_layout = LAYOUT;
        Ok(())
    }

    fn plan_copies(&mut self, settings: &Settings, aspect: vk::ImageAspectFlags) {
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
        self.range = range.level_count(settings.mips).layer_count(settings.layers);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(settings.layers);
        let mut offset = 0;
        for mip in 0..settings.mips {
            let copy = vk::BufferImageCopy::default().buffer_offset(offset).image_subresource(layers.mip_level(mip));
            self.mips.push(copy.image_extent(extent(settings.mip_size(mip))));
            offset += settings.mip_bytes(mip) as u64;
        }
    }

    /// Records the copy of the texels into the image, if there is one.
    pub fn upload(&self, vulkan: &ash::Device, commands: vk::CommandBuffer) {
        if self.mips.is_empty() {
            return;
        }
        let barrier = vk::ImageMemoryBarrier::default().image(self.image).subresource_range(self.range);
        let barrier = barrier.new_layout(LAYOUT).dst_access_mask(vk::AccessFlags::TRANSFER_WRITE);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        unsafe {
            vulkan.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &[barrier]);
            vulkan.cmd_copy_buffer_to_image(commands, self.buffer.buffer, self.image, LAYOUT, &self.mips);
        }
    }

    /// Records the copy of the texels out of the image, if there is one.
    pub fn download(&self, vulkan: &ash::Device, commands: vk::CommandBuffer) {
        if !self.mips.is_empty() {
            unsafe { vulkan.cmd_copy_image_to_buffer(commands, self.image, LAYOUT, self.buffer.buffer, &self.mips) };
        }
    }

    /// Copies the buffer into the `bytes` that it was made from.
    pub fn read(&self, bytes: &mut [u8]) {
        if let Some(mapped) = self.mapped {
            unsafe { mapped.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        }
    }
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth }
}

fn allocate(
    device: &Device,
    requirements: vk::MemoryRequirements,
    properties: vk::MemoryPropertyFlags,
) -> Result<vk::DeviceMemory, Error> {
    let fits = |&(kind, index): &(&vk::MemoryType, u32)| {
        requirements.memory_type_bits & (1 << index) != 0 && kind.property_flags.contains(properties)
    };
    let found = device.memory.memory_types_as_slice().iter().zip(0..).find(fits);
    let (_, index) = found.ok_or_else(|| Error::new(format!("{} has no suitable memory", device.name)))?;
    let info = vk::MemoryAllocateInfo::default().allocation_size(requirements.size).memory_type_index(index);
    device.own(unsafe { device.handle.allocate_memory(&info, None) }, ash::Device::free_memory)
}

fn sampler(device: &Device, settings: &Settings) -> Result<vk::Sampler, Error> {
    let address = settings.address.unwrap_or(vk::SamplerAddressMode::CLAMP_TO_EDGE);
    let linear = settings.filter == vk::Filter::LINEAR;
    let info = vk::SamplerCreateInfo::default()
        .min_filter(settings.filter)
        .mag_filter(settings.filter)
        .mipmap_mode(if linear { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST })
        .address_mode_u(address)
        .address_mode_v(address)
        .address_mode_w(address)
        .compare_enable(settings.comparison.is_some())
        .compare_op(settings.comparison.unwrap_or_default())
        .max_lod(vk::LOD_CLAMP_NONE);
    device.own(unsafe { device.handle.create_sampler(&info, None) }, ash::Device::destroy_sampler)
}
