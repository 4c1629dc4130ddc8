//! What a frame is to do with one node.

use super::{
    Survey,
    assessment::{Assessment, VisibilityParents},
    member::{Member, State, layout_of},
    roster::Owner,
    sight::Sight,
};
use crate::{
    eye::{self, Eye},
    node::{Cullis, Settings},
    server,
    updates::Layout,
};
use godot::{
    classes::{MultiMesh, geometry_instance_3d::ShadowCastingSetting},
    prelude::*,
};

/// A node that nothing sees keeps its lists for this many frames, since a camera often turns back.
const PATIENCE: u32 = 60;

/// A node that the addon draws in this frame, or that nothing draws.
pub struct Candidate<'a> {
    pub member: &'a mut Member,
    pub settings: Settings,
    pub multimesh: Gd<MultiMesh>,
    pub layout: Layout,
    /// `None` if it is away.
    pub seen: Option<Seen>,
}

pub struct Seen {
    pub assessment: Assessment,
    pub transform: Transform3D,
    /// In the node's space, and in the world.
    pub bounds: [Aabb; 2],
    pub is_probed: bool,
    /// A user gave it levels or a draw distance.
    pub is_authored: bool,
}

/// Those of the owners' members that Godot is to draw go to `left`.
pub fn find<'a>(
    owners: &'a mut [&mut Owner],
    (eyes, sight): (&[Eye], &Sight<'_>),
    survey: &mut Survey,
    left: &mut Vec<&'a mut Member>,
) -> Vec<Candidate<'a>> {
    let mut all = Vec::new();
    for Owner { node, members, settings, .. } in owners.iter_mut().map(|owner| &mut **owner) {
        for member in members.values_mut() {
            let (multimesh, settings) = ((!member.rests).then(|| member.node.get_multimesh()).flatten(), *settings);
            match (multimesh.as_ref().and_then(layout_of), multimesh) {
                (Some(layout), Some(multimesh)) => {
                    all.push((Candidate { member, settings, multimesh, layout, seen: None }, &*node));
                }
                _ => left.push(member),
            }
        }
    }
    let boxes = bounds_of(all.iter().map(|(candidate, _)| candidate.layout.multimesh).collect());
    let (mut found, mut parents) = (Vec::with_capacity(all.len()), VisibilityParents::default());
    for ((mut candidate, owner), bounds) in all.into_iter().zip(boxes) {
        match candidate.look_at(owner, bounds, (eyes, sight), survey, &mut parents) {
            Some(()) => found.push(candidate),
            None => left.push(candidate.member),
        }
    }
    found.sort_unstable_by_key(|candidate| candidate.member.node.instance_id_unchecked());
    found
}

impl Candidate<'_> {
    /// `None` if Godot is to draw it.
    fn look_at(
        &mut self,
        owner: &Cullis,
        bounds: Aabb,
        (eyes, sight): (&[Eye], &Sight<'_>),
        survey: &mut Survey,
        parents: &mut VisibilityParents,
    ) -> Option<()> {
        let Self { member, settings, .. } = self;
        let node = &mut member.node;
        if !node.is_visible_in_tree() {
            return Some(());
        }
        let (transform, custom) = (node.get_global_transform_interpolated(), node.get_custom_aabb());
        let bounds = if custom == Aabb::default() { bounds } else { custom }.grow(node.get_extra_cull_margin());
        let in_world = (transform * bounds).abs();
        if !(in_world.is_finite() && transform.is_finite()) {
            return None;
        }
        let is_probed = sight.is_probed(in_world, node.get_layer_mask());
        let was_shown = matches!(member.state, State::Shown { .. });
        let is_seen = is_probed
            || sight.is_in_view(in_world)
            || (sight.may_cast(in_world) && node.get_cast_shadows_setting() != ShadowCastingSetting::OFF)
            || (was_shown && member.has_hysteresis);
        let lingers = was_shown && member.frames_unseen < PATIENCE;
        member.frames_unseen = member.frames_unseen.saturating_add(1);
        if !is_seen && !lingers {
            return Some(());
        }

        let lods = settings.has_lods.then(|| owner.lods_of(node)).flatten();
        let is_authored = lods.is_some() || settings.draw_distance > 0.0;
        let subject = (&*node, self.multimesh.get_mesh()?, self.layout);
        let assessment = Assessment::new(subject, (settings, lods.as_ref()), survey, parents).ok()?;
        if !settings.culling && !is_authored && assessment.look.shape.levels.len() == 1 {
            return None;
        }
        member.has_hysteresis = assessment.appearance.has_hysteresis();
        // Godot applies no visibility range to a lamp's shadows.
        let is_near = is_probed
            || (is_within_distance(&assessment, settings, eyes, in_world)
                && (is_within_range(&assessment, eyes, in_world) || sight.lamps_near(in_world).next().is_some()));
        if is_seen && is_near {
            member.frames_unseen = 0;
        } else if !lingers {
            return Some(());
        }
        self.seen = Some(Seen { assessment, transform, bounds: [bounds, in_world], is_probed, is_authored });
        Some(())
    }
}

fn is_within_distance(assessment: &Assessment, settings: &Settings, eyes: &[Eye], bounds: Aabb) -> bool {
    let mesh = assessment.look.shape.bounds;
    // The distance is that of an instance's origin, which the node's bounds may not hold.
    let holds_origins =
        mesh.grow(0.1 * mesh.longest_axis_size()).contains_point(Vector3::ZERO) && assessment.refusal.is_none();
    let reach = settings.draw_distance + 0.2 * bounds.size.length();
    settings.draw_distance <= 0.0
        || !holds_origins
        || eyes.iter().any(|eye| eye::distances(eye.transform.origin, bounds).0 < reach)
}

fn is_within_range(assessment: &Assessment, eyes: &[Eye], bounds: Aabb) -> bool {
    let ([_, end, _, margin], _) = assessment.appearance.visibility_range;
    end <= 0.0 || eyes.iter().any(|eye| eye.transform.origin.distance_to(bounds.center()) <= 1.01 * (end + margin))
}

/// Asked all at once, since each answer would wait for the render thread if Godot has one.
fn bounds_of(multimeshes: Vec<Rid>) -> Vec<Aabb> {
    let (sender, receiver) = std::sync::mpsc::sync_channel(1);
    server().call_on_render_thread(&Callable::from_sync_fn("cullis_bounds", move |_| {
        let server = server();
        let _ = sender.send(multimeshes.iter().map(|&multimesh| server.multimesh_get_aabb(multimesh)).collect());
    }));
    receiver.recv().unwrap_or_default()
}
