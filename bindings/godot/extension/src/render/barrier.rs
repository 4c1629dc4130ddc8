//! Has Godot wait for a gather before any pass draws the lists.
//!
//! Godot's render graph gives a buffer's barrier to the first reader that was recorded, and then may run other readers
//! sooner. It does so with the sun's later cascades, which would draw the last frame's lists. This draw of nothing is
//! recorded first and depends on the gather alone, so it runs soonest. Its barrier holds for all buffers.

use super::gpu::{Owned, Set, compile, device, shader};
use crate::Result;
use godot::{
    classes::{
        RdPipelineColorBlendState, RdPipelineDepthStencilState, RdPipelineMultisampleState,
        RdPipelineRasterizationState, RenderingDevice,
        rendering_device::{RenderPrimitive, ShaderStage, UniformType},
    },
    prelude::*,
};

const VERTEX: &str = "#version 450
layout(binding = 0, std430) restrict readonly buffer Instances { vec4 instances[]; };
void main() { gl_Position = instances[0]; }";
const FRAGMENT: &str = "#version 450\nvoid main() {}";

pub struct Barrier {
    /// The pipeline goes when this does.
    shader: Owned,
    pipeline: Rid,
    framebuffer: Owned,
}

impl Barrier {
    pub fn new() -> Result<Self> {
        let (name, mut device) = ("barrier", device());
        let spirv = compile(name, &[(ShaderStage::VERTEX, VERTEX), (ShaderStage::FRAGMENT, FRAGMENT)])?;
        let shader = shader(name, &spirv)?;
        let framebuffer = Owned::new(device.framebuffer_create_empty(Vector2i::ONE), format_args!("a framebuffer"))?;
        let format = device.framebuffer_get_format(framebuffer.0);
        let pipeline = device.render_pipeline_create(
            shader.0,
            format,
            RenderingDevice::INVALID_FORMAT_ID.into(),
            RenderPrimitive::TRIANGLES,
            &RdPipelineRasterizationState::new_gd(),
            &RdPipelineMultisampleState::new_gd(),
            &RdPipelineDepthStencilState::new_gd(),
            &RdPipelineColorBlendState::new_gd(),
        );
        if pipeline.is_invalid() {
            return Err(format!("the device could not make the pipeline {name}").into());
        }
        Ok(Self { shader, pipeline, framebuffer })
    }

    /// The buffers are those of any list that the gather just wrote.
    pub fn place(&self, set: &mut Set, [instances, commands]: [Rid; 2]) -> Result<()> {
        let (set, mut device) = (set.of(&self.shader, &[UniformType::STORAGE_BUFFER], &[instances])?, device());
        let list = device.draw_list_begin(self.framebuffer.0);
        device.draw_list_bind_render_pipeline(list, self.pipeline);
        device.draw_list_bind_uniform_set(list, set, 0);
        device.draw_list_draw_indirect_ex(list, false, commands).draw_count(0).done();
        device.draw_list_end();
        Ok(())
    }
}
