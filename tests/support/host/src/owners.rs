//! The attachment that tells which slot owns each pixel.

use ash::vk::{self, AccessFlags, ImageLayout};

use crate::{Access, Commands, Gpu, ImageShape, ImageView, Memory};

/// The owner of a pixel that nothing has covered since the last clear.
pub const NO_OWNER: u32 = u32::MAX;

/// A single-sample `R32_UINT` image, for [`Pass::owners`](crate::Pass::owners). Clones share it.
#[derive(Clone)]
pub struct OwnerTarget {
    /// Always in the general layout.
    pub(crate) view: ImageView,
}

impl Gpu {
    /// Its contents are undefined until a pass clears it. Blocks.
    pub fn owner_target(&self, size: [u32; 2]) -> OwnerTarget {
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let image = self.image(ImageShape { format: vk::Format::R32_UINT, size, levels: 1, samples: 1, usage });
        let (before, after) = ((Access::NONE, ImageLayout::UNDEFINED), (Access::ALL, ImageLayout::GENERAL));
        self.run(|commands| commands.image_barrier(&image, before, after));
        OwnerTarget { view: image.attachment_view() }
    }
}

impl OwnerTarget {
    pub fn size(&self) -> [u32; 2] {
        self.view.image().shape().size
    }

    /// The slot that drew each pixel, or [`NO_OWNER`], by rows from the top. A tie goes to the later draw. Blocks.
    pub fn read(&self) -> Vec<u32> {
        let image = self.view.image();
        let slots = image.gpu.buffer(4 * u64::from(self.size()[0]) * u64::from(self.size()[1]), Memory::Device);
        let (device, region) = (image.gpu.device(), [image.copy_region()]);
        // SAFETY: the buffer holds the image, and both outlive the blocking run.
        image.gpu.run(|commands| unsafe {
            device.cmd_copy_image_to_buffer(commands.raw(), image.raw(), ImageLayout::GENERAL, slots.raw(), &region);
        });
        slots.read()
    }
}

impl Commands {
    /// Orders a pass after the last one that wrote `owners`.
    pub(crate) fn owners_barrier(&mut self, owners: &OwnerTarget) {
        let access = AccessFlags::COLOR_ATTACHMENT_READ | AccessFlags::COLOR_ATTACHMENT_WRITE;
        let attached = (Access(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT, access), ImageLayout::GENERAL);
        self.image_barrier(owners.view.image(), attached, attached);
    }
}
