//! The sifting pass, which reads each slot once for all the views of a call.

use super::{Lane, Planner, Resident};
use crate::{
    gpu::{LIST_HEADER, MAX_ROUNDS, MAX_SIEVES, Sieve, SiftConstants},
    plan::{Region, Role, Scope},
};

/// With fewer slots than this over all the views, the pass takes longer than the reads that it saves.
const LEAST_READS: u64 = 1 << 18;

/// The lists of a call are kept by its first view.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sifter {
    pub buffer: Option<Region>,
    pair: u32,
    /// The stride at which the other pairs are zero, or zero.
    zeroed_at: u32,
}

impl Sifter {
    /// What was recorded will not run.
    pub fn abandon(&mut self) {
        self.zeroed_at = 0;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidates {
    buffer: Region,
    /// Views past this many take every slot themselves, since one binding holds no more lists.
    lists: usize,
    stride: u32,
    pair: u32,
}

impl Candidates {
    /// The buffer, and where the length of that view's list is.
    pub fn of(&self, view: usize) -> Option<(Region, u32)> {
        (view < self.lists).then(|| (self.buffer, view as u32 * self.stride + self.pair))
    }
}

impl Planner<'_> {
    pub(super) fn sift(&mut self, lanes: &mut [Lane], scene: Resident<'_>) -> Option<Candidates> {
        let (slot_count, stride) = (scene.summary.slot_count, LIST_HEADER + scene.buffers.slot_capacity);
        let lists = lanes.len().min((self.settings.device.max_binding / 4 / u64::from(stride)) as usize);
        let culling =
            lanes[..lists].iter().filter(|lane| lane.state.run.as_ref().is_some_and(|run| !run.is_reused)).count();
        // With cells, a view reads only those that it sees.
        let is_small = u64::from(slot_count) * (culling as u64) < LEAST_READS && !self.settings.is_self_test;
        if culling < 2 || is_small || scene.summary.cells.blocks != 0 {
            return None;
        }
        let sifter = &mut lanes[0].state.sifter;
        let (buffer, is_new) = self.make_room(&mut sifter.buffer, 4 * u64::from(stride) * lists as u64);
        if is_new || sifter.zeroed_at != stride {
            self.fill(buffer, 0);
            self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
        }
        (sifter.pair, sifter.zeroed_at) = (sifter.pair ^ 2, stride);
        let pair = sifter.pair;

        let runs = (0..)
            .zip(&lanes[..lists])
            .filter_map(|(list, lane)| Some((list, &lane.state.lenses, lane.state.run.as_ref()?)));
        let sieves = runs.clone().flat_map(|(list, lenses, run)| {
            lenses.iter().map(move |lens| Sieve { list, skip_layers: run.skip_layers, ..lens.sieve(&run.of_cameras) })
        });
        let constants = SiftConstants {
            slot_count,
            sieve_count: runs.clone().map(|(_, lenses, _)| lenses.len() as u32).sum(),
            list_count: ((buffer.size / 4) as u32 / stride).min(MAX_SIEVES),
            list_stride: stride,
            pair,
            has_layers: runs.clone().any(|(.., run)| run.skip_layers != 0).into(),
            view: 0,
            padding: 0,
        };
        let sieves = self.plan.uniforms(sieves, MAX_SIEVES as usize);
        let bindings = scene.buffers.bindings().with(Role::Sieves, sieves).with(Role::Candidates, buffer);
        let groups = self.cull_groups(slot_count.div_ceil(if self.settings.tuned { MAX_ROUNDS } else { 1 }).into());
        self.plan.dispatch(self.settings.sift_kernel(), groups, &constants, &bindings);
        self.plan.barrier(Scope::KERNELS, Scope::KERNELS);
        Some(Candidates { buffer, lists, stride, pair })
    }
}
