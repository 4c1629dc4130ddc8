//! The host's Vulkan device and its allocator.

use super::arguments::{self, Growable, flags};
use crate::{
    Allocation, Commands, Context, ContextOptions, MemoryAllocator, MemoryRequest, VulkanDesc,
    error::{Result, error},
};
use ash::vk::{self, Handle};
use std::ffi::c_void;

/// Any function. Cast `vkGetInstanceProcAddr` to and from it.
pub type cullis_function = Option<unsafe extern "C" fn()>;

/// On a host's device, a `VkCommandBuffer` that is recording outside a render pass, for a queue with compute. Stages
/// must be submitted once, in the order in which they were recorded. They change the bound compute pipeline, its
/// descriptor sets and the push constants. On the library's own device and in replay, null.
pub type cullis_command_buffer = *mut c_void;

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

/// The host's Vulkan device: 1.1 or later, with 8 storage buffers a stage and no feature or extension required.
/// It must outlive the context.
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
unsafe impl Growable for cullis_vulkan {}

struct Callbacks {
    allocate: unsafe extern "C" fn(*mut c_void, *const cullis_memory_request, *mut cullis_allocation) -> i32,
    free: unsafe extern "C" fn(*mut c_void, *const cullis_allocation),
    user_data: *mut c_void,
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
        let allocated = unsafe { (self.allocate)(self.user_data, &request, &mut answer) } == 0;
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
                self.user_data,
                &cullis_allocation { memory: memory.as_raw(), offset, handle, mapped: mapped.cast() },
            )
        }
    }
}

/// # Safety
///
/// The caller's promise.
pub(super) unsafe fn on_vulkan(vulkan: &cullis_vulkan, options: &ContextOptions) -> Result<Context> {
    arguments::reserved(vulkan.reserved, "vulkan")?;
    let [first_instance, debug_utils] = flags(vulkan.enabled.0, "vulkan.enabled")?;
    let loader = vulkan
        .get_instance_proc_addr
        .ok_or_else(|| error!(InvalidArgument, "vulkan.get_instance_proc_addr is null"))?;
    let allocator: Option<Box<dyn MemoryAllocator>> = match (vulkan.allocate, vulkan.free) {
        (Some(allocate), Some(free)) => Some(Box::new(Callbacks { allocate, free, user_data: vulkan.user_data })),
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
            growing: Default::default(),
        };
        Context::from_vulkan(desc, options)
    }
}

/// # Safety
///
/// It is null, or as its declaration says.
pub(super) unsafe fn to_commands<'a>(command_buffer: cullis_command_buffer) -> Commands<'a> {
    if command_buffer.is_null() {
        Commands::default()
    } else {
        // SAFETY: the caller's promise.
        unsafe { Commands::vulkan(vk::CommandBuffer::from_raw(command_buffer as u64)) }
    }
}
