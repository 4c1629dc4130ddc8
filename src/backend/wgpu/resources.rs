//! The buffers and images of a wgpu context, and the ids by which the host names them.

use super::Gpu;
use crate::{
    error::{Result, ensure, error},
    ids::Table,
    limits::MAX_DEPTH_SIZE,
    plan::{BufferId, BufferRange, Depth, DepthFormat},
};
use std::{
    cell::Cell,
    collections::{HashMap, VecDeque},
};
use wgpu::{BufferUsages as Usage, TextureFormat as Format};

struct Buffer {
    raw: wgpu::Buffer,
    /// The library's: the host may read it, but not write or remove it.
    is_owned: bool,
}

pub(crate) struct Resources {
    buffers: Table<Buffer>,
    /// Each one's handle, and whether the host was given it.
    owned: HashMap<BufferId, (u64, Cell<bool>)>,
    /// Released buffers that the host may still be reading, each with the last frame in which it could. Oldest first.
    released: VecDeque<(u64, wgpu::Buffer)>,
    images: Table<(wgpu::TextureView, Depth)>,
}

impl Default for Resources {
    fn default() -> Self {
        Self {
            buffers: Table::new("buffer"),
            owned: HashMap::new(),
            released: VecDeque::new(),
            images: Table::new("image"),
        }
    }
}

impl Resources {
    pub fn create_owned(&mut self, gpu: &Gpu, id: BufferId, size: u64) -> Result<()> {
        let raw = gpu.create_buffer(size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)?;
        self.owned.insert(id, (self.buffers.insert(Buffer { raw, is_owned: true }), Cell::new(false)));
        Ok(())
    }

    /// wgpu keeps the buffer for as long as its own commands use it, but knows nothing of a host's native ones.
    pub fn release(&mut self, id: BufferId, newest_frame: u64) {
        let Some((handle, is_lent)) = self.owned.remove(&id) else { return };
        let lent = self.buffers.remove(handle).ok().filter(|_| is_lent.get());
        self.released.extend(lent.map(|buffer| (newest_frame, buffer.raw)));
    }

    /// The library's work of `frame` is done. The host's work of earlier frames was ahead of it in the queue.
    pub fn retire(&mut self, frame: u64) {
        while self.released.pop_front_if(|(last, _)| *last < frame).is_some() {}
    }

    pub fn lend(&self, id: BufferId) -> u64 {
        let (handle, is_lent) = &self.owned[&id];
        is_lent.set(true);
        *handle
    }

    pub fn handle_of(&self, id: BufferId) -> u64 {
        self.owned[&id].0
    }

    pub fn buffer(&self, handle: u64) -> Result<&wgpu::Buffer> {
        Ok(&self.buffers.get(handle).map_err(|error| error.about("buffer"))?.raw)
    }

    pub fn image(&self, handle: u64) -> Result<&wgpu::TextureView> {
        Ok(&self.images.get(handle).map_err(|error| error.about("depth.image"))?.0)
    }

    pub fn add_buffer(&mut self, buffer: &wgpu::Buffer) -> BufferRange {
        let id = self.buffers.insert(Buffer { raw: buffer.clone(), is_owned: false });
        BufferRange { buffer: id, offset: 0, size: buffer.size() }
    }

    pub fn destroy_buffer(&mut self, buffer: u64) -> Result<()> {
        self.range(&BufferRange { buffer, offset: 0, size: 0 }, Usage::empty())?;
        self.buffers.remove(buffer).map(drop)
    }

    pub fn add_image(&mut self, gpu: &Gpu, texture: &wgpu::Texture, layer: u32) -> Result<Depth> {
        let format = match texture.format() {
            Format::Depth32Float | Format::Depth32FloatStencil8 => DepthFormat::D32,
            Format::Depth24Plus | Format::Depth24PlusStencil8 => DepthFormat::D24,
            Format::Depth16Unorm => DepthFormat::D16,
            Format::R32Float => DepthFormat::R32F,
            other => {
                return Err(error!(InvalidArgument, "texture has the format {other:?}; it must be depth or R32Float"));
            }
        };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        ensure!(texture.usage().contains(usage), InvalidArgument, "texture was made without TEXTURE_BINDING usage");
        let layers = texture.depth_or_array_layers();
        ensure!(layer < layers, InvalidArgument, "layer is {layer}; the texture has {layers}");
        let desc = wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(usage),
            aspect: if format == DepthFormat::R32F { wgpu::TextureAspect::All } else { wgpu::TextureAspect::DepthOnly },
            mip_level_count: Some(1),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        };
        let depth = Depth {
            width: texture.width(),
            height: texture.height(),
            format,
            samples: texture.sample_count(),
            ..Depth::default()
        };
        let view = gpu.scoped(|| texture.create_view(&desc))?;
        Ok(Depth { image: self.images.insert((view, depth)), ..depth })
    }

    pub fn destroy_image(&mut self, image: u64) -> Result<()> {
        self.images.remove(image).map(drop).map_err(|error| error.about("image"))
    }

    pub fn check_output(&self, range: &BufferRange) -> Result<()> {
        self.range(range, Usage::STORAGE).map(drop).map_err(|error| error.about("."))
    }

    pub fn check_depth(&self, depth: &Depth) -> Result<()> {
        let (_, actual) = self.images.get(depth.image).map_err(|error| error.about("depth.image"))?;
        let shape = |it: &Depth| (it.width, it.height, it.format, it.samples.max(1));
        ensure!(
            shape(depth) == shape(actual),
            InvalidArgument,
            "depth has the width, height, format and samples {:?}, but its image has {:?}",
            shape(depth),
            shape(actual)
        );
        Ok(())
    }

    /// The buffer of a range that is to be used as `usage` says.
    fn range(&self, &BufferRange { buffer, offset, size }: &BufferRange, usage: Usage) -> Result<&wgpu::Buffer> {
        let Buffer { raw, is_owned } = self.buffers.get(buffer).map_err(|error| error.about("buffer"))?;
        ensure!(
            !is_owned || usage == Usage::COPY_SRC,
            InvalidArgument,
            "buffer is the library's, and may only be read"
        );
        ensure!(raw.usage().contains(usage), InvalidArgument, "buffer was made without {usage:?}");
        ensure!(offset % 4 == 0, InvalidArgument, "offset is {offset}; it must be a multiple of 4");
        ensure!(
            offset.checked_add(size).is_some_and(|end| end <= raw.size()),
            InvalidArgument,
            "size is {size} from offset {offset}, but the buffer holds {} bytes",
            raw.size()
        );
        Ok(raw)
    }

    pub fn transfer(&self, buffer: u64, offset: u64, size: usize, usage: Usage) -> Result<&wgpu::Buffer> {
        ensure!(size.is_multiple_of(4), InvalidArgument, "size is {size}; it must be a multiple of 4");
        self.range(&BufferRange { buffer, offset, size: size as u64 }, usage)
    }
}

pub(super) fn image_descriptor(
    device: &wgpu::Device,
    width: u32,
    height: u32,
    format: Format,
    sample_count: u32,
) -> Result<wgpu::TextureDescriptor<'static>> {
    let limit = MAX_DEPTH_SIZE.min(device.limits().max_texture_dimension_2d);
    ensure!(width != 0 && height != 0, InvalidArgument, "width and height are {width} and {height}; neither may be 0");
    ensure!(
        width <= limit && height <= limit,
        Limit,
        "width and height are {width} and {height}; the limit is {limit}"
    );
    Ok(wgpu::TextureDescriptor {
        label: Some("cullis"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        texture_binding_view_dimension: None,
        view_formats: &[],
    })
}
