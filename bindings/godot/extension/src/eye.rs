//! Cameras and lights, and the space that they see.

use godot::prelude::*;

/// A script can shrink the sun's shadow atlas unseen, so it is taken to be no larger than this.
pub const ASSUMED_ATLAS: f32 = 1024.0;
/// The texels by which interpolation and the snapping of cascades move a lookup.
const SNAPPING: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    Perspective { fov: f32 },
    Orthogonal { size: f32 },
    Frustum { size: f32, offset: Vector2 },
}

/// How a viewport turns triangles into depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Raster {
    pub samples: u32,
    pub is_jittered: bool,
    pub has_motion_vectors: bool,
    pub scale: f32,
    pub lod_threshold: f32,
}

/// A viewport's current camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub camera: InstanceId,
    pub viewport: Rid,
    pub transform: Transform3D,
    pub lens: Lens,
    pub keeps_width: bool,
    pub aspect: f32,
    pub near: f32,
    pub far: f32,
    pub layers: u32,
    pub raster: Raster,
    /// Godot draws the viewport in every frame, or drew it in the last.
    pub is_expected: bool,
    /// Its depth is to hide instances in this frame.
    pub occludes: bool,
    /// Nothing may be left to the late phase in this frame.
    pub is_cut: bool,
}

impl Eye {
    pub fn is_orthogonal(&self) -> bool {
        matches!(self.lens, Lens::Orthogonal { .. })
    }

    /// Half the width and height that it sees at a distance, and where their centre is.
    pub fn window(&self, distance: f32) -> (Vector2, Vector2) {
        let (half, center) = match self.lens {
            Lens::Perspective { fov } => (distance * (fov / 2.0).to_radians().tan(), Vector2::ZERO),
            Lens::Orthogonal { size } => (size / 2.0, Vector2::ZERO),
            Lens::Frustum { size, offset } => (size / 2.0 * distance / self.near, offset * distance / self.near),
        };
        let shape =
            if self.keeps_width { Vector2::new(1.0, 1.0 / self.aspect) } else { Vector2::new(self.aspect, 1.0) };
        (half * shape, center)
    }

    /// Of its frustum, in world space.
    fn corners(&self) -> [Vector3; 8] {
        std::array::from_fn(|corner| {
            let sign = |bit: usize| if corner & bit == 0 { -1.0 } else { 1.0 };
            let distance = if corner & 4 == 0 { self.near } else { self.far };
            let (half, center) = self.window(distance);
            let at = center + half * Vector2::new(sign(1), sign(2));
            self.transform * Vector3::new(at.x, at.y, -distance)
        })
    }

    /// A little wider than its own, for jitter and for the rounding of the viewport's size.
    pub fn frustum(&self) -> Frustum {
        let ((near_half, near_center), (far_half, far_center)) = (self.window(0.0), self.window(1.0));
        let side = |axis: Vector2| {
            let reach = |half: Vector2, center: Vector2| 1.05 * half.dot(axis.abs()) + center.dot(axis);
            let offset = reach(near_half, near_center);
            (Vector3::new(axis.x, axis.y, reach(far_half, far_center) - offset), offset)
        };
        let [left, right, up, down] = [Vector2::LEFT, Vector2::RIGHT, Vector2::UP, Vector2::DOWN].map(side);
        let planes = [left, right, up, down, (Vector3::BACK, 0.0), (Vector3::FORWARD, 1.05 * self.far)];
        Frustum(planes.map(|(normal, offset)| {
            let normal = self.transform.basis * normal;
            (normal, offset + normal.dot(self.transform.origin))
        }))
    }
}

/// Planes, each as an outward normal of any length and its product with a point on the plane.
pub struct Frustum([(Vector3, f32); 6]);

impl Frustum {
    /// True as well for a box that is not finite.
    pub fn touches(&self, bounds: Aabb) -> bool {
        let (center, half) = (bounds.center(), bounds.size.abs() / 2.0);
        !self.0.iter().any(|&(normal, offset)| normal.dot(center) - normal.abs().dot(half) > offset)
    }
}

/// A directional light with shadows.
#[derive(Clone, Copy, Debug)]
pub struct Sun {
    pub basis: Basis,
    pub max_distance: f32,
    /// How far a lookup strays from its point, in texels.
    pub stray: f32,
    /// The tangent of its angular size.
    pub spread: f32,
    pub pancake: f32,
    /// The least side of a cascade.
    pub texels: f32,
    /// The share of the shadows' distance at which the last cascade begins. It is zero if there is only one.
    pub last_split: f32,
}

/// Where a sun's shadows are looked up for one eye.
pub struct Shaded {
    /// The eye, as far as it has shadows.
    pub viewer: Eye,
    pub center: Vector3,
    /// Half the side of a cube that holds every lookup.
    pub half: f32,
    /// How far a lookup strays from its point.
    pub margin: f32,
}

/// Godot draws a list into every cascade that its bounds touch. But most casters matter to the last one alone.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    /// The sun, with shadows that end where the last cascade begins.
    pub near: Sun,
    /// It is in the last cascade, and seldom in another.
    pub far_point: Vector3,
}

impl Sun {
    pub fn split(&self, eye: &Eye) -> Option<Split> {
        let end = if self.max_distance > 0.0 { eye.far.min(self.max_distance) } else { eye.far };
        let at = |share: f32| eye.near + share * (end - eye.near);
        let can_split = matches!(eye.lens, Lens::Perspective { .. }) && self.spread == 0.0 && end > 2.0 * eye.near;
        (can_split && (0.01..0.9).contains(&self.last_split)).then(|| Split {
            near: Self { max_distance: at(self.last_split), ..*self },
            far_point: eye.transform * (Vector3::FORWARD * at(0.95)),
        })
    }

    pub fn shaded(&self, mut viewer: Eye) -> Shaded {
        if self.max_distance > 0.0 && !viewer.is_orthogonal() {
            viewer.far = viewer.far.min(self.max_distance).max(2.0 * viewer.near);
        }
        let corners = viewer.corners();
        let center = corners.iter().sum::<Vector3>() / 8.0;
        let radius = corners.iter().map(|corner| corner.distance_to(center)).fold(0.0, f32::max);
        let margin = (self.stray + SNAPPING) * 2.0 * radius / self.texels;
        // A penumbra may be looked up anywhere in its cascade.
        let penumbra = if self.spread > 0.0 { radius + self.spread * (2.0 * radius + self.pancake) } else { 0.0 };
        Shaded { viewer, center, half: radius + margin + penumbra, margin }
    }
}

/// An omni or spot light with shadows.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub position: Vector3,
    /// Half the side of a cube that holds its casters.
    pub half: f32,
    pub layers: u32,
}

impl Lamp {
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.position, Vector3::ZERO).grow(self.half)
    }
}

/// From a point to the nearest and the farthest points of a box.
pub fn distances(point: Vector3, bounds: Aabb) -> (f32, f32) {
    let (offset, half) = ((point - bounds.center()).abs(), bounds.size.abs() / 2.0);
    ((offset - half).coord_max(Vector3::ZERO).length(), (offset + half).length())
}
