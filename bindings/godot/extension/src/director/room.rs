//! Shares out what a world has only so much of: slots, and places for instance uniforms.

use super::{
    candidate::Candidate,
    member::{Kept, State},
};
use crate::updates::MAX_SLOTS;
use godot::{classes::ProjectSettings, prelude::*};

/// Of one level of a node.
const MAX_LISTS: usize = 4;
/// The values that Godot sets aside for the uniforms of an instance.
const UNIFORM_BLOCK: usize = 16;

/// Leaves the candidates that are to have slots. Those that are seen come first, and Godot draws what does not fit.
pub fn share(candidates: &mut Vec<Candidate<'_>>, hidden_layers: u32, has_motion: bool, retired: &mut Vec<Kept>) {
    let (mut room, mut uniform_room) = (MAX_SLOTS, uniform_room(candidates));
    for is_seen in [true, false] {
        candidates.retain_mut(|Candidate { member, layout, seen, .. }| {
            if seen.is_some() != is_seen {
                return true;
            }
            // With motion vectors, taking in a MultiMesh waits for the GPU. That is best done as it is loaded.
            let is_wanted = is_seen || has_motion || member.kept.multimesh.is_some();
            let look = seen.as_ref().map(|seen| &seen.assessment.look).or(member.kept.look.as_ref());
            let blocks = look
                .filter(|look| !look.shape.instance_uniforms.is_empty())
                .map_or(0, |it| MAX_LISTS * it.shape.levels.len());
            let fits = is_wanted && layout.slots() <= room && blocks <= uniform_room;
            match (fits, is_seen) {
                (true, _) => (room, uniform_room) = (room - layout.slots(), uniform_room - blocks),
                (false, true) => member.release(retired),
                (false, false) => member.take(State::Away, hidden_layers, Kept::default(), retired),
            }
            fits
        });
    }
}

/// The blocks of instance uniforms that lists may take. Each takes one, of a buffer that the whole project shares.
fn uniform_room(candidates: &[Candidate<'_>]) -> usize {
    let looks = candidates
        .iter()
        .filter_map(|it| it.seen.as_ref().map(|seen| &seen.assessment.look).or(it.member.kept.look.as_ref()));
    let taken = looks.filter(|look| !look.shape.instance_uniforms.is_empty()).count();
    if taken == 0 {
        return 0;
    }
    let size =
        ProjectSettings::singleton().get_setting_with_override("rendering/limits/global_shader_variables/buffer_size");
    (size.try_to::<u32>().unwrap_or(0) as usize / UNIFORM_BLOCK).saturating_sub(taken) / 2
}
