//! The addon's own kernel, `gather.glsl`.

use super::gpu::{Pipeline, device};
use crate::Result;
use bytemuck::{Pod, Zeroable};
use godot::{
    classes::{
        RdShaderSource,
        rendering_device::{ShaderStage, UniformType},
    },
    prelude::*,
};

pub const NO_BATCH: u32 = u32::MAX;
const WORKGROUP: u32 = 64;
/// Most of a large list is culled, so threads take several instances rather than none.
const MAX_WORKGROUPS: u32 = 512;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Constants {
    pub batches: [u32; 2],
    pub firsts: [u32; 2],
    pub capacity: u32,
    pub surfaces: u32,
    pub current: u32,
    pub previous: u32,
    pub has_colors: u32,
    pub has_custom: u32,
    pub padding: [u32; 2],
}

pub struct GatherKernel(Pipeline);

impl GatherKernel {
    pub fn new() -> Result<Self> {
        let mut source = RdShaderSource::new_gd();
        source.set_stage_source(ShaderStage::COMPUTE, include_str!("gather.glsl"));
        let spirv = device().shader_compile_spirv_from_source(&source).ok_or("this Godot cannot compile GLSL")?;
        let code = spirv.get_stage_bytecode(ShaderStage::COMPUTE);
        if code.is_empty() {
            return Err(format!("gather.glsl: {}", spirv.get_stage_compile_error(ShaderStage::COMPUTE)).into());
        }
        Pipeline::new("gather", code.as_slice(), vec![UniformType::STORAGE_BUFFER; 5]).map(Self)
    }

    pub fn dispatch(&mut self, buffers: [Rid; 5], constants: &Constants) -> Result<()> {
        let groups = constants.capacity.div_ceil(WORKGROUP).clamp(1, MAX_WORKGROUPS);
        self.0.dispatch(&buffers, bytemuck::bytes_of(constants), [groups, 1, 1])
    }
}
