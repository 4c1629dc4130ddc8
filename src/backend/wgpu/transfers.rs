//! Making, writing and reading the host's buffers and images on a wgpu device.

use super::{Gpu, resources::image_descriptor};
use crate::error::{Result, ensure, error};
use wgpu::{BufferUsages as Usage, util::DeviceExt};

impl Gpu {
    pub fn create_output_buffer(&self, size: u64) -> Result<wgpu::Buffer> {
        let usage = Usage::STORAGE | Usage::INDIRECT | Usage::INDEX | Usage::VERTEX | Usage::COPY_SRC | Usage::COPY_DST;
        let buffer = self.create_buffer(size, usage)?;
        // Left to itself, wgpu zeroes bytes when it first uses them, over what the host wrote through a native handle.
        self.submit(|encoder| encoder.clear_buffer(&buffer, 0, Some(size & !3)))?;
        Ok(buffer)
    }

    pub fn write(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        self.submit(|_| self.queue.write_buffer(buffer, offset, bytes))
    }

    /// Submits a copy of `size` bytes, for [`Gpu::finish_read`].
    pub fn begin_read(&self, buffer: &wgpu::Buffer, offset: u64, size: u64) -> Result<wgpu::Buffer> {
        let copy = self.create_buffer(size.max(4), Usage::MAP_READ | Usage::COPY_DST)?;
        self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, offset, &copy, 0, size))?;
        Ok(copy)
    }

    pub fn finish_read(&self, copy: &wgpu::Buffer, bytes: &mut [u8]) -> Result<()> {
        // Another thread's poll may be the one that runs the callback, so the wait alone is not enough.
        let (sender, receiver) = std::sync::mpsc::channel();
        self.scoped(|| copy.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result))))?;
        self.wait()?;
        let view = receiver.recv().ok().and_then(|result| result.ok()).and_then(|()| copy.get_mapped_range(..).ok());
        bytes.copy_from_slice(&view.ok_or_else(|| error!(Device, "the buffer could not be mapped"))?[..bytes.len()]);
        Ok(())
    }

    pub fn create_image(&self, width: u32, height: u32, values: &[f32]) -> Result<wgpu::Texture> {
        let desc = image_descriptor(&self.device, width, height, wgpu::TextureFormat::R32Float, 1)?;
        let count = width as usize * height as usize;
        ensure!(values.len() == count, InvalidArgument, "values holds {}; {width} x {height} is {count}", values.len());
        let bytes = bytemuck::cast_slice(values);
        self.scoped(|| self.device.create_texture_with_data(&self.queue, &desc, Default::default(), bytes))
    }

    fn submit(&self, encode: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.scoped(|| {
            let mut encoder = self.new_encoder();
            encode(&mut encoder);
            self.queue.submit([encoder.finish()]);
        })
    }
}
