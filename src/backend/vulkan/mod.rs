//! Records into the host's command buffers, on the host's device. It never submits or waits.

mod arena;
mod device;
mod frame;
mod memory;
mod pipelines;
mod record;

pub use device::VulkanDesc;
pub use memory::{Allocation, MemoryAllocator, MemoryRequest};

use super::{Backend, Commands, Receipt, Target};
use crate::{
    error::{ErrorKind, Result, ensure, error},
    limits::MAX_FRAMES_IN_FLIGHT,
    plan::{BufferId, Capabilities, Depth, Kernel, Plan},
};
use ash::vk::{self, Handle};
use device::Device;
use frame::{Expected, Frame};
use memory::{Buffer, Memory, Purpose};
use record::{Prepared, Recorder};
use std::collections::{BTreeMap, VecDeque};

pub(crate) struct Vulkan {
    device: Device,
    memory: Memory,
    pipelines: pipelines::Pipelines,
    buffers: BTreeMap<BufferId, Buffer>,
    /// In flight, oldest first.
    frames: VecDeque<Frame>,
    spare_frames: Vec<Frame>,
    newest_frame: u64,
    /// Each with the last frame that may use it.
    garbage: VecDeque<(u64, Buffer)>,
    /// For the dispatches of the plan being recorded.
    sets: Vec<vk::DescriptorSet>,
    /// Likewise for its pages of staged data.
    staging: Vec<arena::Block>,
    /// A call has said so.
    is_lost: bool,
}

impl Vulkan {
    /// # Safety
    ///
    /// As for [`Context::from_vulkan`](crate::Context::from_vulkan).
    pub unsafe fn new(desc: VulkanDesc<'_>) -> Result<Self> {
        // SAFETY: the caller's promise.
        let device = unsafe { Device::load(&desc) }?;
        Ok(Self {
            memory: Memory::new(&device, desc.allocator)?,
            pipelines: pipelines::Pipelines::new(&device, desc.pipeline_cache)?,
            device,
            buffers: BTreeMap::new(),
            frames: VecDeque::new(),
            spare_frames: Vec::new(),
            newest_frame: 0,
            garbage: VecDeque::new(),
            sets: Vec::new(),
            staging: Vec::new(),
            is_lost: false,
        })
    }

    /// Does all that can fail. What it takes from the frame comes back with the frame, or by `unprepare`.
    fn prepare(&mut self, plan: &Plan) -> Result<Prepared> {
        let Self { device, memory, frames, .. } = self;
        let frame = frames.back_mut().expect("plans are run in a frame");
        self.sets.clear();
        self.staging.clear();
        for dispatch in plan.dispatches() {
            let pipeline = self.pipelines.prepare(device, dispatch.kernel)?;
            self.sets.push(frame.descriptor_set(device, pipeline.set_layout)?);
        }
        for &(id, size) in &plan.creates {
            self.buffers.insert(id, memory.create(device, size, Purpose::Device)?);
        }
        for size in plan.staging.page_sizes() {
            self.staging.push(frame.staging.take(device, memory, size)?);
        }
        let uniforms = frame.uniforms.take(device, memory, plan.uniforms_size)?;
        let rest = frame.readback.take(device, memory, plan.readback_size).and_then(|readback| {
            let timers = frame.timers(device, plan.timers()).inspect_err(|_| frame.readback.give_back(readback))?;
            Ok(Prepared { uniforms, readback, timers })
        });
        rest.inspect_err(|_| frame.uniforms.give_back(uniforms))
    }

    /// After `prepare` has failed, so that trying again takes no more than the first try would have.
    fn unprepare(&mut self, plan: &Plan) {
        let frame = self.frames.back_mut().expect("plans are run in a frame");
        let layouts = plan.dispatches().map(|dispatch| self.pipelines.get(dispatch.kernel).set_layout);
        frame.unused_sets.extend(layouts.zip(self.sets.drain(..)));
        self.staging.drain(..).rev().for_each(|block| frame.staging.give_back(block));
        for buffer in plan.creates.iter().filter_map(|(id, _)| self.buffers.remove(id)) {
            // SAFETY: nothing was recorded that uses it.
            unsafe { self.memory.destroy(&self.device, buffer) };
        }
    }

    /// # Safety
    ///
    /// No command of the frame may still run.
    unsafe fn recycle(&mut self, mut frame: Frame) {
        // SAFETY: the caller's promise.
        unsafe { frame.reset(&self.device, &mut self.memory, true) };
        self.spare_frames.push(frame);
    }
}

impl Backend for Vulkan {
    fn name(&self) -> &str {
        &self.device.name
    }

    fn capabilities(&self) -> Capabilities {
        self.device.capabilities
    }

    fn prewarm(&mut self, kernel: Kernel) -> Result<()> {
        ensure!(!self.is_lost, DeviceLost, "{}", super::LOST);
        let made = self.pipelines.prepare(&self.device, kernel);
        made.map(drop).inspect_err(|error| self.is_lost = error.kind() == ErrorKind::DeviceLost)
    }

    fn begin_frame(&mut self, number: u64) {
        self.newest_frame = number;
        let mut frame = self.spare_frames.pop().unwrap_or_default();
        frame.number = number;
        self.frames.push_back(frame);
    }

    fn run(&mut self, plan: &Plan, ticket: u64, commands: Commands<'_>) -> Result<()> {
        let commands = match commands.target {
            Target::Vulkan(commands) if !commands.is_null() => commands,
            _ => {
                return Err(error!(
                    InvalidArgument,
                    "command_buffer is null, but this context records into the host's VkCommandBuffer"
                ));
            }
        };
        ensure!(!self.is_lost, DeviceLost, "{}", super::LOST);
        ensure!(
            self.frames.len() <= MAX_FRAMES_IN_FLIGHT as usize,
            Limit,
            "over {MAX_FRAMES_IN_FLIGHT} frames are in flight; give frame.latency, or say which have finished"
        );
        let prepared = self.prepare(plan).inspect_err(|error| {
            self.is_lost = error.kind() == ErrorKind::DeviceLost;
            self.unprepare(plan);
        })?;
        let staged = self.staging.iter().enumerate().flat_map(|(page, &block)| {
            plan.staging.page(page).map(move |(offset, bytes)| (block, offset as usize, bytes))
        });
        for (block, offset, bytes) in
            staged.chain([(prepared.uniforms, 0, &plan.uniforms[..])]).filter(|it| !it.2.is_empty())
        {
            assert!(offset + bytes.len() <= block.size);
            // SAFETY: the bytes fit the block, which is mapped, and which the GPU reads only once this is submitted.
            unsafe { block.mapped.add(offset).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        }
        // SAFETY: whoever made `commands` promised the rest, and the plan has just been prepared.
        unsafe { Recorder { backend: self, plan, prepared: &prepared, commands }.record() };

        let frame = self.frames.back_mut().expect("plans are run in a frame");
        frame.expected.push(Expected { ticket, readback: prepared.readback, timers: prepared.timers });
        plan.releases.iter().for_each(|&buffer| self.release(buffer));
        Ok(())
    }

    fn abandon_frame(&mut self) {
        if self.frames.back().is_some_and(|frame| frame.number == self.newest_frame)
            && let Some(frame) = self.frames.pop_back()
        {
            // SAFETY: the host promised never to abandon a frame that it submits.
            unsafe { self.recycle(frame) };
        }
    }

    fn retire(&mut self, finished: u64, _ended: u64, deliver: &mut dyn FnMut(Receipt<'_>)) {
        while let Some(frame) = self.frames.pop_front_if(|frame| frame.number <= finished) {
            // SAFETY: the host promised that the frames it calls finished are.
            unsafe {
                self.is_lost |= frame.deliver(&self.device, deliver);
                self.recycle(frame);
            }
        }
        let oldest_in_flight = self.frames.front().map_or(u64::MAX, |frame| frame.number);
        while let Some((_, buffer)) = self.garbage.pop_front_if(|(last_user, _)| *last_user < oldest_in_flight) {
            // SAFETY: every frame that could use it has finished or was abandoned.
            unsafe { self.memory.destroy(&self.device, buffer) };
        }
    }

    fn release(&mut self, buffer: BufferId) {
        self.garbage.extend(self.buffers.remove(&buffer).map(|buffer| (self.newest_frame, buffer)));
    }

    fn host_handle(&self, buffer: BufferId) -> u64 {
        self.buffers[&buffer].raw.as_raw()
    }

    fn check_depth(&self, depth: &Depth) -> Result<()> {
        use vk::ImageLayout as Layout;
        let readable = [
            Layout::GENERAL,
            Layout::SHADER_READ_ONLY_OPTIMAL,
            Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
            Layout::DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL,
            Layout::DEPTH_READ_ONLY_OPTIMAL,
            Layout::READ_ONLY_OPTIMAL,
        ];
        let layout = record::layout(depth);
        ensure!(
            readable.contains(&layout),
            InvalidArgument,
            "depth.layout is {layout:?}, in which a shader cannot read depth"
        );
        Ok(())
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        let buffers =
            std::mem::take(&mut self.buffers).into_values().chain(self.garbage.drain(..).map(|(_, buffer)| buffer));
        // SAFETY: the host promised that the GPU has finished every frame by now.
        unsafe {
            buffers.for_each(|buffer| self.memory.destroy(&self.device, buffer));
            for frame in self.frames.iter_mut().chain(&mut self.spare_frames) {
                frame.reset(&self.device, &mut self.memory, false);
            }
            self.pipelines.destroy(&self.device);
        }
    }
}
