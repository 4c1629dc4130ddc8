//! A context on the host's Vulkan device.

use crate::{
    api::{Context, ContextOptions},
    backend::vulkan::{Vulkan, VulkanDesc},
    error::Result,
};

impl Context {
    /// A context that records into command buffers of the host's Vulkan device.
    ///
    /// # Safety
    ///
    /// The handles must be valid and belong together, and outlive the context. No frame may be called finished before
    /// the GPU has finished it, or abandoned once any of it was submitted. When the context is dropped, the GPU must
    /// have finished every frame, or been lost.
    pub unsafe fn from_vulkan(desc: VulkanDesc<'_>, options: &ContextOptions) -> Result<Self> {
        // SAFETY: the caller's promise.
        Self::new(Box::new(unsafe { Vulkan::new(desc) }?), options)
    }
}
