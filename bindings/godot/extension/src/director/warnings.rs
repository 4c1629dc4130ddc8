//! Tells the user what keeps a node from being culled, and how to get that back.

use super::{
    Pipeline, Survey,
    assessment::{Assessment, VisibilityParents},
    member::layout_of,
    observers::Surroundings,
    obstacles,
    roster::{Owner, Roster},
};
use crate::updates::MAX_SLOTS;
use godot::{classes::multi_mesh::TransformFormat, prelude::*};
use std::collections::{BTreeMap, HashMap};

/// Has the editor ask again where they have changed.
pub fn refresh(roster: &mut Roster, survey: &mut Survey) {
    let seen = survey.observe(&Default::default());
    for owner in roster.owners.values_mut() {
        let warnings = of(owner, &seen, survey);
        if std::mem::replace(&mut owner.warnings, warnings) != owner.warnings {
            owner.node.base().call_deferred("update_configuration_warnings", &[]);
        }
    }
}

pub fn of(owner: &Owner, seen: &HashMap<Rid, Surroundings>, survey: &mut Survey) -> Vec<String> {
    if survey.pipeline == Pipeline::NoDevice {
        return vec!["This renderer has no RenderingDevice, so Godot draws every instance.".into()];
    }
    let (base, settings) = (owner.node.base(), owner.node.settings());
    let scenario = base.is_inside_tree().then(|| base.get_world_3d()).flatten().map(|world| world.get_scenario());
    survey.readers.read_some(&mut survey.looks);
    let found = scenario.and_then(|scenario| Some(obstacles::of_viewers(survey, seen.get(&scenario)?, scenario)));
    let of_viewers = found.into_iter().flatten().flatten().next();
    let decals = scenario.and_then(|scenario| seen.get(&scenario)).map_or(&[][..], |it| &it.decals);

    // Each with the first node that has it, and how many do.
    let mut all = BTreeMap::<String, (StringName, usize)>::new();
    for member in owner.members.values().filter(|member| member.is_in_tree() && settings.culling) {
        let Some(multimesh) = member.node.get_multimesh().filter(|it| it.get_instance_count() != 0) else { continue };
        let warning = match (multimesh.get_mesh(), layout_of(&multimesh)) {
            _ if multimesh.get_transform_format() != TransformFormat::TRANSFORM_3D => Some(
                "The MultiMesh has 2D transforms, so Godot draws every instance. Use 3D ones to get culling.".into(),
            ),
            (_, Some(layout)) if layout.slots() > MAX_SLOTS => {
                Some(format!("The MultiMesh has over {MAX_SLOTS} instances, so Godot draws them all. Split it up."))
            }
            (Some(mesh), Some(layout)) => {
                let lods = owner.node.lods_of(&member.node);
                let mut parents = VisibilityParents::default();
                match Assessment::new((&member.node, mesh, layout), (&settings, lods.as_ref()), survey, &mut parents) {
                    Err(refusal) | Ok(Assessment { refusal: Some(refusal), .. }) => Some(refusal.into()),
                    Ok(it) if it.flags.is_empty() && !settings.allow_late_shading => {
                        let bounds = member.node.get_global_transform() * multimesh.get_aabb();
                        let of_decals = || obstacles::of_decals(survey.pipeline, decals, bounds.abs());
                        it.obstacle(survey.pipeline, of_viewers.or_else(of_decals), None).map(late_shading)
                    }
                    Ok(_) => None,
                }
            }
            _ => None,
        };
        warning.into_iter().for_each(|warning| all.entry(warning).or_insert((member.node.get_name(), 0)).1 += 1);
    }
    let sentence = |(warning, (first, count))| match count {
        _ if !owner.node.names_members() => warning,
        1 => format!("{first}: {warning}"),
        _ => format!("{first} and {} more: {warning}", count - 1),
    };
    all.into_iter().map(sentence).collect()
}

fn late_shading(obstacle: obstacles::Obstacle) -> String {
    format!(
        "Occlusion culling is off where there is {obstacle}. With that, an instance is shaded differently in the \
        frame in which it comes into sight. Turn on allow_late_shading to accept one such frame."
    )
}
