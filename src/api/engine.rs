//! All of a context that recording touches: the backend, and the GPU's side of each scene and view.

use super::{
    frames::{Frame, Frames},
    readbacks::{PendingBundled, PendingReadback, Readbacks},
    scene_entry::SceneEntry,
    self_test::{SelfTest, SelfTestState},
    view_results::ViewResults,
};
use crate::{
    backend::{Backend, Commands},
    chain::{
        Bundles, Call, CallView, Cull, Features, GpuScene, Planner, Report, Settings, Upload, ViewState, Workspaces,
        plan_self_test, source_for_cull,
    },
    error::{ErrorKind, Result, ensure, error},
    heap,
    ids::Table,
    plan::{BufferId, Plan, Region, hazards},
    scene::{Commit, Summary},
};

#[derive(Debug, Default)]
pub(super) struct ViewEntry {
    pub scene: u64,
    pub state: ViewState,
    pub recorded_in: u64,
    /// It counts among its scene's borrowers.
    pub has_borrowed: bool,
    pub results: ViewResults,
}

pub(super) struct Engine {
    pub backend: Box<dyn Backend>,
    pub settings: Settings,
    pub frames: Frames,
    pub scenes: Table<Box<SceneEntry>>,
    pub views: Table<Box<ViewEntry>>,
    pub self_test: SelfTestState,
    checks_plans: bool,
    plan: Plan,
    /// Kept for their storage.
    call_views: Vec<CallView>,
    bundles: Box<Bundles>,
    workspaces: Workspaces,
    ranges: Vec<[u64; 4]>,
    watchers: Vec<u64>,
    upload: Upload,
    report: Box<Report>,
    readbacks: Readbacks,
    /// Those that the newest frame has recorded.
    touched_scenes: Vec<u64>,
    touched_views: Vec<u64>,
}

impl Engine {
    pub fn new(backend: Box<dyn Backend>, settings: Settings, checks_plans: bool) -> Self {
        Self {
            backend,
            settings,
            frames: Frames::default(),
            scenes: Table::new("scene"),
            views: Table::new("view"),
            self_test: SelfTestState::default(),
            checks_plans,
            plan: Plan::default(),
            call_views: Vec::new(),
            bundles: Box::default(),
            workspaces: Workspaces::default(),
            ranges: Vec::new(),
            watchers: Vec::new(),
            upload: Upload::default(),
            report: Box::default(),
            readbacks: Readbacks::default(),
            touched_scenes: Vec::new(),
            touched_views: Vec::new(),
        }
    }

    pub fn begin_frame(&mut self, frame: &Frame) -> Result<u64> {
        let number = self.frames.begin(frame)?;
        self.touched_views.clear();
        for id in self.touched_scenes.drain(..) {
            if let Some(scene) = self.scenes.find_mut(id) {
                release_unshared(&mut *self.backend, &scene.settled, &scene.upload);
                scene.settled.copy_from(&scene.upload);
                scene.seen.clear_changes();
            }
        }
        self.retire();
        self.apply_self_test();
        self.backend.begin_frame(number);
        self.plan.timed = frame.timed && self.settings.device.timestamps;
        Ok(number)
    }

    pub fn end_frame(&mut self) -> Result<()> {
        self.frames.open()?;
        // A view whose scene has been destroyed can record nothing more, and so needs no late stage.
        let mut needs_late =
            |view: &mut Box<ViewEntry>| view.state.awaits_late() && self.scenes.find_mut(view.scene).is_some();
        ensure!(
            !self.touched_views.iter().any(|&id| self.views.find_mut(id).is_some_and(&mut needs_late)),
            InvalidState,
            "a view deferred instances to a late stage that was not recorded; record it, or turn its occlusion off \
             and give it nothing to draw back to front"
        );
        self.frames.end();
        Ok(())
    }

    pub fn abandon_frame(&mut self) -> Result<()> {
        let number = self.frames.abandon()?;
        self.backend.abandon_frame();
        self.self_test.abandon(number);
        self.readbacks.abandon(number);
        for id in self.touched_scenes.drain(..) {
            if let Some(scene) = self.scenes.find_mut(id) {
                release_unshared(&mut *self.backend, &scene.upload, &scene.settled);
                scene.settled.note_abandoned(&scene.upload);
                scene.upload.copy_from(&scene.settled);
                scene.workspaces.start_again();
            }
        }
        for id in self.touched_views.drain(..) {
            self.views.find_mut(id).into_iter().for_each(|view| view.state.abandon());
        }
        Ok(())
    }

    /// Takes in the readbacks of finished frames, without waiting.
    pub fn retire(&mut self) {
        let mut newest = 0;
        self.backend.retire(self.frames.finished, self.frames.ended(), &mut |readback| {
            self.self_test.accept(&readback);
            newest = self.readbacks.accept(&readback, &mut self.scenes, &mut self.views);
        });
        self.frames.note_readback(newest);
        if !self.frames.is_open() {
            self.apply_self_test();
        }
    }

    /// Only between one frame's stages and the next's. What the tuned kernels left in a view may be wrong.
    fn apply_self_test(&mut self) {
        if self.self_test.distrusts_tuned && std::mem::take(&mut self.settings.tuned) {
            self.views.values_mut().for_each(|view| view.state.start_again());
            for scene in self.scenes.values_mut() {
                scene.needs_refit = true;
                scene.workspaces.start_again();
            }
        }
    }

    pub fn self_test(&mut self, features: Features, commands: Commands<'_>) -> Result<()> {
        let frame = self.frames.open()?;
        ensure!(
            self.self_test.state() != SelfTest::Pending,
            InvalidState,
            "the last self-test's frame has not finished"
        );
        // It has more passes than a plan can time, and needs more storage than the usual plan should keep.
        let (mut plan, ticket) = (self.plan.fork(), self.readbacks.last_ticket + 1);
        let answers = plan_self_test(&mut plan, &self.settings, features, ticket as u32)?;
        self.plan.join(&plan);
        run(&mut *self.backend, &plan, self.checks_plans.then_some(false), ticket, commands)?;
        self.readbacks.expect_self_test(ticket, frame);
        self.self_test.begin(frame, ticket, self.settings.tuned, answers);
        Ok(())
    }

    /// Runs `call` with the scene as the open frame sees it: the commit that was newest at the frame's first such call
    /// that succeeded.
    pub fn with_commit<T>(&mut self, id: u64, call: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let frame = self.frames.open()?;
        let scene =
            self.scenes.find_mut(id).ok_or_else(|| error!(InvalidState, "the view's scene has been destroyed"))?;
        let picked_up = scene.pick_up_commit(frame).map(|()| self.spare_untouched_views(id));
        let value = picked_up.and_then(|()| call(self)).inspect_err(|error| {
            if let Some(scene) = self.scenes.find_mut(id).filter(|_| error.kind() == ErrorKind::OutOfMemory) {
                scene.note_short_stage();
            }
        })?;
        self.scenes.get_mut(id)?.keep_commit(frame, self.frames.drawn);
        Ok(value)
    }

    /// The views that the new commits have changed nothing in keep their results. Without the memory to list them, some
    /// do not.
    fn spare_untouched_views(&mut self, id: u64) {
        let Some(Commit { changed, summary, .. }) = self.scenes.find_mut(id).map(|scene| &mut scene.seen) else {
            return;
        };
        if let Some(since) = changed.known_since() {
            self.watchers.clear();
            let current = self.views.iter().filter(|(_, view)| view.scene == id && view.state.is_current_since(since));
            current.for_each(|(view, _)| _ = heap::push(&mut self.watchers, view));
            let reaches = |view, place: &_| self.views.get(view).is_ok_and(|view| view.state.reaches(place));
            changed.keep_untouched(&mut self.watchers, &reaches);
            let pages = changed.pages();
            for &view in &self.watchers {
                if let Some(ViewEntry { state, results, .. }) = self.views.find_mut(view).map(|it| &mut **it) {
                    state.stay_current(summary.version, pages, &results.received.requests);
                }
            }
        }
        changed.clear();
    }

    /// Plans the scene's upload if this frame has not had it, then `stage`, and runs both or neither. `culls` are those
    /// of an early stage.
    pub fn record(
        &mut self,
        scene: u64,
        (views, culls): (&[u64], &[Cull<'_>]),
        commands: Commands<'_>,
        stage: impl FnOnce(&mut Call<'_>) -> Result<()>,
    ) -> Result<()> {
        // A panic that the C ABI caught may have left half a plan.
        self.plan.clear();
        let recorded = self.with_commit(scene, |engine| engine.plan_and_run(scene, (views, culls), commands, stage));
        // The plan shares the staged data with the scene, which is about to reuse it.
        self.plan.clear();
        recorded
    }

    fn plan_and_run(
        &mut self,
        scene_id: u64,
        (view_ids, culls): (&[u64], &[Cull<'_>]),
        commands: Commands<'_>,
        stage: impl FnOnce(&mut Call<'_>) -> Result<()>,
    ) -> Result<()> {
        let copied = self.copy_views(scene_id, view_ids, culls)?;
        let (frame, scene) = (self.frames.newest, self.scenes.get(scene_id)?);
        let mut planner = Planner::new(&mut self.plan, &self.settings);
        let (on_gpu, uploaded_bytes) = if scene.uploaded_in == frame {
            (scene.upload.scene(&scene.seen.summary), scene.uploaded_bytes)
        } else {
            check_sources(&*self.backend, &scene.seen.summary)?;
            let can_read = matches!(culls, [cull] if self.call_views[0].state.can_read_source(cull));
            let unread_source =
                source_for_cull(&self.settings, &scene.seen.summary).filter(|_| can_read && !scene.keeps_previous);
            let bytes =
                self.upload.plan(&mut planner, &scene.upload, &scene.seen, scene.keeps_previous, unread_source)?;
            self.upload.is_submitted = self.backend.submits(&commands);
            (GpuScene { unread_source, ..self.upload.scene(&scene.seen.summary) }, bytes)
        };
        let (views, bundles) = (&mut self.call_views[..copied], &mut *self.bundles);
        let (workspaces, ranges) = (&mut self.workspaces, &mut self.ranges);
        let mut call =
            Call { planner, scene: on_gpu, shares: &scene.shares, frame, views, bundles, workspaces, ranges };
        stage(&mut call)?;
        self.report.labels = call.planner.labels;
        let (ticket, check) =
            (self.readbacks.last_ticket + 1, self.checks_plans.then_some(!self.settings.host_barriers));
        run(&mut *self.backend, &self.plan, check, ticket, commands)?;
        self.readbacks.last_ticket = ticket;
        self.keep_recorded(scene_id, (view_ids, culls), uploaded_bytes)
    }

    /// Returns how many it has copied: those that no bundle takes.
    ///
    /// This and the next are not inlined, so that their copies are off the stack while a stage is planned.
    #[inline(never)]
    fn copy_views(&mut self, scene: u64, view_ids: &[u64], culls: &[Cull<'_>]) -> Result<usize> {
        *self.report = Report::default();
        let (scene, state_of) = (self.scenes.get(scene)?, |index: usize| Ok(&self.views.get(view_ids[index])?.state));
        self.workspaces.copy_from(&scene.workspaces);
        self.bundles.choose(culls, state_of, &scene.seen.summary, &self.settings.device)?;
        self.readbacks.bundled.try_reserve(self.bundles.view_count())?;
        let count = view_ids.len() - self.bundles.view_count();
        self.call_views.try_reserve(count.saturating_sub(self.call_views.len()))?;
        CallView::extend_to(&mut self.call_views, count);
        for (copy, index) in self.call_views.iter_mut().zip((0..view_ids.len()).filter(|&it| !self.bundles.has(it))) {
            copy.state.copy_from(state_of(index)?);
            (copy.index, copy.borrows, copy.report) = (index, false, Report::default());
        }
        Ok(count)
    }

    #[inline(never)]
    fn keep_recorded(
        &mut self,
        scene_id: u64,
        (view_ids, culls): (&[u64], &[Cull<'_>]),
        uploaded_bytes: u64,
    ) -> Result<()> {
        let (frame, ticket, scene) = (self.frames.newest, self.readbacks.last_ticket, self.scenes.get_mut(scene_id)?);
        let instances = scene.seen.summary.instance_count;
        let pending =
            |view, report| PendingReadback { ticket, frame, scene: scene_id, view, report, instances, uploaded_bytes };
        if std::mem::replace(&mut scene.uploaded_in, frame) != frame {
            scene.uploaded_bytes = uploaded_bytes;
            scene.upload.copy_from(&self.upload);
            self.touched_scenes.push(scene_id);
        }
        scene.workspaces.copy_from(&self.workspaces);
        let mut touch = |id, view: &mut ViewEntry, borrows: bool| {
            if std::mem::replace(&mut view.recorded_in, frame) != frame {
                self.touched_views.push(id);
            }
            // The views of a call also share its prefilter.
            if !view.has_borrowed && (borrows || culls.len() > 1) {
                (view.has_borrowed, scene.borrowers) = (true, scene.borrowers + 1);
            }
        };
        let copied = view_ids.len() - self.bundles.view_count();
        for copy in &mut self.call_views[..copied] {
            let id = view_ids[copy.index];
            let view = self.views.get_mut(id)?;
            view.state.copy_from(&copy.state);
            touch(id, view, copy.borrows);
            copy.report.labels.clone_from(&self.report.labels);
            self.readbacks.pending.push_back(pending(id, std::mem::take(&mut copy.report)));
        }
        for (nth, index) in self.bundles.views().enumerate() {
            let (view, on) = (self.views.get_mut(view_ids[index])?, (&scene.seen.summary, &self.settings.device));
            let report = self.bundles.keep(nth, (&mut view.state, &culls[index]), on, frame);
            touch(view_ids[index], view, true);
            self.readbacks.bundled.push_back(PendingBundled { ticket, view: view_ids[index], report });
        }
        if copied == 0 {
            self.readbacks.pending.push_back(pending(0, std::mem::take(&mut self.report)));
        }
        Ok(())
    }

    /// Says whether the scene kept previous transforms before.
    pub fn keep_previous(&mut self, scene: u64, keeps: bool) -> bool {
        self.scenes.find_mut(scene).is_some_and(|scene| std::mem::replace(&mut scene.keeps_previous, keeps))
    }

    pub fn remove_scene(&mut self, id: u64) {
        if let Ok(scene) = self.scenes.remove(id) {
            release_unshared(&mut *self.backend, &scene.settled, &scene.upload);
            release(&mut *self.backend, scene.upload.regions().chain(scene.workspaces.buffers()));
        }
    }

    pub fn remove_view(&mut self, id: u64) {
        if let Ok(view) = self.views.remove(id) {
            release(&mut *self.backend, view.state.buffers());
            if let Some(scene) = self.scenes.find_mut(view.scene).filter(|_| view.has_borrowed) {
                scene.borrowers -= 1;
                if scene.borrowers == 0 {
                    release(&mut *self.backend, std::mem::take(&mut scene.workspaces).buffers());
                }
            }
        }
    }
}

/// `check` is given if the barriers are to be checked, and says whether they order the host's buffers.
fn run(backend: &mut dyn Backend, plan: &Plan, check: Option<bool>, ticket: u64, commands: Commands<'_>) -> Result<()> {
    plan.depths.iter().try_for_each(|depth| backend.check_depth(depth))?;
    if let Some(Err(hazard)) = check.map(|guards_host| hazards::check(plan, guards_host)) {
        panic!("a plan has a hazard: {hazard}");
    }
    backend.run(plan, ticket, commands)
}

/// Releases the buffers of `old` that `kept` does not have too.
fn release_unshared(backend: &mut dyn Backend, old: &Upload, kept: &Upload) {
    if !old.regions().eq(kept.regions()) {
        release(backend, old.regions().filter(|&buffer| kept.regions().all(|it| it != buffer)));
    }
}

fn check_sources(backend: &dyn Backend, summary: &Summary) -> Result<()> {
    for source in summary.sources.iter() {
        for (name, range) in source.ranges() {
            let checked = backend.check_range(&range, false);
            checked.map_err(|error| error.about(format_args!("the source of slot {}: {name}", source.slots.start)))?;
        }
    }
    Ok(())
}

fn release(backend: &mut dyn Backend, buffers: impl Iterator<Item = Region>) {
    buffers.filter_map(BufferId::of).for_each(|buffer| backend.release(buffer));
}
