//! What a view keeps between frames: its passes with their memory, and its newest cull.

use super::{
    common::{Conditions, CullState, GpuScene, ListBuffer, ListLayout, Occlusion, Phase, Planner},
    cull::Cull,
    instances::{
        cull::InstancePass,
        lods::LodPass,
        prefilter::{CandidateList, Prefilter},
    },
    meshlets::MeshletPass,
    order::OrderPass,
    outputs::pass::OutputPass,
    pyramid::PyramidPass,
    reuse::Request,
};
use crate::{
    error::{Result, ensure},
    gpu::{self, CameraRecord, Constants, NONE, ViewRecord},
    ids::InstanceId,
    limits::{MAX_CAMERAS, MAX_VIEWS},
    plan::{Bindings, Region, Role},
    scene::{Section, split},
    view::{CameraFlags, CheckedCamera, Tests},
};

/// The camera's origin in the view's newest frame, and in the last one before that which was not abandoned.
#[derive(Clone, Copy, Debug, Default)]
struct Origins {
    frame: u64,
    now: Option<[f64; 3]>,
    before: Option<[f64; 3]>,
}

#[derive(Debug, Default)]
pub struct ViewState {
    lists: ListBuffer,
    pub(super) prefilter: Prefilter,
    pub(super) instances: InstancePass,
    pub(super) lods: LodPass,
    pub(super) pyramid: PyramidPass,
    pub(super) meshlets: MeshletPass,
    pub(super) order: OrderPass,
    pub(super) outputs: OutputPass,
    /// Those of the last cull that was not frozen.
    pub(super) cameras: Vec<CheckedCamera>,
    pub(super) cull: Option<CullState>,
    request: Request,
    origins: Origins,
    /// The scene's, when the view last took its memory.
    trims: u32,
    /// The instance to explain.
    pub watched: Option<InstanceId>,
}

impl ViewState {
    pub fn new(max_size: [u32; 2]) -> Self {
        Self { pyramid: PyramidPass::with_room(max_size), ..Self::default() }
    }

    /// Unlike a clone, it allocates nothing once it has held as many cameras.
    pub fn copy_from(&mut self, other: &Self) {
        Self {
            lists: self.lists,
            prefilter: self.prefilter,
            instances: self.instances,
            lods: self.lods,
            meshlets: self.meshlets,
            order: self.order,
            cull: self.cull,
            origins: self.origins,
            trims: self.trims,
            watched: self.watched,
            pyramid: _,
            outputs: _,
            cameras: _,
            request: _,
        } = *other;
        self.pyramid.copy_from(&other.pyramid);
        self.outputs.clone_from(&other.outputs);
        self.cameras.clone_from(&other.cameras);
        self.request.copy_from(&other.request);
    }

    pub fn buffers(&self) -> impl Iterator<Item = Region> {
        let Self {
            lists,
            prefilter,
            lods,
            pyramid,
            meshlets,
            order,
            outputs,
            instances: _,
            cameras: _,
            cull: _,
            request: _,
            origins: _,
            trims: _,
            watched: _,
        } = self;
        let culling = [lists.buffer, prefilter.buffer, lods.last_lods, pyramid.buffer, meshlets.visits];
        let writing = [order.keys, order.sorted_visits, order.triangle_ranks, outputs.scratch, outputs.stand_ins];
        culling.into_iter().chain(writing).flatten()
    }

    /// Whether the first kernel of that cull is one that can also read a source.
    pub fn can_read_source(&self, cull: &Cull<'_>) -> bool {
        cull.more_cameras.is_empty() && !cull.freeze && self.watched.is_none()
    }

    /// Something would be lost without the late stage.
    pub fn awaits_late(&self) -> bool {
        self.cull.as_ref().is_some_and(|cull| (cull.defers || cull.needs.late_stage) && !cull.had_late)
    }

    /// What was recorded will not run.
    pub fn abandon(&mut self) {
        self.origins.now = self.origins.before;
        self.start_again();
    }

    /// Nothing that the GPU holds for the view can be trusted.
    pub fn start_again(&mut self) {
        self.cull = None;
        self.lists.abandon();
        self.prefilter.abandon();
        self.lods.abandon();
        self.pyramid.forget();
    }

    /// Checks a cull, and makes room for it unless the last one's result serves.
    pub(super) fn begin(
        &mut self,
        planner: &mut Planner<'_>,
        scene: GpuScene<'_>,
        frame: u64,
        cull: &Cull<'_>,
    ) -> Result<()> {
        ensure!(!self.awaits_late(), InvalidState, "the view's last early stage still needs its late stage");
        self.outputs.set(cull.outputs, scene.summary, &planner.settings.device)?;
        cull.check()?;
        let is_frozen = cull.freeze && !self.cameras.is_empty();
        if !is_frozen {
            cull.check_cameras(&planner.settings.device, &mut self.cameras)?;
        }
        let before = if self.origins.frame == frame { self.origins.before } else { self.origins.now };
        self.origins = Origins { frame, now: Some(cull.camera.origin), before };
        if std::mem::replace(&mut self.trims, scene.summary.trims) != scene.summary.trims {
            self.give_back(planner);
        }
        // What a source holds may change in any frame.
        let has_result = self.cull.is_some() && self.watched.is_none() && scene.summary.sources.is_empty();
        match (self.request.repeat(cull, scene.summary.version, has_result), &mut self.cull) {
            (true, Some(last)) => (last.frame, last.pyramids, last.had_late, last.is_reused) = (frame, 0, false, true),
            _ => self.cull = Some(self.prepare(planner, scene, (frame, is_frozen), cull)?),
        }
        Ok(())
    }

    /// Releases all that is sized by the scene.
    #[inline(never)]
    fn give_back(&mut self, planner: &mut Planner<'_>) {
        let kept = [self.pyramid.buffer, self.outputs.stand_ins].map(|it| it.map(|it| it.resource));
        self.buffers().filter(|it| !kept.contains(&Some(it.resource))).for_each(|it| planner.plan.release(Some(it)));
        (self.lists, self.prefilter, self.lods, self.meshlets, self.order) = Default::default();
        (self.outputs.scratch, self.cull) = (None, None);
    }

    /// Has each pass take its memory, and fill in its part of the record.
    #[inline(never)]
    fn prepare(
        &mut self,
        planner: &mut Planner<'_>,
        scene: GpuScene<'_>,
        (frame, is_frozen): (u64, bool),
        cull: &Cull<'_>,
    ) -> Result<CullState> {
        let (culls, details) = (!cull.keep_all, &scene.summary.layouts.details);
        let frustum = culls && !cull.no_frustum;
        let mut record = ViewRecord {
            flags: u32::from(frustum) * gpu::TEST_FRUSTUM
                + u32::from(culls && !cull.draws_back_faces) * gpu::TEST_CONES
                + u32::from(!cull.weigh) * gpu::TEST_CELL_OCCLUSION
                + u32::from(cull.stable_order) * gpu::STABLE_ORDER,
            skip_layers: cull.skip_layers,
            detail_rows: scene.tables[0].start(Section::Details),
            group_rows: scene.summary.layouts.group_rows.map_or(0, |rows| scene.group_section(0) + rows),
            lowest: f32::MIN,
            ..ViewRecord::default()
        };
        let needs = self.outputs.prepare(planner, scene.summary, cull.occlusion, cull.stable_order)?;
        let (mut lists, detail) = (ListLayout::default(), cull.detail.filter(|_| details.has_lods));
        self.instances.prepare(planner.settings, scene, &mut lists, &mut record);
        self.lods.prepare(planner, (detail, cull.camera_cut), &self.instances, &mut lists, &mut record);
        if let Some(needs) = &needs.meshlets {
            self.meshlets.prepare(planner, scene, (needs, cull.meshlet_budget), &mut lists, &mut record);
        }
        self.order.prepare(planner, &needs, &mut record)?;
        let lists = self.lists.prepare(planner, lists, &mut record)?;

        let has_depth =
            |camera: &CheckedCamera| !camera.pixels.is_empty() && !camera.flags.contains(CameraFlags::CONSERVATIVE);
        let occlusion = if culls && self.cameras.iter().all(has_depth) { cull.occlusion } else { Occlusion::Off };
        self.pyramid.set_cameras(self.cameras.len());
        if !is_frozen && (occlusion == Occlusion::Off || cull.camera_cut) {
            self.pyramid.end_history();
        }
        let uses_history = occlusion == Occlusion::LastFrame || (occlusion == Occlusion::TwoPhase && needs.can_defer);
        let has_history = uses_history && self.pyramid.is_built();
        Ok(CullState {
            frame,
            occlusion,
            needs,
            camera_tests: Tests {
                frustum,
                exact_size: culls && !cull.no_exact_size,
                standard_samples: planner.settings.device.standard_samples,
                min_pixels: if culls { cull.min_pixels } else { 0.0 },
                detail: cull.detail,
                skip_flags: if cull.shadow.is_some() { gpu::SLOT_NO_SHADOWS } else { gpu::SLOT_SHADOWS_ONLY },
                cameras: self.cameras.len() as u32,
            },
            record,
            lists,
            is_stable: cull.stable_order,
            is_frozen,
            weighs: cull.weigh,
            has_history,
            defers: has_history && occlusion == Occlusion::TwoPhase,
            pyramids: 0,
            had_late: false,
            is_reused: false,
        })
    }

    /// Sends the records of one phase of the cull, and calls `passes` with it.
    pub(super) fn with_phase(
        &self,
        planner: &mut Planner<'_>,
        scene: GpuScene<'_>,
        phase: u32,
        candidates: Option<CandidateList>,
        passes: impl FnOnce(&mut Planner<'_>, &Phase<'_>) -> Result<()>,
    ) -> Result<()> {
        let cull = self.cull.as_ref().expect("the stage has begun a cull, or found one");
        let or_unread = |buffer: Option<Region>| buffer.unwrap_or(scene.buffers.stand_in());
        let [views, cameras] =
            self.send_records(planner, scene, cull, phase == 0, candidates.map_or(NONE, |it| it.length_at));
        let own = [
            (Role::Lists, cull.lists),
            (Role::Views, views),
            (Role::Cameras, cameras),
            (Role::Tables, scene.tables[0].buffer),
            (Role::Pyramid, or_unread(self.pyramid.buffer)),
            (Role::Candidates, or_unread(candidates.map(|it| it.buffer))),
            (Role::Visits, or_unread(self.meshlets.visits)),
            (Role::SortKeys, or_unread(self.order.keys)),
            (Role::TriangleRanks, or_unread(self.order.triangle_ranks)),
        ];
        let has_extras =
            scene.buffers.sections.distances != 0 || self.cameras.iter().any(CheckedCamera::has_extra_planes);
        let mut conditions = Conditions::empty();
        conditions.set(Conditions::ONE_CAMERA, self.cameras.len() == 1);
        conditions.set(Conditions::LEAN, !has_extras && candidates.is_none());
        let constants = Constants { phase, ..scene.buffers.constants(scene.summary) };
        let of_scene = scene.buffers.bindings();
        passes(planner, &Phase { scene, cull, conditions, constants, bindings: Bindings::new(&of_scene).with(&own) })
    }

    /// Returns where the view's record is, and where its cameras' are.
    #[inline(never)]
    fn send_records(
        &self,
        planner: &mut Planner<'_>,
        scene: GpuScene<'_>,
        cull: &CullState,
        is_early: bool,
        candidates: u32,
    ) -> [Region; 2] {
        let shape = self.pyramid.room.shape(0);
        let history = match (is_early, cull.defers) {
            (true, true) => gpu::TEST_HISTORY | gpu::DEFER_HIDDEN,
            (false, true) => gpu::TEST_HISTORY | gpu::HISTORY_IS_CURRENT,
            (_, false) => u32::from(cull.has_history && is_early) * gpu::TEST_HISTORY,
        };
        let holds_back = is_early && cull.needs.meshlets.is_some_and(|it| it.held_back);
        let Origins { now, before, .. } = self.origins;
        let [[origin, origin_low], [previous_origin, previous_origin_low]] =
            [now, before.or(now)].map(|origin| split(origin.unwrap_or_default()));
        let record = ViewRecord {
            origin,
            origin_low,
            previous_origin,
            previous_origin_low,
            flags: cull.record.flags | history | (u32::from(holds_back) * gpu::HOLD_BACK),
            tiles_across: shape.tiles_across,
            tiles: shape.tiles,
            candidates,
            watched: self.watched.filter(|&it| scene.summary.had(it)).map_or(NONE, |it| it.slot()),
            ..cull.record
        };
        let records = self.cameras.iter().enumerate().map(|(index, camera)| CameraRecord {
            history: self.pyramid.built(index).map(|it| it.0).unwrap_or_default(),
            ..camera.record(&cull.camera_tests)
        });
        [planner.plan.uniforms([record], MAX_VIEWS), planner.plan.uniforms(records, MAX_CAMERAS)]
    }
}
