//! Tells, in a few instructions, whether a new transform may have taken an instance out of its cell.
//!
//! Adding a large number to a float rounds it to a coarse grid. An instance is looked at again when it crosses a line
//! of a grid that is a few times its own size, so it drifts no further than that, however slowly it goes.

use crate::{gpu::MeshRecord, scene::transform::Rows};
use glam::{Vec3, Vec4};

/// The grid's step, in radii, is from a quarter of this up to it.
const STEP: f32 = 16.0;

/// What to add to a row of a transform of scale 1.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::scene) struct MotionGrid(Vec4);

impl MotionGrid {
    pub fn of(bounds: &MeshRecord) -> Self {
        let translation = STEP * bounds.radius / f32::EPSILON;
        // Turning moves bounds that are off centre.
        let linear = translation / (Vec3::from(bounds.center).length() + bounds.radius).max(f32::MIN_POSITIVE);
        Self(Vec3::splat(linear).extend(translation))
    }

    /// The scales are the greatest entries of the two, translations apart.
    #[inline(always)]
    pub fn is_crossed(self, old: &Rows, old_scale: f32, new: &Rows, new_scale: f32) -> bool {
        let offset = |scale: f32| self.0 * f32::from_bits(scale.to_bits() & 0x7f80_0000);
        let (to_old, to_new) = (offset(old_scale), offset(new_scale));
        let differs = |row: usize| (Vec4::from(old[row]) + to_old).cmpne(Vec4::from(new[row]) + to_new);
        (differs(0) | differs(1) | differs(2)).any()
    }
}
