//! Makes each node's update for the render thread.

use super::{
    Pipeline, Survey,
    candidate::{Candidate, Seen},
    member::{Kept, State, visible_count},
    sight::Sight,
};
use crate::{
    eye::{Eye, Split},
    looks::Traits,
    updates::{Late, NodeUpdate, Shown},
};
use cullis::InstanceFlags;
use godot::prelude::*;

/// How far the cameras move before lamps draw imported levels again.
const SHADOW_STEP: f32 = 1.0;
/// The triangles from which a node's casters are worth splitting.
const SPLIT_LOAD: u64 = 50_000;

/// What all the nodes of a frame have in common.
pub struct Frame<'a> {
    pub eyes: &'a [Eye],
    pub split: Option<Split>,
    pub sight: &'a Sight<'a>,
    pub hidden_layers: u32,
    pub occludes: bool,
    pub has_voxel_gi: bool,
}

impl Frame<'_> {
    pub fn update(&self, candidate: Candidate<'_>, survey: &mut Survey, retired: &mut Vec<Kept>) -> NodeUpdate {
        let Candidate { member, settings, multimesh, layout, seen } = candidate;
        let visible_count = visible_count(&multimesh);
        let (mut kept, mut state) = (Kept { multimesh: Some(multimesh), ..member.kept.clone() }, State::Away);
        let shown = seen.map(|Seen { assessment, transform, bounds: [bounds, in_world], is_authored, is_probed }| {
            let (look, mut appearance, mut late) = (assessment.look, assessment.appearance, Late::default());
            let mut flags = assessment.flags;
            if self.occludes && flags.is_empty() {
                let has_twins = survey.pipeline == Pipeline::PrePass
                    && !assessment.is_blended
                    && look.traits.contains(Traits::OPAQUE);
                late.joins = !has_twins || look.traits.intersects(Traits::BLENDED | Traits::BLENDED_WITH_DEPTH);
                match has_twins.then(|| survey.looks.late_look(&look)) {
                    Some(Some(ready)) => (late.twins, kept.late_look) = (Some(ready.twins.clone()), Some(ready)),
                    Some(None) => flags |= InstanceFlags::NO_OCCLUSION,
                    None => {}
                }
            }
            let is_occluding = self.occludes && flags.is_empty();
            // VoxelGI would take in a dynamic node once more for each of its lists.
            appearance.has_dynamic_gi &= !self.has_voxel_gi;

            let lod_bias = member.node.get_lod_bias().max(1e-6);
            let view =
                (self.eyes.iter().map(|eye| eye.transform.origin).sum::<Vector3>(), [lod_bias, settings.draw_distance]);
            let step = if is_authored {
                0.0
            } else if look.shape.levels.len() > 1 {
                SHADOW_STEP
            } else {
                f32::INFINITY
            };
            let has_other_levels = view.0.distance_to(member.shadow_view.0) > step || view.1 != member.shadow_view.1;
            if has_other_levels {
                member.shadow_view = view;
            }
            // A lamp that does not light the node's own instance does not hear of its edits.
            let has_stale_shadows =
                self.sight.lamps_near(in_world).any(|lamp| has_other_levels || lamp.layers & self.hidden_layers == 0);

            let shape = look.shape.clone();
            let is_large = |split: &Split| {
                in_world.longest_axis_size() > split.near.max_distance
                    && u64::from(visible_count) * u64::from(shape.levels[0].load) > SPLIT_LOAD
            };
            // Godot measures a visibility range to the middle of a list's bounds.
            let can_split = settings.cull_shadows
                && !assessment.flags.contains(InstanceFlags::NO_FRUSTUM)
                && appearance.visibility_range.0[..2] == [0.0; 2]
                && transform.basis.determinant().abs() > 1e-12;
            let far_point =
                self.split.filter(|it| can_split && is_large(it)).map(|it| transform.affine_inverse() * it.far_point);
            (kept.look, state) = (Some(look), State::Shown { is_occluding });
            Shown {
                transform,
                bounds,
                visible_count,
                appearance,
                shape,
                margin: assessment.margin,
                lift: assessment.lift,
                flags,
                late,
                culls_shadows: settings.cull_shadows,
                is_probed,
                far_point,
                lod_bias,
                lod_camera: settings.lod_camera,
                draw_distance: settings.draw_distance,
                has_stale_shadows,
            }
        });
        member.take(state, self.hidden_layers, kept, retired);
        NodeUpdate {
            id: member.node.instance_id_unchecked(),
            instance: member.instance,
            layout,
            shown,
            report: member.report.clone(),
        }
    }
}
