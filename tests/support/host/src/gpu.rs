//! The handle from which everything else is made.

use std::sync::Arc;

use ash::vk;

use crate::device::{Device, Features, ForeignDevice, Queue};
use crate::instance::Instance;
use crate::shader::PipelineCache;

/// How to open a device. The default is Vulkan 1.1 with nothing enabled, and no layer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Load the validation layer, with synchronization validation.
    pub validation: bool,
    /// Enabled where the device has them; [`Gpu::features`] tells which it had.
    pub features: Features,
}

impl Options {
    /// Nothing enabled, under validation: what most tests want.
    pub fn validated() -> Self {
        Self { validation: true, ..Self::default() }
    }
}

/// A Vulkan device and its queues. Clones share it, also between threads.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) pipelines: Arc<PipelineCache>,
    pub(crate) device: Arc<Device>,
}

impl Gpu {
    /// Opens the best device, a discrete GPU first. Panics with the reason if there is none.
    pub fn open(options: Options) -> Self {
        Self::try_open(options).unwrap_or_else(|reason| panic!("{reason}"))
    }

    /// As [`Gpu::open`], but returns the reason.
    pub fn try_open(options: Options) -> Result<Self, String> {
        let instance = Instance::open(options.validation, options.features.debug_utils)?;
        Ok(Self { pipelines: Arc::default(), device: Arc::new(Device::open(instance, options.features)?) })
    }

    /// Works on a device that someone else owns, and never destroys it. No validation messages are collected.
    ///
    /// # Safety
    ///
    /// The handles are valid, belong together, are of Vulkan 1.1 or later, and outlive everything made from the result.
    /// The owner does not use the queue while this crate submits to it.
    pub unsafe fn wrap(foreign: &ForeignDevice) -> Self {
        // SAFETY: the caller's contract is the same.
        Self { pipelines: Arc::default(), device: Arc::new(unsafe { Device::wrap(foreign) }) }
    }

    /// The raw handles and the graphics queue, as a host would lend them.
    pub fn handles(&self) -> ForeignDevice {
        ForeignDevice {
            get_instance_proc_addr: self.device.instance.entry.static_fn().get_instance_proc_addr,
            instance: self.instance().handle(),
            physical_device: self.device.physical,
            device: self.device().handle(),
            queue: *crate::instance::lock(&self.device.queues[Queue::Graphics as usize]),
            queue_family: self.queue_family(Queue::Graphics),
            features: self.features(),
        }
    }

    pub fn instance(&self) -> &ash::Instance {
        &self.device.instance.raw
    }

    pub fn device(&self) -> &ash::Device {
        &self.device.raw
    }

    pub fn queue_family(&self, queue: Queue) -> u32 {
        *self.device.families.get(queue as usize).expect("the device has no compute-only queue")
    }

    /// What is enabled.
    pub fn features(&self) -> Features {
        self.device.features
    }

    pub fn properties(&self) -> &vk::PhysicalDeviceProperties {
        &self.device.properties
    }

    pub fn memory_properties(&self) -> &vk::PhysicalDeviceMemoryProperties {
        &self.device.memory
    }

    /// The first memory type among `type_bits` that has all of `flags`.
    pub fn memory_type(&self, type_bits: u32, flags: vk::MemoryPropertyFlags) -> Option<u32> {
        let types = self.device.memory.memory_types_as_slice().iter().zip(0..);
        let mut fitting =
            types.filter(|(kind, index)| type_bits >> index & 1 != 0 && kind.property_flags.contains(flags));
        fitting.next().map(|(_, index)| index)
    }

    pub fn name(&self) -> String {
        self.properties().device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether the layer is listening. A control that must trip it has nothing to assert when it is not.
    pub fn validates(&self) -> bool {
        self.device.instance.validates()
    }

    /// The layer's warnings and errors since the last call, each starting with its id, such as `SYNC-HAZARD-`.
    pub fn take_messages(&self) -> Vec<String> {
        self.device.instance.take_messages()
    }

    /// Panics with the layer's messages, if there are any.
    #[track_caller]
    pub fn assert_clean(&self) {
        let messages = self.take_messages();
        assert!(messages.is_empty(), "validation failed:\n{}", messages.join("\n"));
    }
}
