//! Setting and reading every sample of a depth target.
//!
//! Multisampled images cannot be copied, so both ways go through shaders, for every format alike.

use ash::vk;

use crate::graphics::{Attachments, GraphicsState};
use crate::{Binding, Commands, DepthTarget, Memory};

impl DepthTarget {
    /// How many values [`DepthTarget::write`] takes and [`DepthTarget::read`] gives.
    pub fn sample_count(&self) -> usize {
        self.index(0, self.size()[1], 0)
    }

    /// Where a sample stands in those values: rows from the top, then pixels, then samples.
    pub fn index(&self, x: u32, y: u32, sample: u32) -> usize {
        (y as usize * self.size()[0] as usize + x as usize) * self.samples() as usize + sample as usize
    }

    /// Sets every sample, as [`Commands::write_depth`] does. Blocks.
    pub fn write(&self, values: &[f32]) {
        self.image().gpu.run(|commands| commands.write_depth(self, values));
    }

    /// Every sample, as a shader sees it. Blocks.
    pub fn read(&self) -> Vec<f32> {
        let gpu = &self.image().gpu;
        let texture = if self.samples() == 1 { "texture_2d" } else { "texture_multisampled_2d" };
        let kernel = gpu.kernel(&format!("alias Depth = {texture}<f32>;\n{}", include_str!("shaders/read_depth.wgsl")));
        let values = gpu.buffer(4 * self.sample_count() as u64, Memory::Device);
        let bindings = [Binding::Image(self.view(), self.layout()), Binding::Buffer(values.all())];
        let [x, y] = self.size().map(|length| length.div_ceil(8));
        gpu.run(|commands| commands.dispatch(&kernel, &bindings, bytemuck::bytes_of(&self.samples()), [x, y, 1]));
        values.read()
    }
}

impl Commands {
    /// Sets every sample to `value`.
    pub fn clear_depth(&mut self, depth: &DepthTarget, value: f32) {
        self.render_pass(depth, None, Some(value), depth.viewport(), |_| {});
    }

    /// Sets every sample to its value from 0 to 1, in the order of [`DepthTarget::index`].
    ///
    /// D32 and R32F hold the values exactly. D16 and D24 round them as they do a drawn fragment's.
    pub fn write_depth(&mut self, depth: &DepthTarget, values: &[f32]) {
        assert_eq!(values.len(), depth.sample_count(), "one value a sample");
        let values = self.gpu.buffer_from(values, Memory::Host);
        self.render_pass(depth, None, None, depth.viewport(), |commands| {
            // Shading each sample needs a device feature; a draw a sample, masked to it, does not.
            for sample in 0..depth.samples() {
                let pipeline = commands.gpu.graphics_pipeline(GraphicsState {
                    source: include_str!("shaders/write_depth.wgsl"),
                    bound_stage: vk::ShaderStageFlags::FRAGMENT,
                    attachments: Attachments::of(depth, None),
                    topology: vk::PrimitiveTopology::TRIANGLE_LIST,
                    compare: vk::CompareOp::ALWAYS,
                    sample_mask: 1 << sample,
                    front: None,
                });
                commands.bind(&pipeline, &[Binding::Buffer(values.all())]);
                commands
                    .set_constants(&pipeline.layout, bytemuck::bytes_of(&[depth.size()[0], depth.samples(), sample]));
                // SAFETY: the pipeline and its buffer are bound, inside a compatible pass.
                unsafe { commands.gpu.device().cmd_draw(commands.raw(), 3, 1, 0, 0) };
            }
        });
    }
}
