//! Plans a frame for all the nodes of one world.

use super::{
    Pipeline, Survey,
    candidate::{self, Candidate, Seen},
    frame::Frame,
    governor::Governor,
    member::{Kept, visible_count},
    observers::Surroundings,
    obstacles, room,
    roster::Owner,
    sight::Sight,
};
use crate::{
    eye::Eye,
    looks::Looks,
    updates::{MAX_OCCLUDING, WorldReport, WorldUpdate},
};
use cullis::InstanceFlags;
use godot::{
    classes::{MultiMesh, World3D},
    prelude::*,
};
use parking_lot::Mutex;
use std::sync::Arc;

/// Where the nodes' own instances go. The inspector has 20 layers, and lamps light all 32.
const HIDDEN_LAYER: u32 = 1 << 31;
/// Godot draws a world by itself for this many frames after one that was not as foreseen.
const DISTRUST: u32 = 120;
/// A camera that moves or turns this far in a frame has been cut.
const CUT_DISTANCE: f32 = 4.0;
const CUT_COSINE: f32 = 0.9;

pub struct World {
    /// A list must leave its scenario before that is freed.
    resource: Gd<World3D>,
    governor: Governor,
    report: Arc<Mutex<WorldReport>>,
    /// Those of the last frame that was not frozen.
    eyes: Vec<Eye>,
    is_frozen: bool,
    frames_distrusted: u32,
}

impl World {
    pub fn new(resource: Gd<World3D>) -> Self {
        let (governor, report, eyes, is_frozen, frames_distrusted) = Default::default();
        Self { resource, governor, report, eyes, is_frozen, frames_distrusted }
    }

    /// Begins a frame, and says whether the world is to be culled in it.
    pub fn is_awake(&mut self, owners: &mut [&mut Owner], looks: &mut Looks) -> bool {
        let WorldReport { loads, was_misforeseen } = std::mem::take(&mut *self.report.lock());
        let was_asked = owners.iter_mut().fold(false, |any, owner| any | std::mem::take(&mut owner.was_asked));
        self.governor.begin_frame(loads, was_asked);
        self.frames_distrusted = if was_misforeseen { DISTRUST } else { self.frames_distrusted.saturating_sub(1) };
        if owners.iter_mut().fold(false, |any, owner| any | std::mem::take(&mut owner.has_changed)) {
            self.governor.stir();
        }
        self.is_frozen = owners.iter().any(|owner| owner.settings.freeze);
        let can_rest = !self.is_frozen && owners.iter().all(|owner| owner.settings.can_rest);
        if !can_rest {
            self.governor.keep_occluding();
        }
        if self.governor.is_due_for_weighing() {
            self.weigh(owners, can_rest, looks);
        }
        self.governor.culls() && self.frames_distrusted == 0
    }

    fn weigh(&mut self, owners: &mut [&mut Owner], can_rest: bool, looks: &mut Looks) {
        let mut total = 0;
        for Owner { members, settings, .. } in owners.iter_mut().map(|owner| &mut **owner) {
            for member in members.values_mut() {
                // Godot would draw such a node differently.
                let is_needed = !can_rest || settings.draw_distance > 0.0 || settings.has_lods || member.has_hysteresis;
                let load =
                    |it: Gd<MultiMesh>| Some(u64::from(visible_count(&it)) * u64::from(looks.load(&it.get_mesh()?)?));
                let saving = self.governor.saving(member.node.get_multimesh().and_then(load).unwrap_or(0));
                member.rests = saving.is_none() && !is_needed;
                total += saving.unwrap_or(0);
                if is_needed {
                    self.governor.keep_culling();
                }
            }
        }
        self.governor.weigh(total);
    }

    /// `None` if Godot is to draw all of the nodes.
    pub fn plan(
        &mut self,
        owners: &mut [&mut Owner],
        surroundings: &mut Surroundings,
        survey: &mut Survey,
        retired: &mut Vec<Kept>,
    ) -> Option<WorldUpdate> {
        if surroundings.is_unforeseeable || surroundings.viewers.is_empty() {
            return None;
        }
        let mut eyes: Vec<_> = surroundings.viewers.iter().map(|viewer| viewer.eye).collect();
        let masks = eyes.iter().map(|eye| eye.layers).chain(surroundings.probes.iter().map(|probe| probe.layers));
        let hidden_layers = masks.fold(HIDDEN_LAYER, |hidden, seen| hidden & !seen);
        if self.is_frozen && !self.eyes.is_empty() {
            eyes.clone_from(&self.eyes);
        }
        let (sight, mut left) = (Sight::new(&eyes, surroundings), Vec::new());
        let mut candidates = candidate::find(owners, (&eyes, &sight), survey, &mut left);
        left.into_iter().for_each(|member| member.release(retired));
        let has_motion = eyes.iter().any(|eye| eye.raster.has_motion_vectors);
        room::share(&mut candidates, hidden_layers, has_motion, retired);
        if !self.is_frozen {
            self.choose_occlusion(&mut eyes, &mut candidates, surroundings, survey);
            self.eyes.clone_from(&eyes);
        }
        let occludes = eyes.iter().any(|eye| eye.occludes) && !self.is_frozen;
        let has_probes = candidates.iter().any(|it| it.seen.as_ref().is_some_and(|seen| seen.is_probed));

        let mut expected = eyes.iter().filter(|eye| eye.is_expected);
        let split = match (&surroundings.suns[..], expected.next(), expected.next()) {
            ([sun], Some(eye), None) if !self.is_frozen => sun.split(eye),
            _ => None,
        };
        let frame = Frame {
            eyes: &eyes,
            split,
            sight: &sight,
            hidden_layers,
            occludes,
            has_voxel_gi: !surroundings.voxel_gis.is_empty(),
        };
        let nodes: Vec<_> = candidates.into_iter().map(|candidate| frame.update(candidate, survey, retired)).collect();
        let lamps = sight.lamps;
        for viewer in &mut surroundings.viewers {
            viewer.eye.occludes =
                occludes && eyes.iter().any(|eye| eye.viewport == viewer.eye.viewport && eye.occludes);
        }
        Some(WorldUpdate {
            scenario: self.resource.get_scenario(),
            eyes,
            suns: surroundings.suns.clone(),
            split: split
                .filter(|_| nodes.iter().filter_map(|node| node.shown.as_ref()).any(|it| it.far_point.is_some())),
            lamps,
            has_probes,
            forces_pre_pass: occludes && survey.pipeline == Pipeline::NoPrePass,
            is_frozen: self.is_frozen,
            takes_census: self.governor.takes_census(),
            nodes,
            report: self.report.clone(),
        })
    }

    /// An eye has occlusion if some node can have it there. A node has it if it can with each such eye.
    fn choose_occlusion(
        &mut self,
        eyes: &mut [Eye],
        candidates: &mut [Candidate<'_>],
        surroundings: &Surroundings,
        survey: &mut Survey,
    ) {
        let nodes = candidates.iter_mut().filter_map(|it| Some((it.seen.as_mut()?, it.settings.allow_late_shading)));
        let mut nodes: Vec<_> = nodes.filter(|(seen, _)| seen.assessment.flags.is_empty()).collect();
        if nodes.is_empty() {
            return self.governor.keep_occluding();
        }
        survey.readers.read_some(&mut survey.looks);
        let found = obstacles::of_viewers(survey, surroundings, self.resource.get_scenario());
        let mut room = MAX_OCCLUDING;
        for (eye, of_viewer) in eyes.iter_mut().zip(found).filter(|(eye, _)| eye.is_expected) {
            let frustum = eye.frustum();
            let decals: Vec<_> = surroundings.decals.iter().copied().filter(|&decal| frustum.touches(decal)).collect();
            let is_exact = |seen: &Seen| {
                let of_viewer = of_viewer.or_else(|| obstacles::of_decals(survey.pipeline, &decals, seen.bounds[1]));
                let distance = eye.transform.origin.distance_to(seen.bounds[1].center());
                seen.assessment.obstacle(survey.pipeline, of_viewer, Some(distance)).is_none()
            };
            if room == 0 || !nodes.iter().any(|(seen, is_allowed)| *is_allowed || is_exact(seen)) {
                continue;
            }
            let mut is_inexact = false;
            for (seen, is_allowed) in nodes.iter_mut().filter(|(seen, _)| !is_exact(seen)) {
                is_inexact |= *is_allowed;
                seen.assessment.flags.set(InstanceFlags::NO_OCCLUSION, !*is_allowed);
            }
            let is_steady = |before: &Eye| {
                before.camera == eye.camera
                    && before.transform.origin.distance_to(eye.transform.origin) < CUT_DISTANCE
                    && before.transform.basis.col_c().dot(eye.transform.basis.col_c()) > CUT_COSINE
            };
            eye.is_cut = is_inexact && !self.eyes.iter().any(is_steady);
            eye.occludes = self.governor.occludes();
            room -= 1;
        }
        if room == MAX_OCCLUDING {
            self.governor.keep_occluding();
        }
    }
}
