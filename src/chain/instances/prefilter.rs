//! The prefilter, which reads each slot once for all the views that run side by side, and lists the candidates of each.

use crate::{
    chain::common::{CullState, GpuScene, Planner, Shader},
    gpu::{CANDIDATES_HEADER, Frustum, MAX_ROUNDS, MAX_WAVE, PrefilterConstants},
    plan::{Region, Role},
    view::CheckedCamera,
};

/// With fewer slots than this over all the views, the pass takes longer than the reads that it saves.
pub const PREFILTER_THRESHOLD: u64 = 1 << 18;

#[derive(Clone, Copy, Debug, Default)]
pub struct Prefilter {
    pub buffer: Option<Region>,
    pair: u32,
    /// The stride at which the other pairs are zero, or zero.
    zeroed_at: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidates {
    buffer: Region,
    /// Views past this many take every slot themselves, since one binding holds no more lists.
    lists: usize,
    stride: u32,
    pair: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct CandidateList {
    pub buffer: Region,
    pub length_at: u32,
}

impl Candidates {
    pub fn of(&self, view: usize) -> Option<CandidateList> {
        (view < self.lists)
            .then(|| CandidateList { buffer: self.buffer, length_at: view as u32 * self.stride + self.pair })
    }
}

impl Prefilter {
    #[inline(never)]
    pub fn plan<'a>(
        &mut self,
        planner: &mut Planner<'_>,
        scene: GpuScene<'_>,
        views: impl Iterator<Item = (&'a [CheckedCamera], &'a CullState)> + Clone,
    ) -> Option<Candidates> {
        let (slot_count, stride) = (scene.summary.slot_count, CANDIDATES_HEADER + scene.buffers.slot_capacity);
        let views = views.take((planner.settings.device.max_binding / 4 / u64::from(stride)) as usize);
        let (lists, culling) = (views.clone().count(), views.clone().filter(|(_, cull)| !cull.is_reused).count());
        let is_small = u64::from(slot_count) * (culling as u64) < planner.settings.prefilter_threshold;
        // With cells, a view reads only those that it sees.
        if culling < 2 || is_small || scene.has_cells() {
            return None;
        }
        let (buffer, is_new) = planner.make_room(&mut self.buffer, 4 * u64::from(stride) * lists as u64);
        if is_new || self.zeroed_at != stride {
            planner.fill(buffer, 0);
            planner.barrier();
        }
        (self.pair, self.zeroed_at) = (self.pair ^ 2, stride);

        let frusta = (0..).zip(views.clone()).flat_map(|(list, (cameras, cull))| {
            let skip_layers = cull.record.skip_layers;
            cameras.iter().map(move |camera| Frustum { list, skip_layers, ..camera.frustum(&cull.camera_tests) })
        });
        let constants = PrefilterConstants {
            slot_count,
            frustum_count: views.clone().map(|(cameras, _)| cameras.len() as u32).sum(),
            list_count: ((buffer.size / 4) as u32 / stride).min(MAX_WAVE),
            list_stride: stride,
            pair: self.pair,
            has_layers: views.clone().any(|(_, cull)| cull.record.skip_layers != 0).into(),
            ..PrefilterConstants::default()
        };
        let bindings = [
            (Role::Frusta, planner.plan.uniforms(frusta, MAX_WAVE as usize)),
            (Role::Candidates, buffer),
            (Role::Spheres, scene.buffers.spheres),
            (Role::Attributes, scene.buffers.attributes),
        ];
        let threads = slot_count.div_ceil(if planner.settings.tuned { MAX_ROUNDS } else { 1 });
        planner.run(Shader::Prefilter, threads, &constants, &bindings);
        planner.barrier();
        Some(Candidates { buffer, lists, stride, pair: self.pair })
    }

    /// What was recorded will not run.
    pub fn abandon(&mut self) {
        self.zeroed_at = 0;
    }
}
