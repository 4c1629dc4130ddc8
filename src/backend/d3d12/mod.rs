//! Records into the host's Direct3D 12 command lists, on the host's device. It never submits or waits.

mod device;
mod frame;
mod markers;
mod memory;
mod pipelines;
mod record;
mod states;

pub use device::D3d12Desc;
pub use memory::{HeapAllocation, HeapAllocator, HeapRequest};

use super::{
    Backend, Commands, Readback, Target,
    arena::{self, Chunk},
    in_flight::InFlight,
};
use crate::{
    error::{Result, ensure, error},
    plan::{BufferId, BufferRange, Capabilities, Depth, Kernel, Plan},
};
use device::Device;
use frame::Frame;
use memory::{Buffer, Memory, Purpose};
use record::Recorder;
use std::{collections::BTreeMap, ffi::c_void, mem::ManuallyDrop};
use windows::{Win32::Graphics::Direct3D12::*, core::Interface};

pub(crate) struct D3d12 {
    device: Device,
    memory: Memory,
    pipelines: pipelines::Pipelines,
    buffers: BTreeMap<BufferId, Buffer>,
    frames: InFlight<Frame, Buffer>,
    states: states::States,
}

/// The object behind a handle, with no reference added.
///
/// # Safety
///
/// The handle is a `T` that outlives the result.
pub(crate) unsafe fn borrow<T: Interface>(handle: u64) -> ManuallyDrop<T> {
    // SAFETY: the caller's promise.
    ManuallyDrop::new(unsafe { T::from_raw(handle as *mut c_void) })
}

impl D3d12 {
    /// # Safety
    ///
    /// As for [`Context::from_d3d12`](crate::Context::from_d3d12).
    pub unsafe fn new(desc: D3d12Desc<'_>, host_barriers: bool) -> Result<Self> {
        let device = Device::new(&desc)?;
        Ok(Self {
            memory: Memory::new(&device, desc.allocator)?,
            device,
            pipelines: Default::default(),
            buffers: BTreeMap::new(),
            frames: InFlight::new(),
            states: states::States::new(host_barriers),
        })
    }

    /// Does all that can fail, and leaves nothing behind if it does.
    fn prepare(&mut self, plan: &Plan, ticket: u64) -> Result<frame::Share> {
        let Self { device, memory, buffers, .. } = self;
        plan.dispatches().try_for_each(|dispatch| self.pipelines.prepare(device, dispatch.kernel))?;
        let created = plan.creates.iter().try_for_each(|&(id, size)| {
            memory.create(device, size, Purpose::Device).map(|buffer| _ = buffers.insert(id, buffer))
        });
        created.and_then(|()| self.frames.open_frame().share(device, memory, plan, ticket)).inspect_err(|_| {
            plan.creates.iter().filter_map(|(id, _)| buffers.remove(id)).for_each(|buffer| memory.destroy(buffer));
        })
    }
}

impl Backend for D3d12 {
    fn name(&self) -> &str {
        &self.device.name
    }

    fn capabilities(&self) -> Capabilities {
        self.device.capabilities
    }

    fn prewarm(&mut self, kernel: Kernel) -> Result<()> {
        self.device.check().and_then(|()| self.pipelines.prepare(&self.device, kernel))
    }

    fn begin_frame(&mut self, number: u64) {
        self.frames.begin(number);
    }

    fn run(&mut self, plan: &Plan, ticket: u64, commands: Commands<'_>) -> Result<()> {
        let (Target::D3d12(list) | Target::Untyped(list)) = commands.target else {
            return Err(error!(
                InvalidArgument,
                "command_buffer is null, but this context records into the host's ID3D12GraphicsCommandList"
            ));
        };
        // SAFETY: whoever made `commands` promised that it is a live command list.
        let (list, kind) = unsafe {
            let list = borrow::<ID3D12GraphicsCommandList>(list);
            let kind = list.GetType();
            (list, kind)
        };
        ensure!(
            matches!(kind, D3D12_COMMAND_LIST_TYPE_DIRECT | D3D12_COMMAND_LIST_TYPE_COMPUTE),
            InvalidArgument,
            "command_buffer is a list of type {}; it must be a direct or a compute list",
            kind.0
        );
        self.device.check()?;
        self.frames.check_count()?;
        let share = self.prepare(plan, ticket)?;

        let Self { device, pipelines, buffers, .. } = self;
        let frame = self.frames.open_frame();
        self.states.begin(kind);
        // SAFETY: the share is new and the plan's own. Whoever made `commands` promised the rest.
        unsafe {
            arena::stage(plan, &frame.pages, share.uniforms);
            Recorder { device, pipelines, buffers, frame, share: &share, plan, list: &list }.record(&mut self.states);
        }
        plan.releases.iter().for_each(|&buffer| self.release(buffer));
        Ok(())
    }

    fn abandon_frame(&mut self) {
        // It frees nothing, since the host may not have closed its lists yet.
        self.frames.abandon(Frame::rewind);
    }

    fn retire(&mut self, finished: u64, _ended: u64, deliver: &mut dyn FnMut(Readback<'_>)) {
        self.frames.retire(finished, |frame| {
            // SAFETY: the host promised that the frames it calls finished are.
            unsafe { frame.deliver(&self.device, deliver) };
            frame.reset(&mut self.memory, true);
        });
        self.frames.unused().for_each(|buffer| self.memory.destroy(buffer));
    }

    fn release(&mut self, buffer: BufferId) {
        self.frames.release(self.buffers.remove(&buffer));
    }

    fn host_handle(&self, buffer: BufferId) -> u64 {
        self.buffers[&buffer].handle()
    }

    /// A root descriptor has no size, so nothing else would stop a write past the buffer's end.
    fn check_range(&self, &BufferRange { buffer, offset, size }: &BufferRange, is_written: bool) -> Result<()> {
        // SAFETY: the host promised, with the context, that each buffer that it names is a live resource.
        let desc = unsafe { borrow::<ID3D12Resource>(buffer).GetDesc() };
        ensure!(desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER, InvalidArgument, ".buffer is a texture");
        ensure!(
            offset.checked_add(size).is_some_and(|end| end <= desc.Width),
            InvalidArgument,
            " has {size} bytes from {offset}, but its buffer holds {}",
            desc.Width
        );
        ensure!(
            !is_written || desc.Flags.contains(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS),
            InvalidArgument,
            ".buffer was made without D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS"
        );
        Ok(())
    }

    fn check_depth(&self, depth: &Depth) -> Result<()> {
        ensure!(depth.layout == 0, InvalidArgument, "depth.layout is {}; on Direct3D 12 it must be 0", depth.layout);
        Ok(())
    }
}

impl Drop for D3d12 {
    /// The host promised that the GPU has finished every frame by now.
    fn drop(&mut self) {
        self.frames.drain().for_each(|mut frame| frame.reset(&mut self.memory, false));
        let buffers = std::mem::take(&mut self.buffers).into_values().chain(self.frames.unused());
        buffers.for_each(|buffer| self.memory.destroy(buffer));
    }
}
