//! Random numbers, vectors and rotations.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use std::ops::Range;

/// Draws of the kinds that the scenes and cameras need.
pub trait Draw {
    fn within(&mut self, range: Range<f32>) -> f32;
    /// Uniform in the logarithm.
    fn magnitude(&mut self, range: Range<f32>) -> f32;
    fn one_in(&mut self, count: u32) -> bool;
    fn vector(&mut self, reach: f32) -> Vec3;
    fn rotation(&mut self) -> Mat4;
}

impl Draw for Rng {
    fn within(&mut self, range: Range<f32>) -> f32 {
        range.start + self.f32() * (range.end - range.start)
    }

    fn magnitude(&mut self, range: Range<f32>) -> f32 {
        self.within(range.start.ln()..range.end.ln()).exp()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.u32(0..count) == 0
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.within(-reach..reach)))
    }

    fn rotation(&mut self) -> Mat4 {
        Mat4::from_quat(Quat::from_scaled_axis(self.vector(3.0)))
    }
}
