//! Runs the library on Direct3D 12 under a host that draws on Vulkan.
//!
//! Each buffer and depth target that is lent has a twin on Direct3D 12. The twins get the host's contents before a
//! stage runs, and give theirs back after it. So every test holds Direct3D 12 to the very results that it asks of
//! Vulkan.

mod depth;
mod device;
mod replayer;
pub mod spy;

pub use cullis::windows::{Win32::Graphics::Direct3D12::*, core::Interface};
pub use depth::{DepthTexture, Drawing};
pub use device::{Device, List, transition};

use super::{Backend, Format, host};
use cullis::{
    BufferRange, Commands, Context, ContextOptions, D3d12Desc, Depth, HeapAllocator, ImageObject, ReplayDesc,
};
use replayer::Replayer;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Each with what the Direct3D 12 side is known to hold.
#[derive(Default)]
struct Twins {
    buffers: HashMap<u64, (host::Buffer, ID3D12Resource, Vec<u32>)>,
    /// The buffers that no stage writes.
    sources: HashSet<u64>,
    depths: HashMap<u64, (host::DepthTarget, DepthTexture, Vec<f32>)>,
}

/// Buffers of the library's, each with the host's copy. `None` once the stage has run.
type Copies = Arc<Mutex<Option<Vec<(ID3D12Resource, host::Buffer)>>>>;

pub struct Bridge {
    pub device: Device,
    backend: Backend,
    host_barriers: bool,
    twins: Mutex<Twins>,
    replayer: Mutex<Replayer>,
    /// What the newest stage owes the host.
    newest: Mutex<Copies>,
}

/// One stage, which runs when its recorder is submitted.
pub struct Stage {
    pub list: List,
    copies: Copies,
    spy: Option<spy::Spy>,
    has_ended: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On a device of the host's, with markers and timestamps.
pub fn context(device: &Device, options: &ContextOptions, allocator: Option<Box<dyn HeapAllocator>>) -> Context {
    let timestamp_frequency = device.timestamp_frequency();
    let desc = D3d12Desc { timestamp_frequency, markers: true, allocator, ..D3d12Desc::new(&device.raw) };
    // SAFETY: the tests lend live resources, and call a frame finished once they have waited for it.
    unsafe { Context::from_d3d12(desc, options) }.unwrap()
}

impl Bridge {
    pub fn open(backend: Backend, options: &ContextOptions) -> (Self, Context) {
        let (device, context) = match backend {
            Backend::OwnD3d12 => {
                let context = Context::open(&ContextOptions { own_d3d12: true, ..*options }).unwrap();
                // SAFETY: the objects are the context's.
                (unsafe { Device::wrap(context.device_objects().unwrap()) }, context)
            }
            Backend::ReplayD3d12 => {
                let (tuned_kernels, first_instance, standard_samples) = (true, true, true);
                let desc = ReplayDesc {
                    tuned_kernels,
                    first_instance,
                    standard_samples,
                    viewport_bits: 8,
                    subpixel_bits: 8,
                    ..Default::default()
                };
                (Device::open(), Context::for_replay(&desc, options).unwrap())
            }
            _ => {
                let device = Device::open();
                let context = context(&device, options, None);
                (device, context)
            }
        };
        let (twins, replayer, newest) = Default::default();
        (Self { device, backend, host_barriers: options.host_barriers, twins, replayer, newest }, context)
    }

    pub fn lend_buffer(&self, context: &Context, buffer: &host::Buffer) -> BufferRange {
        let twin = self.device.buffer(buffer.size(), D3D12_HEAP_TYPE_DEFAULT);
        let mut range = BufferRange { buffer: twin.as_raw() as u64, offset: 0, size: buffer.size() };
        if self.backend == Backend::OwnD3d12 {
            let object = std::ptr::NonNull::new(twin.as_raw()).unwrap();
            // SAFETY: it is of the context's device, and allows unordered access.
            range = unsafe { context.import_buffer_object(object, range.size) }.unwrap();
        }
        lock(&self.twins).buffers.insert(range.buffer, (buffer.clone(), twin, Vec::new()));
        range
    }

    /// `described` has all but the image.
    pub fn lend_depth(&self, context: &Context, target: &host::DepthTarget, format: Format, described: Depth) -> Depth {
        let twin = DepthTexture::new(&self.device, format, target.size(), target.samples());
        let mut depth = Depth { image: twin.view(), ..described };
        if self.backend == Backend::OwnD3d12 {
            let (Depth { width, height, format, samples, .. }, object) = (described, twin.raw.as_raw());
            let stencil = format == cullis::DepthFormat::D24;
            let image = ImageObject { object, width, height, format, stencil, samples, ..Default::default() };
            // SAFETY: it is as described, and rests where every shader can read it.
            depth = unsafe { context.import_image_object(&image) }.unwrap();
        }
        lock(&self.twins).depths.insert(depth.image, (target.clone(), twin, Vec::new()));
        depth
    }

    pub fn forget_buffer(&self, id: u64) {
        let twins = &mut *lock(&self.twins);
        twins.buffers.remove(&id);
        twins.sources.remove(&id);
    }

    pub fn note_source(&self, id: u64) {
        lock(&self.twins).sources.insert(id);
    }

    pub fn forget_depth(&self, id: u64) {
        lock(&self.twins).depths.remove(&id);
    }

    pub fn twin(&self, id: u64) -> ID3D12Resource {
        lock(&self.twins).buffers[&id].1.clone()
    }

    /// The resource behind a range from the scene.
    pub fn scene_resource(&self, context: &Context, range: BufferRange) -> ID3D12Resource {
        let raw = match self.backend {
            Backend::OwnD3d12 => context.buffer_object(range.buffer).unwrap(),
            Backend::ReplayD3d12 => return lock(&self.replayer).buffer(&self.device, context, range.buffer),
            _ => range.buffer as _,
        };
        // SAFETY: it is a resource that lasts for the open frame.
        unsafe { ID3D12Resource::from_raw_borrowed(&raw) }.unwrap().clone()
    }

    /// Has `copy` filled from a buffer of the scene's once the newest stage has run.
    pub fn copy_scene_buffer(&self, context: &Context, range: BufferRange, copy: &host::Buffer) {
        let source = self.scene_resource(context, range);
        match &mut *lock(&lock(&self.newest)) {
            Some(copies) => copies.push((source, copy.clone())),
            None => copy.write(0, &self.device.read(&source, copy.size())),
        }
    }

    /// On the library's own device the stage runs at once, so the host's work so far must have finished.
    pub fn begin_stage(&self, kind: D3D12_COMMAND_LIST_TYPE) -> Stage {
        if self.backend == Backend::OwnD3d12 {
            self.update_twins();
        }
        let (list, copies) = (self.device.list(kind), Arc::new(Mutex::new(Some(Vec::new()))));
        *lock(&self.newest) = copies.clone();
        let lent = Vec::from_iter(lock(&self.twins).buffers.values().map(|it| it.1.clone()));
        let spy = (self.backend == Backend::D3d12).then(|| spy::Spy::new(&list, lent, self.host_barriers));
        let twins = lock(&self.twins);
        spy.iter().for_each(|spy| twins.sources.iter().for_each(|id| spy.expect_read(&twins.buffers[id].1)));
        Stage { list, copies, spy, has_ended: false }
    }

    pub fn commands<'a>(&self, stage: &'a Stage) -> Commands<'a> {
        // SAFETY: the list is recording with the heap of depth views bound, and runs at most once.
        if self.backend == Backend::D3d12 { unsafe { Commands::d3d12(&stage.list.raw) } } else { Commands::default() }
    }

    /// Call it once the library has recorded the stage.
    pub fn end_stage(&self, context: &Context, stage: &mut Stage) {
        stage.spy.take().map(spy::Spy::finish);
        if !std::mem::replace(&mut stage.has_ended, true) && self.backend == Backend::ReplayD3d12 {
            let twins = lock(&self.twins);
            let lent = |id| twins.buffers[&id].1.clone();
            lock(&self.replayer).record(&self.device, context, &mut stage.list, lent);
        }
    }

    /// Runs a stage on what the host's resources now hold, and gives the host its results.
    pub fn run(&self, context: &Context, mut stage: Stage) {
        if self.backend != Backend::OwnD3d12 {
            self.update_twins();
        }
        let read_backs = std::mem::take(&mut stage.list.read_backs);
        self.device.run(stage.list);
        for (ticket, copy, size) in read_backs {
            context.deliver(ticket, bytemuck::cast_slice(&device::mapped(&copy, size))).unwrap();
        }
        for (buffer, twin, known) in lock(&self.twins).buffers.values_mut().filter(|it| !it.2.is_empty()) {
            let words = self.device.read(twin, buffer.size());
            if words != *known {
                buffer.write(0, &words);
                *known = words;
            }
        }
        for (source, copy) in lock(&stage.copies).take().unwrap() {
            copy.write(0, &self.device.read(&source, copy.size()));
        }
    }

    fn update_twins(&self) {
        let twins = &mut *lock(&self.twins);
        for (buffer, twin, known) in twins.buffers.values_mut() {
            let words = buffer.read();
            if words != *known {
                self.device.write(twin, &words);
                *known = words;
            }
        }
        for (target, twin, known) in twins.depths.values_mut() {
            let samples = target.read();
            if samples != *known {
                twin.write(&samples);
                *known = samples;
            }
        }
    }
}
