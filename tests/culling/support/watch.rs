//! A context on the host's device whose Vulkan calls and memory are counted, for the thread that made it.

use super::{host::*, *};
use cullis::{Allocation, Context, ContextOptions, MemoryAllocator, MemoryRequest, VulkanDesc};
use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::mem::transmute;
use vk::Handle;

#[derive(Default)]
pub struct Watch {
    pub pipelines: u32,
    /// Each label's command buffer and name. An end has no name.
    pub labels: Vec<(vk::CommandBuffer, String)>,
    /// Requests to [`Allocator`], granted or not.
    pub requests: u32,
    /// Of all those requests.
    pub bytes: u64,
    pub live: Vec<u64>,
    /// Of each of those.
    pub live_sizes: Vec<u64>,
    /// Kernels with workgroups of 256 do nothing, as on a driver that has got them wrong.
    pub drops_wide_dispatches: bool,
    is_wide: bool,
    wide: Vec<vk::Pipeline>,
    /// The request to refuse, counted from 1.
    pub refuse: u32,
    real: Option<Real>,
}

#[derive(Clone, Copy)]
struct Real {
    instance_function: vk::PFN_vkGetInstanceProcAddr,
    device_function: vk::PFN_vkGetDeviceProcAddr,
    create_pipelines: vk::PFN_vkCreateComputePipelines,
    create_module: vk::PFN_vkCreateShaderModule,
    bind_pipeline: vk::PFN_vkCmdBindPipeline,
    dispatch: vk::PFN_vkCmdDispatch,
}

thread_local!(static WATCH: RefCell<Watch> = RefCell::default());

pub fn watch<T>(look: impl FnOnce(&mut Watch) -> T) -> T {
    WATCH.with_borrow_mut(look)
}

/// What [`Allocator`] has given and not got back.
pub fn device_bytes() -> u64 {
    watch(|watch| watch.live_sizes.iter().sum())
}

fn real() -> Real {
    watch(|watch| watch.real.unwrap())
}

/// Runs `test` on a new Vulkan device for each kind of kernel, with [`Allocator`], which must get all its memory back.
pub fn each_watched(check_plans: bool, test: impl Fn(&mut Rig, &dyn Fn(&mut Rig))) {
    for plain_kernels in [false, true] {
        let options = ContextOptions { plain_kernels, check_plans, ..ContextOptions::default() };
        let renew = |rig: &mut Rig| rig.context = counted(&rig.gpu, &options);
        let mut rig = Rig::open(Backend::Vulkan, Setup::default());
        renew(&mut rig);
        test(&mut rig, &renew);
        rig.gpu.assert_clean();
        drop(rig);
        assert_eq!(watch(std::mem::take).live, []);
    }
}

/// As [`context`], with [`Allocator`].
pub fn counted(gpu: &Gpu, options: &ContextOptions) -> Context {
    context(gpu, options, Some(Box::new(Allocator(gpu.clone()))))
}

/// Its labels go to the watch and no further. It must be dropped before `gpu`'s device.
pub fn context(gpu: &Gpu, options: &ContextOptions, allocator: Option<Box<dyn MemoryAllocator>>) -> Context {
    let handles = gpu.handles();
    let real = Real {
        instance_function: handles.get_instance_proc_addr,
        device_function: gpu.instance().fp_v1_0().get_device_proc_addr,
        create_pipelines: gpu.device().fp_v1_0().create_compute_pipelines,
        create_module: gpu.device().fp_v1_0().create_shader_module,
        bind_pipeline: gpu.device().fp_v1_0().cmd_bind_pipeline,
        dispatch: gpu.device().fp_v1_0().cmd_dispatch,
    };
    watch(|watch| watch.real = Some(real));
    let families = &[handles.queue_family];
    let desc = VulkanDesc {
        debug_utils: true,
        allocator,
        ..VulkanDesc::new(handles.instance, handles.physical_device, handles.device, instance_function, families)
    };
    // SAFETY: the handles are the device's, which the caller's rig keeps for longer.
    unsafe { Context::from_vulkan(desc, options) }.unwrap()
}

unsafe extern "system" fn instance_function(instance: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the name is a C string, and each function has the signature that its name implies.
    unsafe {
        let function = match CStr::from_ptr(name).to_bytes() {
            b"vkGetDeviceProcAddr" => device_function as *const (),
            b"vkCmdBeginDebugUtilsLabelEXT" => begin_label as *const (),
            b"vkCmdEndDebugUtilsLabelEXT" => end_label as *const (),
            _ => return (real().instance_function)(instance, name),
        };
        transmute::<*const (), vk::PFN_vkVoidFunction>(function)
    }
}

unsafe extern "system" fn device_function(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: as above.
    unsafe {
        let function = match CStr::from_ptr(name).to_bytes() {
            b"vkCreateComputePipelines" => create_pipelines as *const (),
            b"vkCreateShaderModule" => create_module as *const (),
            b"vkCmdBindPipeline" => bind_pipeline as *const (),
            b"vkCmdDispatch" => dispatch as *const (),
            _ => return (real().device_function)(device, name),
        };
        transmute::<*const (), vk::PFN_vkVoidFunction>(function)
    }
}

unsafe extern "system" fn create_pipelines(
    device: vk::Device,
    cache: vk::PipelineCache,
    count: u32,
    infos: *const vk::ComputePipelineCreateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    pipelines: *mut vk::Pipeline,
) -> vk::Result {
    watch(|watch| watch.pipelines += count);
    // SAFETY: the caller's arguments, unchanged.
    unsafe {
        let result = (real().create_pipelines)(device, cache, count, infos, callbacks, pipelines);
        watch(|watch| watch.wide.extend(watch.is_wide.then_some(*pipelines)));
        result
    }
}

unsafe extern "system" fn create_module(
    device: vk::Device,
    info: *const vk::ShaderModuleCreateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    module: *mut vk::ShaderModule,
) -> vk::Result {
    // SAFETY: Vulkan requires that much code, and the arguments go on unchanged.
    unsafe {
        let code = std::slice::from_raw_parts((*info).p_code, (*info).code_size / 4);
        // OpExecutionMode, with a LocalSize of 256.
        watch(|watch| watch.is_wide = code.windows(4).any(|it| matches!(it, [0x0006_0010, _, 17, 256])));
        (real().create_module)(device, info, callbacks, module)
    }
}

unsafe extern "system" fn bind_pipeline(commands: vk::CommandBuffer, point: vk::PipelineBindPoint, raw: vk::Pipeline) {
    watch(|watch| watch.is_wide = watch.wide.contains(&raw));
    // SAFETY: the caller's arguments, unchanged.
    unsafe { (real().bind_pipeline)(commands, point, raw) }
}

unsafe extern "system" fn dispatch(commands: vk::CommandBuffer, x: u32, y: u32, z: u32) {
    if !watch(|watch| watch.is_wide && watch.drops_wide_dispatches) {
        // SAFETY: as above.
        unsafe { (real().dispatch)(commands, x, y, z) }
    }
}

unsafe extern "system" fn begin_label(commands: vk::CommandBuffer, label: *const vk::DebugUtilsLabelEXT<'_>) {
    // SAFETY: Vulkan requires a valid label with a name.
    let name = unsafe { CStr::from_ptr((*label).p_label_name) };
    heap::uncounted(|| watch(|watch| watch.labels.push((commands, name.to_string_lossy().into()))));
}

unsafe extern "system" fn end_label(commands: vk::CommandBuffer) {
    heap::uncounted(|| watch(|watch| watch.labels.push((commands, String::new()))));
}

/// Gives each request memory of its own, at an offset.
struct Allocator(Gpu);

// SAFETY: each allocation has a memory object to itself, of the type asked for, mapped if that was asked for.
unsafe impl MemoryAllocator for Allocator {
    fn allocate(&mut self, request: &MemoryRequest) -> Option<Allocation> {
        assert!(request.memory_type_bits >> request.memory_type & 1 != 0);
        watch(|watch| (watch.requests, watch.bytes) = (watch.requests + 1, watch.bytes + request.size));
        if watch(|watch| watch.requests == watch.refuse) {
            return None;
        }
        let (device, offset) = (self.0.device(), request.alignment.max(256));
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(offset + request.size)
            .memory_type_index(request.memory_type);
        // SAFETY: the type is the device's, and is host-visible if a mapping is asked for.
        let (memory, mapped) = unsafe {
            let memory = device.allocate_memory(&info, None).unwrap();
            let map = || device.map_memory(memory, offset, request.size, vk::MemoryMapFlags::empty()).unwrap().cast();
            (memory, if request.mapped { map() } else { std::ptr::null_mut() })
        };
        watch(|watch| (watch.live.push(memory.as_raw()), watch.live_sizes.push(request.size)));
        Some(Allocation { memory, offset, mapped, handle: memory.as_raw() })
    }

    fn free(&mut self, allocation: &Allocation) {
        let at = watch(|watch| watch.live.iter().position(|&it| it == allocation.handle)).unwrap();
        watch(|watch| (watch.live.swap_remove(at), watch.live_sizes.swap_remove(at)));
        // SAFETY: the memory is live, and the library says that the GPU has finished with it.
        unsafe { self.0.device().free_memory(allocation.memory, None) };
    }
}
