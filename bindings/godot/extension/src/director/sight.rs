//! Whether anything may draw a node. One that nothing draws is not culled or read any further.

use super::observers::{Probe, Surroundings};
use crate::eye::{Eye, Frustum, Lamp};
use godot::prelude::*;

pub struct Sight<'a> {
    frusta: Vec<Frustum>,
    /// Where a sun's shadows are looked up: a centre, a radius, and the direction to the sun.
    shaded: Vec<(Vector3, f32, Vector3)>,
    /// Those that a camera may see. Godot draws no other's shadows.
    pub lamps: Vec<Lamp>,
    probes: &'a [Probe],
}

impl<'a> Sight<'a> {
    pub fn new(eyes: &[Eye], surroundings: &'a Surroundings) -> Self {
        let frusta: Vec<_> = eyes.iter().map(Eye::frustum).collect();
        let pairs = surroundings.suns.iter().flat_map(|sun| eyes.iter().map(move |&eye| (sun, sun.shaded(eye))));
        // Godot tests a box around the lamp's turned box.
        let is_seen = |lamp: &&Lamp| frusta.iter().any(|frustum| frustum.touches(lamp.bounds().grow(lamp.half / 4.0)));
        Self {
            shaded: pairs.map(|(sun, it)| (it.center, it.half * 3f32.sqrt(), sun.basis.col_c())).collect(),
            lamps: surroundings.lamps.iter().filter(is_seen).copied().collect(),
            probes: &surroundings.probes,
            frusta,
        }
    }

    pub fn is_probed(&self, bounds: Aabb, layers: u32) -> bool {
        self.probes
            .iter()
            .any(|probe| probe.layers & layers != 0 && probe.bounds.is_none_or(|it| it.intersects(bounds)))
    }

    pub fn lamps_near(&self, bounds: Aabb) -> impl Iterator<Item = &Lamp> {
        self.lamps.iter().filter(move |lamp| lamp.bounds().intersects(bounds))
    }

    pub fn is_in_view(&self, bounds: Aabb) -> bool {
        self.frusta.iter().any(|frustum| frustum.touches(bounds))
    }

    pub fn may_cast(&self, bounds: Aabb) -> bool {
        let shades = |&(center, radius, to_sun): &(Vector3, f32, Vector3)| {
            let offset = bounds.center() - center;
            (offset - to_sun * offset.dot(to_sun).max(0.0)).length() <= radius + bounds.size.length() / 2.0
        };
        self.shaded.iter().any(shades) || self.lamps_near(bounds).next().is_some()
    }
}
