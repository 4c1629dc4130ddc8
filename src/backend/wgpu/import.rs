//! How wgpu is told of a buffer or a depth image that the host made, on any graphics API.

use super::resources::image_descriptor;
use crate::{
    error::{Result, ensure, error},
    plan::DepthFormat,
};
use wgpu::{BufferUsages, TextureFormat as Format};

pub(super) fn buffer(size: u64) -> Result<wgpu::BufferDescriptor<'static>> {
    ensure!(size != 0, InvalidArgument, "size is 0");
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    Ok(wgpu::BufferDescriptor { label: Some("cullis import"), size, usage, mapped_at_creation: false })
}

pub(super) fn image(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: DepthFormat,
    stencil: bool,
    samples: u32,
) -> Result<wgpu::TextureDescriptor<'static>> {
    ensure!(
        matches!(samples, 0 | 1 | 2 | 4 | 8 | 16),
        InvalidArgument,
        "samples is {samples}; it must be 1, 2, 4, 8 or 16"
    );
    let format = match (format, stencil) {
        (DepthFormat::D32, false) => Format::Depth32Float,
        (DepthFormat::D32, true) => Format::Depth32FloatStencil8,
        (DepthFormat::D24, false) => Format::Depth24Plus,
        (DepthFormat::D24, true) => Format::Depth24PlusStencil8,
        (DepthFormat::D16, false) => Format::Depth16Unorm,
        (DepthFormat::R32F, false) => Format::R32Float,
        (format, true) => {
            return Err(error!(Unsupported, "format is {format:?} with stencil, which wgpu does not have"));
        }
    };
    image_descriptor(device, width, height, format, samples.max(1))
}
