//! A context, and a host on the same device.

use super::{Features, Lending, Replayer, host};
use cullis::{Context, ContextOptions, MemoryAllocator, VulkanDesc};
use host::{ForeignDevice, Gpu, Queue};
use std::sync::{
    Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, Ordering},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Recording into the host's command buffers, on a Vulkan 1.1 device under the validation layer.
    Vulkan,
    /// The library's own wgpu device, with the host's buffers and depth imported.
    Own,
    /// No device of the library's: a [`Replayer`] runs its steps on a device like the first.
    Replay,
    /// Recording into Direct3D 12 command lists. The host stays on Vulkan, behind a bridge.
    #[cfg(windows)]
    D3d12,
    /// The library's own device on Direct3D 12, behind the same.
    #[cfg(windows)]
    OwnD3d12,
    /// Replay on Direct3D 12 with Unity's kernels, behind the same.
    #[cfg(windows)]
    ReplayD3d12,
}

impl Backend {
    pub const NAMED: &[(&str, Self)] = &[
        ("vulkan", Self::Vulkan),
        ("own", Self::Own),
        ("replay", Self::Replay),
        #[cfg(windows)]
        ("d3d12", Self::D3d12),
        #[cfg(windows)]
        ("own-d3d12", Self::OwnD3d12),
        #[cfg(windows)]
        ("replay-d3d12", Self::ReplayD3d12),
    ];

    fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, backend)| *backend == self).unwrap().0
    }

    /// Each stage is submitted as it is recorded.
    pub fn is_own(self) -> bool {
        self.name().starts_with("own")
    }

    pub fn is_replay(self) -> bool {
        self.name().starts_with("replay")
    }

    pub fn is_d3d12(self) -> bool {
        self.name().ends_with("d3d12")
    }
}

/// What a test needs beyond the defaults.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// `check_plans` is always set.
    pub options: ContextOptions,
    /// For the host's device. `multi_draw` includes `firstInstance`. The library's own device has what wgpu enabled.
    pub features: Features,
    /// Runs on [`Backend::Replay`] too.
    pub replayed: bool,
}

impl Setup {
    fn context_options(&self) -> ContextOptions {
        let asked = std::env::var("CULLIS_TEST_CELLS").map_or(0, |slots| slots.parse().unwrap());
        let cell_threshold = if self.options.cell_threshold == 0 { asked } else { self.options.cell_threshold };
        ContextOptions { check_plans: true, cell_threshold, ..self.options }
    }
}

pub struct Rig {
    pub gpu: Gpu,
    pub context: Context,
    pub backend: Backend,
    /// What a [`Viewer`](super::Viewer) lends at first, and whether one has asked.
    pub(super) lending: (Lending, AtomicBool),
    pub(super) replayer: Option<Mutex<Replayer>>,
    #[cfg(windows)]
    pub bridge: Option<super::d3d12::Bridge>,
    /// Whoever owns the device must go last.
    _owner: Option<Gpu>,
}

pub fn without_a_device(options: ContextOptions) -> Context {
    Context::for_replay(&cullis::ReplayDesc::default(), &options).unwrap()
}

/// Some drivers fail when devices are opened at the same moment.
fn one_at_a_time() -> MutexGuard<'static, ()> {
    static OPENING: Mutex<()> = Mutex::new(());
    OPENING.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Rig {
    /// A new device and context, which compiles its own pipelines. [`each_rig`](super::each_rig) is far cheaper.
    pub fn open(backend: Backend, setup: Setup) -> Self {
        match backend {
            Backend::Vulkan => Self::with_allocator(setup, |_| None),
            Backend::Own => Self::own(setup),
            Backend::Replay => Self::replay(setup),
            #[cfg(windows)]
            _ => {
                let _turn = one_at_a_time();
                let gpu = Gpu::open(host::Options { validation: true, features: setup.features });
                let (bridge, context) = super::d3d12::Bridge::open(backend, &setup.context_options());
                Self { bridge: Some(bridge), ..Self::new(gpu, context, backend) }
            }
        }
    }

    fn new(gpu: Gpu, context: Context, backend: Backend) -> Self {
        Self {
            gpu,
            context,
            backend,
            lending: (Lending::Phases, AtomicBool::new(false)),
            replayer: None,
            #[cfg(windows)]
            bridge: None,
            _owner: None,
        }
    }

    /// As [`Rig::open`] for [`Backend::Vulkan`], with the host's allocator.
    pub fn with_allocator(setup: Setup, allocator: impl FnOnce(&Gpu) -> Option<Box<dyn MemoryAllocator>>) -> Self {
        let _turn = one_at_a_time();
        let gpu = Gpu::open(host::Options { validation: true, features: setup.features });
        let handles = gpu.handles();
        let mut queue_families = vec![handles.queue_family];
        queue_families.extend(handles.features.compute_queue.then(|| gpu.queue_family(Queue::Compute)));
        let desc = VulkanDesc {
            first_instance: handles.features.multi_draw,
            debug_utils: handles.features.debug_utils,
            allocator: allocator(&gpu),
            ..VulkanDesc::new(
                handles.instance,
                handles.physical_device,
                handles.device,
                handles.get_instance_proc_addr,
                &queue_families,
            )
        };
        // SAFETY: the handles are the device's, which `_owner` keeps until the context has gone.
        let context = unsafe { Context::from_vulkan(desc, &setup.context_options()) };
        Self { _owner: Some(gpu.clone()), ..Self::new(gpu, context.unwrap(), Backend::Vulkan) }
    }

    fn own(setup: Setup) -> Self {
        let _turn = one_at_a_time();
        let context = Context::open(&setup.context_options()).unwrap();
        let (native, enabled) = (context.native_device().unwrap(), context.wgpu_device().unwrap().0.features());
        let foreign = ForeignDevice {
            get_instance_proc_addr: native.get_instance_proc_addr,
            instance: native.instance,
            physical_device: native.physical_device,
            device: native.device,
            queue: native.queue,
            queue_family: native.queue_family,
            features: Features {
                multi_draw: context.info().first_instance,
                draw_count: enabled.contains(cullis::wgpu::Features::MULTI_DRAW_INDIRECT_COUNT),
                ..Features::default()
            },
        };
        // SAFETY: the handles are the context's, which is dropped after `gpu`. One thread records at a time.
        Self::new(unsafe { Gpu::wrap(&foreign) }, context, Backend::Own)
    }

    fn replay(setup: Setup) -> Self {
        let _turn = one_at_a_time();
        let gpu = Gpu::open(host::Options { validation: true, features: setup.features });
        let context = replay_context(&gpu, setup);
        let replayer = Some(Mutex::new(Replayer::new(&gpu)));
        Self { replayer, ..Self::new(gpu, context, Backend::Replay) }
    }

    /// Gives a rig of [`Backend::Replay`] a new context.
    pub fn replay_anew(&mut self, setup: Setup) {
        self.context = replay_context(&self.gpu, setup);
        self.replayer().restart();
    }

    pub fn lending(&self) -> Lending {
        self.lending.1.store(true, Ordering::Relaxed);
        self.lending.0
    }

    #[cfg(windows)]
    pub fn bridge(&self) -> &super::d3d12::Bridge {
        self.bridge.as_ref().expect("the rig is not on Direct3D 12")
    }

    /// Of [`Backend::Replay`].
    pub fn replayer(&self) -> MutexGuard<'_, Replayer> {
        self.replayer.as_ref().expect("the rig does not replay").lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn replay_context(gpu: &Gpu, setup: Setup) -> Context {
    Context::for_replay(&super::replayer::describe(gpu), &setup.context_options()).unwrap()
}
