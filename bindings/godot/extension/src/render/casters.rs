//! The volumes that hold every caster whose shadow can be seen.

use super::render_camera::{self, RenderCamera};
use crate::eye::{Lamp, Sun};
use cullis::{Camera, Shadow};
use godot::prelude::*;

/// Of the views' made-up viewports. They test no sizes.
const PIXELS: [u32; 2] = [1024; 2];

pub struct Casters {
    pub cameras: Vec<Camera>,
    pub shadow: Shadow,
}

pub fn of_suns(suns: &[Sun], viewers: &[RenderCamera]) -> Casters {
    let mut casters = Casters { cameras: Vec::new(), shadow: Shadow { no_receivers: true, ..Shadow::default() } };
    for (sun, &viewer) in suns.iter().flat_map(|sun| viewers.iter().map(move |viewer| (sun, viewer))) {
        let shaded = sun.shaded(viewer.eye);
        casters.cameras.push(column(sun.basis, shaded.center, shaded.half));
        // A cull has one frustum of receivers.
        if suns.len() * viewers.len() == 1 && sun.spread == 0.0 {
            let mut viewer = viewer;
            viewer.eye = shaded.viewer;
            casters.shadow =
                Shadow { viewer: Some(viewer.camera()), receiver_margin: shaded.margin, ..Shadow::default() };
        }
    }
    casters
}

/// Godot keeps a lamp's shadow map for later frames, so the cameras have no say.
pub fn of_lamps(lamps: &[Lamp]) -> Casters {
    let down = Basis::from_cols(Vector3::RIGHT, Vector3::FORWARD, Vector3::UP);
    Casters {
        cameras: lamps.iter().map(|lamp| column(down, lamp.position, lamp.half)).collect(),
        shadow: Shadow { no_receivers: true, ..Shadow::default() },
    }
}

/// A cube about `center`. A shadow view keeps all that is before it too.
fn column(basis: Basis, center: Vector3, half: f32) -> Camera {
    let projection = render_camera::orthogonal(Vector2::splat(half), 0.5 / half, 0.5);
    render_camera::camera(Transform3D::new(basis, center), projection, PIXELS)
}
