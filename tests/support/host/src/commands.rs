//! Command buffers and their submissions.

use ash::vk::{self, AccessFlags, PipelineStageFlags as Stage};

use crate::instance::lock;
use crate::{BufferRange, Gpu, Queue, descriptors::DescriptorPools, owned::Owned};

/// One side of a barrier: stages, and what they do to memory.
#[derive(Clone, Copy, Debug)]
pub struct Access(pub Stage, pub AccessFlags);

const fn both(a: AccessFlags, b: AccessFlags) -> AccessFlags {
    AccessFlags::from_raw(a.as_raw() | b.as_raw())
}

impl Access {
    pub const NONE: Self = Self(Stage::TOP_OF_PIPE, AccessFlags::empty());
    pub const ALL: Self = Self(Stage::ALL_COMMANDS, both(AccessFlags::MEMORY_READ, AccessFlags::MEMORY_WRITE));
    pub const COMPUTE: Self = Self(Stage::COMPUTE_SHADER, both(AccessFlags::SHADER_READ, AccessFlags::SHADER_WRITE));
    pub const COMPUTE_READ: Self = Self(Stage::COMPUTE_SHADER, AccessFlags::SHADER_READ);
    pub const TRANSFER_READ: Self = Self(Stage::TRANSFER, AccessFlags::TRANSFER_READ);
    pub const TRANSFER_WRITE: Self = Self(Stage::TRANSFER, AccessFlags::TRANSFER_WRITE);
    pub const HOST_READ: Self = Self(Stage::HOST, AccessFlags::HOST_READ);
    /// What a draw does with indirect commands, lists and transforms.
    pub const DRAW_READ: Self = Self(
        Stage::from_raw(Stage::DRAW_INDIRECT.as_raw() | Stage::VERTEX_SHADER.as_raw()),
        both(AccessFlags::INDIRECT_COMMAND_READ, AccessFlags::SHADER_READ),
    );
}

/// A command buffer that is being recorded. Submit it when you like, or drop it to abandon it.
pub struct Commands {
    raw: vk::CommandBuffer,
    queue: Queue,
    _pool: Owned<vk::CommandPool>,
    pub(crate) descriptors: DescriptorPools,
    kept: Vec<Box<dyn Send>>,
    pub(crate) gpu: Gpu,
}

/// A submitted command buffer. Dropping it waits for it.
#[must_use = "dropping a submission waits for it"]
pub struct Submission {
    fence: Owned<vk::Fence>,
    commands: Commands,
}

impl Gpu {
    /// Begins a command buffer for the graphics queue.
    pub fn commands(&self) -> Commands {
        self.commands_on(Queue::Graphics)
    }

    pub fn commands_on(&self, queue: Queue) -> Commands {
        // A pool each, so that command buffers can be recorded on any thread.
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family(queue));
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the pool and its command buffer are new, and known to this thread alone.
        unsafe {
            let pool = self.own(self.device().create_command_pool(&pool_info, None));
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
            let raw = self.device().allocate_command_buffers(&info).expect("vkAllocateCommandBuffers")[0];
            self.device().begin_command_buffer(raw, &begin).expect("vkBeginCommandBuffer");
            let descriptors = DescriptorPools::default();
            Commands { raw, queue, _pool: pool, descriptors, kept: Vec::new(), gpu: self.clone() }
        }
    }

    /// Records between two full barriers, submits and waits. For setting up and reading back.
    pub fn run<R>(&self, record: impl FnOnce(&mut Commands) -> R) -> R {
        let mut commands = self.commands();
        commands.barrier(Access::ALL, Access::ALL);
        let result = record(&mut commands);
        commands.barrier(Access::ALL, Access::ALL);
        commands.barrier(Access::ALL, Access::HOST_READ);
        commands.submit().wait();
        result
    }
}

impl Commands {
    /// For others to record into. It is outside any render pass, and this crate relies on no bound state.
    pub fn raw(&self) -> vk::CommandBuffer {
        self.raw
    }

    /// Holds `object` until the commands have finished, or are dropped.
    pub fn keep(&mut self, object: impl Send + 'static) {
        self.kept.push(Box::new(object));
    }

    /// A barrier on all memory.
    pub fn barrier(&mut self, before: Access, after: Access) {
        let barrier = vk::MemoryBarrier::default().src_access_mask(before.1).dst_access_mask(after.1);
        self.pipeline_barrier(before, after, &[barrier], &[], &[]);
    }

    /// A barrier on `range` alone.
    pub fn buffer_barrier(&mut self, range: BufferRange, before: Access, after: Access) {
        let barrier = vk::BufferMemoryBarrier::default()
            .buffer(self.use_buffer(range))
            .offset(range.offset)
            .size(range.size)
            .src_access_mask(before.1)
            .dst_access_mask(after.1)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED);
        self.pipeline_barrier(before, after, &[], &[barrier], &[]);
    }

    /// Sets every 32-bit word of `range`.
    pub fn fill(&mut self, range: BufferRange, word: u32) {
        if range.size > 0 {
            let buffer = self.use_buffer(range);
            // SAFETY: the range lies within a buffer that is kept.
            unsafe { self.gpu.device().cmd_fill_buffer(self.raw, buffer, range.offset, range.size, word) };
        }
    }

    /// Copies between ranges of one size.
    pub fn copy(&mut self, from: BufferRange, to: BufferRange) {
        assert_eq!(from.size, to.size, "the ranges of a copy differ in size");
        if from.size > 0 {
            let region = vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size: from.size };
            let (from, to) = (self.use_buffer(from), self.use_buffer(to));
            // SAFETY: both ranges lie within buffers that are kept.
            unsafe { self.gpu.device().cmd_copy_buffer(self.raw, from, to, &[region]) };
        }
    }

    /// Submits without waiting.
    pub fn submit(self) -> Submission {
        let device = self.gpu.device();
        let buffers = [self.raw];
        let info = vk::SubmitInfo::default().command_buffers(&buffers);
        // SAFETY: the queue is locked, and the submission holds the commands until the fence signals.
        let fence = unsafe {
            let fence = self.gpu.own(device.create_fence(&vk::FenceCreateInfo::default(), None));
            device.end_command_buffer(self.raw).expect("vkEndCommandBuffer");
            let queue = lock(&self.gpu.device.queues[self.queue as usize]);
            device.queue_submit(*queue, &[info], fence.raw).expect("vkQueueSubmit");
            fence
        };
        Submission { fence, commands: self }
    }

    pub(crate) fn use_buffer(&mut self, range: BufferRange) -> vk::Buffer {
        self.keep(range.buffer.clone());
        range.buffer.raw()
    }

    pub(crate) fn pipeline_barrier(
        &mut self,
        before: Access,
        after: Access,
        memory: &[vk::MemoryBarrier],
        buffers: &[vk::BufferMemoryBarrier],
        images: &[vk::ImageMemoryBarrier],
    ) {
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the commands are recording, and the callers keep what the barriers name.
        unsafe { self.gpu.device().cmd_pipeline_barrier(self.raw, before.0, after.0, flags, memory, buffers, images) };
    }
}

impl Submission {
    pub fn is_finished(&self) -> bool {
        // SAFETY: the fence is live.
        unsafe { self.commands.gpu.device().get_fence_status(self.fence.raw) }.expect("vkGetFenceStatus")
    }

    pub fn wait(self) {
        drop(self);
    }
}

impl Drop for Submission {
    fn drop(&mut self) {
        // SAFETY: the fence is live, and was submitted.
        let waited = unsafe { self.commands.gpu.device().wait_for_fences(&[self.fence.raw], true, u64::MAX) };
        assert!(waited.is_ok() || std::thread::panicking(), "vkWaitForFences: {waited:?}");
    }
}
