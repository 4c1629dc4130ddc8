//! Contexts and frames.

use super::{
    arguments::{self, Growable, fill, flags, handle, produce, read, read_optional},
    result::{c_string, cullis_result, guard},
};
use crate::{
    Allocation, Context, ContextOptions, Frame, MemoryAllocator, MemoryRequest, Prewarm, VulkanDesc,
    error::{Result, error},
};
use ash::vk::{self, Handle};
use std::ffi::{c_char, c_void};

/// A device to cull on, and the frames recorded for it.
pub struct cullis_context(pub(super) Context);

/// Any function. Cast `vkGetInstanceProcAddr` to and from it.
pub type cullis_function = Option<unsafe extern "C" fn()>;

/// Memory that the library needs for one buffer.
#[repr(C)]
pub struct cullis_memory_request {
    pub bytes: u64,
    /// Of the offset.
    pub alignment: u64,
    /// The memory types that will do. If `mapped` is set, they are all host-visible and coherent.
    pub memory_type_bits: u32,
    /// The best of them.
    pub memory_type: u32,
    /// If not zero, the memory must stay mapped until it is freed.
    pub mapped: u32,
    pub reserved: u32,
}

/// The host's answer to a request for memory.
#[repr(C)]
pub struct cullis_allocation {
    /// A `VkDeviceMemory`.
    pub memory: u64,
    /// Where the allocation starts in it.
    pub offset: u64,
    /// Anything that the host needs to free it.
    pub handle: u64,
    /// The address of the allocation's first byte, if a mapping was asked for.
    pub mapped: *mut c_void,
}

/// What the host enabled. The library uses nothing optional that is not declared here.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_vulkan_flags(pub u32);

impl cullis_vulkan_flags {
    /// The `drawIndirectFirstInstance` feature, which CULLIS_OUTPUT_FIRST_INSTANCE needs.
    pub const FIRST_INSTANCE: cullis_vulkan_flags = cullis_vulkan_flags(1);
    /// `VK_EXT_debug_utils`, with which passes get labels.
    pub const DEBUG_UTILS: cullis_vulkan_flags = cullis_vulkan_flags(2);
}

/// The host's Vulkan device: 1.1 or later, with no feature or extension required. It must outlive the context.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_vulkan {
    pub size: u32,
    pub enabled: cullis_vulkan_flags,
    /// A `VkInstance` created for API version 1.1 or later.
    pub instance: *mut c_void,
    pub physical_device: *mut c_void,
    pub device: *mut c_void,
    /// `vkGetInstanceProcAddr`. Every other Vulkan function is loaded through it.
    pub get_instance_proc_addr: cullis_function,
    /// Each queue family that stages are recorded for, or that reads the transforms. At least one.
    pub queue_families: *const u32,
    pub queue_family_count: u32,
    pub reserved: u32,
    /// Optional: a `VkPipelineCache` that outlives the context.
    pub pipeline_cache: u64,
    /// Optional, together with `free`: supplies all the library's GPU memory. It returns 0 on success. Both are kept,
    /// are called one at a time from inside the library's calls, and must not call the library.
    pub allocate: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            request: *const cullis_memory_request,
            allocation: *mut cullis_allocation,
        ) -> i32,
    >,
    /// Takes back memory that the GPU has finished with.
    pub free: Option<unsafe extern "C" fn(user: *mut c_void, allocation: *const cullis_allocation)>,
    /// Passed to both.
    pub user: *mut c_void,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_context_flags(pub u32);

impl cullis_context_flags {
    /// Runs the plain kernels even where the tuned ones would run.
    pub const PLAIN_KERNELS: cullis_context_flags = cullis_context_flags(1);
    /// The host places the barriers around its outputs and its reads of the transforms: see cullis_stage_accesses().
    /// Without this flag each stage waits for the host's earlier commands, and its later ones wait for the stage.
    pub const HOST_BARRIERS: cullis_context_flags = cullis_context_flags(2);
    /// Checks every barrier that the library places against what its steps read and write. Slow; for testing.
    pub const CHECK_PLANS: cullis_context_flags = cullis_context_flags(4);
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_context_desc {
    pub size: u32,
    pub flags: cullis_context_flags,
    /// The device to record for. If null, the library opens one of its own and submits each stage to it at once.
    pub vulkan: *const cullis_vulkan,
    /// If not zero, lowers the device's limit on the bytes of a storage binding. At least 131,072.
    pub max_binding_bytes: u64,
    /// If not zero, lowers the device's limit on the workgroups of a one-dimensional dispatch.
    pub max_workgroups: u32,
    pub reserved: u32,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_device_flags(pub u32);

impl cullis_device_flags {
    /// The tuned kernels are in use.
    pub const TUNED_KERNELS: cullis_device_flags = cullis_device_flags(1);
    /// Outputs may use CULLIS_OUTPUT_FIRST_INSTANCE.
    pub const FIRST_INSTANCE: cullis_device_flags = cullis_device_flags(2);
    /// Frames can be timed.
    pub const TIMESTAMPS: cullis_device_flags = cullis_device_flags(4);
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_device_info {
    pub size: u32,
    pub flags: cullis_device_flags,
    /// The most slots in a scene: 2^26, or as many as fit a storage binding at 52 bytes each.
    pub max_instances: u32,
    /// UTF-8, ended by a zero.
    pub name: [c_char; 256],
}

/// Pipelines besides those that every cull needs.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_prewarm_flags(pub u32);

impl cullis_prewarm_flags {
    /// The pyramid and the late stage.
    pub const OCCLUSION: cullis_prewarm_flags = cullis_prewarm_flags(1);
    /// The same, from multisampled depth.
    pub const MULTISAMPLED: cullis_prewarm_flags = cullis_prewarm_flags(2);
    /// The compact forms.
    pub const COMPACT: cullis_prewarm_flags = cullis_prewarm_flags(4);
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_frame_flags(pub u32);

impl cullis_frame_flags {
    /// Measures the GPU time of each pass, if the device can.
    pub const TIMED: cullis_frame_flags = cullis_frame_flags(1);
}

/// A frame that is about to be recorded. Any number may be in flight.
///
/// On a host's device, set `finished` or `latency`: until a frame is known to have finished, its memory is not reused
/// and its statistics do not arrive. The library's own device needs neither.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_frame {
    pub size: u32,
    pub flags: cullis_frame_flags,
    /// Greater than the last frame's. Zero takes the next number; the first is 1.
    pub number: u64,
    /// The GPU has finished every frame up to this one.
    pub finished: u64,
    /// If not zero: at most this many submitted frames are unfinished once this one is submitted. A host that has just
    /// waited on the oldest of N fences gives N.
    pub latency: u32,
    pub reserved: u32,
}

// SAFETY: it is integers and nullable pointers, and the header compiles with padding as an error. So for those below.
unsafe impl Growable for cullis_vulkan {}
// SAFETY: as above.
unsafe impl Growable for cullis_context_desc {}
// SAFETY: as above.
unsafe impl Growable for cullis_device_info {}
// SAFETY: as above.
unsafe impl Growable for cullis_frame {}

struct Callbacks {
    allocate: unsafe extern "C" fn(*mut c_void, *const cullis_memory_request, *mut cullis_allocation) -> i32,
    free: unsafe extern "C" fn(*mut c_void, *const cullis_allocation),
    user: *mut c_void,
}

// SAFETY: the header says that any thread may call the library, and that the callbacks run inside those calls.
unsafe impl Send for Callbacks {}

// SAFETY: the host answers for its callbacks.
unsafe impl MemoryAllocator for Callbacks {
    fn allocate(&mut self, request: &MemoryRequest) -> Option<Allocation> {
        let MemoryRequest { size: bytes, alignment, memory_type_bits, memory_type, mapped } = *request;
        let request = cullis_memory_request {
            bytes,
            alignment,
            memory_type_bits,
            memory_type,
            mapped: mapped.into(),
            reserved: 0,
        };
        let mut answer = cullis_allocation { memory: 0, offset: 0, handle: 0, mapped: std::ptr::null_mut() };
        // SAFETY: both structs outlive the call.
        let allocated = unsafe { (self.allocate)(self.user, &request, &mut answer) } == 0;
        let cullis_allocation { memory, offset, handle, mapped } = answer;
        allocated.then(|| Allocation {
            memory: vk::DeviceMemory::from_raw(memory),
            offset,
            mapped: mapped.cast(),
            handle,
        })
    }

    fn free(&mut self, &Allocation { memory, offset, mapped, handle }: &Allocation) {
        // SAFETY: the struct outlives the call.
        unsafe {
            (self.free)(
                self.user,
                &cullis_allocation { memory: memory.as_raw(), offset, handle, mapped: mapped.cast() },
            )
        }
    }
}

/// # Safety
///
/// The caller's promise.
unsafe fn on_vulkan(vulkan: &cullis_vulkan, options: &ContextOptions) -> Result<Context> {
    arguments::reserved(vulkan.reserved, "vulkan")?;
    let [first_instance, debug_utils] = flags(vulkan.enabled.0, "vulkan.enabled")?;
    let loader = vulkan
        .get_instance_proc_addr
        .ok_or_else(|| error!(InvalidArgument, "vulkan.get_instance_proc_addr is null"))?;
    let allocator: Option<Box<dyn MemoryAllocator>> = match (vulkan.allocate, vulkan.free) {
        (Some(allocate), Some(free)) => Some(Box::new(Callbacks { allocate, free, user: vulkan.user })),
        (None, None) => None,
        _ => return Err(error!(InvalidArgument, "vulkan.allocate and vulkan.free must be given together")),
    };
    // SAFETY: the caller's promise, which covers the function's real type and the handles.
    unsafe {
        let desc = VulkanDesc {
            instance: vk::Instance::from_raw(vulkan.instance as u64),
            physical_device: vk::PhysicalDevice::from_raw(vulkan.physical_device as u64),
            device: vk::Device::from_raw(vulkan.device as u64),
            get_instance_proc_addr: std::mem::transmute::<unsafe extern "C" fn(), vk::PFN_vkGetInstanceProcAddr>(
                loader,
            ),
            queue_families: &arguments::copied(
                vulkan.queue_families,
                vulkan.queue_family_count,
                0,
                64,
                "vulkan.queue_families",
            )?,
            first_instance,
            debug_utils,
            pipeline_cache: vk::PipelineCache::from_raw(vulkan.pipeline_cache),
            allocator,
        };
        Context::from_vulkan(desc, options)
    }
}

#[cfg(feature = "wgpu")]
fn on_own_device(options: &ContextOptions) -> Result<Context> {
    Context::open(options)
}

#[cfg(not(feature = "wgpu"))]
fn on_own_device(_: &ContextOptions) -> Result<Context> {
    Err(error!(Unsupported, "desc.vulkan is null, but this build has no device of its own: it lacks the wgpu feature"))
}

/// Makes a context. A null `desc` opens the library's own device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_create(
    desc: *const cullis_context_desc,
    context: *mut *mut cullis_context,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_context_create", || unsafe {
        let desc = read_optional(desc, "desc")?;
        arguments::reserved(desc.reserved, "desc")?;
        let [plain_kernels, host_barriers, check_plans] = flags(desc.flags.0, "desc.flags")?;
        let cullis_context_desc { max_workgroups, max_binding_bytes, .. } = desc;
        let options = ContextOptions { plain_kernels, host_barriers, check_plans, max_workgroups, max_binding_bytes };
        produce(context, "context", || {
            let made = if desc.vulkan.is_null() {
                on_own_device(&options)
            } else {
                on_vulkan(&read(desc.vulkan, "vulkan")?, &options)
            };
            Ok(Box::into_raw(Box::new(cullis_context(made?))))
        })
    })
}

/// Frees all that the context and its scenes and views have on the GPU, which must have finished every frame. The
/// host may then destroy its device. The scenes and views must still be destroyed, and can no longer record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_destroy(context: *mut cullis_context) {
    // SAFETY: the caller's promise.
    unsafe { arguments::destroy(context) }
}

/// Tells what the context's device can do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_info(
    context: *mut cullis_context,
    info: *mut cullis_device_info,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_context_info", || unsafe {
        let device = handle(context, "context")?.0.info();
        let flags =
            cullis_device_flags(arguments::bits([device.tuned_kernels, device.first_instance, device.timestamps]));
        let name = c_string(&device.name).map(|byte| byte as c_char);
        fill(info, "info", || Ok(cullis_device_info { size: 0, flags, max_instances: device.max_instances, name }))
    })
}

/// Makes pipelines now. Otherwise each is made by the first stage that needs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_prewarm(
    context: *mut cullis_context,
    which: cullis_prewarm_flags,
) -> cullis_result {
    guard("cullis_context_prewarm", || {
        let [occlusion, multisampled, compact] = flags(which.0, "which")?;
        // SAFETY: the caller's promise.
        unsafe { handle(context, "context") }?.0.prewarm(Prewarm { occlusion, multisampled, compact })
    })
}

/// Opens a frame. Stages are recorded between this and cullis_frame_end(). A null `frame` takes the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_frame_begin(context: *mut cullis_context, frame: *const cullis_frame) -> cullis_result {
    guard("cullis_frame_begin", || {
        // SAFETY: the caller's promise.
        let (context, frame) = unsafe { (handle(context, "context")?, read_optional(frame, "frame")?) };
        arguments::reserved(frame.reserved, "frame")?;
        let [timed] = flags(frame.flags.0, "frame.flags")?;
        context
            .0
            .begin_frame(&Frame { number: frame.number, finished: frame.finished, latency: frame.latency, timed })
            .map(drop)
    })
}

/// Closes the open frame. It fails, and the frame stays open, if a view has deferred instances and had no late stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_frame_end(context: *mut cullis_context) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_frame_end", || unsafe { handle(context, "context") }?.0.end_frame())
}

/// Says that nothing of the newest frame, open or ended, is or will be submitted. The next frame sends its uploads
/// again, and the views that it culled lose their history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_frame_abandon(context: *mut cullis_context) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_frame_abandon", || unsafe { handle(context, "context") }?.0.abandon_frame())
}

/// Says that the GPU has finished every frame up to `finished`, without beginning another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_frames_finished(context: *mut cullis_context, finished: u64) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_frames_finished", || unsafe { handle(context, "context") }?.0.frames_finished(finished))
}
