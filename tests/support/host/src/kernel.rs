//! Compute pipelines.

mod indirect;

use std::sync::Arc;

use ash::vk;

use crate::shader::{Layout, Pipeline, PipelineKey, Shader};
use crate::{Binding, Commands, Gpu};

/// A compute pipeline. Clones share it.
#[derive(Clone)]
pub struct Kernel(Arc<Pipeline>);

impl Gpu {
    /// Compiles WGSL whose entry point is `main`, once for each source.
    ///
    /// Its bindings are in group 0 and count from 0; its constants are a `var<immediate>`. Indices are not checked.
    /// Synchronization validation overlooks a binding that is a bare array, so wrap it in a struct.
    pub fn kernel(&self, wgsl: &str) -> Kernel {
        Kernel(self.pipelines.get(PipelineKey::Compute(wgsl.into()), || {
            let shader = Shader::parse(wgsl);
            let module = shader.module(self, naga::ShaderStage::Compute, "main");
            self.compute_pipeline(module.raw, shader.layout(self, vk::ShaderStageFlags::COMPUTE))
        }))
    }

    /// From a compiler's SPIR-V whose entry point is `main`, with `bindings` in set 0 and counting from 0.
    pub fn kernel_from_spirv(&self, spirv: &[u8], bindings: Vec<vk::DescriptorType>) -> Kernel {
        let words = ash::util::read_spv(&mut std::io::Cursor::new(spirv)).expect("not SPIR-V");
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the code is a compiler's.
        let module = self.own(unsafe { self.device().create_shader_module(&info, None) });
        Kernel(Arc::new(self.compute_pipeline(module.raw, Layout::new(self, bindings, vk::ShaderStageFlags::COMPUTE))))
    }

    fn compute_pipeline(&self, module: vk::ShaderModule, layout: Layout) -> Pipeline {
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(layout.stages).module(module);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage.name(c"main")).layout(layout.raw.raw);
        // SAFETY: the layout is the shader's.
        let created = unsafe { self.device().create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let raw = self.own(created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error));
        Pipeline { raw, bind_point: vk::PipelineBindPoint::COMPUTE, layout }
    }
}

impl Commands {
    /// Runs `groups` workgroups, with `bindings` in the order of their numbers. Adds no barrier.
    pub fn dispatch(&mut self, kernel: &Kernel, bindings: &[Binding], constants: &[u8], groups: [u32; 3]) {
        self.bind(&kernel.0, bindings);
        self.set_constants(&kernel.0.layout, constants);
        // SAFETY: the pipeline and all that it reads are bound.
        unsafe { self.gpu.device().cmd_dispatch(self.raw(), groups[0], groups[1], groups[2]) };
    }
}
