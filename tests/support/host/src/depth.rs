//! Depth targets and their layouts.

use ash::vk::{self, AccessFlags, ImageLayout, ImageUsageFlags as Usage, PipelineStageFlags as Stage};

use crate::{Access, Buffer, Commands, Gpu, Image, ImageShape, ImageView, Memory};

const ATTACHED: (Access, ImageLayout) = (
    Access(
        Stage::from_raw(Stage::EARLY_FRAGMENT_TESTS.as_raw() | Stage::LATE_FRAGMENT_TESTS.as_raw()),
        AccessFlags::from_raw(
            AccessFlags::DEPTH_STENCIL_ATTACHMENT_READ.as_raw() | AccessFlags::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw(),
        ),
    ),
    ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
);
const SAMPLED_DEPTH: (Access, ImageLayout) = (Access::COMPUTE_READ, ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL);
const SAMPLED_COLOUR: (Access, ImageLayout) = (Access::COMPUTE_READ, ImageLayout::SHADER_READ_ONLY_OPTIMAL);
const UNDEFINED: (Access, ImageLayout) = (Access::NONE, ImageLayout::UNDEFINED);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthFormat {
    D16,
    /// `X8_D24_UNORM_PACK32`, or `D24_UNORM_S8_UINT` on a device without it.
    D24,
    /// `D24_UNORM_S8_UINT`.
    D24S8,
    D32,
    /// A single-sample colour image, copied from a D32 attachment after each pass, as a host's resolved depth is.
    R32F,
}

/// A depth image that can be drawn to, set, sampled and read. Clones share it.
#[derive(Clone)]
pub struct DepthTarget {
    pub(crate) attachment: ImageView,
    pub(crate) sampled: ImageView,
    /// For R32F: Vulkan 1.1 copies from depth to colour only through a buffer.
    relay: Option<Buffer>,
}

impl Gpu {
    /// Whether [`Gpu::depth_target`] can make this. Some GPUs have no 24-bit depth.
    pub fn supports_depth(&self, format: DepthFormat, samples: u32) -> bool {
        self.attachment_format(format, samples).is_some()
    }

    /// A target with 1 or 4 samples a pixel, cleared to 0. Blocks.
    pub fn depth_target(&self, format: DepthFormat, size: [u32; 2], samples: u32) -> DepthTarget {
        let attachment_format = self.attachment_format(format, samples);
        let attachment_format = attachment_format.unwrap_or_else(|| panic!("no {format:?} with {samples} samples"));
        let shape = ImageShape { format: attachment_format, size, levels: 1, samples, usage: usage(format) };
        let depth = self.image(shape);
        let colour = (format == DepthFormat::R32F).then(|| {
            self.image(ImageShape {
                format: vk::Format::R32_SFLOAT,
                usage: Usage::SAMPLED | Usage::TRANSFER_DST,
                ..shape
            })
        });
        let target = DepthTarget {
            attachment: depth.attachment_view(),
            sampled: colour.as_ref().unwrap_or(&depth).view(0..1),
            relay: colour.is_some().then(|| self.buffer(4 * u64::from(size[0]) * u64::from(size[1]), Memory::Device)),
        };
        self.run(|commands| {
            commands.image_barrier(&depth, UNDEFINED, SAMPLED_DEPTH);
            if let Some(colour) = &colour {
                commands.image_barrier(colour, UNDEFINED, SAMPLED_COLOUR);
            }
            commands.clear_depth(&target, 0.0);
        });
        target
    }

    fn attachment_format(&self, format: DepthFormat, samples: u32) -> Option<vk::Format> {
        let candidates: &[vk::Format] = match format {
            DepthFormat::D16 => &[vk::Format::D16_UNORM],
            DepthFormat::D24 => &[vk::Format::X8_D24_UNORM_PACK32, vk::Format::D24_UNORM_S8_UINT],
            DepthFormat::D24S8 => &[vk::Format::D24_UNORM_S8_UINT],
            DepthFormat::R32F if samples != 1 => &[],
            DepthFormat::D32 | DepthFormat::R32F => &[vk::Format::D32_SFLOAT],
        };
        candidates.iter().copied().find(|&candidate| {
            // SAFETY: the physical device belongs to the instance.
            let found = unsafe {
                self.instance().get_physical_device_image_format_properties(
                    self.device.physical,
                    candidate,
                    vk::ImageType::TYPE_2D,
                    vk::ImageTiling::OPTIMAL,
                    usage(format),
                    vk::ImageCreateFlags::empty(),
                )
            };
            samples.is_power_of_two() && found.is_ok_and(|found| found.sample_counts.as_raw() & samples != 0)
        })
    }
}

fn usage(format: DepthFormat) -> Usage {
    let copied = if format == DepthFormat::R32F { Usage::TRANSFER_SRC } else { Usage::empty() };
    Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED | copied
}

impl DepthTarget {
    /// The image to sample, with its Vulkan format and usage in [`Image::shape`].
    pub fn image(&self) -> &Image {
        self.sampled.image()
    }

    /// A view of [`DepthTarget::image`] without stencil, for compute shaders.
    pub fn view(&self) -> &ImageView {
        &self.sampled
    }

    /// Where the image rests: `DEPTH_STENCIL_READ_ONLY_OPTIMAL`, or `SHADER_READ_ONLY_OPTIMAL` for R32F.
    pub fn layout(&self) -> ImageLayout {
        if self.relay.is_some() { SAMPLED_COLOUR.1 } else { SAMPLED_DEPTH.1 }
    }

    pub fn size(&self) -> [u32; 2] {
        self.image().shape().size
    }

    pub fn samples(&self) -> u32 {
        self.image().shape().samples
    }

    /// The whole target, with depth from 0 to 1.
    pub fn viewport(&self) -> vk::Viewport {
        let [width, height] = self.size().map(|length| length as f32);
        vk::Viewport { x: 0.0, y: 0.0, width, height, min_depth: 0.0, max_depth: 1.0 }
    }
}

impl Commands {
    /// Makes a resting target an attachment, after compute shaders have read it. Passes do this themselves.
    pub fn depth_to_attachment(&mut self, depth: &DepthTarget) {
        self.image_barrier(depth.attachment.image(), SAMPLED_DEPTH, ATTACHED);
    }

    /// Puts an attachment back to rest, for compute shaders to read. Passes do this themselves.
    pub fn depth_to_sampled(&mut self, depth: &DepthTarget) {
        match &depth.relay {
            None => self.image_barrier(depth.attachment.image(), ATTACHED, SAMPLED_DEPTH),
            Some(relay) => self.copy_to_colour(depth.attachment.image(), relay, depth.image()),
        }
    }

    fn copy_to_colour(&mut self, depth: &Image, relay: &Buffer, colour: &Image) {
        let source = (Access::TRANSFER_READ, ImageLayout::TRANSFER_SRC_OPTIMAL);
        let destination = (Access::TRANSFER_WRITE, ImageLayout::TRANSFER_DST_OPTIMAL);
        let (gpu, raw) = (self.gpu.clone(), self.raw());
        self.image_barrier(depth, ATTACHED, source);
        self.image_barrier(colour, SAMPLED_COLOUR, destination);
        self.buffer_barrier(relay.all(), Access::TRANSFER_READ, Access::TRANSFER_WRITE);
        // SAFETY: the buffer holds the image, and the barriers above keep both.
        unsafe {
            gpu.device().cmd_copy_image_to_buffer(raw, depth.raw(), source.1, relay.raw(), &[depth.copy_region()])
        };
        self.buffer_barrier(relay.all(), Access::TRANSFER_WRITE, Access::TRANSFER_READ);
        let region = [colour.copy_region()];
        // SAFETY: as above.
        unsafe { gpu.device().cmd_copy_buffer_to_image(raw, relay.raw(), colour.raw(), destination.1, &region) };
        self.image_barrier(depth, source, SAMPLED_DEPTH);
        self.image_barrier(colour, destination, SAMPLED_COLOUR);
    }
}
