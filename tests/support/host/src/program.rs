//! Depth-only pipelines from a caller's own SPIR-V, mesh shaders included. The caller records the draws.

use std::io::Cursor;
use std::sync::Arc;

use ash::vk;

use crate::graphics::{Attachments, GraphicsState};
use crate::shader::{Layout, Pipeline};
use crate::{Binding, Commands, DepthTarget, Gpu};

/// A pipeline for triangles, with no vertex buffer. Clones share it.
#[derive(Clone)]
pub struct Program(Arc<Pipeline>);

impl Gpu {
    /// Each stage has the entry point `main`, and sees the constants and that many storage `buffers`, counting from 0.
    /// Back faces are culled if `front` says which those are.
    pub fn program(
        &self,
        stages: &[(vk::ShaderStageFlags, &[u8])],
        buffers: usize,
        depth: &DepthTarget,
        compare: vk::CompareOp,
        front: Option<vk::FrontFace>,
    ) -> Program {
        let module = |&(_, bytes): &(_, &[u8])| {
            let words = ash::util::read_spv(&mut Cursor::new(bytes)).expect("not SPIR-V");
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: the code is a compiler's.
            self.own(unsafe { self.device().create_shader_module(&info, None) })
        };
        let modules: Vec<_> = stages.iter().map(module).collect();
        let infos = stages.iter().zip(&modules).map(|(&(stage, _), module)| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.raw).name(c"main")
        });
        let state = GraphicsState {
            source: "",
            bound_stage: vk::ShaderStageFlags::ALL,
            attachments: Attachments::of(depth, None),
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            compare,
            sample_mask: !0,
            front,
        };
        let layout = Layout::new(self, vec![vk::DescriptorType::STORAGE_BUFFER; buffers], state.bound_stage);
        Program(Arc::new(self.link(&Vec::from_iter(infos), layout, state)))
    }
}

impl Commands {
    /// Runs `record` in a pass over the whole of `depth`, and leaves that ready for compute shaders.
    pub fn pass(&mut self, depth: &DepthTarget, clear: Option<f32>, record: impl FnOnce(&mut Self)) {
        self.render_pass(depth, None, clear, depth.viewport(), record);
    }

    /// Within [`Commands::pass`]: binds `program`, with `bindings` in the order of their numbers.
    pub fn use_program(&mut self, program: &Program, bindings: &[Binding]) {
        self.bind(&program.0, bindings);
    }

    pub fn program_constants(&mut self, program: &Program, constants: &[u8]) {
        self.set_constants(&program.0.layout, constants);
    }
}
