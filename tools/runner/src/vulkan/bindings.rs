//! Descriptors, push constants and specialisation constants, which every stage sees alike.

use super::device::Device;
use super::objects::Object;
use crate::Error;
use crate::job::Job;
use crate::reflect::Place;
use ash::vk;
use std::collections::BTreeMap;
use std::slice;

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL;

struct Descriptor<'o> {
    set: u32,
    binding: u32,
    kind: vk::DescriptorType,
    element: u32,
    object: &'o Object,
    name: &'o str,
}

/// What a job gives to its pipeline.
#[derive(Default)]
pub(super) struct Bindings<'o> {
    pub layout: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSet>,
    descriptors: Vec<Descriptor<'o>>,
    push_constants: Vec<u8>,
    specializations: Vec<vk::SpecializationMapEntry>,
    specialization_data: Vec<u8>,
}

impl<'o> Bindings<'o> {
    /// `objects` has one for each of the job's resources.
    pub fn new(device: &Device, job: &'o Job<'_>, objects: &'o [Object]) -> Result<Self, Error> {
        let mut bindings = Self::gather(job, objects)?;
        let (limits, size) = (&device.limits, bindings.push_constants.len() as u32);
        device.check_limit(bindings.set_count(), limits.max_bound_descriptor_sets, "descriptor sets")?;
        device.check_limit(size, limits.max_push_constants_size, "bytes of push constants")?;
        let set_layouts = bindings.set_layouts(device)?;
        bindings.sets = bindings.sets(device, &set_layouts)?;
        let range = vk::PushConstantRange { stage_flags: STAGES, offset: 0, size };
        let ranges = if size == 0 { &[] } else { slice::from_ref(&range) };
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(ranges);
        let layout = unsafe { device.handle.create_pipeline_layout(&info, None) };
        bindings.layout = device.own(layout, ash::Device::destroy_pipeline_layout)?;
        Ok(bindings)
    }

    pub fn specialization(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.specializations).data(&self.specialization_data)
    }

    pub fn bind(&self, vulkan: &ash::Device, commands: vk::CommandBuffer, point: vk::PipelineBindPoint) {
        if !self.sets.is_empty() {
            unsafe { vulkan.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &self.sets, &[]) };
        }
        if !self.push_constants.is_empty() {
            unsafe { vulkan.cmd_push_constants(commands, self.layout, STAGES, 0, &self.push_constants) };
        }
    }

    fn gather(job: &'o Job<'_>, objects: &'o [Object]) -> Result<Self, Error> {
        let mut inputs = Self::default();
        for (resource, object) in job.resources.iter().zip(objects) {
            let (bytes, element, name) = (&resource.contents.bytes, resource.element, resource.name.as_str());
            match resource.variable.place {
                Place::Descriptor { set, binding, kind } => {
                    let clashes =
                        |other: &&Descriptor<'_>| (other.set, other.binding, other.element) == (set, binding, element);
                    if let Some(Descriptor { name: first, .. }) = inputs.descriptors.iter().find(clashes) {
                        let advice = "give them different numbers or use -fvk-*-shift";
                        return Err(Error::new(format!("'{first}' and '{name}' share binding {binding}; {advice}")));
                    }
                    inputs.descriptors.push(Descriptor { set, binding, kind, element, object, name });
                }
                Place::PushConstants => {
                    inputs.push_constants.clone_from(bytes);
                    inputs.push_constants.resize(bytes.len().next_multiple_of(4), 0);
                }
                Place::Specialization(constant_id) => {
                    let offset = inputs.specialization_data.len() as u32;
                    inputs.specializations.push(vk::SpecializationMapEntry { constant_id, offset, size: bytes.len() });
                    inputs.specialization_data.extend(bytes);
                }
                Place::VertexInput(_) | Place::Color(_) | Place::Depth => {}
            }
        }
        Ok(inputs)
    }

    fn set_count(&self) -> u32 {
        self.descriptors.iter().map(|descriptor| descriptor.set.saturating_add(1)).max().unwrap_or(0)
    }

    fn set_layouts(&self, device: &Device) -> Result<Vec<vk::DescriptorSetLayout>, Error> {
        let layout = |set| {
            let mut bindings = BTreeMap::new();
            for descriptor in self.descriptors.iter().filter(|descriptor| descriptor.set == set) {
                let binding = vk::DescriptorSetLayoutBinding::default().binding(descriptor.binding).stage_flags(STAGES);
                let binding = bindings.entry(descriptor.binding).or_insert(binding.descriptor_type(descriptor.kind));
                binding.descriptor_count += 1;
            }
            let bindings: Vec<_> = bindings.into_values().collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let created = unsafe { device.handle.create_descriptor_set_layout(&info, None) };
            device.own(created, ash::Device::destroy_descriptor_set_layout)
        };
        (0..self.set_count()).map(layout).collect()
    }

    fn sets(&self, device: &Device, layouts: &[vk::DescriptorSetLayout]) -> Result<Vec<vk::DescriptorSet>, Error> {
        if layouts.is_empty() {
            return Ok(Vec::new());
        }
        let vulkan = &device.handle;
        let size = |descriptor: &Descriptor<'_>| vk::DescriptorPoolSize { ty: descriptor.kind, descriptor_count: 1 };
        let sizes: Vec<_> = self.descriptors.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
        let pool = unsafe { vulkan.create_descriptor_pool(&info, None) };
        let pool = device.own(pool, ash::Device::destroy_descriptor_pool)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
        let sets = unsafe { vulkan.allocate_descriptor_sets(&info) }?;
        for Descriptor { set, binding, kind, element, object, .. } in &self.descriptors {
            // Vulkan reads only the one of the three that the kind needs.
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[*set as usize])
                .dst_binding(*binding)
                .dst_array_element(*element)
                .descriptor_type(*kind)
                .buffer_info(slice::from_ref(&object.buffer))
                .image_info(slice::from_ref(&object.image_view))
                .texel_buffer_view(slice::from_ref(&object.texel_view));
            unsafe { vulkan.update_descriptor_sets(&[write], &[]) };
        }
        Ok(sets)
    }
}
