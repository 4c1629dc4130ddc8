//! The host's Direct3D 12 device.

use super::{
    arguments::{Growable, required},
    constants::bool_flags,
    host::{Callbacks, cullis_allocation, cullis_memory_request},
};
use crate::{Context, ContextOptions, error::Result};
use std::ffi::c_void;

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_d3d12_flags(pub u32);

impl cullis_d3d12_flags {
    /// Each pass is a named event in the command list, for PIX, RenderDoc and Nsight.
    pub const MARKERS: cullis_d3d12_flags = cullis_d3d12_flags(1);
}

bool_flags!(cullis_d3d12_flags => D3d12Flags { MARKERS => markers });

/// The host's Direct3D 12 device, of any feature level. The library uses its first node.
///
/// A stage needs each resource in the state below, and leaves it in that state. A buffer that is still in the common
/// state, as each is at the start of a submission, will do too. On a compute list, leave out the states that only a
/// direct list has: `INDEX_BUFFER` and `PIXEL_SHADER_RESOURCE`.
///
/// - The buffers of outputs, payloads, sources and copies of a pyramid: `D3D12_RESOURCE_STATE_GENERIC_READ`. That serves
///   every draw, so they need no barrier of the host's.
/// - The same with CULLIS_CONTEXT_HOST_BARRIERS: `D3D12_RESOURCE_STATE_UNORDERED_ACCESS` if the stage writes any range
///   of the buffer, and else a state with `D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE`.
/// - Depth: a state with `D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE`.
/// - The buffers from cullis_scene_buffer(): `D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE` with
///   `D3D12_RESOURCE_STATE_COPY_SOURCE`, with or without CULLIS_CONTEXT_HOST_BARRIERS. Do not transition them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_d3d12 {
    pub size: u32,
    pub flags: cullis_d3d12_flags,
    /// An `ID3D12Device *`. The context holds a reference to it.
    pub device: *mut c_void,
    /// From `ID3D12CommandQueue::GetTimestampFrequency`. With zero, frames are not timed.
    pub timestamp_frequency: u64,
    /// Optional, together with `free`: supplies all the library's GPU memory, which must stay resident. It returns 0 on
    /// success. Both are kept, are called one at a time from inside the library's calls, and must not call the library.
    pub allocate: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            request: *const cullis_memory_request,
            allocation: *mut cullis_allocation,
        ) -> i32,
    >,
    /// Takes back memory that the GPU has finished with.
    pub free: Option<unsafe extern "C" fn(user_data: *mut c_void, allocation: *const cullis_allocation)>,
    /// Passed to both.
    pub user_data: *mut c_void,
}

// SAFETY: it is integers and nullable pointers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_d3d12 {}

/// # Safety
///
/// The caller's promise.
#[cfg_attr(not(cullis_d3d12), allow(unused, reason = "it only fails"))]
pub(super) unsafe fn on_d3d12(d3d12: &cullis_d3d12, options: &ContextOptions) -> Result<Context> {
    let D3d12Flags { markers } = D3d12Flags::unpack(d3d12.flags, "d3d12.flags")?;
    let device = required(d3d12.device, "d3d12.device")?;
    // SAFETY: the caller's promise.
    let callbacks = unsafe { Callbacks::new(d3d12.allocate, d3d12.free, d3d12.user_data, "d3d12") }?;
    #[cfg(not(cullis_d3d12))]
    return Err(crate::error::error!(
        Unsupported,
        "desc.d3d12 is given, but this build is not for Windows or lacks the d3d12 feature"
    ));
    // SAFETY: the caller's promise, which covers the device's real type.
    #[cfg(cullis_d3d12)]
    unsafe {
        let device = crate::backend::d3d12::borrow(device.as_ptr() as u64);
        let (timestamp_frequency, allocator) = (d3d12.timestamp_frequency, callbacks.map(|it| Box::new(it) as _));
        let desc = crate::D3d12Desc { timestamp_frequency, markers, allocator, ..crate::D3d12Desc::new(&device) };
        Context::from_d3d12(desc, options)
    }
}

// SAFETY: the host answers for its callbacks.
#[cfg(cullis_d3d12)]
unsafe impl crate::HeapAllocator for Callbacks {
    fn allocate(&mut self, request: &crate::HeapRequest) -> Option<crate::HeapAllocation> {
        let (bytes, alignment, memory_type) = (request.size, request.alignment, request.heap_type.0 as u32);
        let memory_type_bits = 1 << memory_type;
        let request = cullis_memory_request { bytes, alignment, memory_type_bits, memory_type, mapped: 0, reserved: 0 };
        let answer @ cullis_allocation { memory, offset, handle, .. } = self.request(&request)?;
        if memory == 0 {
            self.give_back(&answer);
            return None;
        }
        // SAFETY: the host answers for the heap.
        let heap = Clone::clone(&*unsafe { crate::backend::d3d12::borrow(memory) });
        Some(crate::HeapAllocation { heap, offset, handle })
    }

    fn free(&mut self, crate::HeapAllocation { heap, offset, handle }: crate::HeapAllocation) {
        let memory = windows::core::Interface::as_raw(&heap) as u64;
        drop(heap);
        self.give_back(&cullis_allocation { memory, offset, handle, mapped: std::ptr::null_mut() });
    }
}
