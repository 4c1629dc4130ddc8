//! The LOD pass, which makes a phase's survivors into picks: a discrete LOD each, or two in a fade.

use super::cull::InstancePass;
use crate::{
    chain::common::{ListLayout, Phase, Planner, Shader},
    gpu::{STAMP_SHIFT, ViewRecord},
    plan::{Region, Role},
    view::Detail,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct LodPass {
    /// A word a slot. Only what the cull before this one wrote counts, so a camera cut need not clear it.
    pub last_lods: Option<Region>,
    stamp: u32,
    is_filled: bool,
    pub is_on: bool,
}

impl LodPass {
    /// Called for every cull, so that one without LODs ends the hysteresis too.
    pub fn prepare(
        &mut self,
        planner: &mut Planner<'_>,
        (detail, camera_cut): (Option<Detail>, bool),
        instances: &InstancePass,
        lists: &mut ListLayout,
        view: &mut ViewRecord,
    ) {
        (self.stamp, self.is_on) = (self.stamp.saturating_add(1 + u32::from(camera_cut)), detail.is_some());
        let Some(detail) = detail else { return };
        let words = if detail.hysteresis > 0.0 { view.queue_size } else { 1 };
        let (last_lods, is_new) = planner.make_room(&mut self.last_lods, 4 * u64::from(words));
        if is_new || !self.is_filled || self.stamp >> (31 - STAMP_SHIFT) != 0 {
            planner.fill(last_lods, 0);
            (self.stamp, self.is_filled) = (2, true);
        }
        view.lod_stamp = if detail.hysteresis > 0.0 { self.stamp } else { 0 };
        // A fade takes two picks, and a pick two entries.
        view.drawn_queue_size = view.queue_size * if detail.fade > 0.0 { 2 } else { 1 };
        view.drawn_queue = lists.take_entries(2 * view.drawn_queue_size);
        view.drawn_counters = lists.take_counters(instances.list_counters);
    }

    /// For a cull that does not use the pass. It ends the hysteresis.
    pub fn skip(&mut self) {
        self.stamp = self.stamp.saturating_add(1);
    }

    pub fn plan(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) {
        if let Some(last_lods) = self.last_lods.filter(|_| self.is_on) {
            let instances = phase.scene.summary.instance_count;
            planner.barrier();
            phase.with(&[(Role::LastLods, last_lods)]).dispatch(planner, Shader::PickLods, instances);
        }
    }

    /// What was recorded will not run.
    pub fn abandon(&mut self) {
        self.is_filled = false;
    }
}
