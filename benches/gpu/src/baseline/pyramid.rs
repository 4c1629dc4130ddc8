//! The baseline's pyramid: a mipmapped R32F image, built in one dispatch.

use cullis_test_host::vk::{self, ImageLayout};
use cullis_test_host::{
    Access, Binding, Buffer, Commands, DepthTarget, Gpu, ImageShape, ImageView, Kernel, Memory, Sampler,
};

const TEXEL_PIXELS: u32 = 4;
const TILE_PIXELS: u32 = 16 * TEXEL_PIXELS;
const NEAREST: f32 = 1.0;

pub struct Pyramid {
    depth: DepthTarget,
    whole: ImageView,
    levels: Vec<ImageView>,
    sampler: Option<Sampler>,
    tiles: Buffer,
    reduce: Kernel,
}

impl Pyramid {
    pub fn new(gpu: &Gpu, depth: &DepthTarget) -> Self {
        let (size, levels) = (size_for(depth), size_for(depth).ilog2() + 1);
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::TRANSFER_DST;
        let shape = ImageShape { format: vk::Format::R32_SFLOAT, size: [size; 2], levels, samples: 1, usage };
        let image = gpu.image(shape);
        gpu.run(|commands| {
            let general = |access| (access, ImageLayout::GENERAL);
            commands.image_barrier(&image, (Access::NONE, ImageLayout::UNDEFINED), general(Access::TRANSFER_WRITE));
            let all = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR);
            let (all, value) =
                ([all.level_count(levels).layer_count(1)], vk::ClearColorValue { float32: [NEAREST; 4] });
            // SAFETY: the image has these levels, this layout and the usage.
            unsafe {
                gpu.device().cmd_clear_color_image(commands.raw(), image.raw(), ImageLayout::GENERAL, &value, &all)
            };
            commands.image_barrier(&image, general(Access::TRANSFER_WRITE), general(Access::COMPUTE));
        });

        let sampler = gpu.min_sampler();
        let each_level = |line: fn(u32) -> String| String::from_iter((0..levels).map(line));
        let source = format!(
            "const IS_LARGE = {}u;\n{}fn store(level: u32, at: vec2<u32>, depth: f32) {{ {} }}\n{}",
            levels - 10,
            each_level(|it| format!("@group(0) @binding({it}) var level_{it}: texture_storage_2d<r32float, write>;\n")),
            each_level(|it| format!("if level == {it}u {{ textureStore(level_{it}, at, vec4(depth)); }}")),
            include_str!("reduce.wgsl"),
        );
        Self {
            depth: depth.clone(),
            whole: image.view(0..levels),
            levels: (0..levels).map(|level| image.view(level..level + 1)).collect(),
            tiles: gpu.buffer_from(&[&[0.0][..], &[NEAREST; 4096]].concat(), Memory::Device),
            reduce: gpu.kernel(&with_reader(&source, levels + 1, sampler.is_some())),
            sampler,
        }
    }

    /// `kernel`, with `is_hidden`, which reads [`Pyramid::bindings`] at `binding` and after.
    pub fn with_reader(&self, kernel: &str, binding: u32) -> String {
        let [x, y] = self.depth.size().map(|pixels| pixels as f32 / TEXEL_PIXELS as f32);
        let size = size_for(&self.depth);
        let sizes = format!("const PYRAMID_SIZE = {size}.0;\nconst SCREEN_TEXELS = vec2({x:?}, {y:?});\n");
        let kernel = [&sizes, include_str!("hidden.wgsl"), kernel].concat();
        with_reader(&kernel, binding, self.sampler.is_some())
    }

    pub fn bindings(&self) -> Vec<Binding<'_>> {
        self.reader(Binding::Image(&self.whole, ImageLayout::GENERAL)).collect()
    }

    pub fn build(&self, commands: &mut Commands) {
        let levels = self.levels.iter().map(|view| Binding::Image(view, ImageLayout::GENERAL));
        let depth = self.reader(Binding::Image(self.depth.view(), self.depth.layout()));
        let bindings = Vec::from_iter(levels.chain([Binding::Buffer(self.tiles.all())]).chain(depth));
        let pixel = self.depth.size().map(|pixels| (pixels as f32).recip());
        let [across, down] = self.depth.size().map(|pixels| pixels.div_ceil(TILE_PIXELS));
        commands.dispatch(&self.reduce, &bindings, bytemuck::bytes_of(&pixel), [across, down, 1]);
        commands.barrier(Access::COMPUTE, Access::COMPUTE);
    }

    fn reader<'a>(&'a self, image: Binding<'a>) -> impl Iterator<Item = Binding<'a>> {
        [image].into_iter().chain(self.sampler.as_ref().map(Binding::Sampler))
    }
}

fn with_reader(kernel: &str, binding: u32, min_sampler: bool) -> String {
    let reader = if min_sampler { include_str!("farthest_sampled.wgsl") } else { include_str!("farthest_loaded.wgsl") };
    format!("const SOURCE_BINDING = {binding};\n{reader}{kernel}")
}

/// Of level 0. Depth has at most 4,096 pixels a side.
fn size_for(depth: &DepthTarget) -> u32 {
    if depth.size().iter().all(|&pixels| pixels <= 512 * TEXEL_PIXELS) { 512 } else { 1024 }
}
