//! What would shade a late instance differently from an early one, for the frame in which it comes into sight.
//!
//! A late instance is not in the depth pre-pass. With a twin it is not in the opaque pass either.

use super::{
    Pipeline, Survey,
    observers::{Surroundings, Viewer},
};
use crate::looks::{Limiter, Traits};
use godot::{
    classes::{Engine, rendering_server::CompositorEffectCallbackType as Moment, viewport::DebugDraw},
    prelude::*,
};

/// As it reads in a sentence.
pub type Obstacle = &'static str;

const MATERIALS: [(Traits, Obstacle); 6] = [
    (Traits::READS_NORMALS, "a material that reads the normal texture"),
    (Traits::STENCIL, "a material that uses the stencil"),
    (Traits::READS_SCREEN, "a material that reads the screen or depth texture"),
    (Traits::SCATTERS, "subsurface scattering"),
    (Traits::DRAWN_FIRST, "a material with the lowest render priority"),
    (Traits::BLENDED_WITH_DEPTH, "a material with an alpha pre-pass or alpha anti-aliasing"),
];

/// Those of a node's own materials.
pub fn of_node(pipeline: Pipeline, traits: Traits, may_fade: bool) -> Option<Obstacle> {
    let has_twins = pipeline == Pipeline::PrePass && traits.contains(Traits::OPAQUE);
    let found = [
        (traits.contains(Traits::BLENDED_WITH_DEPTH), MATERIALS[5].1),
        (has_twins && traits.contains(Traits::OPAQUE_NEXT_PASS), "an opaque next pass or overlay"),
        (has_twins && may_fade, "a visibility range that fades"),
    ];
    first(found)
}

/// A twin limits its roughness itself, and so before a decal is applied.
pub fn of_decals(pipeline: Pipeline, decals: &[Aabb], bounds: Aabb) -> Option<Obstacle> {
    let touches = decals.iter().any(|decal| bounds.intersects(decal.abs()));
    (touches && pipeline == Pipeline::PrePass && Limiter::of_project().is_some())
        .then_some("a decal with a normal or ORM texture, under the roughness limiter")
}

/// Those of each viewer.
pub fn of_viewers(survey: &Survey, surroundings: &Surroundings, scenario: Rid) -> Vec<Option<Obstacle>> {
    let mut found: Vec<_> =
        surroundings.viewers.iter().map(|it| of_viewer(survey, surroundings, it, scenario)).collect();
    // A pre-pass can only be forced on all of a world's viewports.
    if survey.pipeline == Pipeline::NoPrePass {
        let any = found.iter().flatten().next().copied();
        found.fill(any);
    }
    found
}

fn of_viewer(survey: &Survey, surroundings: &Surroundings, viewer: &Viewer, scenario: Rid) -> Option<Obstacle> {
    let has_twins = survey.pipeline == Pipeline::PrePass;
    let world = viewer.camera.get_world_3d()?;
    let environment = viewer
        .camera
        .get_environment()
        .or_else(|| world.get_environment())
        .or_else(|| world.get_fallback_environment());
    let of_environment = environment.and_then(|it| {
        first([
            (it.is_ssao_enabled(), "SSAO"),
            (it.is_ssil_enabled(), "SSIL"),
            (it.is_ssr_enabled(), "SSR"),
            (it.is_sdfgi_enabled(), "SDFGI"),
        ])
    });
    let has_effect = viewer.effects.iter().any(|effect| {
        effect.moment == Some(Moment::PRE_OPAQUE)
            || effect.needs_normals
            || (has_twins && (effect.moment.is_some_and(|it| it != Moment::POST_TRANSPARENT) || effect.needs_specular))
    });
    let sees = |&bounds: &Aabb| Engine::singleton().is_editor_hint() || viewer.eye.frustum().touches(bounds);
    let of_viewport = first([
        (viewer.camera.get_viewport()?.get_debug_draw() != DebugDraw::DISABLED, "a debug draw mode"),
        (surroundings.voxel_gis.iter().any(sees), "VoxelGI"),
        (has_effect, "a compositor effect that runs before the transparent pass or reads its own buffers"),
        (has_twins && viewer.eye.raster.has_motion_vectors, "TAA, FSR 2 or another user of motion vectors"),
    ]);
    let materials = if has_twins {
        Traits::READS_SCREEN | Traits::SCATTERS | Traits::DRAWN_FIRST
    } else {
        Traits::BLENDED_WITH_DEPTH
    };
    of_environment.or(of_viewport).or_else(|| {
        let seen = survey.readers.seen_by(&viewer.eye, scenario, materials | Traits::READS_NORMALS | Traits::STENCIL);
        first(MATERIALS.map(|(traits, name)| (seen.contains(traits), name)))
    })
}

fn first(found: impl IntoIterator<Item = (bool, Obstacle)>) -> Option<Obstacle> {
    found.into_iter().find_map(|(applies, name)| applies.then_some(name))
}
