//! The depth-only rasteriser.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use glam::Mat4;

use crate::graphics::{Attachments, GraphicsState};
use crate::{Binding, Buffer, BufferRange, Commands, DepthTarget, Gpu, Memory, OwnerTarget, shader::Pipeline};

const COMMAND_BYTES: u64 = size_of::<vk::DrawIndexedIndirectCommand>() as u64;

/// The positions and indices of all meshes. Clones share it.
#[derive(Clone)]
pub struct Geometry {
    positions: Buffer,
    indices: Buffer,
}

impl Geometry {
    /// For a compute shader that skins.
    pub fn positions(&self) -> &Buffer {
        &self.positions
    }
}

/// Which fragments pass the depth test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    LessOrEqual,
    /// For reversed depth.
    GreaterOrEqual,
}

/// Lists of primitives. Lines and points are a pixel wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Triangles,
    Lines,
    Points,
}

/// What a pass draws, and where. Start from [`Pass::new`].
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub depth: &'a DepthTarget,
    /// Also record the slot that owns each pixel. The depth target has this size, and one sample.
    pub owners: Option<&'a OwnerTarget>,
    pub geometry: &'a Geometry,
    /// A row-major 3 x 4 matrix for each slot: see [`transform_rows`].
    pub transforms: BufferRange<'a>,
    /// The same for the frame before. Then `owners` gets each pixel's motion in clip space, as two half floats.
    pub previous: Option<BufferRange<'a>>,
    /// To Vulkan's clip space, used as it is: Y points down the viewport, and depth runs from 0 to 1.
    pub view_projection: Mat4,
    /// The height may be negative.
    pub viewport: vk::Viewport,
    pub compare: Compare,
    /// First clear the whole target to this depth, and `owners` to [`NO_OWNER`](crate::NO_OWNER).
    pub clear: Option<f32>,
    pub topology: Topology,
}

impl<'a> Pass<'a> {
    /// Triangles over the whole of `depth`, less-or-equal, on top of what it holds.
    pub fn new(
        depth: &'a DepthTarget,
        geometry: &'a Geometry,
        transforms: BufferRange<'a>,
        view_projection: Mat4,
    ) -> Self {
        Self {
            depth,
            owners: None,
            geometry,
            transforms,
            previous: None,
            view_projection,
            viewport: depth.viewport(),
            compare: Compare::LessOrEqual,
            clear: None,
            topology: Topology::Triangles,
        }
    }
}

/// The top three rows of an affine matrix, as [`Pass::transforms`] holds them.
pub fn transform_rows(transform: Mat4) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| transform.row(row).to_array())
}

impl Gpu {
    /// Uploads geometry. Blocks.
    pub fn geometry(&self, positions: &[[f32; 3]], indices: &[u32]) -> Geometry {
        Geometry {
            positions: self.buffer_from(positions, Memory::Device),
            indices: self.buffer_from(indices, Memory::Device),
        }
    }
}

impl Commands {
    /// Records a pass, and leaves the depth ready for compute shaders. Its only barriers are on its attachments.
    ///
    /// The position is invariant, so an instance gives the same depth however it is drawn.
    pub fn draw(&mut self, pass: &Pass, record: impl FnOnce(&mut Draws)) {
        if let Some(owners) = pass.owners {
            assert_eq!((owners.size(), 1), (pass.depth.size(), pass.depth.samples()), "the targets do not match");
        }
        let state = GraphicsState {
            source: match pass.previous {
                None => include_str!("shaders/raster.wgsl"),
                Some(_) => include_str!("shaders/motion.wgsl"),
            },
            bound_stage: vk::ShaderStageFlags::VERTEX,
            attachments: Attachments::of(pass.depth, pass.owners),
            topology: match pass.topology {
                Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
                Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
                Topology::Points => vk::PrimitiveTopology::POINT_LIST,
            },
            compare: match pass.compare {
                Compare::LessOrEqual => vk::CompareOp::LESS_OR_EQUAL,
                Compare::GreaterOrEqual => vk::CompareOp::GREATER_OR_EQUAL,
            },
            sample_mask: !0,
            front: None,
        };
        let pipeline = self.gpu.graphics_pipeline(state);
        self.render_pass(pass.depth, pass.owners, pass.clear, pass.viewport, |commands| {
            let positions = commands.use_buffer(pass.geometry.positions.all());
            let indices = commands.use_buffer(pass.geometry.indices.all());
            // SAFETY: both buffers are kept.
            unsafe {
                commands.gpu.device().cmd_bind_vertex_buffers(commands.raw(), 0, &[positions], &[0]);
                commands.gpu.device().cmd_bind_index_buffer(commands.raw(), indices, 0, vk::IndexType::UINT32);
            }
            record(&mut Draws { commands, pass, state, pipeline, list_stride: 0 });
        });
    }
}

/// The draws of a pass. An instance's slot is `list[base + stride * instance_index]`, where the index includes
/// `firstInstance`. Both faces of a triangle are drawn at first.
pub struct Draws<'a> {
    commands: &'a mut Commands,
    pass: &'a Pass<'a>,
    state: GraphicsState,
    pipeline: Arc<Pipeline>,
    /// In words. Zero until a list is bound.
    list_stride: u32,
}

impl Draws<'_> {
    /// Sets the list of 32-bit slots for the draws that follow.
    pub fn use_list(&mut self, list: BufferRange) {
        self.use_entries(list, 1);
    }

    /// As [`Draws::use_list`], for entries of `stride` words that each start with a slot.
    pub fn use_entries(&mut self, list: BufferRange, stride: u32) {
        let buffers = [self.pass.transforms, list].into_iter().chain(self.pass.previous);
        self.commands.bind(&self.pipeline, &Vec::from_iter(buffers.map(Binding::Buffer)));
        self.list_stride = stride;
    }

    /// Culls the triangles that are not wound as `front` says, or with `None` draws all. Set the list again afterwards.
    pub fn cull_back_faces(&mut self, front: Option<vk::FrontFace>) {
        self.pipeline = self.commands.gpu.graphics_pipeline(GraphicsState { front, ..self.state });
        self.list_stride = 0;
    }

    /// Draws `indices` once for each of the list's `entries`.
    pub fn direct(&mut self, indices: Range<u32>, vertex_offset: i32, entries: Range<u32>) {
        assert!(4 * u64::from(indices.end) <= self.pass.geometry.indices.size(), "no indices {indices:?}");
        let raw = self.prepare(entries.start * self.list_stride);
        let (count, instances) = (indices.len() as u32, entries.len() as u32);
        // SAFETY: all state is bound, and the indices exist.
        unsafe { self.commands.gpu.device().cmd_draw_indexed(raw, count, instances, indices.start, vertex_offset, 0) };
    }

    /// Draws the one `VkDrawIndexedIndirectCommand` at byte `offset`. Needs no feature if its `firstInstance` is 0.
    pub fn indirect(&mut self, commands: &Buffer, offset: u64, base: u32) {
        self.multi_indirect(commands.range(offset, COMMAND_BYTES), COMMAND_BYTES as u32, base);
    }

    /// Draws every command of a range, `stride` bytes apart. More than one needs [`Features::multi_draw`].
    ///
    /// [`Features::multi_draw`]: crate::Features::multi_draw
    pub fn multi_indirect(&mut self, commands: BufferRange, stride: u32, base: u32) {
        let count = commands_in(commands, stride);
        assert!(count <= 1 || self.commands.gpu.features().multi_draw, "multi-draw is not enabled");
        if count > 0 {
            let (raw, buffer) = (self.prepare(base), self.commands.use_buffer(commands));
            // SAFETY: all state is bound, and the commands lie within a buffer that is kept.
            unsafe {
                self.commands.gpu.device().cmd_draw_indexed_indirect(raw, buffer, commands.offset, count, stride)
            };
        }
    }

    /// As [`Draws::multi_indirect`], but no more commands than the first word of `count` says. Needs
    /// [`Features::draw_count`](crate::Features::draw_count).
    pub fn indirect_count(&mut self, commands: BufferRange, stride: u32, count: BufferRange, base: u32) {
        assert!(count.size >= 4, "a count takes 4 bytes");
        let (raw, most) = (self.prepare(base), commands_in(commands, stride));
        let (buffer, counter) = (self.commands.use_buffer(commands), self.commands.use_buffer(count));
        let device = self.commands.gpu.device.draw_count.as_ref().expect("draw counts are not enabled");
        // SAFETY: all state is bound, and the commands and the count lie within buffers that are kept.
        unsafe {
            device.cmd_draw_indexed_indirect_count(raw, buffer, commands.offset, counter, count.offset, most, stride)
        };
    }

    fn prepare(&mut self, base: u32) -> vk::CommandBuffer {
        assert!(self.list_stride != 0, "call use_list before drawing");
        let mut constants = [base; 20];
        constants[17] = self.list_stride;
        constants[..16].copy_from_slice(&self.pass.view_projection.to_cols_array().map(f32::to_bits));
        self.commands.set_constants(&self.pipeline.layout, bytemuck::bytes_of(&constants));
        self.commands.raw()
    }
}

fn commands_in(range: BufferRange, stride: u32) -> u32 {
    range.size.checked_sub(COMMAND_BYTES).map_or(0, |rest| (rest / u64::from(stride) + 1) as u32)
}
