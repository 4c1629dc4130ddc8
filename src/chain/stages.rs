//! The stages of a frame, for one view or for several side by side. The last two functions list the passes in order.

use super::{
    bundles::Bundles,
    common::{CullState, GpuScene, Label, Occlusion, Phase, Planner, Shader, Size},
    cull::Cull,
    inspect::{
        explain::ExplainPass,
        pyramid_copy::{PyramidLevel, copy_pyramid},
        report::{Report, Totals},
        weigh::WeighPass,
    },
    instances::prefilter::Candidates,
    outputs::{command_shares::CommandShares, pass::Outputs},
    overlaps,
    pyramid::DepthSource,
    view_state::ViewState,
    workspace::Workspaces,
};
use crate::{
    error::{Result, ensure, error},
    gpu::{MAX_WAVE, ONLY_LISTED, WRITES_COMMANDS},
    limits::{MAX_CAMERAS, MAX_VIEWS},
    plan::{BufferRange, Role, Scope, Step},
};
use arrayvec::ArrayVec;
use std::{cell::RefCell, ops::Range};

const WAVE: usize = MAX_WAVE as usize;
const EARLY: u32 = 0;
const LATE: u32 = 1;

/// One view's part in a call: a copy of its state, and what will come back for it.
#[derive(Debug, Default)]
pub struct CallView {
    /// Among the views of the call.
    pub index: usize,
    /// It works in one of the scene's workspaces.
    pub borrows: bool,
    pub state: ViewState,
    pub report: Report,
}

impl CallView {
    /// It is not inlined, since each is made on the stack.
    #[inline(never)]
    pub fn extend_to(views: &mut Vec<Self>, count: usize) {
        views.resize_with(views.len().max(count), Self::default);
    }
}

/// One call of the host's, in which it records stages of some views.
pub struct Call<'a> {
    pub planner: Planner<'a>,
    pub scene: GpuScene<'a>,
    pub shares: &'a RefCell<CommandShares>,
    pub frame: u64,
    /// Those that no bundle has taken.
    pub views: &'a mut [CallView],
    pub bundles: &'a mut Bundles,
    pub workspaces: &'a mut Workspaces,
    /// Storage for the check of overlaps.
    pub ranges: &'a mut Vec<[u64; 4]>,
}

impl Call<'_> {
    pub fn cull_early(&mut self, culls: &[Cull<'_>]) -> Result<()> {
        let (scene, all) = (self.scene, 0..self.views.len());
        self.planner.begin(Label::Early);
        self.side_by_side(all.clone(), |planner, view| {
            view.state.check(planner, scene.summary, &culls[view.index]).map(|borrows| view.borrows = borrows)
        })?;
        overlaps::check(culls, &scene.summary.sources, self.ranges)?;
        let cameras = self.bundles.view_count() + self.views.iter().map(|it| it.state.cameras.len()).sum::<usize>();
        ensure!(cameras <= MAX_VIEWS, Limit, "the culls have {cameras} cameras in all; the limit is {MAX_VIEWS}");

        self.workspaces.follow(&mut self.planner, scene);
        self.bundles.plan(&mut self.planner, scene, culls, &mut self.workspaces.of_bundles)?;
        let mut start = 0;
        while start < all.end {
            let wave = start..self.end_of_wave(start);
            start = wave.end;
            self.plan_wave(wave, culls)?;
        }
        self.planner.plan.cpu_barrier_follows = self.views.iter().any(|view| view.state.awaits_late());
        self.planner.end(Scope::KERNELS);
        Ok(())
    }

    /// A wave is as many views as can run side by side.
    fn end_of_wave(&self, start: usize) -> usize {
        let (mut cameras, mut borrowers) = (0, 0);
        let fit = self.views[start..].iter().take_while(|view| {
            (cameras, borrowers) = (cameras + view.state.cameras.len(), borrowers + usize::from(view.borrows));
            cameras <= WAVE && borrowers <= Workspaces::most(self.scene)
        });
        start + fit.count()
    }

    fn plan_wave(&mut self, wave: Range<usize>, culls: &[Cull<'_>]) -> Result<()> {
        let (scene, frame) = (self.scene, self.frame);
        self.planner.after_others();
        self.swap_workspaces(wave.clone());
        self.side_by_side(wave.clone(), |planner, view| {
            view.state.begin(planner, scene, (frame, view.borrows), &culls[view.index])
        })?;
        let states = self.views[wave.clone()].iter().map(|view| &view.state);
        let begun = states.filter_map(|state| Some((&state.cameras[..], state.cull.as_ref()?)));
        let candidates = self.workspaces.prefilter.plan(&mut self.planner, scene, begun);
        self.plan_phase(wave.clone(), EARLY, candidates)?;
        self.swap_workspaces(wave);
        Ok(())
    }

    #[inline(never)]
    fn swap_workspaces(&mut self, wave: Range<usize>) {
        let all = &mut self.workspaces.of_views;
        for (at, view) in self.views[wave].iter_mut().filter(|view| view.borrows).enumerate() {
            all.resize_with(all.len().max(at + 1), Default::default);
            view.state.swap_workspace(&mut all[at]);
        }
    }

    /// Builds the pyramids that `depths` gives for each view, under one label.
    ///
    /// It does nothing in a view without occlusion, so that a host can switch modes without changing its frame.
    pub fn build_pyramids(&mut self, depths: &[&[impl DepthSource]]) -> Result<()> {
        self.planner.begin(Label::Pyramid);
        let (before, frame) = (self.planner.plan.steps.len(), self.frame);
        self.side_by_side(0..self.views.len(), |planner, view| {
            let depths = depths.get(view.index).copied().unwrap_or_default();
            ensure!(depths.len() <= MAX_CAMERAS, Limit, "depths holds {}; the limit is {MAX_CAMERAS}", depths.len());
            (0..depths.len())
                .try_for_each(|at| build_pyramid(planner, &mut view.state, frame, &depths[at], &depths[..at]))
        })?;
        if self.planner.plan.steps.len() == before {
            self.planner.plan.steps.pop();
            self.planner.labels.pop();
        } else {
            self.planner.end(Scope::KERNELS);
        }
        Ok(())
    }

    pub fn cull_late(&mut self) -> Result<()> {
        let frame = self.frame;
        self.side_by_side(0..self.views.len(), |_, CallView { state, .. }| {
            let (cull, cameras) = (cull_in(&mut state.cull, frame)?, state.cameras.len() as u32);
            ensure!(!cull.had_late, InvalidState, "the view has had its late stage since its last early one");
            let missing = cull.pyramids.trailing_ones();
            ensure!(
                missing == cameras || cull.occlusion != Occlusion::TwoPhase || cull.is_frozen,
                InvalidState,
                "depth is missing, and no pyramid has been built since the early stage{}",
                if cameras == 1 { String::new() } else { format!(" for camera {missing}") }
            );
            cull.had_late = true;
            Ok(())
        })?;
        self.planner.begin(Label::Late);
        self.plan_phase(0..self.views.len(), LATE, None)?;
        self.planner.end(Scope::KERNELS);
        Ok(())
    }

    pub fn copy_pyramid(&mut self, camera: u32, level: u32, to: BufferRange) -> Result<PyramidLevel> {
        copy_pyramid(&mut self.planner, &self.views[0].state.pyramid, [camera, level], to)
    }

    /// The instances, and then the meshlets. In the last wave, those have a label of their own.
    fn plan_phase(&mut self, wave: Range<usize>, phase: u32, candidates: Option<Candidates>) -> Result<()> {
        let (scene, shares) = (self.scene, self.shares);
        let cull_of = |state: &ViewState| state.cull.filter(|cull| phase == EARLY || cull.shape.is_some());
        let mut lists = (0..).map(|at| candidates.and_then(|it| it.of(at)));
        self.side_by_side(wave.clone(), |planner, CallView { state, report, .. }| {
            let list = lists.next().flatten();
            cull_of(state).map_or(Ok(()), |_| {
                state.with_phase(planner, scene, phase, list, |planner, phase| {
                    plan_instances(planner, phase, state, report, shares, list.is_some())
                })
            })
        })?;

        let has_meshlets = |state: &ViewState| cull_of(state).is_some_and(|cull| cull.has_meshlets_in(phase));
        if !self.views[wave.clone()].iter().any(|view| has_meshlets(&view.state)) {
            return Ok(());
        }
        self.planner.barrier_after_host();
        if wave.end == self.views.len() {
            self.planner.plan.steps.push(Step::EndLabel);
            self.planner.begin(Label::Meshlets);
        }
        self.side_by_side(wave, |planner, CallView { state, report, .. }| match has_meshlets(state) {
            true => state.with_phase(planner, scene, phase, None, |planner, phase| {
                let mut starts = [planner.plan.steps.len(); 2];
                plan_meshlets(planner, phase, state, report, shares)?;
                // Its dispatches are short, and mostly wait for memory. So they cost little beside those.
                if phase.cull.requests_pages_in(phase.constants.phase) {
                    starts[1] = planner.plan.steps.len();
                    report.requests = state.requests.plan_trees(planner, phase);
                    planner.plan.interleave(&mut starts);
                }
                Ok(())
            }),
            false => Ok(()),
        })
    }

    /// Plans for each view in turn, and then has them share their barriers. The views of a wave have no buffer in
    /// common that any of them writes, so the GPU runs their dispatches together.
    fn side_by_side(
        &mut self,
        views: Range<usize>,
        mut each: impl FnMut(&mut Planner<'_>, &mut CallView) -> Result<()>,
    ) -> Result<()> {
        let count = self.views.len() + self.bundles.view_count();
        for wave in self.views[views].chunks_mut(WAVE) {
            let mut starts = ArrayVec::<_, WAVE>::new();
            self.planner.views = wave.len() as u32;
            for view in wave {
                starts.push(self.planner.plan.steps.len());
                each(&mut self.planner, view).map_err(|error| error.about_view(view.index, count))?;
            }
            self.planner.views = 1;
            self.planner.plan.interleave(&mut starts);
        }
        Ok(())
    }
}

fn cull_in(cull: &mut Option<CullState>, frame: u64) -> Result<&mut CullState> {
    let cull = cull.as_mut().filter(|cull| cull.frame == frame);
    cull.ok_or_else(|| error!(InvalidState, "the view has had no early stage in frame {frame}"))
}

fn build_pyramid<D: DepthSource>(
    planner: &mut Planner<'_>,
    view: &mut ViewState,
    frame: u64,
    source: &D,
    earlier: &[D],
) -> Result<()> {
    let (cull, depth) = (cull_in(&mut view.cull, frame)?, source.depth());
    if cull.occlusion == Occlusion::Off || cull.is_frozen {
        return Ok(());
    }
    let (camera, cameras) = (depth.camera_index as usize, view.cameras.len());
    ensure!(camera < cameras, InvalidArgument, "depth.camera_index is {camera}; the cull has {cameras}");
    let is_new = earlier.iter().all(|it| it.depth().camera_index != depth.camera_index);
    ensure!(is_new, InvalidArgument, "depths has two with the camera_index {camera}");
    cull.pyramids |= 1 << camera;
    if cull.is_reused {
        return depth.check(&view.cameras[camera]);
    }
    if !earlier.is_empty() {
        // The cameras' pyramids share a buffer, and a host that replays binds it whole.
        planner.barrier();
    }
    view.pyramid.plan(planner, &view.cameras, source)
}

/// A late phase with nothing deferred tests nothing, but still writes its outputs. So does a reused cull.
fn plan_instances(
    planner: &mut Planner<'_>,
    phase: &Phase<'_>,
    view: &ViewState,
    report: &mut Report,
    shares: &RefCell<CommandShares>,
    has_candidates: bool,
) -> Result<()> {
    let (cull, has_work) = (phase.cull, phase.is_early() || phase.cull.defers);
    let runs_tests = has_work && !cull.is_reused;
    report.totals = Totals { has_cells: phase.scene.has_cells(), defers: cull.defers, is_reused: cull.is_unchanged };
    let mut outputs = Outputs { pass: &view.outputs, of_meshlets: false, reports: &mut report.outputs, shares };
    // In a small scene one kernel culls and writes the only output, if no pass comes between those.
    let may_fuse = runs_tests && !has_candidates && !view.lods.is_on && !cull.needs.sorted_instances;
    let sole = outputs.fusable(phase).filter(|_| may_fuse);
    let fused =
        sole.and_then(|(output, layout)| Some((output, view.instances.fused_workgroups(planner, phase, layout)?)));

    if let Some(instance) = view.watched.filter(|_| runs_tests) {
        report.explain = Some(ExplainPass::plan(planner, phase, instance, fused.map(|(output, _)| output)));
    }
    let binds_output = view.instances.binds_output(planner, phase);
    // In a large one it writes that output's list, and with few meshes its commands.
    let listed = sole.filter(|_| binds_output && cull.record.bin_scale != 0);
    let listed = listed.map(|(output, layout)| (output, view.instances.can_write_commands(phase, layout)));
    if let Some((output, workgroups)) = fused {
        outputs.bind(planner, phase, output, Some(workgroups), |planner, phase, _| {
            view.instances.plan_fused(planner, phase, workgroups)
        })?;
    } else if let Some((output, has_commands)) = listed.filter(|&(_, has_commands)| has_commands || phase.is_early()) {
        let reporters = has_commands.then(|| phase.scene.bin_count());
        outputs.bind(planner, phase, output, reporters, |planner, phase, job| {
            let is_only_listed = phase.is_early() && !cull.queues_survivors;
            let extras = u32::from(is_only_listed) * ONLY_LISTED + u32::from(has_commands) * WRITES_COMMANDS;
            planner.barrier_after_host();
            view.instances.plan(planner, &phase.at(extras));
            if !has_commands {
                planner.barrier();
                phase.at(1).dispatch(planner, Shader::EmitBatches, Size::Workgroups([job.record.reporters, 1]));
            }
        })?;
    } else {
        outputs.reset(planner, phase);
        if runs_tests {
            let unbound = binds_output.then(|| view.outputs.unbound(planner));
            view.instances.plan(planner, &phase.with(unbound.as_ref().map_or(&[], |it| it)));
            view.lods.plan(planner, phase);
            view.order.plan_instances(planner, phase);
        }
        outputs.write(planner, phase)?;
    }
    report.weigh = (cull.weighs && has_work).then(|| WeighPass::plan(planner, phase));
    report.has_no_requests = !cull.requests_pages;
    if cull.requests_pages_in(phase.constants.phase) {
        view.requests.plan_instances(planner, phase);
        if !cull.has_meshlets_in(phase.constants.phase) {
            planner.barrier();
            report.requests = view.requests.plan_trees(planner, phase);
        }
    }
    Ok(())
}

fn plan_meshlets(
    planner: &mut Planner<'_>,
    phase: &Phase<'_>,
    view: &ViewState,
    report: &mut Report,
    shares: &RefCell<CommandShares>,
) -> Result<()> {
    let (cull, Some(needs)) = (phase.cull, phase.cull.needs.meshlets) else { return Ok(()) };
    let has_work = phase.is_early() || cull.defers || needs.held_back;
    let runs_tests = has_work && !cull.is_reused && phase.scene.summary.layouts.details.leaves != 0;
    let mut outputs = Outputs { pass: &view.outputs, of_meshlets: true, reports: &mut report.outputs, shares };
    let may_fuse = runs_tests && !needs.sorted && !needs.triangles && view.meshlets.can_write_output(planner, phase);
    if let Some((index, _)) = outputs.fusable(phase).filter(|_| may_fuse) {
        return outputs.bind(planner, phase, index, None, |planner, phase, _| view.meshlets.plan(planner, phase));
    }
    outputs.reset(planner, phase);
    if runs_tests {
        let unbound = view.outputs.unbound(planner);
        view.meshlets.plan(planner, &phase.with(&unbound));
        view.order.plan_meshlets(planner, phase);
    }
    let sorted = view.order.sorted_visits.filter(|_| needs.sorted).map(|visits| (Role::Visits, visits));
    outputs.write(planner, &phase.with(sorted.as_slice()))
}
