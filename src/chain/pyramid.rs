//! The pyramid stage.

use super::{Pass, Planner};
use crate::{
    error::{Result, ensure},
    gpu::{NONE, Projection, PyramidConstants, PyramidShape, TILE_LEVEL},
    plan::{Bindings, Kernel, Region, Role, Scope},
    view::{Depth, Lens, PyramidRoom},
};

/// Threads a side in a workgroup of the plain kernels.
const PLAIN_SIDE: u32 = 8;

/// A view's pyramid, which is all its history.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pyramid {
    pub buffer: Option<Region>,
    /// The camera that it was built for, while its contents are good.
    pub camera: Option<Projection>,
    room: PyramidRoom,
    /// Which copy of the upper levels is current, and whether the other has been reset.
    copy: u32,
    other_is_reset: bool,
}

impl Pyramid {
    pub fn with_room(size: [u32; 2]) -> Self {
        Self { room: PyramidRoom::default().holding(size), ..Self::default() }
    }

    pub fn shape(&self) -> PyramidShape {
        self.room.shape(self.copy)
    }

    /// Recorded work will not run.
    pub fn forget(&mut self) {
        (self.camera, self.other_is_reset) = (None, false);
    }
}

impl Planner<'_> {
    pub(super) fn build_pyramid(&mut self, pyramid: &mut Pyramid, lens: &Lens, depth: &Depth) -> Result<()> {
        depth.check(lens)?;
        let pixels = lens.pixels.within([depth.width, depth.height]);
        let room = pyramid.room.holding(pixels.size);
        let (size, limit) = (4 * u64::from(room.words()), self.settings.device.max_binding);
        ensure!(size <= limit, Limit, "the pyramid takes {size} bytes; a storage binding of this device holds {limit}");
        let (buffer, is_new) = self.make_room(&mut pyramid.buffer, size);
        let needs_reset = is_new || room != pyramid.room || !pyramid.other_is_reset;
        let (copy, camera) = (1 - pyramid.copy, Some(lens.onto_pyramid(pixels, depth.format)));
        *pyramid = Pyramid { buffer: Some(buffer), camera, room, copy, other_is_reset: true };

        let mut constants = PyramidConstants {
            shape: room.shape(copy),
            origin: pixels.origin,
            last_pixel: pixels.size.map(|size| size - 1),
            inverse_size: [depth.width, depth.height].map(|size| 1.0 / size as f32),
            key_sign: lens.key_sign(),
            samples: depth.samples,
            level: pixels.top_level(),
            next_upper: room.shape(1 - copy).upper,
            upper_size: room.upper_words(),
            padding: 0,
        };
        let kernel = self.settings.pyramid_kernel(depth.samples > 1);
        let bindings = Bindings::default().with(Role::Pyramid, buffer);
        self.plan.depth = Some(*depth);
        self.begin_pass(Pass::Pyramid);
        if self.settings.tuned {
            if needs_reset {
                self.fill(buffer, NONE);
                self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
            }
            self.plan.dispatch(kernel, pixels.texels(TILE_LEVEL), &constants, &bindings);
        } else {
            let groups = |level| pixels.texels(level).map(|texels| texels.div_ceil(PLAIN_SIDE));
            self.plan.dispatch(kernel, groups(0), &constants, &bindings);
            for level in 1..=pixels.top_level() {
                constants.level = level;
                self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
                self.plan.dispatch(Kernel::PyramidPlainLevel, groups(level), &constants, &bindings);
            }
        }
        self.end_pass(Scope::KERNELS);
        Ok(())
    }
}
