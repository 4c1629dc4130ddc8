//! Lends the library the host's device and command buffers.

use std::sync::Mutex;

use cullis::{Context, ContextOptions, Frame, Scene, VulkanDesc};
use cullis_test_host::{Commands, Gpu, vk};

use crate::{meter, options::Options, tally::Tally, timing};

static PIPELINES: Mutex<vk::PipelineCache> = Mutex::new(vk::PipelineCache::null());

/// While it lives, contexts share a pipeline cache, so that a run compiles each kernel once. It must outlive them, and
/// they must be of its device.
pub struct SharedPipelines<'a>(&'a Gpu);

impl<'a> SharedPipelines<'a> {
    pub fn new(gpu: &'a Gpu) -> Result<Self, vk::Result> {
        // SAFETY: the default info asks for an empty cache.
        let cache = unsafe { gpu.device().create_pipeline_cache(&vk::PipelineCacheCreateInfo::default(), None) }?;
        *PIPELINES.lock().expect("no panic") = cache;
        Ok(Self(gpu))
    }
}

impl Drop for SharedPipelines<'_> {
    fn drop(&mut self) {
        let cache = std::mem::take(&mut *PIPELINES.lock().expect("no panic"));
        // SAFETY: the contexts that used the cache are gone.
        unsafe { self.0.device().destroy_pipeline_cache(cache, None) };
    }
}

/// The caller keeps `gpu` for longer than the context.
pub fn open(gpu: &Gpu, options: &Options, allocator: Option<Tally>) -> cullis::Result<Context> {
    let handles = gpu.handles();
    let families = &[handles.queue_family];
    let desc = VulkanDesc {
        first_instance: handles.features.multi_draw,
        debug_utils: handles.features.debug_utils,
        pipeline_cache: *PIPELINES.lock().expect("no panic"),
        allocator: allocator.map(|tally| Box::new(tally) as _),
        ..VulkanDesc::new(
            handles.instance,
            handles.physical_device,
            handles.device,
            handles.get_instance_proc_addr,
            families,
        )
    };
    // SAFETY: `desc` is true of the device, which outlives the context.
    unsafe { Context::from_vulkan(desc, &self::options(options)) }
}

pub fn options(options: &Options) -> ContextOptions {
    let cell_threshold = if options.no_cells { u32::MAX } else { 0 };
    ContextOptions { plain_kernels: options.plain, cell_threshold, ..ContextOptions::default() }
}

/// `earlier` is the library's frames before the timer began to count. A host commits in every frame, whether or not it
/// has changed anything.
pub fn begin(
    context: &Context,
    scene: &Scene,
    frame: &timing::Frame,
    earlier: u64,
    timed: bool,
) -> cullis::Result<u64> {
    meter::library(|| {
        scene.commit()?;
        context.frames_finished(earlier + frame.finished)?;
        context.begin_frame(&Frame { number: earlier + frame.number, timed, ..Frame::default() })
    })
}

pub fn lend(commands: &mut Commands) -> cullis::Commands<'_> {
    // SAFETY: the command buffer is recording, outside a render pass. Every submission is waited for before the outputs
    // and the depth are dropped.
    unsafe { cullis::Commands::vulkan(commands.raw()) }
}

/// Commits the scene, and runs a frame that only uploads it. The wait for the GPU is not metered.
pub fn flush(gpu: &Gpu, context: &Context, scene: &Scene) -> cullis::Result<u64> {
    let record = |commands: &mut Commands| {
        scene.commit()?;
        let number = context.begin_frame(&Frame::default())?;
        scene.upload(lend(commands))?;
        context.end_frame().map(|()| number)
    };
    let number = gpu.run(|commands| meter::library(|| record(commands)))?;
    meter::library(|| context.frames_finished(number)).map(|()| number)
}
