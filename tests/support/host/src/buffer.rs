//! Buffers, and blocking access to their contents.

use std::ptr::NonNull;
use std::sync::{Arc, Mutex};

use ash::vk;
use bytemuck::Pod;

use crate::{Gpu, instance::lock, owned::Owned};

/// Bounds the host memory that one transfer needs.
const STAGING_BYTES: usize = 64 << 20;

/// Where a buffer lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Device-local.
    Device,
    /// Host-visible and coherent.
    Host,
}

/// A buffer for storage, uniform, indirect, vertex, index and transfer use. Clones share it.
#[derive(Clone)]
pub struct Buffer(Arc<Shared>);

struct Shared {
    raw: vk::Buffer,
    size: u64,
    mapping: Option<Mutex<Mapping>>,
    _owned: Option<(Owned<vk::Buffer>, Owned<vk::DeviceMemory>)>,
    gpu: Gpu,
}

struct Mapping(NonNull<u8>);

// SAFETY: mapped memory may be used from any thread.
unsafe impl Send for Mapping {}

/// Bytes of a buffer. As a shader's binding, `offset` obeys the device's alignment; a multiple of 256 always does.
#[derive(Clone, Copy)]
pub struct BufferRange<'a> {
    pub(crate) buffer: &'a Buffer,
    pub(crate) offset: u64,
    pub(crate) size: u64,
}

impl Gpu {
    /// A buffer with undefined contents.
    pub fn buffer(&self, size: u64, memory: Memory) -> Buffer {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Flags};
        let shader = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER;
        let draw = Usage::INDIRECT_BUFFER | Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let info = vk::BufferCreateInfo::default()
            .size(size.max(4)) // Vulkan has no empty buffer.
            .usage(shader | draw | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
            .sharing_mode(self.device.sharing_mode())
            .queue_family_indices(&self.device.families);
        let coherent = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let preferences = match memory {
            Memory::Device => [Flags::DEVICE_LOCAL, Flags::empty()],
            Memory::Host => [coherent | Flags::HOST_CACHED, coherent],
        };
        let device = self.device();
        // SAFETY: the buffer is bound once, to memory made for it, which is mapped only if it is host-visible.
        unsafe {
            let buffer = self.own(device.create_buffer(&info, None));
            let backing = self.allocate(device.get_buffer_memory_requirements(buffer.raw), &preferences);
            device.bind_buffer_memory(buffer.raw, backing.raw, 0).expect("vkBindBufferMemory");
            let mapping = (memory == Memory::Host).then(|| {
                let start = device.map_memory(backing.raw, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty());
                Mutex::new(Mapping(NonNull::new(start.expect("vkMapMemory").cast()).expect("a null mapping")))
            });
            let raw = buffer.raw;
            Buffer(Arc::new(Shared { raw, size, mapping, _owned: Some((buffer, backing)), gpu: self.clone() }))
        }
    }

    /// A buffer that holds `data`. In [`Memory::Host`] this neither submits nor waits.
    pub fn buffer_from<T: Pod>(&self, data: &[T], memory: Memory) -> Buffer {
        let buffer = self.buffer(size_of_val(data) as u64, memory);
        match memory {
            Memory::Device => buffer.write(0, data),
            Memory::Host => buffer.with_mapping(|bytes| bytes.copy_from_slice(bytemuck::cast_slice(data))),
        }
        buffer
    }

    /// Uses a buffer that someone else owns, and never destroys it.
    ///
    /// # Safety
    ///
    /// `raw` belongs to this device, holds `size` bytes, allows the uses that it is put to, and outlives them.
    pub unsafe fn wrap_buffer(&self, raw: vk::Buffer, size: u64) -> Buffer {
        Buffer(Arc::new(Shared { raw, size, mapping: None, _owned: None, gpu: self.clone() }))
    }
}

impl Buffer {
    pub fn raw(&self) -> vk::Buffer {
        self.0.raw
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    pub fn all(&self) -> BufferRange<'_> {
        self.range(0, self.size())
    }

    /// `size` bytes from byte `offset`.
    #[track_caller]
    pub fn range(&self, offset: u64, size: u64) -> BufferRange<'_> {
        let fits = offset.checked_add(size).is_some_and(|end| end <= self.size());
        assert!(fits, "{size} bytes at {offset} do not fit a buffer of {}", self.size());
        BufferRange { buffer: self, offset, size }
    }

    /// Writes `data` at byte `offset`. Blocks.
    pub fn write<T: Pod>(&self, offset: u64, data: &[T]) {
        let chunks = bytemuck::cast_slice::<T, u8>(data).chunks(STAGING_BYTES);
        for (chunk, offset) in chunks.zip((offset..).step_by(STAGING_BYTES)) {
            let staging = self.0.gpu.buffer_from(chunk, Memory::Host);
            self.0.gpu.run(|commands| commands.copy(staging.all(), self.range(offset, staging.size())));
        }
    }

    /// Sets every whole 32-bit word. Blocks.
    pub fn fill(&self, word: u32) {
        self.0.gpu.run(|commands| commands.fill(self.range(0, self.size() & !3), word));
    }

    /// Every whole `T` in the buffer. Blocks.
    pub fn read<T: Pod>(&self) -> Vec<T> {
        self.read_at(0, self.size() as usize / size_of::<T>())
    }

    /// `count` values from byte `offset`. Blocks.
    pub fn read_at<T: Pod>(&self, offset: u64, count: usize) -> Vec<T> {
        let mut values = vec![T::zeroed(); count];
        let chunks = bytemuck::cast_slice_mut::<T, u8>(&mut values).chunks_mut(STAGING_BYTES);
        for (chunk, offset) in chunks.zip((offset..).step_by(STAGING_BYTES)) {
            let staging = self.0.gpu.buffer(chunk.len() as u64, Memory::Host);
            self.0.gpu.run(|commands| commands.copy(self.range(offset, staging.size()), staging.all()));
            staging.with_mapping(|bytes| chunk.copy_from_slice(bytes));
        }
        values
    }

    /// The bytes of a buffer in [`Memory::Host`] whose every submission has finished. It neither submits nor waits.
    pub fn mapped(&self) -> Vec<u8> {
        let mut copy = Vec::new();
        self.with_mapping(|bytes| copy.extend_from_slice(bytes));
        copy
    }

    /// Only for a buffer that is new, or whose every submission has finished.
    fn with_mapping(&self, access: impl FnOnce(&mut [u8])) {
        let mapping = lock(self.0.mapping.as_ref().expect("the buffer is not host-visible"));
        // SAFETY: the mapping spans the buffer, the lock keeps other threads out, and the GPU is not using it.
        access(unsafe { std::slice::from_raw_parts_mut(mapping.0.as_ptr(), self.size() as usize) });
    }
}
