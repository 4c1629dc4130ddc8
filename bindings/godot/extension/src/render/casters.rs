//! The volumes that hold every caster whose shadow can be seen. All of Godot's lights share one list of them.

use super::render_camera::{self, RenderCamera};
use crate::updates::{Lens, Observers, Sun};
use cullis::{Camera, Shadow};
use godot::prelude::*;

/// A script can shrink the atlas unseen, so it is taken to be no larger than this.
const ASSUMED_ATLAS: f32 = 1024.0;
/// The texels by which interpolation and the snapping of cascades move a lookup.
const SNAPPING: f32 = 3.0;
/// Of the views' made-up viewports. They test no sizes.
const PIXELS: [u32; 2] = [1024; 2];

pub struct Casters {
    /// None if no light has shadows.
    pub cameras: Vec<Camera>,
    pub shadow: Shadow,
}

/// `render_cameras` are the cameras that see the node, which is at `node` in `scenario`.
pub fn casters(observers: &Observers, render_cameras: &[RenderCamera], scenario: Rid, node: Transform3D) -> Casters {
    let suns: Vec<_> = observers.suns.iter().filter(|sun| sun.scenario == scenario).collect();
    // Suns share the atlas in a square grid, and each one's cascades halve its tile.
    let texels = observers.sun_atlas.min(ASSUMED_ATLAS) / (2 * suns.len().max(1).next_power_of_two()) as f32;
    let mut casters = Casters { cameras: Vec::new(), shadow: Shadow { no_receivers: true, ..Shadow::default() } };
    for (sun, render_camera) in
        suns.iter().flat_map(|sun| render_cameras.iter().map(move |render_camera| (sun, shortened(render_camera, sun))))
    {
        let corners = render_camera.corners();
        let center = corners.iter().sum::<Vector3>() / 8.0;
        let radius = corners.iter().map(|corner| corner.distance_to(center)).fold(0.0, f32::max);
        let margin = (sun.stray + SNAPPING) * 2.0 * radius / texels;
        // A penumbra may be looked up anywhere in its cascade.
        let penumbra = if sun.spread > 0.0 { radius + sun.spread * (2.0 * radius + sun.pancake) } else { 0.0 };
        casters.cameras.push(column(sun.basis.orthonormalized(), center, radius + margin + penumbra, node));
        // No length grows by more than this on its way into the node's space.
        let scale = node.basis.inverse().rows.iter().map(|row| row.length_squared()).sum::<f32>().sqrt();
        casters.shadow = Shadow {
            viewer: Some(render_camera.camera(node)),
            no_receivers: sun.spread > 0.0,
            receiver_margin: margin * scale,
            ..Shadow::default()
        };
    }
    // A cull has one frustum of receivers, and Godot keeps a lamp's shadow map for later frames.
    let lamps = observers.lamps.iter().filter(|lamp| lamp.scenario == scenario);
    casters.shadow.no_receivers |= casters.cameras.len() != 1 || lamps.clone().next().is_some();
    let down = Basis::from_cols(Vector3::RIGHT, Vector3::FORWARD, Vector3::UP);
    // The corners of a cube's faces are this much further off than the lamp's range, and its filter reads them.
    casters.cameras.extend(lamps.map(|lamp| column(down, lamp.position, lamp.reach.max(0.01) * 3f32.sqrt(), node)));
    casters
}

/// The part of a camera's view that has the sun's shadows.
fn shortened(render_camera: &RenderCamera, sun: &Sun) -> RenderCamera {
    let mut render_camera = *render_camera;
    if sun.max_distance > 0.0 && !matches!(render_camera.eye.lens, Lens::Orthogonal { .. }) {
        render_camera.eye.far = render_camera.eye.far.min(sun.max_distance).max(2.0 * render_camera.eye.near);
    }
    render_camera
}

/// A cube about `center`. A shadow view keeps all that is before it too.
fn column(basis: Basis, center: Vector3, half: f32, node: Transform3D) -> Camera {
    let projection = render_camera::orthogonal(Vector2::splat(half), 0.5 / half, 0.5);
    render_camera::camera(Transform3D::new(basis, center), node, projection, PIXELS)
}
