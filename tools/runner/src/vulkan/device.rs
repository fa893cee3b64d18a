//! Picks a device, turns on all that it can do, and destroys what was made on it.

use crate::Error;
use ash::vk;
use spirv::Capability;
use std::cell::RefCell;
use std::ffi::CStr;

const ADVICE: &str = "install a Vulkan driver (on Debian and Ubuntu, mesa-vulkan-drivers runs on the CPU)";

/// Destroys one object.
type Destructor = Box<dyn FnOnce(&ash::Device)>;

pub(super) struct Device {
    pub name: String,
    pub handle: ash::Device,
    pub queue_family: u32,
    pub limits: vk::PhysicalDeviceLimits,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    physical: vk::PhysicalDevice,
    destructors: RefCell<Vec<Destructor>>,
    instance: Instance,
}

struct Instance {
    handle: ash::Instance,
    /// Keeps the loader mapped.
    _entry: ash::Entry,
}

impl Instance {
    fn new() -> Result<Self, Error> {
        let entry = unsafe { ash::Entry::load() };
        let entry = entry.map_err(|error| Error::new(format!("cannot load Vulkan ({error}); {ADVICE}")))?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let handle = unsafe { entry.create_instance(&info, None) };
        let handle = handle.map_err(|error| Error::new(format!("cannot start Vulkan ({error}); {ADVICE}")))?;
        Ok(Self { handle, _entry: entry })
    }

    /// The best device with Vulkan 1.2, and its first queue family that can do the work.
    fn choose(&self, work: vk::QueueFlags) -> Option<(vk::PhysicalDevice, u32)> {
        let candidates = unsafe { self.handle.enumerate_physical_devices() }.ok()?.into_iter().filter_map(|physical| {
            let properties = unsafe { self.handle.get_physical_device_properties(physical) };
            let families = unsafe { self.handle.get_physical_device_queue_family_properties(physical) };
            let family = families.iter().position(|family| family.queue_flags.contains(work))?;
            let rank = match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => 0,
                vk::PhysicalDeviceType::CPU => 2,
                _ => 1,
            };
            (properties.api_version >= vk::API_VERSION_1_2).then_some((rank, (physical, family as u32)))
        });
        candidates.min_by_key(|&(rank, _)| rank).map(|(_, choice)| choice)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        unsafe { self.handle.destroy_instance(None) };
    }
}

/// The features beyond Vulkan 1.0 that a shader can use.
#[derive(Default)]
struct Features {
    one: vk::PhysicalDeviceVulkan11Features<'static>,
    two: vk::PhysicalDeviceVulkan12Features<'static>,
    three: vk::PhysicalDeviceVulkan13Features<'static>,
    derivatives: vk::PhysicalDeviceComputeShaderDerivativesFeaturesNV<'static>,
    image_atomics: vk::PhysicalDeviceShaderImageAtomicInt64FeaturesEXT<'static>,
}

impl Features {
    /// Whether a module may declare `capability`. Some drivers crash on one that they lack.
    fn allow(&self, core: &vk::PhysicalDeviceFeatures, capability: Capability) -> bool {
        let feature = match capability {
            Capability::Float64 => core.shader_float64,
            Capability::Int64 => core.shader_int64,
            Capability::Int16 => core.shader_int16,
            Capability::SparseResidency => core.shader_resource_residency,
            Capability::MinLod => core.shader_resource_min_lod,
            Capability::StorageBuffer16BitAccess => self.one.storage_buffer16_bit_access,
            Capability::Float16 => self.two.shader_float16,
            Capability::Int64Atomics => self.two.shader_buffer_int64_atomics,
            Capability::RuntimeDescriptorArray => self.two.runtime_descriptor_array,
            Capability::ShaderNonUniform => self.two.shader_storage_buffer_array_non_uniform_indexing,
            Capability::PhysicalStorageBufferAddresses => self.two.buffer_device_address,
            Capability::Int64ImageEXT => self.image_atomics.shader_image_int64_atomics,
            Capability::ComputeDerivativeGroupQuadsKHR => self.derivatives.compute_derivative_group_quads,
            Capability::ComputeDerivativeGroupLinearKHR => self.derivatives.compute_derivative_group_linear,
            Capability::Geometry => core.geometry_shader,
            Capability::ClipDistance => core.shader_clip_distance,
            Capability::CullDistance => core.shader_cull_distance,
            Capability::SampleRateShading | Capability::InterpolationFunction => core.sample_rate_shading,
            Capability::StorageInputOutput16 => self.one.storage_input_output16,
            Capability::DrawParameters => self.one.shader_draw_parameters,
            Capability::DemoteToHelperInvocation => self.three.shader_demote_to_helper_invocation,
            // These need extensions or pipeline state that the runner does not set up.
            Capability::FragmentBarycentricKHR
            | Capability::FragmentFullyCoveredEXT
            | Capability::FragmentShaderPixelInterlockEXT
            | Capability::FragmentShaderSampleInterlockEXT
            | Capability::FragmentShadingRateKHR
            | Capability::StencilExportEXT => vk::FALSE,
            _ => vk::TRUE,
        };
        feature == vk::TRUE
    }
}

impl Device {
    pub fn new(capabilities: &[Capability], work: vk::QueueFlags) -> Result<Self, Error> {
        let instance = Instance::new()?;
        let vulkan = &instance.handle;
        let (physical, queue_family) =
            instance.choose(work).ok_or_else(|| Error::new(format!("no device has Vulkan 1.2; {ADVICE}")))?;
        let properties = unsafe { vulkan.get_physical_device_properties(physical) };
        let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();

        let offered = unsafe { vulkan.enumerate_device_extension_properties(physical) }?;
        let mut extensions = Vec::new();
        let mut enable = |name: &'static CStr| {
            let is_offered = offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
            extensions.extend(is_offered.then_some(name.as_ptr()));
            is_offered
        };
        let mut features = Features::default();
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut features.one);
        chain = chain.push_next(&mut features.two);
        if properties.api_version >= vk::API_VERSION_1_3 {
            chain = chain.push_next(&mut features.three);
        }
        if enable(ash::nv::compute_shader_derivatives::NAME) {
            chain = chain.push_next(&mut features.derivatives);
        }
        if enable(ash::ext::shader_image_atomic_int64::NAME) {
            chain = chain.push_next(&mut features.image_atomics);
        }
        enable(ash::khr::shader_non_semantic_info::NAME);
        unsafe { vulkan.get_physical_device_features2(physical, &mut chain) };
        let core = chain.features;

        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let handle = unsafe { vulkan.create_device(physical, &info.push_next(&mut chain), None) }?;
        let memory = unsafe { vulkan.get_physical_device_memory_properties(physical) };
        let (limits, destructors) = (properties.limits, RefCell::default());
        let device = Self { name, handle, queue_family, limits, memory, physical, destructors, instance };
        match capabilities.iter().find(|&&capability| !features.allow(&core, capability)) {
            Some(missing) => Err(Error::new(format!("{} lacks the capability {missing:?}", device.name))),
            None => Ok(device),
        }
    }

    pub fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        unsafe { self.instance.handle.get_physical_device_format_properties(self.physical, format) }
    }

    pub fn check_limit(&self, wanted: u32, limit: u32, what: &str) -> Result<(), Error> {
        if wanted > limit {
            return Err(Error::new(format!("{} allows {limit} {what}, not {wanted}", self.name)));
        }
        Ok(())
    }

    /// Takes the only pipeline of a batch.
    pub fn own_pipeline(
        &self,
        created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline, Error> {
        self.own(created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result), ash::Device::destroy_pipeline)
    }

    /// Takes a new object, to be destroyed before all that were made earlier.
    pub fn own<T: Copy + 'static>(
        &self,
        created: Result<T, vk::Result>,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> Result<T, Error> {
        let object = created?;
        self.destructors.borrow_mut().push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        Ok(object)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let _ = unsafe { self.handle.device_wait_idle() };
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy(&self.handle));
        unsafe { self.handle.destroy_device(None) };
    }
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        Self::new(format!("Vulkan failed with {result:?}"))
    }
}
