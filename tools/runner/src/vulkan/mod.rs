//! One dispatch on a Vulkan device.
//!
//! Every `unsafe` block here is a Vulkan call. Its handles belong to one [`Device`], which outlives them and destroys
//! them when it is idle, and mapped memory is only touched within the size that it was created with.
#![allow(unsafe_code)]

mod device;
mod objects;

use crate::Error;
use crate::job::Job;
use crate::reflect::{Place, Shader};
use ash::vk;
use device::Device;
use objects::Object;
use std::collections::BTreeMap;
use std::ffi::CString;
use std::slice;

const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

struct Descriptor {
    set: u32,
    binding: u32,
    kind: vk::DescriptorType,
    element: u32,
    object: Object,
    /// The index into the job's resources.
    resource: usize,
}

/// What a job gives to its pipeline.
#[derive(Default)]
struct Inputs {
    descriptors: Vec<Descriptor>,
    push_constants: Vec<u8>,
    specializations: Vec<vk::SpecializationMapEntry>,
    specialization_data: Vec<u8>,
}

/// Runs `job`, leaves the results in it, and returns the name of the device.
pub(crate) fn dispatch(module: &[u32], shader: &Shader, job: &mut Job<'_>) -> Result<String, Error> {
    let device = Device::new(&shader.capabilities)?;
    let inputs = Inputs::new(&device, job)?;
    inputs.check_limits(&device, job.groups)?;
    let set_layouts = inputs.set_layouts(&device)?;
    let sets = inputs.sets(&device, &set_layouts)?;
    let (layout, pipeline) = inputs.pipeline(&device, module, &shader.entry_point, &set_layouts)?;

    let vulkan = &device.handle;
    let objects = || inputs.descriptors.iter().map(|descriptor| &descriptor.object);
    submit(&device, |commands| unsafe {
        objects().for_each(|object| object.upload(vulkan, commands));
        barrier(vulkan, commands);
        vulkan.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        if !sets.is_empty() {
            vulkan.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
        }
        if !inputs.push_constants.is_empty() {
            vulkan.cmd_push_constants(commands, layout, STAGE, 0, &inputs.push_constants);
        }
        let [x, y, z] = job.groups;
        vulkan.cmd_dispatch(commands, x, y, z);
        barrier(vulkan, commands);
        objects().for_each(|object| object.download(vulkan, commands));
        barrier(vulkan, commands);
    })?;
    for descriptor in &inputs.descriptors {
        descriptor.object.read(&mut job.resources[descriptor.resource].contents.bytes);
    }
    Ok(device.name.clone())
}

impl Inputs {
    fn new(device: &Device, job: &Job<'_>) -> Result<Self, Error> {
        let mut inputs = Self::default();
        for (index, resource) in job.resources.iter().enumerate() {
            let (bytes, element) = (&resource.contents.bytes, resource.element);
            match resource.variable.place {
                Place::Descriptor { set, binding, kind } => {
                    let clashes =
                        |other: &&Descriptor| (other.set, other.binding, other.element) == (set, binding, element);
                    if let Some(other) = inputs.descriptors.iter().find(clashes) {
                        let (first, second) = (&job.resources[other.resource].name, &resource.name);
                        let advice = "give them different numbers or use -fvk-*-shift";
                        return Err(Error::new(format!("'{first}' and '{second}' share binding {binding}; {advice}")));
                    }
                    let object = Object::new(device, resource, kind)?;
                    inputs.descriptors.push(Descriptor { set, binding, kind, element, object, resource: index });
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
            }
        }
        Ok(inputs)
    }

    fn set_count(&self) -> u32 {
        self.descriptors.iter().map(|descriptor| descriptor.set.saturating_add(1)).max().unwrap_or(0)
    }

    fn check_limits(&self, device: &Device, groups: [u32; 3]) -> Result<(), Error> {
        let limits = &device.limits;
        let group_limits = groups.into_iter().zip(limits.max_compute_work_group_count);
        let others = [
            (self.set_count(), limits.max_bound_descriptor_sets, "descriptor sets"),
            (self.push_constants.len() as u32, limits.max_push_constants_size, "bytes of push constants"),
        ];
        let mut all = group_limits.map(|(wanted, limit)| (wanted, limit, "groups on an axis")).chain(others);
        match all.find(|(wanted, limit, _)| wanted > limit) {
            Some((wanted, limit, what)) => {
                Err(Error::new(format!("{} allows {limit} {what}, not {wanted}", device.name)))
            }
            None => Ok(()),
        }
    }

    fn set_layouts(&self, device: &Device) -> Result<Vec<vk::DescriptorSetLayout>, Error> {
        let layout = |set| {
            let mut bindings = BTreeMap::new();
            for descriptor in self.descriptors.iter().filter(|descriptor| descriptor.set == set) {
                let binding = vk::DescriptorSetLayoutBinding::default().binding(descriptor.binding).stage_flags(STAGE);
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
        let size = |descriptor: &Descriptor| vk::DescriptorPoolSize { ty: descriptor.kind, descriptor_count: 1 };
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

    fn pipeline(
        &self,
        device: &Device,
        module: &[u32],
        entry_point: &str,
        set_layouts: &[vk::DescriptorSetLayout],
    ) -> Result<(vk::PipelineLayout, vk::Pipeline), Error> {
        let vulkan = &device.handle;
        let range = vk::PushConstantRange { stage_flags: STAGE, offset: 0, size: self.push_constants.len() as u32 };
        let ranges = if range.size == 0 { &[] } else { slice::from_ref(&range) };
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(set_layouts).push_constant_ranges(ranges);
        let layout = unsafe { vulkan.create_pipeline_layout(&info, None) };
        let layout = device.own(layout, ash::Device::destroy_pipeline_layout)?;

        let module = unsafe { vulkan.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(module), None) };
        let module = device.own(module, ash::Device::destroy_shader_module)?;
        let name = CString::new(entry_point).unwrap_or_default();
        let constants = vk::SpecializationInfo::default().map_entries(&self.specializations);
        let constants = constants.data(&self.specialization_data);
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(STAGE).module(module).name(&name);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage.specialization_info(&constants)).layout(layout);
        let created = unsafe { vulkan.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let created = created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result);
        Ok((layout, device.own(created, ash::Device::destroy_pipeline)?))
    }
}

/// Makes all earlier writes visible to all that follows, the host included.
fn barrier(vulkan: &ash::Device, commands: vk::CommandBuffer) {
    let reads = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
    let barrier = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(reads);
    let (before, host) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
    unsafe { vulkan.cmd_pipeline_barrier(commands, before, before | host, Default::default(), &[barrier], &[], &[]) };
}

/// Runs the commands that `record` gives, and waits for them.
fn submit(device: &Device, record: impl FnOnce(vk::CommandBuffer)) -> Result<(), Error> {
    let vulkan = &device.handle;
    let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
    let pool = device.own(unsafe { vulkan.create_command_pool(&info, None) }, ash::Device::destroy_command_pool)?;
    unsafe {
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let buffers = vulkan.allocate_command_buffers(&info)?;
        vulkan.begin_command_buffer(buffers[0], &vk::CommandBufferBeginInfo::default())?;
        record(buffers[0]);
        vulkan.end_command_buffer(buffers[0])?;
        let queue = vulkan.get_device_queue(device.queue_family, 0);
        vulkan.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&buffers)], vk::Fence::null())?;
        Ok(vulkan.queue_wait_idle(queue)?)
    }
}
