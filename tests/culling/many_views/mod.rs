//! Many views in a call, and many cameras in a view.

mod calls;
mod clipping;
mod errors;
mod eyes;
mod seats;
mod steady;

use crate::rig::*;
use cullis::Camera;

/// The six faces of a cube map about a point: +X, +Y, +Z, then their opposites.
pub fn cube_faces(centre: Vec3, size: u32) -> [Camera; 6] {
    let axes = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    axes.map(|axis| camera(size, size).looking(centre, centre + axis))
}
