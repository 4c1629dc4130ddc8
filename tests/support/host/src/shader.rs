//! WGSL to shader modules and pipeline layouts.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ash::vk;
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::{Gpu, graphics::GraphicsState, instance::lock, owned::Owned};

pub(crate) struct Pipeline {
    pub raw: Owned<vk::Pipeline>,
    pub bind_point: vk::PipelineBindPoint,
    pub layout: Layout,
}

pub(crate) struct Layout {
    pub raw: Owned<vk::PipelineLayout>,
    pub set: Owned<vk::DescriptorSetLayout>,
    /// Indexed by binding.
    pub bindings: Vec<vk::DescriptorType>,
    /// The stages that see the bindings and the constants.
    pub stages: vk::ShaderStageFlags,
}

impl Layout {
    pub fn new(gpu: &Gpu, bindings: Vec<vk::DescriptorType>, stages: vk::ShaderStageFlags) -> Self {
        let entries = bindings.iter().zip(0..).map(|(&kind, binding)| {
            let entry = vk::DescriptorSetLayoutBinding::default().binding(binding);
            entry.descriptor_type(kind).descriptor_count(1).stage_flags(stages)
        });
        let entries: Vec<_> = entries.collect();
        let constants = [vk::PushConstantRange { stage_flags: stages, offset: 0, size: 128 }];
        // SAFETY: both descriptions are complete, and every device has 128 bytes of constants.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
            let set = gpu.own(gpu.device().create_descriptor_set_layout(&info, None));
            let sets = [set.raw];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            Self { raw: gpu.own(gpu.device().create_pipeline_layout(&info, None)), set, bindings, stages }
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum PipelineKey {
    Compute(String),
    Graphics(GraphicsState),
}

#[derive(Default)]
pub(crate) struct PipelineCache(Mutex<HashMap<PipelineKey, Arc<Pipeline>>>);

impl PipelineCache {
    pub fn get(&self, key: PipelineKey, create: impl FnOnce() -> Pipeline) -> Arc<Pipeline> {
        lock(&self.0).entry(key).or_insert_with(|| Arc::new(create())).clone()
    }
}

pub(crate) struct Shader {
    module: naga::Module,
    info: naga::valid::ModuleInfo,
}

impl Shader {
    pub fn parse(source: &str) -> Self {
        let module =
            naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::all())
            .subgroup_stages(naga::valid::ShaderStages::COMPUTE)
            .subgroup_operations(naga::valid::SubgroupOperationSet::all())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        Self { module, info }
    }

    pub fn module(&self, gpu: &Gpu, stage: naga::ShaderStage, entry_point: &str) -> Owned<vk::ShaderModule> {
        // Draws read lists that the code under test wrote, so a wild slot must not fault the GPU. Kernels get no
        // hidden checks, since they are timed.
        let draws = stage == naga::ShaderStage::Vertex;
        let buffer = if draws { BoundsCheckPolicy::Restrict } else { BoundsCheckPolicy::Unchecked };
        let options = spv::Options {
            lang_version: (1, 3),
            flags: spv::WriterFlags::FORCE_POINT_SIZE,
            bounds_check_policies: BoundsCheckPolicies { buffer, ..BoundsCheckPolicies::default() },
            force_loop_bounding: false,
            emit_int_div_checks: false,
            ..spv::Options::default()
        };
        let entry = spv::PipelineOptions { shader_stage: stage, entry_point: entry_point.into() };
        let words = spv::write_vec(&self.module, &self.info, &options, Some(&entry)).expect("cannot write SPIR-V");
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: naga validated the code.
        gpu.own(unsafe { gpu.device().create_shader_module(&info, None) })
    }

    pub fn layout(&self, gpu: &Gpu, stages: vk::ShaderStageFlags) -> Layout {
        Layout::new(gpu, self.bindings(), stages)
    }

    fn bindings(&self) -> Vec<vk::DescriptorType> {
        let globals = self.module.global_variables.iter();
        let mut bound: Vec<_> = globals.filter_map(|(_, global)| Some((global.binding?, global))).collect();
        bound.sort_by_key(|(at, _)| at.binding);
        let kinds = bound.into_iter().zip(0..).map(|((at, global), expected)| {
            assert_eq!((at.group, at.binding), (0, expected), "bindings must be in group 0, and count from 0");
            match (&self.module.types[global.ty].inner, global.space) {
                (naga::TypeInner::Image { class: naga::ImageClass::Storage { .. }, .. }, _) => {
                    vk::DescriptorType::STORAGE_IMAGE
                }
                (naga::TypeInner::Image { .. }, _) => vk::DescriptorType::SAMPLED_IMAGE,
                (naga::TypeInner::Sampler { .. }, _) => vk::DescriptorType::SAMPLER,
                (_, naga::AddressSpace::Uniform) => vk::DescriptorType::UNIFORM_BUFFER,
                _ => vk::DescriptorType::STORAGE_BUFFER,
            }
        });
        kinds.collect()
    }
}
