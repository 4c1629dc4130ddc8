//! The lists of one node: for each level that its instances may draw, one of each kind.

use super::{
    banks::Entry,
    kernels::{ListJob, flags_of, plane},
    list::{Kind, List, Place},
};
use crate::{
    Result, server,
    updates::{Layout, Level, NodeUpdate, Shown},
};
use godot::{
    builtin::{Aabb, Rid, Vector3},
    classes::rendering_server::ShadowCastingSetting,
};
use std::ops::{Range, RangeInclusive};

/// The words of a plane that one workgroup gathers, until a list has the most workgroups.
const WORDS_PER_GROUP: u32 = 64;
const MAX_GROUPS: u32 = 128;
/// Godot draws nothing whose bounds have no size.
const FAR_EXTENT: f32 = 0.01;

/// What the lists are filled with, in masks of planes.
#[derive(Clone, Copy)]
pub enum Fill {
    /// For probes: every instance at the finest level.
    Everything,
    Early {
        cameras: u32,
        casters: u32,
        near_casters: u32,
    },
    Late {
        early: u32,
        late: u32,
    },
}

#[derive(Default)]
pub struct Lists {
    lists: Vec<List>,
    made_for: Option<(Layout, Vec<Level>)>,
    place: Option<Place>,
    joins_late: bool,
    culls_shadows: bool,
    is_split: bool,
    is_probed: bool,
    has_moved: bool,
}

impl Lists {
    pub fn hide(&mut self) {
        if self.place.take().is_some() {
            self.lists.iter_mut().for_each(List::hide);
        }
    }

    pub fn show(
        &mut self,
        (update, shown): (&NodeUpdate, &Shown),
        scenario: Rid,
        levels: RangeInclusive<u32>,
        has_motion: bool,
    ) -> Result<()> {
        let (shape, appearance, known) = (&shown.shape, shown.appearance, self.lists.len());
        let mut has_changed = false;
        if self.made_for.as_ref().is_none_or(|(layout, levels)| *layout != update.layout || *levels != shape.levels) {
            self.lists.clear();
            (self.made_for, has_changed) = (Some((update.layout, shape.levels.clone())), true);
        }
        let twins = shown.late.twins.as_deref().unwrap_or_default();
        if !twins.is_empty() {
            self.lists.retain(|list| list.twin.as_ref().is_none_or(|twin| *twin == twins[list.level as usize]));
            has_changed |= self.lists.len() != known;
        }
        let has = |kind| match kind {
            Kind::Twins => !twins.is_empty(),
            Kind::FarShadows => shown.far_point.is_some(),
            _ => true,
        };
        for (kind, level) in Kind::ALL.into_iter().flat_map(|kind| levels.clone().map(move |level| (kind, level))) {
            let twin = twins.get(level as usize).filter(|_| kind == Kind::Twins);
            let is_wanted = kind.casting(&appearance).is_some() && has(kind);
            if is_wanted && !self.lists.iter().any(|list| (list.kind, list.level) == (kind, level)) {
                self.lists.push(List::new((kind, level), &shape.levels[level as usize], twin, update.layout)?);
                has_changed = true;
            }
        }

        let place = Place { scenario, transform: shown.transform, bounds: shown.bounds.grow(shape.excess), appearance };
        let before = self.place.replace(place);
        let is_still = before == self.place;
        for list in &mut self.lists {
            let is_wanted = levels.contains(&list.level) && has(list.kind);
            match list.kind.casting(&appearance).filter(|_| is_wanted) {
                Some(cast) if list.kind == Kind::FarShadows => {
                    let bounds = Aabb::new(shown.far_point.unwrap_or_default(), Vector3::ZERO).grow(FAR_EXTENT);
                    list.show(&Place { bounds, ..place }, before.as_ref(), cast);
                }
                Some(_) if is_still && list.is_shown => {}
                Some(cast) => list.show(&place, before.as_ref(), cast),
                None => list.hide(),
            }
            if list.is_shown && list.kind == Kind::Cameras && (has_motion || self.has_moved) {
                list.set_moving(has_motion);
            }
            if list.is_shown && matches!(list.kind, Kind::Cameras | Kind::Shadows) && shown.has_stale_shadows {
                // Any new bounds have the lamps draw again, even if they are the old ones.
                server().instance_set_custom_aabb(list.instance(), place.bounds);
            }
        }
        (self.joins_late, self.culls_shadows) = (shown.late.joins, shown.culls_shadows);
        (self.is_split, self.is_probed) = (shown.far_point.is_some(), shown.is_probed);
        self.has_moved |= has_motion;
        self.copy_instance_uniforms(update.instance, shown);
        if has_changed {
            self.lists.sort_by_key(|list| (list.kind as u32, list.level));
            let of = |of_shadows| self.lists.iter().filter(move |list| list.kind.is_of_shadows() == of_shadows);
            update.report.lock().multimeshes = [false, true].map(|kind| of(kind).map(List::multimesh).collect());
        }
        Ok(())
    }

    fn copy_instance_uniforms(&self, from: Rid, shown: &Shown) {
        for name in &shown.shape.instance_uniforms {
            let value = server().instance_geometry_get_shader_parameter(from, name);
            for list in self.lists.iter().filter(|list| list.is_shown && !value.is_nil()) {
                server().instance_geometry_set_shader_parameter(list.instance(), name, &value);
            }
        }
    }

    /// Of the world's planes of casters, those that the node's shadows are drawn from.
    pub fn caster_planes(&self, casters: u32) -> u32 {
        match self.place.map(|place| place.appearance.shadows) {
            None | Some(ShadowCastingSetting::OFF) => 0,
            _ if self.culls_shadows => casters,
            _ => plane::mask(plane::ALIVE),
        }
    }

    /// Adds the lists of twins to the second, and the others to the first.
    pub fn add_entries(&self, slots: &Range<u32>, fill: Fill, entries: &mut [Vec<Entry<ListJob, 2>>; 2]) {
        let (Some((layout, _)), Some(place)) = (&self.made_for, &self.place) else { return };
        let is_two_sided = place.appearance.shadows == ShadowCastingSetting::DOUBLE_SIDED;
        for list in self.lists.iter().filter(|list| list.is_shown) {
            let [current, previous] = list.halves;
            let (first_word, words) = (slots.start / 32, slots.len() as u32 / 32);
            let (flags, surfaces, plane) = (flags_of(*layout), list.surfaces, list.level);
            let mut job =
                ListJob { first_word, words, plane, flags, surfaces, current, previous, ..ListJob::default() };
            let mut workgroups = words.div_ceil(WORDS_PER_GROUP).min(MAX_GROUPS);
            match (fill, list.kind) {
                (Fill::Everything, _) if !self.is_probed => workgroups = 0,
                (Fill::Everything, Kind::Cameras | Kind::Shadows) if list.level == 0 => {
                    (job.plane, job.included) = (plane::ALIVE, plane::mask(plane::ALIVE));
                }
                (Fill::Early { cameras, casters, .. }, Kind::Cameras) => {
                    job.included = cameras | if is_two_sided { self.caster_planes(casters) } else { 0 };
                }
                (Fill::Early { casters, near_casters, .. }, Kind::Shadows) => {
                    job.included = self.caster_planes(if self.is_split { near_casters } else { casters });
                }
                (Fill::Early { casters, near_casters, .. }, Kind::FarShadows) => {
                    (job.included, job.excluded) = (casters, near_casters);
                }
                (Fill::Late { early, late }, Kind::Twins) => (job.included, job.excluded) = (late, early),
                (Fill::Late { early, late }, Kind::Cameras) if self.joins_late => job.included = early | late,
                (Fill::Late { .. }, _) => workgroups = 0,
                _ => (job.words, workgroups) = (0, 1),
            }
            let entry = Entry { key: list.multimesh().to_u64(), buffers: list.buffers(), workgroups, job };
            entries[usize::from(list.kind == Kind::Twins)].push(entry);
        }
    }
}
