//! Lights, their casters, and the instances that they keep.

use crate::support::{meshlet_viewer::Kept, *};
use cullis::{Camera, Occlusion, Shadow};

/// Straight down on x from -20 to 20, y from -10 to 50 and z from -30 to 10.
pub fn cascade(optics: Optics, size: u32) -> Camera {
    let optics = Optics { x: [-20.0, 20.0], y: [-20.0, 20.0], near: 0.0, far: 60.0, orthographic: true, ..optics };
    optics.camera(size, size).looking(vec3(0.0, 50.0, -10.0), vec3(0.0, 0.0, -10.0))
}

pub fn seen_by(camera: Camera) -> Shadow {
    Shadow { viewer: Some(camera), ..Shadow::default() }
}

/// With no occlusion.
pub fn light<'r>(world: &World<'r>, camera: Camera, shadow: Shadow) -> Viewer<'r> {
    let mut viewer = Viewer::new(world, camera);
    (viewer.cull.shadow, viewer.cull.occlusion) = (Some(shadow), Occlusion::Off);
    viewer
}

/// An ordinary shape, and one of meshlets.
pub fn casters() -> [Shape; 2] {
    [Shape::cube(), Shape::ball(2, 0.0)]
}

/// The instances of which anything is drawn, in a scene of only one of those.
pub fn slots(kept: &Kept) -> Vec<u32> {
    kept.parts.iter().map(|it| it.0.value).chain(kept.slots()).collect()
}
