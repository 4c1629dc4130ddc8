//! What a camera asks of the host's depth image.

use super::{CheckedCamera, checked::ROUNDOFF};
use crate::{
    error::{Result, ensure},
    limits::MAX_DEPTH_SIZE,
    plan::{Depth, DepthFormat},
};

impl DepthFormat {
    /// The step between stored values, since a rasteriser may round either way, and the rounding of one to a float.
    pub(super) fn rounding(self) -> f64 {
        match self {
            Self::D32 | Self::R32F => 0.0,
            Self::D24 => 1.0 / 16_777_215.0 + 4.0 * ROUNDOFF,
            Self::D16 => 1.0 / 65_535.0 + 4.0 * ROUNDOFF,
        }
    }
}

impl Depth {
    pub(crate) fn check(&self, camera: &CheckedCamera) -> Result<()> {
        let Self { width, height, samples, .. } = *self;
        ensure!(self.image != 0, InvalidArgument, "depth.image is null");
        ensure!(
            width <= MAX_DEPTH_SIZE && height <= MAX_DEPTH_SIZE,
            Limit,
            "depth is {width} x {height}; the limit is {MAX_DEPTH_SIZE} a side"
        );
        // Jitter by viewport offset overhangs by less than a pixel. More than that is a depth image of the wrong size.
        let ([left, top], [right, bottom]) = (camera.pixels.origin, camera.pixels.end());
        ensure!(
            left < width && top < height && right <= width + 1 && bottom <= height + 1,
            InvalidArgument,
            "depth is {width} x {height}, but camera.viewport reaches {right} x {bottom}"
        );
        ensure!(
            samples <= 1 || samples == camera.samples,
            InvalidArgument,
            "depth.samples is {samples}, but camera.samples was {}",
            camera.samples
        );
        Ok(())
    }
}
