//! Choosing, creating and wrapping the device.

use std::ffi::CStr;
use std::sync::Mutex;

use ash::vk;

use crate::instance::{Instance, lock_loader};

/// What a device has enabled beyond Vulkan 1.1. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// `drawIndirectFirstInstance` and `multiDrawIndirect`.
    pub multi_draw: bool,
    /// `VK_KHR_draw_indirect_count`.
    pub draw_count: bool,
    /// `VK_EXT_debug_utils`. Validation enables the extension for its own messages, whatever this says.
    pub debug_utils: bool,
    /// A queue of a family that cannot draw: [`Queue::Compute`].
    pub compute_queue: bool,
    /// `VK_EXT_sampler_filter_minmax`, on D32 and R32F images.
    pub min_max_sampler: bool,
    /// `VK_EXT_mesh_shader` with task shaders, and what the other ways to draw meshlets need: `gl_DrawID` and
    /// `fullDrawIndexUint32`.
    pub mesh_shaders: bool,
}

const MESH_EXTENSIONS: [&CStr; 4] = [
    ash::ext::mesh_shader::NAME,
    ash::khr::spirv_1_4::NAME,
    ash::khr::shader_float_controls::NAME,
    ash::khr::shader_draw_parameters::NAME,
];

/// The queue that a command buffer is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    /// Graphics and compute.
    Graphics,
    /// Compute only. Needs [`Features::compute_queue`].
    Compute,
}

/// A device that someone else created, for [`Gpu::wrap`](crate::Gpu::wrap).
#[derive(Clone, Copy)]
pub struct ForeignDevice {
    pub get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr,
    pub instance: vk::Instance,
    pub physical_device: vk::PhysicalDevice,
    pub device: vk::Device,
    /// A graphics and compute queue.
    pub queue: vk::Queue,
    pub queue_family: u32,
    /// What the owner enabled. `compute_queue` is ignored.
    pub features: Features,
}

pub(crate) struct Device {
    pub raw: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub features: Features,
    /// Indexed by [`Queue`], as `queues` is.
    pub families: Vec<u32>,
    pub queues: Vec<Mutex<vk::Queue>>,
    pub draw_count: Option<ash::khr::draw_indirect_count::Device>,
    pub instance: Instance,
    owned: bool,
}

impl Device {
    pub fn open(instance: Instance, wanted: Features) -> Result<Self, String> {
        let _loader = lock_loader();
        let (physical, graphics) = choose(&instance.raw).ok_or("no Vulkan 1.1 device that can draw and compute")?;
        let compute = family(&instance.raw, physical, vk::QueueFlags::COMPUTE).filter(|_| wanted.compute_queue);
        let features = Features { compute_queue: compute.is_some(), ..available(&instance.raw, physical, wanted) };

        let families: Vec<u32> = [graphics].into_iter().chain(compute).collect();
        let queue_info = |&family| vk::DeviceQueueCreateInfo::default().queue_family_index(family);
        let queue_infos: Vec<_> = families.iter().map(|family| queue_info(family).queue_priorities(&[1.0])).collect();
        let extensions = [
            features.draw_count.then_some(ash::khr::draw_indirect_count::NAME),
            features.min_max_sampler.then_some(ash::ext::sampler_filter_minmax::NAME),
        ];
        let for_meshes = MESH_EXTENSIONS.into_iter().filter(|_| features.mesh_shaders);
        let extensions: Vec<_> = extensions.into_iter().flatten().chain(for_meshes).map(CStr::as_ptr).collect();
        let core = vk::PhysicalDeviceFeatures::default()
            .full_draw_index_uint32(features.mesh_shaders)
            .draw_indirect_first_instance(features.multi_draw)
            .multi_draw_indirect(features.multi_draw);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queue_infos)
            .enabled_extension_names(&extensions)
            .enabled_features(&core);
        let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default().task_shader(true).mesh_shader(true);
        let info = if features.mesh_shaders { info.push_next(&mut mesh) } else { info };
        // SAFETY: `info` asks only for what the device was found to have.
        let raw = unsafe { instance.raw.create_device(physical, &info, None) }
            .map_err(|error| format!("cannot create a Vulkan device: {error}"))?;
        // SAFETY: one queue of each family was just created.
        let queues = families.iter().map(|&family| (family, unsafe { raw.get_device_queue(family, 0) })).collect();
        Ok(Self::describe(instance, physical, raw, features, queues, true))
    }

    /// # Safety
    ///
    /// As [`Gpu::wrap`](crate::Gpu::wrap).
    pub unsafe fn wrap(foreign: &ForeignDevice) -> Self {
        // SAFETY: the caller vouches for the handles.
        let instance = unsafe { Instance::wrap(foreign.get_instance_proc_addr, foreign.instance) };
        // SAFETY: as above.
        let raw = unsafe { ash::Device::load(instance.raw.fp_v1_0(), foreign.device) };
        let features = Features { compute_queue: false, ..foreign.features };
        let queues = vec![(foreign.queue_family, foreign.queue)];
        Self::describe(instance, foreign.physical_device, raw, features, queues, false)
    }

    fn describe(
        instance: Instance,
        physical: vk::PhysicalDevice,
        raw: ash::Device,
        features: Features,
        queues: Vec<(u32, vk::Queue)>,
        owned: bool,
    ) -> Self {
        // SAFETY: `physical` belongs to the instance.
        let properties = unsafe { instance.raw.get_physical_device_properties(physical) };
        // SAFETY: as above.
        let memory = unsafe { instance.raw.get_physical_device_memory_properties(physical) };
        let draw_count = features.draw_count.then(|| ash::khr::draw_indirect_count::Device::new(&instance.raw, &raw));
        let (families, queues) = queues.into_iter().map(|(family, queue)| (family, Mutex::new(queue))).unzip();
        Self { raw, physical, properties, memory, features, families, queues, draw_count, instance, owned }
    }

    /// Concurrent sharing spares the tests of a compute queue any transfer of ownership.
    pub fn sharing_mode(&self) -> vk::SharingMode {
        if self.families.len() > 1 { vk::SharingMode::CONCURRENT } else { vk::SharingMode::EXCLUSIVE }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        if self.owned {
            let _loader = lock_loader();
            // SAFETY: every object and submission of this crate holds the device, so none is left.
            unsafe { self.raw.destroy_device(None) };
        }
    }
}

/// The best device, and its graphics family.
fn choose(instance: &ash::Instance) -> Option<(vk::PhysicalDevice, u32)> {
    // SAFETY: the instance is live.
    let devices = unsafe { instance.enumerate_physical_devices() }.ok()?;
    let ranked = devices.into_iter().filter_map(|physical| {
        // SAFETY: `physical` belongs to the instance.
        let properties = unsafe { instance.get_physical_device_properties(physical) };
        let rank = match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            vk::PhysicalDeviceType::CPU => 3,
            _ => 2,
        };
        let graphics = family(instance, physical, vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)?;
        (properties.api_version >= vk::API_VERSION_1_1).then_some((rank, (physical, graphics)))
    });
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, device)| device)
}

/// The first family that, of graphics and compute, has exactly `abilities`.
fn family(instance: &ash::Instance, physical: vk::PhysicalDevice, abilities: vk::QueueFlags) -> Option<u32> {
    // SAFETY: `physical` belongs to the instance.
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    families.iter().position(|family| family.queue_flags & both == abilities).map(|index| index as u32)
}

/// `wanted`, less the device features and extensions that `physical` lacks.
fn available(instance: &ash::Instance, physical: vk::PhysicalDevice, wanted: Features) -> Features {
    // SAFETY: `physical` belongs to the instance.
    let (core, extensions) = unsafe {
        let extensions = instance.enumerate_device_extension_properties(physical).unwrap_or_default();
        (instance.get_physical_device_features(physical), extensions)
    };
    let has = |name| extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    // Older layers ask for linear filtering as well, since a reduction stands in for it.
    let reduces =
        vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_MINMAX | vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;
    let filters_depth = || {
        [vk::Format::D32_SFLOAT, vk::Format::R32_SFLOAT].into_iter().all(|format| {
            // SAFETY: as above.
            let properties = unsafe { instance.get_physical_device_format_properties(physical, format) };
            properties.optimal_tiling_features.contains(reduces)
        })
    };
    Features {
        multi_draw: wanted.multi_draw && core.multi_draw_indirect != 0 && core.draw_indirect_first_instance != 0,
        draw_count: wanted.draw_count && has(ash::khr::draw_indirect_count::NAME),
        min_max_sampler: wanted.min_max_sampler && has(ash::ext::sampler_filter_minmax::NAME) && filters_depth(),
        mesh_shaders: wanted.mesh_shaders && MESH_EXTENSIONS.into_iter().all(has) && core.full_draw_index_uint32 != 0,
        ..wanted
    }
}
