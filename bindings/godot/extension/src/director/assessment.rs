//! How far one node can be culled without changing the picture.

use super::{
    Pipeline, Survey,
    obstacles::{self, Obstacle},
};
use crate::{
    looks::{Lods, Look, Request, Traits},
    node::Settings,
    updates::{Appearance, Layout},
};
use cullis::InstanceFlags;
use godot::{
    classes::{
        GeometryInstance3D, Mesh, MultiMeshInstance3D,
        geometry_instance_3d::{GiMode, VisibilityRangeFadeMode as Fade},
    },
    obj::EngineEnum,
    prelude::*,
};
use std::{collections::HashMap, rc::Rc};

/// Godot draws a node that is more transparent than this in the transparent pass alone.
const OPAQUE_ENOUGH: f32 = 0.002;

/// Why no instance of a node is culled, as a sentence.
pub type Refusal = &'static str;

const MOVES: Refusal = "A shader moves the vertices by an amount that is not declared, so no instance is culled. Set \
    extra_cull_margin, or the mesh's custom_aabb, to cover how far one instance moves.";
const UNBOUNDED: Refusal = "A material has a fixed size, a point size, a clip scale, its own field of view or particle \
    trails, so no instance is culled. Turn that off to get culling back.";
const INSTANCE_ID: Refusal = "A shader reads INSTANCE_ID, which culling would change, so Godot draws every instance. \
    Put the number in the instance's custom data to get culling back.";
const OTHER_MESH: Refusal =
    "A mesh is empty, or is neither an ArrayMesh nor a PrimitiveMesh, so Godot draws every instance.";
const RESTLESS: Refusal = "The mesh changes often, so Godot draws every instance.";

pub struct Assessment {
    pub look: Rc<Look>,
    pub appearance: Appearance,
    pub margin: f32,
    pub lift: f32,
    /// Its instances still get their levels and their draw distance.
    pub refusal: Option<Refusal>,
    pub flags: InstanceFlags,
    /// The pre-pass draws none of it.
    pub is_blended: bool,
    /// How its visibility parent, if it has one, makes it fade.
    pub fades_with_parent: bool,
}

/// The visibility parent that each node hands down, in this frame.
#[derive(Default)]
pub struct VisibilityParents(HashMap<InstanceId, Option<Gd<GeometryInstance3D>>>);

impl VisibilityParents {
    fn of(&mut self, node: &Node3D) -> Option<Gd<GeometryInstance3D>> {
        let path = node.get_visibility_parent();
        if !path.is_empty() {
            return node.get_node_or_null(&path)?.try_cast().ok();
        }
        let parent = node.get_parent()?;
        if let Some(known) = self.0.get(&parent.instance_id_unchecked()) {
            return known.clone();
        }
        let id = parent.instance_id_unchecked();
        let found = parent.try_cast::<Node3D>().ok().and_then(|parent| self.of(&parent));
        self.0.insert(id, found.clone());
        found
    }
}

impl Assessment {
    /// An error if Godot must draw the node as it is.
    pub fn new(
        (node, mesh, layout): (&Gd<MultiMeshInstance3D>, Gd<Mesh>, Layout),
        (settings, lods): (&Settings, Option<&Lods>),
        survey: &mut Survey,
        parents: &mut VisibilityParents,
    ) -> Result<Self, Refusal> {
        let needs_lists = lods.is_some() || settings.draw_distance > 0.0;
        if !needs_lists && survey.looks.is_restless(&mesh) {
            return Err(RESTLESS);
        }
        let (material_override, material_overlay) = (node.get_material_override(), node.get_material_overlay());
        let [replacement, overlay] =
            [&material_override, &material_overlay].map(|it| it.as_ref().map_or(Rid::Invalid, |it| it.get_rid()));
        let request = Request { mesh, material_override, material_overlay, lods, count: layout.count };
        let look = survey.looks.look(request).ok_or(OTHER_MESH)?;
        let traits = look.traits;
        if traits.contains(Traits::READS_INSTANCE_ID) {
            return Err(INSTANCE_ID);
        }
        let margin = if traits.contains(Traits::MOVES) { node.get_extra_cull_margin() } else { 0.0 };
        // Grass that is lifted on to a height map has such a box for the terrain, and may have a margin for the wind alone.
        let lift = match node.get_multimesh().filter(|_| margin > 0.0 && !look.has_declared_bounds) {
            Some(multimesh) => node.get_custom_aabb().size.y.abs().max(multimesh.get_custom_aabb().size.y.abs()),
            None => 0.0,
        };
        let is_undeclared = traits.contains(Traits::MOVES) && margin <= 0.0 && !look.has_declared_bounds;
        let refusal = traits.contains(Traits::UNBOUNDED).then_some(UNBOUNDED).or(is_undeclared.then_some(MOVES));
        if let Some(refusal) = refusal.filter(|_| !needs_lists) {
            return Err(refusal);
        }

        let (parent, gi) = (parents.of(node), node.get_gi_mode());
        let range = [
            node.get_visibility_range_begin(),
            node.get_visibility_range_end(),
            node.get_visibility_range_begin_margin(),
            node.get_visibility_range_end_margin(),
        ];
        let appearance = Appearance {
            layers: node.get_layer_mask(),
            shadows: EngineEnum::from_ord(node.get_cast_shadows_setting().ord()),
            material_override: replacement,
            material_overlay: overlay,
            transparency: node.get_transparency(),
            sorting: (node.get_sorting_offset(), node.is_sorting_use_aabb_center()),
            visibility_range: (range, node.get_visibility_range_fade_mode().ord()),
            visibility_parent: parent.as_ref().map_or(Rid::Invalid, |parent| parent.get_instance()),
            has_baked_light: gi == GiMode::STATIC,
            has_dynamic_gi: gi == GiMode::DYNAMIC,
            ignores_occluders: node.clone().is_ignoring_occlusion_culling(),
        };
        let may_occlude = settings.occlusion
            && survey.pipeline != Pipeline::NoDepth
            && !appearance.ignores_occluders
            && !traits.contains(Traits::SHOWS_THROUGH)
            // One list serves its cameras and its shadows.
            && appearance.shadows.ord() != godot::classes::rendering_server::ShadowCastingSetting::DOUBLE_SIDED.ord();
        let flags = match (settings.culling && refusal.is_none(), may_occlude) {
            (false, _) => InstanceFlags::NEVER_CULL,
            (true, false) => InstanceFlags::NO_OCCLUSION,
            (true, true) => InstanceFlags::empty(),
        };
        let is_blended =
            appearance.transparency > OPAQUE_ENOUGH || !traits.intersects(Traits::OPAQUE | Traits::BLENDED_WITH_DEPTH);
        let fades_with_parent =
            parent.is_some_and(|parent| parent.get_visibility_range_fade_mode() == Fade::DEPENDENCIES);
        Ok(Self { look, appearance, margin, lift, refusal, flags, is_blended, fades_with_parent })
    }

    /// `distance` is from the viewer to the middle of the node, if that is known.
    pub fn obstacle(&self, pipeline: Pipeline, of_viewer: Option<Obstacle>, distance: Option<f32>) -> Option<Obstacle> {
        if self.is_blended && pipeline == Pipeline::PrePass {
            return None;
        }
        let ([begin, end, begin_margin, end_margin], fade) = self.appearance.visibility_range;
        let is_in = |edge: f32, margin: f32| edge > 0.0 && distance.is_none_or(|it| (it - edge).abs() <= 1.01 * margin);
        let fades = fade == Fade::SELF.ord() && (is_in(begin, begin_margin) || is_in(end, end_margin));
        // Such a node is in neither pass for sure.
        let is_faint = self.appearance.transparency > 0.0;
        of_viewer
            .or_else(|| obstacles::of_node(pipeline, self.look.traits, fades || self.fades_with_parent || is_faint))
    }
}
