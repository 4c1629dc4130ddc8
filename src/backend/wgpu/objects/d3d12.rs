//! Direct3D 12.

use super::*;
use std::mem::ManuallyDrop;
use wgpu_hal::{api::Dx12, dx12};
use windows_core::Interface;

fn hal_device(device: &wgpu::Device) -> Result<impl std::ops::Deref<Target = dx12::Device>> {
    // SAFETY: nothing is destroyed through it.
    unsafe { device.as_hal::<Dx12>() }.ok_or_else(no_objects)
}

/// # Safety
///
/// The object must be a live `T`.
unsafe fn add_reference<T: Interface>(object: Object) -> T {
    // SAFETY: the caller's promise. The host's own reference is not released.
    T::clone(&ManuallyDrop::new(unsafe { T::from_raw(object.as_ptr()) }))
}

pub fn device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<DeviceObjects> {
    // SAFETY: the pointer is only copied out.
    let queue = unsafe { queue.as_hal::<Dx12>() }.ok_or_else(no_objects)?.as_raw().as_raw();
    Ok(DeviceObjects { device: hal_device(device)?.raw_device().as_raw(), queue })
}

pub fn buffer(buffer: &wgpu::Buffer) -> Result<*mut c_void> {
    // SAFETY: the pointer is only copied out.
    unsafe { buffer.as_hal::<Dx12>().map(|hal| hal.raw_resource().as_raw()) }.ok_or_else(no_objects)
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
    Ok(unsafe {
        let buffer = dx12::Device::buffer_from_raw(add_reference(object), desc.size, None);
        device.create_buffer_from_hal::<Dx12>(buffer, desc)
    })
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
    let wgpu::TextureDescriptor { format, dimension, size, sample_count, .. } = *desc;
    // SAFETY: the caller's promise. wgpu only ever samples it, at which times it holds depth and is in this state.
    Ok(unsafe {
        let raw = dx12::Device::texture_from_raw(add_reference(object), format, dimension, size, 1, sample_count, None);
        device.create_texture_from_hal::<Dx12>(raw, desc, wgpu::TextureUses::RESOURCE, true)
    })
}
