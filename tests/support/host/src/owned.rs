//! Vulkan objects that destroy themselves.

use std::sync::Arc;

use ash::{prelude::VkResult, vk};

use crate::{Gpu, device::Device};

pub(crate) trait Object: Copy + std::fmt::Debug {
    /// # Safety
    ///
    /// `self` belongs to `device`, and nothing uses it any more.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! objects {
    ($($object:ident: $destroy:ident,)*) => {$(
        impl Object for vk::$object {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's contract is Vulkan's.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

objects! {
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    DeviceMemory: free_memory,
    Fence: destroy_fence,
    Framebuffer: destroy_framebuffer,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    RenderPass: destroy_render_pass,
    Sampler: destroy_sampler,
    ShaderModule: destroy_shader_module,
}

pub(crate) struct Owned<T: Object> {
    pub raw: T,
    device: Arc<Device>,
}

impl<T: Object> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: a command buffer holds what it uses until it has finished, so this object is idle.
        unsafe { self.raw.destroy(&self.device.raw) }
    }
}

impl Gpu {
    /// Takes charge of an object that was just created on this device.
    #[track_caller]
    pub(crate) fn own<T: Object>(&self, created: VkResult<T>) -> Owned<T> {
        Owned { raw: created.expect("cannot create a Vulkan object"), device: self.device.clone() }
    }

    /// Memory of the first kind in `preferences` that suits `needs`.
    pub(crate) fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        preferences: &[vk::MemoryPropertyFlags],
    ) -> Owned<vk::DeviceMemory> {
        let kind = preferences.iter().find_map(|&flags| self.memory_type(needs.memory_type_bits, flags));
        let kind = kind.expect("no suitable memory type");
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
        // SAFETY: the type is one of the device's.
        self.own(unsafe { self.device().allocate_memory(&info, None) })
    }
}
