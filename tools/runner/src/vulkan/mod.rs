//! One dispatch or draw on a Vulkan device.
//!
//! Every `unsafe` block here is a Vulkan call. Its handles belong to one [`Device`], which outlives them and destroys
//! them when it is idle, and mapped memory is only touched within the size that it was created with.
#![allow(unsafe_code)]

mod bindings;
mod device;
mod graphics;
mod objects;

use crate::Error;
use crate::job::{Job, Work};
use crate::reflect::{Place, Shader};
use ash::vk;
use bindings::Bindings;
use device::Device;
use objects::Object;
use std::ffi::CString;

/// Runs `job`, leaves the results in it, and returns the name of the device. For a draw, `shaders` are the vertex and
/// the pixel shader.
pub(crate) fn execute(shaders: &[Shader<'_>], job: &mut Job<'_>, work: Work) -> Result<String, Error> {
    use vk::{PipelineBindPoint as Point, QueueFlags, ShaderStageFlags as Stage};
    let (queue, point, stages): (_, _, &[_]) = match work {
        Work::Dispatch(_) => (QueueFlags::COMPUTE, Point::COMPUTE, &[Stage::COMPUTE]),
        Work::Draw { .. } => (QueueFlags::GRAPHICS, Point::GRAPHICS, &[Stage::VERTEX, Stage::FRAGMENT]),
    };
    let capabilities: Vec<_> = shaders.iter().flat_map(|shader| shader.capabilities.iter().copied()).collect();
    let device = Device::new(&capabilities, queue)?;
    let vulkan = &device.handle;
    check_limits(&device, job, work)?;
    let objects = job.resources.iter().map(|resource| match resource.variable.place {
        Place::PushConstants | Place::Specialization(_) => Ok(Object::default()),
        _ => Object::new(&device, resource),
    });
    let objects = objects.collect::<Result<Vec<_>, _>>()?;
    let bindings = Bindings::new(&device, job, &objects)?;

    let constants = bindings.specialization();
    let names: Vec<_> = shaders.iter().map(|shader| CString::new(&*shader.entry_point).unwrap_or_default()).collect();
    let mut infos = Vec::new();
    for ((shader, name), &stage) in shaders.iter().zip(&names).zip(stages) {
        let module =
            unsafe { vulkan.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(shader.words), None) };
        let module = device.own(module, ash::Device::destroy_shader_module)?;
        let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name);
        infos.push(info.specialization_info(&constants));
    }

    submit(&device, |commands| {
        objects.iter().for_each(|object| object.upload(vulkan, commands));
        barrier(vulkan, commands);
        bindings.bind(vulkan, commands, point);
        match work {
            Work::Dispatch(groups) => dispatch(&device, commands, infos[0], bindings.layout, groups)?,
            Work::Draw { vertices, instances, screen } => {
                let pass = graphics::Pass { device: &device, job, objects: &objects, screen };
                pass.draw(commands, &infos, bindings.layout, [vertices, instances])?;
            }
        }
        barrier(vulkan, commands);
        objects.iter().for_each(|object| object.download(vulkan, commands));
        barrier(vulkan, commands);
        Ok(())
    })?;
    for (resource, object) in job.resources.iter_mut().zip(&objects) {
        object.read(&mut resource.contents.bytes);
    }
    Ok(device.name.clone())
}

fn check_limits(device: &Device, job: &Job<'_>, work: Work) -> Result<(), Error> {
    let limits = &device.limits;
    if let Work::Dispatch(groups) = work {
        for (wanted, limit) in groups.into_iter().zip(limits.max_compute_work_group_count) {
            device.check_limit(wanted, limit, "groups on an axis")?;
        }
    }
    job.resources.iter().try_for_each(|resource| {
        let [width, height, _] = resource.settings.size;
        device.check_limit(width.max(height), limits.max_image_dimension2_d, "texels on an axis")?;
        match resource.variable.place {
            Place::Color(location) => device.check_limit(location + 1, limits.max_color_attachments, "render targets"),
            Place::VertexInput(rows) => {
                device.check_limit(rows.location + rows.count, limits.max_vertex_input_attributes, "vertex inputs")
            }
            _ => Ok(()),
        }
    })
}

fn dispatch(
    device: &Device,
    commands: vk::CommandBuffer,
    stage: vk::PipelineShaderStageCreateInfo<'_>,
    layout: vk::PipelineLayout,
    [x, y, z]: [u32; 3],
) -> Result<(), Error> {
    let vulkan = &device.handle;
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
    let created = unsafe { vulkan.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
    let pipeline = device.own_pipeline(created)?;
    unsafe {
        vulkan.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        vulkan.cmd_dispatch(commands, x, y, z);
    }
    Ok(())
}

/// Makes all earlier writes visible to all that follows, the host included.
fn barrier(vulkan: &ash::Device, commands: vk::CommandBuffer) {
    let reads = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
    let barrier = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(reads);
    let (before, host) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
    unsafe { vulkan.cmd_pipeline_barrier(commands, before, before | host, Default::default(), &[barrier], &[], &[]) };
}

/// Runs the commands that `record` gives, and waits for them.
fn submit(device: &Device, record: impl FnOnce(vk::CommandBuffer) -> Result<(), Error>) -> Result<(), Error> {
    let vulkan = &device.handle;
    let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
    let pool = device.own(unsafe { vulkan.create_command_pool(&info, None) }, ash::Device::destroy_command_pool)?;
    unsafe {
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let buffers = vulkan.allocate_command_buffers(&info)?;
        vulkan.begin_command_buffer(buffers[0], &vk::CommandBufferBeginInfo::default())?;
        record(buffers[0])?;
        vulkan.end_command_buffer(buffers[0])?;
        let queue = vulkan.get_device_queue(device.queue_family, 0);
        vulkan.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&buffers)], vk::Fence::null())?;
        Ok(vulkan.queue_wait_idle(queue)?)
    }
}
