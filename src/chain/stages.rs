//! The stages of a frame, for one view or for several side by side. The last two functions list the passes in order.

use super::{
    common::{CullState, GpuScene, Label, Occlusion, Phase, Planner, Shader, Size},
    cull::Cull,
    inspect::{
        explain::ExplainPass,
        pyramid_copy::{PyramidLevel, copy_pyramid},
        report::Report,
        weigh::WeighPass,
    },
    instances::prefilter::Candidates,
    outputs::{command_shares::CommandShares, pass::Outputs},
    overlaps,
    pyramid::DepthSource,
    view_state::ViewState,
};
use crate::{
    error::{Result, ensure, error},
    limits::{MAX_CAMERAS, MAX_VIEWS},
    plan::{BufferRange, Role, Scope, Step},
};
use arrayvec::ArrayVec;
use std::cell::RefCell;

const EARLY: u32 = 0;
const LATE: u32 = 1;

/// One view's part in a call: a copy of its state, and what will come back for it.
#[derive(Debug, Default)]
pub struct CallView {
    pub state: ViewState,
    pub report: Report,
    /// Storage for the check of overlaps.
    ranges: Vec<[u64; 4]>,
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
    pub views: &'a mut [CallView],
}

impl Call<'_> {
    pub fn cull_early(&mut self, culls: &[Cull<'_>]) -> Result<()> {
        let (scene, frame) = (self.scene, self.frame);
        self.planner.begin(Label::Early);
        self.side_by_side(|planner, index, view| view.state.begin(planner, scene, frame, &culls[index]))?;
        overlaps::check(culls, &scene.summary.sources, &mut self.views[0].ranges)?;
        let states = self.views.iter().map(|view| &view.state);
        let cameras: usize = states.clone().map(|state| state.cameras.len()).sum();
        ensure!(cameras <= MAX_VIEWS, Limit, "the culls have {cameras} cameras in all; the limit is {MAX_VIEWS}");
        self.planner.plan.cpu_barrier_follows = states.clone().any(ViewState::awaits_late);

        let mut prefilter = self.views[0].state.prefilter;
        let begun = states.filter_map(|state| Some((&state.cameras[..], state.cull.as_ref()?)));
        let candidates = prefilter.plan(&mut self.planner, scene, begun);
        self.views[0].state.prefilter = prefilter;
        self.plan_phase(EARLY, candidates)
    }

    /// Builds the pyramids that `depths` gives for each view, under one label.
    ///
    /// It does nothing in a view without occlusion, so that a host can switch modes without changing its frame.
    pub fn build_pyramids(&mut self, depths: &[&[impl DepthSource]]) -> Result<()> {
        self.planner.begin(Label::Pyramid);
        let (before, frame) = (self.planner.plan.steps.len(), self.frame);
        self.side_by_side(|planner, index, view| {
            let depths = depths.get(index).copied().unwrap_or_default();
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
        self.side_by_side(|_, _, CallView { state, .. }| {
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
        self.plan_phase(LATE, None)
    }

    pub fn copy_pyramid(&mut self, camera: u32, level: u32, to: BufferRange) -> Result<PyramidLevel> {
        copy_pyramid(&mut self.planner, &self.views[0].state.pyramid, [camera, level], to)
    }

    /// Ends the open label with the instances, and follows it with one for the meshlets if any output needs that.
    fn plan_phase(&mut self, phase: u32, candidates: Option<Candidates>) -> Result<()> {
        let (scene, shares) = (self.scene, self.shares);
        let list_of = |index| candidates.and_then(|it| it.of(index));
        self.side_by_side(|planner, index, CallView { state, report, .. }| {
            state.with_phase(planner, scene, phase, list_of(index), |planner, phase| {
                plan_instances(planner, phase, state, report, shares, list_of(index).is_some())
            })
        })?;
        let has_meshlets = |state: &ViewState| {
            state.cull.as_ref().and_then(|it| it.needs.meshlets).is_some_and(|it| phase == EARLY || it.late)
        };
        if self.views.iter().any(|view| has_meshlets(&view.state)) {
            self.planner.barrier_after_host();
            self.planner.plan.steps.push(Step::EndLabel);
            self.planner.begin(Label::Meshlets);
            self.side_by_side(|planner, index, CallView { state, report, .. }| match has_meshlets(state) {
                true => state.with_phase(planner, scene, phase, list_of(index), |planner, phase| {
                    plan_meshlets(planner, phase, state, report, shares)
                }),
                false => Ok(()),
            })?;
        }
        self.planner.end(Scope::KERNELS);
        Ok(())
    }

    /// Plans for each view in turn, and then has them share their barriers. Views have no buffer in common that any of
    /// them writes, so the GPU runs their dispatches together.
    fn side_by_side(
        &mut self,
        mut each: impl FnMut(&mut Planner<'_>, usize, &mut CallView) -> Result<()>,
    ) -> Result<()> {
        let (mut starts, count) = (ArrayVec::<_, MAX_VIEWS>::new(), self.views.len());
        self.planner.views = count as u32;
        for (index, view) in self.views.iter_mut().enumerate() {
            starts.push(self.planner.plan.steps.len());
            each(&mut self.planner, index, view).map_err(|error| error.about_view(index, count))?;
        }
        self.planner.views = 1;
        self.planner.plan.interleave(&mut starts);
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
    (report.has_cells, report.defers, report.is_reused) = (phase.scene.has_cells(), cull.defers, cull.is_reused);
    let mut outputs = Outputs { pass: &view.outputs, of_meshlets: false, reports: &mut report.outputs, shares };
    // In a small scene one kernel culls and writes the only output, if no pass comes between those.
    let may_fuse = runs_tests && !has_candidates && !view.lods.is_on && !cull.needs.sorted_instances;
    let sole = outputs.fusable(phase).filter(|_| may_fuse);
    let fused =
        sole.and_then(|(output, layout)| Some((output, view.instances.fused_workgroups(planner, phase, layout)?)));

    if let Some(instance) = view.watched.filter(|_| runs_tests) {
        report.explain = Some(ExplainPass::plan(planner, phase, instance, fused.map(|(output, _)| output)));
    }
    if let Some((output, workgroups)) = fused {
        outputs.bind(planner, phase, output, Some(workgroups), |planner, phase, _| {
            view.instances.plan_fused(planner, phase, workgroups)
        })?;
    } else if let Some((output, _)) = sole.filter(|_| view.instances.can_write_list(phase)) {
        outputs.bind(planner, phase, output, None, |planner, phase, job| {
            view.instances.plan(planner, phase);
            planner.barrier();
            phase.at(1).dispatch(planner, Shader::EmitBatches, Size::Workgroups([job.record.reporters, 1]));
        })?;
    } else {
        outputs.reset(planner, phase);
        if runs_tests {
            let unbound = phase.scene.unread_source.map(|_| view.outputs.unbound(planner));
            view.instances.plan(planner, &phase.with(unbound.as_ref().map_or(&[], |it| it)));
            view.lods.plan(planner, phase);
            view.order.plan_instances(planner, phase);
        }
        outputs.write(planner, phase)?;
    }
    report.weigh = (cull.weighs && has_work).then(|| WeighPass::plan(planner, phase));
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
