//! The mesh of the meshlet rows: a unit sphere, as the bounds of its meshlets alone.

use cullis::Meshlets;
use glam::{Vec2, Vec3, vec2};

use crate::check_meshlets::Shape;

/// The ball of the meshlet rows has the square of this many meshlets.
pub const SIDE: u32 = 32;
const INDICES_PER_MESHLET: u32 = 3 * 64;
/// From afar, a cone with this sine keeps (1 + sine) / 2 of a sphere.
const CONE_SINE: f32 = 0.21;

pub struct Ball {
    pub spheres: Vec<[f32; 4]>,
    pub cones: Vec<[f32; 4]>,
    index_ranges: Vec<[u32; 2]>,
}

impl Ball {
    /// The squares of an octahedral map, in Morton order: neighbours follow each other, as a builder leaves them.
    pub fn new(side: u32) -> Self {
        let (span, in_map) = (side.next_power_of_two(), |in_squares: Vec2| on_sphere(in_squares / side as f32));
        let square = |index: u32| {
            let coordinate =
                |axis: u32| (0..span.ilog2()).map(|bit| (index >> (2 * bit + axis) & 1) << bit).sum::<u32>();
            vec2(coordinate(0) as f32, coordinate(1) as f32)
        };
        let bounds = |square: Vec2| {
            let center = in_map(square + 0.5);
            let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| in_map(square + corner));
            let radius = corners.iter().map(|corner| corner.distance(center)).fold(0.0, f32::max);
            (center.extend(radius).to_array(), center.extend(CONE_SINE).to_array())
        };
        let (spheres, cones) =
            (0..span * span).map(square).filter(|it| it.max_element() < side as f32).map(bounds).unzip();
        let index_ranges = (0..side * side).map(|index| [index * INDICES_PER_MESHLET, INDICES_PER_MESHLET]).collect();
        Self { spheres, cones, index_ranges }
    }

    pub fn shape(&self) -> Shape<'_> {
        Shape { spheres: &self.spheres, cones: &self.cones, ..Shape::default() }
    }

    pub fn meshlets(&self) -> Meshlets<'_> {
        Meshlets {
            count: self.spheres.len() as u32,
            index_ranges: (&self.index_ranges).into(),
            spheres: (&self.spheres).into(),
            cones: (&self.cones).into(),
            ..Meshlets::default()
        }
    }
}

fn on_sphere(in_map: Vec2) -> Vec3 {
    let point = in_map * 2.0 - 1.0;
    let height = 1.0 - point.abs().element_sum();
    (point - point.signum() * (-height).max(0.0)).extend(height).normalize()
}
