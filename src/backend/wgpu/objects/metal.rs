//! Metal.

use super::*;
use objc2::{Message, rc::Retained};
use objc2_metal::MTLTextureType;
use wgpu_hal::{CopyExtent, api::Metal, metal};

fn hal_device(device: &wgpu::Device) -> Result<impl std::ops::Deref<Target = metal::Device>> {
    // SAFETY: nothing is destroyed through it.
    unsafe { device.as_hal::<Metal>() }.ok_or_else(no_objects)
}

/// # Safety
///
/// The object must be a live `T`.
unsafe fn add_reference<T: Message>(object: Object) -> Retained<T> {
    // SAFETY: the caller's promise.
    unsafe { object.cast::<T>().as_ref() }.retain()
}

fn id<T: Message>(object: &T) -> *mut c_void {
    NonNull::from(object).as_ptr().cast()
}

pub fn device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<DeviceObjects> {
    // SAFETY: the pointer is only copied out.
    let queue = id(unsafe { queue.as_hal::<Metal>() }.ok_or_else(no_objects)?.as_raw());
    Ok(DeviceObjects { device: id(&**hal_device(device)?.raw_device()), queue })
}

pub fn buffer(buffer: &wgpu::Buffer) -> Result<*mut c_void> {
    // SAFETY: the pointer is only copied out.
    unsafe { buffer.as_hal::<Metal>() }.map(|hal| id(hal.raw_handle())).ok_or_else(no_objects)
}

/// # Safety
///
/// As for [`Context::import_buffer_object`].
pub unsafe fn import_buffer(
    device: &wgpu::Device,
    object: Object,
    desc: &wgpu::BufferDescriptor<'_>,
) -> Result<wgpu::Buffer> {
    hal_device(device)?;
    // SAFETY: the caller's promise. wgpu releases only the reference that is added here.
    Ok(unsafe { device.create_buffer_from_hal::<Metal>(metal::Device::buffer_from_raw(add_reference(object)), desc) })
}

/// # Safety
///
/// As for [`Context::import_image_object`].
pub unsafe fn import_image(
    device: &wgpu::Device,
    object: Object,
    desc: &wgpu::TextureDescriptor<'_>,
) -> Result<wgpu::Texture> {
    hal_device(device)?;
    let kind = if desc.sample_count > 1 { MTLTextureType::Type2DMultisample } else { MTLTextureType::Type2D };
    let size = CopyExtent { width: desc.size.width, height: desc.size.height, depth: 1 };
    // SAFETY: the caller's promise. wgpu only ever samples it, at which times it holds depth.
    Ok(unsafe {
        let raw = metal::Device::texture_from_raw(add_reference(object), desc.format, kind, 1, 1, size, None);
        device.create_texture_from_hal::<Metal>(raw, desc, wgpu::TextureUses::RESOURCE, true)
    })
}
