//! Two-dimensional images, their views, and samplers.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use crate::{Access, Commands, Gpu, owned::Owned};

/// What an image is made of.
#[derive(Clone, Copy, Debug)]
pub struct ImageShape {
    pub format: vk::Format,
    pub size: [u32; 2],
    pub levels: u32,
    pub samples: u32,
    pub usage: vk::ImageUsageFlags,
}

/// A device-local image. Clones share it.
#[derive(Clone)]
pub struct Image {
    objects: Arc<(Owned<vk::Image>, Owned<vk::DeviceMemory>)>,
    shape: ImageShape,
    pub(crate) gpu: Gpu,
}

/// Levels of an image. Clones share it.
#[derive(Clone)]
pub struct ImageView(Arc<(Owned<vk::ImageView>, Image)>);

/// Clones share it.
#[derive(Clone)]
pub struct Sampler(pub(crate) Arc<Owned<vk::Sampler>>);

impl Gpu {
    /// An image in the `UNDEFINED` layout.
    pub fn image(&self, shape: ImageShape) -> Image {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(shape.format)
            .extent(vk::Extent3D { width: shape.size[0], height: shape.size[1], depth: 1 })
            .mip_levels(shape.levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::from_raw(shape.samples))
            .usage(shape.usage)
            .sharing_mode(self.device.sharing_mode())
            .queue_family_indices(&self.device.families);
        let preferences = [vk::MemoryPropertyFlags::DEVICE_LOCAL, vk::MemoryPropertyFlags::empty()];
        // SAFETY: the image is bound once, to memory made for it.
        unsafe {
            let image = self.own(self.device().create_image(&info, None));
            let memory = self.allocate(self.device().get_image_memory_requirements(image.raw), &preferences);
            self.device().bind_image_memory(image.raw, memory.raw, 0).expect("vkBindImageMemory");
            Image { objects: Arc::new((image, memory)), shape, gpu: self.clone() }
        }
    }

    /// A clamping sampler that gives the least of 2 x 2 texels, if
    /// [`Features::min_max_sampler`](crate::Features::min_max_sampler) is enabled.
    pub fn min_sampler(&self) -> Option<Sampler> {
        self.features().min_max_sampler.then(|| {
            let mut least = vk::SamplerReductionModeCreateInfo::default().reduction_mode(vk::SamplerReductionMode::MIN);
            let info = vk::SamplerCreateInfo::default()
                .mag_filter(vk::Filter::LINEAR)
                .min_filter(vk::Filter::LINEAR)
                .mipmap_mode(vk::SamplerMipmapMode::NEAREST)
                .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
                .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
                .max_lod(vk::LOD_CLAMP_NONE)
                .push_next(&mut least);
            // SAFETY: the extension is enabled.
            Sampler(Arc::new(self.own(unsafe { self.device().create_sampler(&info, None) })))
        })
    }
}

impl Image {
    pub fn raw(&self) -> vk::Image {
        self.objects.0.raw
    }

    pub fn shape(&self) -> ImageShape {
        self.shape
    }

    /// A view for shaders, which leaves out any stencil.
    pub fn view(&self, levels: Range<u32>) -> ImageView {
        self.view_of(self.aspects() & !vk::ImageAspectFlags::STENCIL, levels)
    }

    pub(crate) fn attachment_view(&self) -> ImageView {
        self.view_of(self.aspects(), 0..1)
    }

    /// The whole first level, tightly packed at the start of a buffer.
    pub(crate) fn copy_region(&self) -> vk::BufferImageCopy {
        vk::BufferImageCopy::default()
            .image_subresource(vk::ImageSubresourceLayers::default().aspect_mask(self.aspects()).layer_count(1))
            .image_extent(vk::Extent3D { width: self.shape.size[0], height: self.shape.size[1], depth: 1 })
    }

    fn view_of(&self, aspects: vk::ImageAspectFlags, levels: Range<u32>) -> ImageView {
        assert!(levels.end <= self.shape.levels, "levels {levels:?} of {}", self.shape.levels);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw())
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(self.shape.format)
            .subresource_range(subresources(aspects, levels));
        // SAFETY: the levels exist, and the view holds the image.
        let view = self.gpu.own(unsafe { self.gpu.device().create_image_view(&info, None) });
        ImageView(Arc::new((view, self.clone())))
    }

    fn aspects(&self) -> vk::ImageAspectFlags {
        match self.shape.format {
            vk::Format::D16_UNORM | vk::Format::X8_D24_UNORM_PACK32 | vk::Format::D32_SFLOAT => {
                vk::ImageAspectFlags::DEPTH
            }
            vk::Format::D16_UNORM_S8_UINT | vk::Format::D24_UNORM_S8_UINT | vk::Format::D32_SFLOAT_S8_UINT => {
                vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL
            }
            _ => vk::ImageAspectFlags::COLOR,
        }
    }
}

impl ImageView {
    pub fn raw(&self) -> vk::ImageView {
        self.0.0.raw
    }

    pub fn image(&self) -> &Image {
        &self.0.1
    }
}

impl Commands {
    /// A barrier on `image` alone, which takes all its levels from one layout to another.
    pub fn image_barrier(
        &mut self,
        image: &Image,
        before: (Access, vk::ImageLayout),
        after: (Access, vk::ImageLayout),
    ) {
        self.keep(image.clone());
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.raw())
            .subresource_range(subresources(image.aspects(), 0..image.shape.levels))
            .src_access_mask(before.0.1)
            .dst_access_mask(after.0.1)
            .old_layout(before.1)
            .new_layout(after.1)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED);
        self.pipeline_barrier(before.0, after.0, &[], &[], &[barrier]);
    }
}

fn subresources(aspects: vk::ImageAspectFlags, levels: Range<u32>) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspects)
        .base_mip_level(levels.start)
        .level_count(levels.len() as u32)
        .layer_count(1)
}
