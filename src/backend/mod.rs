//! Runs plans on a GPU. Nothing here knows of culling.

mod arena;
#[cfg(cullis_d3d12)]
pub(crate) mod d3d12;
mod in_flight;
#[forbid(unsafe_code)]
pub(crate) mod replay;
pub(crate) mod vulkan;
#[cfg(feature = "wgpu")]
pub(crate) mod wgpu;

use crate::{
    error::{Result, ensure},
    gpu::{NARROW, WIDE},
    plan::{BufferId, BufferRange, Capabilities, Depth, Kernel, Plan},
};
use std::{any::Any, marker::PhantomData};

/// Where a stage is recorded. The default is for the library's own device, where each stage is submitted at once, and
/// for replay, where it becomes steps.
#[derive(Debug, Default)]
pub struct Commands<'a> {
    target: Target<'a>,
}

#[derive(Debug)]
enum Target<'a> {
    Own(PhantomData<&'a ()>),
    Vulkan(u64),
    #[cfg(cullis_d3d12)]
    D3d12(u64),
    /// From C: of whichever API the context is on.
    Untyped(u64),
    #[cfg(feature = "wgpu")]
    Wgpu(&'a mut ::wgpu::CommandEncoder),
}

impl Default for Target<'_> {
    fn default() -> Self {
        Self::Own(PhantomData)
    }
}

#[cfg_attr(not(cullis_d3d12), allow(clippy::needless_lifetimes, reason = "a command list is borrowed"))]
impl<'a> Commands<'a> {
    /// A command buffer of the host's Vulkan device.
    ///
    /// # Safety
    ///
    /// The command buffer must be recording, outside a render pass, for a queue family that the context was told of,
    /// and used by no other thread during the call. It must be submitted at most once, in the order of recording, and
    /// before its frame is called finished. The buffers and image that the cull names must be of the same device, as
    /// described, made with storage or sampled usage, and alive until the frame has finished.
    pub unsafe fn vulkan(command_buffer: ash::vk::CommandBuffer) -> Self {
        Self { target: Target::Vulkan(ash::vk::Handle::as_raw(command_buffer)) }
    }

    /// A command list of the host's Direct3D 12 device.
    ///
    /// # Safety
    ///
    /// The list must be recording, outside a render pass, and used by no other thread during the call. It must be
    /// executed at most once, in the order of recording, and before its frame is called finished. The buffers that the
    /// cull names must be in `GENERIC_READ`, or as `cullis_d3d12` in the header says. A depth image must be a
    /// descriptor of a heap that is bound, as described, and readable by compute shaders. All must live until the frame
    /// has finished.
    #[cfg(cullis_d3d12)]
    pub unsafe fn d3d12(list: &'a windows::Win32::Graphics::Direct3D12::ID3D12GraphicsCommandList) -> Self {
        Self { target: Target::D3d12(windows::core::Interface::as_raw(list) as u64) }
    }

    /// # Safety
    ///
    /// It is zero, or what the function for the context's API would take.
    pub(crate) unsafe fn untyped(handle: u64) -> Self {
        Self { target: if handle == 0 { Target::default() } else { Target::Untyped(handle) } }
    }
}

#[cfg(feature = "wgpu")]
impl<'a> From<&'a mut ::wgpu::CommandEncoder> for Commands<'a> {
    fn from(encoder: &'a mut ::wgpu::CommandEncoder) -> Self {
        Self { target: Target::Wgpu(encoder) }
    }
}

/// What came back from one plan.
pub(crate) struct Readback<'a> {
    pub ticket: u64,
    /// What the kernels wrote for the CPU. `None` if it will never come.
    pub words: Option<&'a [u32]>,
    /// One for each pass, if the plan was timed.
    pub nanoseconds: &'a [u64],
}

pub(crate) trait Backend: Any + Send {
    fn name(&self) -> &str;

    fn capabilities(&self) -> Capabilities;

    fn prewarm(&mut self, kernel: Kernel) -> Result<()>;

    /// Frame numbers only grow.
    fn begin_frame(&mut self, number: u64);

    /// Records the plan in the current frame, or fails having recorded and created nothing.
    fn run(&mut self, plan: &Plan, ticket: u64, commands: Commands<'_>) -> Result<()>;

    /// Whether [`Backend::run`] submits a plan for these itself, so that abandoning its frame comes too late.
    fn submits(&self, _: &Commands<'_>) -> bool {
        false
    }

    /// Nothing of the newest frame will run. Its readbacks never come.
    fn abandon_frame(&mut self);

    /// Delivers readbacks in order, a whole frame at a time and none after frame `ended`, and frees what those frames
    /// held. The host says that frames up to `finished` have run; a backend that can tell for itself does.
    fn retire(&mut self, finished: u64, ended: u64, deliver: &mut dyn FnMut(Readback<'_>));

    /// Destroys a buffer once the newest frame has finished.
    fn release(&mut self, buffer: BufferId);

    /// The handle by which the host knows one of the library's buffers.
    fn host_handle(&self, buffer: BufferId) -> u64;

    /// Checks what can be known of a lent range. The errors go on from its name.
    fn check_range(&self, _range: &BufferRange, _is_written: bool) -> Result<()> {
        Ok(())
    }

    fn check_depth(&self, depth: &Depth) -> Result<()>;
}

/// Tuned kernels need this much workgroup memory. Every conforming device has it.
const TUNED_WORKGROUP_MEMORY: u32 = 16384;
/// Values passed through workgroup memory have come back wrong on Apple's GPUs.
const APPLE: u32 = 0x106b;

/// Whether a device with these limits on a workgroup and a kernel can run the plain kernels.
fn check_limits(invocations: u32, storage_buffers: u32) -> Result<()> {
    ensure!(
        invocations >= NARROW && storage_buffers >= 8,
        Unsupported,
        "the device allows {invocations} threads a workgroup and {storage_buffers} storage buffers; {NARROW} and 8 are needed"
    );
    Ok(())
}

fn runs_tuned_kernels(vendor: u32, max_invocations: u32, workgroup_memory: u32) -> bool {
    vendor != APPLE && max_invocations >= WIDE && workgroup_memory >= TUNED_WORKGROUP_MEMORY
}

/// What every stage says once its device is known to be lost.
const LOST: &str = "the device has been lost; make a context on a new one, and attach the scenes to that";
