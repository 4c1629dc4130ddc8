//! Opening a wgpu device, and learning what one can do.

use super::{Gpu, Wgpu, pipelines::Pipelines};
use crate::{
    error::{Result, ensure, error},
    plan::{Capabilities, LEAST_SUBPIXEL_BITS, MAX_WORKGROUPS},
};
use wgpu::Features;

const TIMESTAMPS: Features = Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);

impl Gpu {
    pub fn open(on_d3d12: bool) -> Result<Self> {
        ensure!(cfg!(windows) || !on_d3d12, Unsupported, "Direct3D 12 is asked for, but this build is not for Windows");
        super::pin::pin_library();
        let mut desc = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        }
        .with_env();
        if on_d3d12 {
            desc.backends = wgpu::Backends::DX12;
        }
        let instance = wgpu::Instance::new(desc);
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))
            .map_err(|cause| error!(Device, "no GPU or software driver was found: {cause}"))?;
        // All but the first two are for hosts that draw on this device through its native handles.
        let features = TIMESTAMPS
            | Features::MEMORY_DECORATION_COHERENT
            | Features::INDIRECT_FIRST_INSTANCE
            | Features::MULTI_DRAW_INDIRECT_COUNT
            | Features::DEPTH32FLOAT_STENCIL8
            | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        let desc = wgpu::DeviceDescriptor {
            label: Some("cullis"),
            required_features: adapter.features() & features,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&desc))
            .map_err(|cause| error!(Device, "the device did not open: {cause}"))?;
        Ok(Self::own(device, queue))
    }
}

impl Wgpu {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let device = &gpu.device;
        let (limits, info) = (device.limits(), device.adapter_info());
        let invocations = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let buffers = limits.max_storage_buffers_per_shader_stage;
        crate::backend::check_limits(invocations, buffers)?;
        // Direct3D and Metal fix what Vulkan leaves to the device.
        let vulkan = super::native::vulkan_limits(device);
        let is_metal = info.backend == wgpu::Backend::Metal;
        let vendor = if is_metal { crate::backend::APPLE } else { info.vendor };
        let capabilities = Capabilities {
            max_binding: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into()),
            binding_alignment: limits.min_storage_buffer_offset_alignment.into(),
            max_workgroups: limits.max_compute_workgroups_per_dimension.min(MAX_WORKGROUPS),
            max_storage_buffers: buffers,
            runs_tuned_kernels: crate::backend::runs_tuned_kernels(
                vendor,
                invocations,
                limits.max_compute_workgroup_storage_size,
            ),
            first_instance: device.features().contains(Features::INDIRECT_FIRST_INSTANCE),
            standard_samples: vulkan.is_none_or(|limits| limits.standard_sample_locations != 0),
            viewport_bits: vulkan.map_or(8, |limits| limits.viewport_sub_pixel_bits),
            // Metal states none.
            subpixel_bits: vulkan
                .map_or(if is_metal { LEAST_SUBPIXEL_BITS } else { 8 }, |it| it.sub_pixel_precision_bits),
            coherent_buffers: device.features().contains(Features::MEMORY_DECORATION_COHERENT),
            // Each plan in flight has a query set, and Metal gives the device up at a process's 33rd.
            timestamps: device.features().contains(TIMESTAMPS) && !is_metal,
        };
        Ok(Self {
            name: info.name,
            capabilities,
            pipelines: Pipelines::new(),
            resources: Default::default(),
            in_flight: Default::default(),
            spare_buffers: Vec::new(),
            newest_frame: 0,
            gpu,
        })
    }
}
