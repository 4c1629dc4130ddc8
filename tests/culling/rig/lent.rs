//! The host's buffers and depth, with the names by which the library knows them on each backend.

use super::{Backend, Format, Rig, host};
use cullis::{BufferRange, Depth, DepthFormat, ImageImport};
use host::{Buffer, DepthTarget, Memory, vk, vk::Handle};

/// What a new buffer holds, so that a word that nobody wrote stands out.
const UNWRITTEN: u32 = 0xdead_beef;

pub struct LentBuffer<'r> {
    pub host: Buffer,
    pub all: BufferRange,
    rig: &'r Rig,
}

pub struct LentDepth<'r> {
    pub host: DepthTarget,
    pub depth: Depth,
    pub format: Format,
    rig: &'r Rig,
}

impl Rig {
    /// A device-local buffer of at least one word, filled with `0xdeadbeef`.
    pub fn buffer(&self, size: u64) -> LentBuffer<'_> {
        let host = self.gpu.buffer(size.max(4), Memory::Device);
        host.fill(UNWRITTEN);
        let all = match self.backend {
            Backend::Vulkan => BufferRange { buffer: host.raw().as_raw(), offset: 0, size: host.size() },
            // SAFETY: the buffer is of the context's device, has every usage, and outlives its id.
            Backend::Own => unsafe { self.context.import_buffer(host.raw(), host.size()) }.unwrap(),
            Backend::Replay => BufferRange { buffer: self.replayer().tag_buffer(&host), offset: 0, size: host.size() },
        };
        LentBuffer { host, all, rig: self }
    }

    /// A depth target that is cleared to 0.
    pub fn depth(&self, format: Format, size @ [width, height]: [u32; 2], samples: u32) -> LentDepth<'_> {
        let host = self.gpu.depth_target(format, size, samples);
        let stored = match format {
            Format::D16 => DepthFormat::D16,
            Format::D24 | Format::D24S8 => DepthFormat::D24,
            Format::D32 => DepthFormat::D32,
            Format::R32F => DepthFormat::R32F,
        };
        let depth = match self.backend {
            Backend::Vulkan => {
                Depth { image: host.view().raw().as_raw(), width, height, format: stored, samples, ..Depth::default() }
            }
            Backend::Replay => {
                let image = self.replayer().tag_depth(&host);
                Depth { image, width, height, format: stored, samples, ..Depth::default() }
            }
            Backend::Own => {
                let stencil = host.image().shape().format == vk::Format::D24_UNORM_S8_UINT;
                let import = ImageImport {
                    image: host.image().raw(),
                    width,
                    height,
                    format: stored,
                    stencil,
                    samples,
                    ..ImageImport::default()
                };
                // SAFETY: the image is as described, rests in the layout that the library needs, and outlives its id.
                unsafe { self.context.import_image(&import) }.unwrap()
            }
        };
        LentDepth { host, depth, format, rig: self }
    }
}

impl LentBuffer<'_> {
    pub fn range(&self, offset: u64, size: u64) -> BufferRange {
        BufferRange { offset, size, ..self.all }
    }
}

impl Drop for LentBuffer<'_> {
    fn drop(&mut self) {
        if self.rig.backend == Backend::Own {
            let removed = self.rig.context.destroy_buffer(self.all.buffer).and(self.rig.context.wait());
            assert!(removed.is_ok() || std::thread::panicking(), "{removed:?}");
        } else if self.rig.backend == Backend::Replay {
            self.rig.replayer().forget(self.all.buffer);
        }
    }
}

impl Drop for LentDepth<'_> {
    fn drop(&mut self) {
        if self.rig.backend == Backend::Own {
            let removed = self.rig.context.destroy_image(self.depth.image).and(self.rig.context.wait());
            assert!(removed.is_ok() || std::thread::panicking(), "{removed:?}");
        } else if self.rig.backend == Backend::Replay {
            self.rig.replayer().forget(self.depth.image);
        }
    }
}
