//! The pyramid pass, which builds a Hi-Z pyramid from the host's depth.

use super::common::{Conditions, Planner, Shader, Size};
use crate::{
    error::Result,
    gpu::{NONE, Projection, PyramidConstants, TILE_LEVEL},
    plan::{ALIGNMENT, Bindings, Depth, Region, Role},
    view::{CheckedCamera, PixelRect, PyramidRoom},
};

/// Threads a side in a workgroup of the plain kernels.
const PLAIN_SIDE: u32 = 8;

/// A view's pyramids, one for each camera, which are all its history.
#[derive(Debug, Default)]
pub struct PyramidPass {
    pub buffer: Option<Region>,
    pub room: PyramidRoom,
    layers: Vec<Layer>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Layer {
    /// What it was built for, while its contents are good.
    built: Option<(Projection, PixelRect)>,
    /// Which copy of the upper levels is current, and whether the other has been reset.
    copy: u32,
    other_is_reset: bool,
}

/// Where a pyramid's depth is.
pub trait DepthSource {
    fn depth(&self) -> &Depth;

    /// Rows of floats, in place of the image.
    fn buffer(&self) -> Option<Region> {
        None
    }
}

impl DepthSource for Depth {
    fn depth(&self) -> &Depth {
        self
    }
}

impl PyramidPass {
    pub fn with_room(size: [u32; 2]) -> Self {
        Self { room: PyramidRoom::default().holding(size), ..Self::default() }
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.buffer, self.room) = (other.buffer, other.room);
        self.layers.clone_from(&other.layers);
    }

    pub fn set_cameras(&mut self, count: usize) {
        self.layers.resize(count, Layer::default());
    }

    pub fn is_built(&self) -> bool {
        self.layers.iter().all(|layer| layer.built.is_some())
    }

    /// What a camera's pyramid was built for, and its part of the buffer.
    pub fn built(&self, camera: usize) -> Option<(Projection, PixelRect, Region)> {
        let (projection, pixels) = self.layers.get(camera)?.built?;
        Some((projection, pixels, self.buffer?.words(projection.pyramid_start.into(), stride(self.room))))
    }

    pub fn end_history(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.built = None);
    }

    /// Recorded work will not run, or the layout has changed.
    pub fn forget(&mut self) {
        self.layers.fill(Layer::default());
    }

    pub fn plan(
        &mut self,
        planner: &mut Planner<'_>,
        cameras: &[CheckedCamera],
        source: &impl DepthSource,
    ) -> Result<()> {
        let depth = source.depth();
        let (index, camera) = (depth.camera_index as usize, &cameras[depth.camera_index as usize]);
        depth.check(camera)?;
        let pixels = camera.pixels.within([depth.width, depth.height]);
        // With room for all the cameras at once, no build undoes another of the same frame.
        let others = cameras.iter().filter(|_| cameras.len() > 1);
        let room = others.fold(self.room.holding(pixels.size), |room, camera| room.holding(camera.pixels.size));
        let size = 4 * stride(room) * cameras.len() as u64;
        planner.check_binding("the pyramid takes", size)?;
        let (buffer, is_new) = planner.make_room(&mut self.buffer, size);
        if is_new || room != self.room {
            self.forget();
        }
        self.room = room;
        let (layer, start) = (&mut self.layers[index], stride(room) * index as u64);
        let (needs_reset, copy, buffer) = (!layer.other_is_reset, 1 - layer.copy, buffer.words(start, stride(room)));
        let (pyramid_start, pyramid_upper) = (start as u32, room.shape(copy).upper);
        let projection = Projection { pyramid_start, pyramid_upper, ..camera.onto_pyramid(pixels, depth.format) };
        *layer = Layer { built: Some((projection, pixels)), copy, other_is_reset: true };

        let mut constants = PyramidConstants {
            shape: room.shape(copy),
            curve: projection.curve,
            origin: pixels.origin,
            last_pixel: pixels.size.map(|size| size - 1),
            inverse_size: [depth.width, depth.height].map(|size| 1.0 / size as f32),
            key_sign: camera.key_sign(),
            samples: depth.samples,
            level: pixels.top_level(),
            next_upper: room.shape(1 - copy).upper,
            upper_size: room.upper_words(),
            from_level: 0,
        };
        let mut conditions = Conditions::empty();
        conditions.set(Conditions::MULTISAMPLED, depth.samples > 1);
        conditions.set(Conditions::DEPTH_BUFFER, source.buffer().is_some());
        planner.plan.depths.extend(source.buffer().is_none().then_some(*depth));
        let bound = [(Role::Pyramid, buffer), (Role::Values, source.buffer().unwrap_or(buffer))];
        let plain = |level| Size::Workgroups(pixels.texels(level).map(|texels| texels.div_ceil(PLAIN_SIDE)));
        let tuned = planner.settings.tuned;
        if tuned && needs_reset {
            planner.fill(buffer, NONE);
            planner.barrier();
        }
        let size = if tuned { Size::Workgroups(pixels.texels(TILE_LEVEL)) } else { plain(0) };
        planner.dispatch((Shader::Pyramid, conditions), size, &constants, &Bindings::new(&bound));
        for level in (0..pixels.top_level()).step_by(2).filter(|_| !tuned) {
            constants.from_level = level;
            planner.barrier();
            planner.run(Shader::PyramidLevel, plain(level + 2), &constants, &bound);
        }
        Ok(())
    }
}

/// The words of one camera's pyramid, which is bound by itself.
fn stride(room: PyramidRoom) -> u64 {
    u64::from(room.words()).next_multiple_of(ALIGNMENT / 4)
}
