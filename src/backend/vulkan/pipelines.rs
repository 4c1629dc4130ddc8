//! Compute pipelines, each made when it is first needed.

use super::device::{Device, failed};
use crate::{
    error::Result,
    plan::{BindingKind, KERNEL_COUNT, Kernel},
};
use ash::vk::{self, Handle};

#[derive(Clone, Copy, Default)]
pub(super) struct Pipeline {
    pub raw: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
}

pub(super) struct Pipelines {
    /// Filled in a handle at a time, so that a failure leaks nothing and the next try goes on from there.
    by_kernel: [Pipeline; KERNEL_COUNT],
    cache: vk::PipelineCache,
    pub sampler: vk::Sampler,
}

pub(super) fn descriptor_type(kind: BindingKind) -> vk::DescriptorType {
    match kind {
        BindingKind::Read | BindingKind::Write => vk::DescriptorType::STORAGE_BUFFER,
        BindingKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        BindingKind::Depth | BindingKind::MultisampledDepth => vk::DescriptorType::SAMPLED_IMAGE,
        BindingKind::Sampler => vk::DescriptorType::SAMPLER,
    }
}

impl Pipelines {
    pub fn new(device: &Device, cache: vk::PipelineCache) -> Result<Self> {
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default().address_mode_u(clamp).address_mode_v(clamp);
        // SAFETY: a nearest, clamping sampler needs no feature.
        let sampler = unsafe { device.raw.create_sampler(&info, None) }.map_err(failed("vkCreateSampler"))?;
        Ok(Self { by_kernel: [Pipeline::default(); KERNEL_COUNT], cache, sampler })
    }

    /// One that `prepare` has made.
    pub fn get(&self, kernel: Kernel) -> Pipeline {
        self.by_kernel[kernel as usize]
    }

    pub fn prepare(&mut self, device: &Device, kernel: Kernel) -> Result<Pipeline> {
        let record_mask = if device.is_software { crate::gpu::RECORD_MASK } else { 0 }.to_ne_bytes();
        let (pipeline, info, device) = (&mut self.by_kernel[kernel as usize], kernel.info(), &device.raw);
        let compute = vk::ShaderStageFlags::COMPUTE;
        if pipeline.set_layout.is_null() {
            let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(compute);
            let bindings: Vec<_> = (0..)
                .zip(info.bindings)
                .map(|(at, &(_, kind))| binding.binding(at).descriptor_type(descriptor_type(kind)))
                .collect();
            let create = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: the bindings are numbered apart, and outlive the call.
            pipeline.set_layout = unsafe { device.create_descriptor_set_layout(&create, None) }
                .map_err(failed("vkCreateDescriptorSetLayout"))?;
        }
        if pipeline.layout.is_null() {
            let constants = [vk::PushConstantRange::default().stage_flags(compute).size(info.constants_size)];
            let sets = [pipeline.set_layout];
            let create = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            // SAFETY: the build holds the constants to the 128 bytes that every device has.
            pipeline.layout =
                unsafe { device.create_pipeline_layout(&create, None) }.map_err(failed("vkCreatePipelineLayout"))?;
        }
        if pipeline.raw.is_null() {
            let code: Vec<u32> = bytemuck::pod_collect_to_vec(info.spirv);
            // SAFETY: the code is SPIR-V 1.3 with the Shader capability alone, which Vulkan 1.1 runs.
            let module =
                unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None) }
                    .map_err(failed("vkCreateShaderModule"))?;
            let entries = [vk::SpecializationMapEntry::default().size(record_mask.len())];
            let values = vk::SpecializationInfo::default().map_entries(&entries).data(&record_mask);
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module).name(c"main");
            let stage = stage.specialization_info(&values);
            let create = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(pipeline.layout)];
            // SAFETY: the layout was reflected from this code, and a module may go once its pipeline is made.
            let made = unsafe {
                let made = device.create_compute_pipelines(self.cache, &create, None);
                device.destroy_shader_module(module, None);
                made
            };
            pipeline.raw = made.map_err(|(_, result)| failed("vkCreateComputePipelines")(result))?[0];
        }
        Ok(*pipeline)
    }

    /// # Safety
    ///
    /// No command that may still run uses a pipeline, and none is used again.
    pub unsafe fn destroy(&mut self, device: &Device) {
        // SAFETY: the caller's promise. Null handles are allowed.
        unsafe {
            for pipeline in self.by_kernel {
                device.raw.destroy_pipeline(pipeline.raw, None);
                device.raw.destroy_pipeline_layout(pipeline.layout, None);
                device.raw.destroy_descriptor_set_layout(pipeline.set_layout, None);
            }
            device.raw.destroy_sampler(self.sampler, None);
        }
    }
}
