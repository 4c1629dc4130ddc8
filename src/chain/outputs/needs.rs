//! Works out what a cull's outputs need of the passes before them.

use super::spec::{List, Source, Target};
use crate::{
    GroupFlags,
    chain::common::{MeshletNeeds, Needs, Occlusion},
    error::{Result, ensure},
    scene::Summary,
};

pub fn needs_of(targets: &[Target], summary: &Summary, occlusion: Occlusion, is_stable: bool) -> Result<Needs> {
    let from = |source| targets.iter().filter(move |it| it.spec.source == source);
    let meshlets = from(Source::Meshlets).next().map(|_| meshlet_needs(from(Source::Meshlets), summary, is_stable));

    // Nothing may be deferred unless the late survivors get written, and drawn in each way that the early ones are.
    let [parts, of_meshlets] = [Source::Ranked, Source::Meshlets].map(|it| from(it).map(is_late).reduce(|a, b| a || b));
    if let (Some(are_parts_late), Some(are_meshlets_late), Occlusion::TwoPhase) = (parts, of_meshlets, occlusion) {
        // Such a host draws twice, and would get nothing for it.
        let [has, lacks] = if are_parts_late { ["ordinary parts", "meshlets"] } else { ["meshlets", "ordinary parts"] };
        ensure!(
            are_parts_late == are_meshlets_late,
            InvalidArgument,
            "outputs has a late list for the {has} but none for the {lacks}; add it, or turn occlusion off"
        );
    }
    let instances_by_depth = from(Source::Ranked).any(|it| it.layout(summary).has_front_to_back);
    Ok(Needs {
        can_defer: targets.iter().any(is_late) && parts != Some(false) && of_meshlets != Some(false),
        late_stage: from(Source::Sorted).next().is_some() || meshlets.is_some_and(|it| it.held_back),
        late_list: targets.iter().any(|it| it.list == List::Late),
        draws: from(Source::Survivors).count() < targets.len(),
        sorted_instances: instances_by_depth || (is_stable && parts.is_some()),
        instances_by_depth,
        sorted_draws: from(Source::Sorted).map(|it| it.full.commands.max(1)).max().unwrap_or(0),
        meshlets,
    })
}

fn is_late(target: &Target) -> bool {
    target.list != List::Early
}

fn meshlet_needs<'a>(
    all: impl Iterator<Item = &'a Target> + Clone,
    summary: &Summary,
    is_stable: bool,
) -> MeshletNeeds {
    let has = |target: &Target, flags| target.layout(summary).meshlets.flags.intersects(flags);
    let mut maps = [0; 2];
    for map in all.clone().filter_map(|it| it.map.checked_sub(1)) {
        maps[map / 32] |= 1 << (map % 32);
    }
    // Outputs with one group map hold the same meshlets, so only the largest of them counts.
    let rooms = all.clone().enumerate().map(|(at, it)| (it.map, (it.room.instances.min(it.entry_room()), at)));
    let largest = rooms.clone().filter(|own| rooms.clone().all(|other| other.0 != own.0 || other.1 <= own.1));
    let by_depth = all.clone().any(|it| has(it, GroupFlags::FRONT_TO_BACK | GroupFlags::BACK_TO_FRONT));
    MeshletNeeds {
        largest: all.clone().map(|it| it.room.instances).max().unwrap_or(0),
        most_kept: largest.map(|(_, (room, _))| u64::from(room)).sum(),
        maps,
        all_skip: all.clone().all(|it| it.layout(summary).meshlets.skips),
        sorted: is_stable || by_depth,
        by_depth,
        held_back: all.clone().any(|it| is_late(it) && has(it, GroupFlags::BACK_TO_FRONT)),
        late: all.clone().any(is_late),
        triangles: all.clone().any(|it| it.spec.ranges.indices.is_some()),
    }
}
