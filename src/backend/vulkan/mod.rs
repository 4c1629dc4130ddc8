//! Records into the host's command buffers, on the host's device. It never submits or waits.

mod device;
mod frame;
mod memory;
mod pipelines;
mod record;

pub use device::VulkanDesc;
pub use memory::{Allocation, MemoryAllocator, MemoryRequest};

use super::{Backend, Commands, Readback, Target, arena, in_flight::InFlight};
use crate::{
    error::{ErrorKind, Result, ensure, error},
    plan::{BufferId, Capabilities, Depth, Kernel, Plan},
};
use ash::vk::{self, Handle};
use device::Device;
use frame::{Expected, Frame};
use memory::{Buffer, Memory, Purpose};
use record::{Prepared, Recorder};
use std::collections::BTreeMap;

pub(crate) struct Vulkan {
    device: Device,
    memory: Memory,
    pipelines: pipelines::Pipelines,
    buffers: BTreeMap<BufferId, Buffer>,
    frames: InFlight<Frame, Buffer>,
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
            frames: InFlight::new(),
            sets: Vec::new(),
            staging: Vec::new(),
            is_lost: false,
        })
    }

    /// Does all that can fail. What it takes from the frame comes back with the frame, or by `unprepare`.
    fn prepare(&mut self, plan: &Plan) -> Result<Prepared> {
        let Self { device, memory, frames, .. } = self;
        let frame = frames.open_frame();
        self.sets.clear();
        self.staging.clear();
        for dispatch in plan.dispatches() {
            let pipeline = self.pipelines.prepare(device, dispatch.kernel)?;
            self.sets.push(frame.descriptor_set(device, pipeline.set_layout)?);
        }
        for &(id, size) in &plan.creates {
            self.buffers.insert(id, memory.create(device, size, Purpose::Device)?);
        }
        let mut take = |arena: &mut arena::Arena<Buffer>, size, purpose| {
            arena.take(size, device.capabilities.max_binding, |size| memory.create(device, size, purpose))
        };
        for size in plan.staging.page_sizes() {
            self.staging.push(take(&mut frame.staging, size, Purpose::Staging)?);
        }
        let uniforms = take(&mut frame.uniforms, plan.uniforms_size, Purpose::Uniforms)?;
        let rest = take(&mut frame.readback, plan.readback_size, Purpose::Readback).and_then(|readback| {
            let timers = frame.timers(device, plan.timers()).inspect_err(|_| frame.readback.give_back(readback))?;
            Ok(Prepared { uniforms, readback, timers })
        });
        rest.inspect_err(|_| frame.uniforms.give_back(uniforms))
    }

    /// After `prepare` has failed, so that trying again takes no more than the first try would have.
    fn unprepare(&mut self, plan: &Plan) {
        let frame = self.frames.open_frame();
        let layouts = plan.dispatches().map(|dispatch| self.pipelines.get(dispatch.kernel).set_layout);
        frame.unused_sets.extend(layouts.zip(self.sets.drain(..)));
        self.staging.drain(..).rev().for_each(|block| frame.staging.give_back(block));
        for buffer in plan.creates.iter().filter_map(|(id, _)| self.buffers.remove(id)) {
            // SAFETY: nothing was recorded that uses it.
            unsafe { self.memory.destroy(&self.device, buffer) };
        }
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
        self.frames.begin(number);
    }

    fn run(&mut self, plan: &Plan, ticket: u64, commands: Commands<'_>) -> Result<()> {
        let commands = match commands.target {
            Target::Vulkan(raw) | Target::Untyped(raw) if raw != 0 => vk::CommandBuffer::from_raw(raw),
            _ => {
                return Err(error!(
                    InvalidArgument,
                    "command_buffer is null, but this context records into the host's VkCommandBuffer"
                ));
            }
        };
        ensure!(!self.is_lost, DeviceLost, "{}", super::LOST);
        self.frames.check_count()?;
        let prepared = self.prepare(plan).inspect_err(|error| {
            self.is_lost = error.kind() == ErrorKind::DeviceLost;
            self.unprepare(plan);
        })?;
        // SAFETY: the blocks are new and mapped, and the GPU reads them only once this is submitted.
        unsafe { arena::stage(plan, &self.staging, prepared.uniforms) };
        // SAFETY: whoever made `commands` promised the rest, and the plan has just been prepared.
        unsafe { Recorder { backend: self, plan, prepared: &prepared, commands }.record() };

        let frame = self.frames.open_frame();
        frame.expected.push(Expected { ticket, readback: prepared.readback, timers: prepared.timers });
        plan.releases.iter().for_each(|&buffer| self.release(buffer));
        Ok(())
    }

    fn abandon_frame(&mut self) {
        // SAFETY: the host promised never to abandon a frame that it submits.
        self.frames.abandon(|frame| unsafe { frame.reset(&self.device, &mut self.memory, true) });
    }

    fn retire(&mut self, finished: u64, _ended: u64, deliver: &mut dyn FnMut(Readback<'_>)) {
        // SAFETY: the host promised that the frames it calls finished are.
        self.frames.retire(finished, |frame| unsafe {
            self.is_lost |= frame.deliver(&self.device, deliver);
            frame.reset(&self.device, &mut self.memory, true);
        });
        // SAFETY: every frame that could use it has finished or was abandoned.
        self.frames.unused().for_each(|buffer| unsafe { self.memory.destroy(&self.device, buffer) });
    }

    fn release(&mut self, buffer: BufferId) {
        self.frames.release(self.buffers.remove(&buffer));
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
        // SAFETY: the host promised that the GPU has finished every frame by now.
        unsafe {
            self.frames.drain().for_each(|mut frame| frame.reset(&self.device, &mut self.memory, false));
            let buffers = std::mem::take(&mut self.buffers).into_values().chain(self.frames.unused());
            buffers.for_each(|buffer| self.memory.destroy(&self.device, buffer));
            self.pipelines.destroy(&self.device);
        }
    }
}
