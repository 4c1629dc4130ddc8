//! The host's buffers and depth, with the names by which the library knows them on each backend.

use super::{Backend, Format, Recorder, Rig, host};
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
            #[cfg(windows)]
            _ => self.bridge().lend_buffer(&self.context, &host),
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
        let described = Depth { width, height, format: stored, samples, ..Depth::default() };
        let depth = match self.backend {
            Backend::Vulkan => Depth { image: host.view().raw().as_raw(), ..described },
            Backend::Replay => Depth { image: self.replayer().tag_depth(&host), ..described },
            #[cfg(windows)]
            Backend::D3d12 | Backend::OwnD3d12 | Backend::ReplayD3d12 => {
                self.bridge().lend_depth(&self.context, &host, format, described)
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

    /// Records a copy of one of a scene's arrays.
    pub fn copy_column(&self, recorder: &mut Recorder, range: BufferRange) -> Buffer {
        let whole = self.scene_buffer(BufferRange { offset: 0, size: range.offset + range.size, ..range });
        let copy = self.gpu.buffer(range.size, Memory::Device);
        recorder.host().copy(whole.range(range.offset, range.size), copy.all());
        recorder.host().barrier(host::Access::TRANSFER_WRITE, host::Access::ALL);
        copy
    }

    /// One of a scene's arrays, as a buffer of the host's. It lasts for the open frame.
    pub fn scene_buffer(&self, range: BufferRange) -> Buffer {
        assert_eq!(range.offset, 0, "copy it with Rig::copy_column");
        let raw = match self.backend {
            Backend::Vulkan => vk::Buffer::from_raw(range.buffer),
            Backend::Own => self.context.native_buffer(range.buffer).unwrap(),
            Backend::Replay => self.replayer().library_buffer(&self.context, range.buffer).raw(),
            #[cfg(windows)]
            _ => {
                let copy = self.gpu.buffer(range.size, Memory::Device);
                self.bridge().copy_scene_buffer(&self.context, range, &copy);
                return copy;
            }
        };
        // SAFETY: the buffer is of this device, and is used only in the open frame, for which it lasts.
        unsafe { self.gpu.wrap_buffer(raw, range.size) }
    }
}

impl LentBuffer<'_> {
    pub fn range(&self, offset: u64, size: u64) -> BufferRange {
        BufferRange { offset, size, ..self.all }
    }
}

impl Drop for LentBuffer<'_> {
    fn drop(&mut self) {
        #[cfg(windows)]
        self.rig.bridge.iter().for_each(|bridge| bridge.forget_buffer(self.all.buffer));
        if self.rig.backend.is_own() {
            let removed = self.rig.context.destroy_buffer(self.all.buffer).and(self.rig.context.wait());
            assert!(removed.is_ok() || std::thread::panicking(), "{removed:?}");
        } else if self.rig.backend == Backend::Replay {
            self.rig.replayer().forget(self.all.buffer);
        }
    }
}

impl Drop for LentDepth<'_> {
    fn drop(&mut self) {
        #[cfg(windows)]
        self.rig.bridge.iter().for_each(|bridge| bridge.forget_depth(self.depth.image));
        if self.rig.backend.is_own() {
            let removed = self.rig.context.destroy_image(self.depth.image).and(self.rig.context.wait());
            assert!(removed.is_ok() || std::thread::panicking(), "{removed:?}");
        } else if self.rig.backend == Backend::Replay {
            self.rig.replayer().forget(self.depth.image);
        }
    }
}
