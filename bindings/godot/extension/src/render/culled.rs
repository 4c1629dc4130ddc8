//! The culls of one node.

use super::{
    Tools, casters,
    lists::{ListKind, Lists},
    mirror::Mirror,
    render_camera::RenderCamera,
    scouts::MAX_NESTING,
    store::Store,
};
use crate::{
    Result,
    updates::{NodeUpdate, Observers, Report},
};
use cullis::{Camera, Commands, Context, Cull, Depth, Detail, Occlusion, View, ViewDesc, limits::MAX_CAMERAS};
use godot::{builtin::Rid, classes::rendering_server::ShadowCastingSetting};
use std::collections::VecDeque;

/// A cull of this frame, less what all of them have in common.
#[derive(Default)]
struct Request {
    /// With none, nothing is culled.
    cameras: Vec<Camera>,
    cull: Cull<'static>,
}

pub struct Culled {
    mirror: Mirror,
    pub lists: Lists,
    camera_view: View,
    shadow_view: View,
    probe_view: View,
    cameras: Request,
    /// `None` if nothing has shadows.
    shadows: Option<Request>,
    /// The viewports whose scouts the cameras need, in their order. Empty without occlusion.
    pub scouted: Vec<Rid>,
    /// The library's frames that were the scouts', until their statistics come.
    scout_frames: VecDeque<u64>,
}

impl Culled {
    pub fn new(context: &Context) -> Result<Self> {
        let mirror = Mirror::new(context)?;
        let view = || View::new(&mirror.scene, &ViewDesc::default());
        Ok(Self {
            camera_view: view()?,
            shadow_view: view()?,
            probe_view: view()?,
            lists: Lists::new()?,
            mirror,
            cameras: Request::default(),
            shadows: None,
            scouted: Vec::new(),
            scout_frames: VecDeque::new(),
        })
    }

    /// Takes in the node's edits, and works out this frame's culls. `render_cameras` are the cameras that see the node.
    pub fn prepare(
        &mut self,
        store: &Store,
        update: &NodeUpdate,
        observers: &Observers,
        render_cameras: &[RenderCamera],
    ) -> Result<()> {
        self.mirror.update(store, &update.changes)?;
        self.lists.update(&self.mirror, store, update, render_cameras.iter().any(RenderCamera::is_temporal))?;

        let NodeUpdate { appearance, settings, .. } = update;
        let is_foreseen =
            |render_camera: &RenderCamera| !render_camera.eye.is_xr && render_camera.eye.nesting < MAX_NESTING;
        let is_placed = appearance.transform.is_finite() && appearance.transform.basis.determinant().abs() > 1e-18;
        let is_known =
            is_placed && (1..=MAX_CAMERAS).contains(&render_cameras.len()) && render_cameras.iter().all(is_foreseen);
        let mut render_cameras = if is_known { render_cameras.to_vec() } else { Vec::new() };
        // The first camera chooses the LODs. Among several, it must be the one that the user named.
        render_cameras.sort_by_key(|render_camera| render_camera.eye.camera != settings.lod_camera);
        let chooser =
            render_cameras.first().filter(|first| render_cameras.len() == 1 || first.eye.camera == settings.lod_camera);
        let pixels = chooser.map_or(0.0, |it| it.eye.raster.lod_threshold / settings.lod_bias.max(1e-3));
        let has_lods = pixels > 0.0 && store.shapes.iter().any(|shape| shape.levels.len() > 1);
        let detail =
            has_lods.then(|| Detail { pixels: pixels.min(16384.0), first_camera_only: true, ..Detail::default() });

        let cameras: Vec<_> =
            render_cameras.iter().map(|render_camera| render_camera.camera(appearance.transform)).collect();
        let culls = is_known && settings.culling && appearance.shadows != ShadowCastingSetting::DOUBLE_SIDED;
        let whole = Cull { detail, keep_all: true, occlusion: Occlusion::Off, ..Cull::default() };
        self.shadows = ListKind::Shadows.casting(appearance).and_then(|_| {
            let casters = (culls && settings.cull_shadows)
                .then(|| casters::casters(observers, &render_cameras, appearance.scenario, appearance.transform))
                .filter(|casters| casters.cameras.len() <= MAX_CAMERAS);
            let Some(casters::Casters { cameras: lights, mut shadow }) = casters else {
                return Some(Request { cameras: cameras.clone(), cull: whole });
            };
            if shadow.no_receivers {
                shadow.viewer = cameras.first().copied();
            }
            let cull = Cull { keep_all: false, no_exact_size: true, shadow: Some(shadow), ..whole };
            (!lights.is_empty()).then_some(Request { cameras: lights, cull })
        });

        let is_seen = ListKind::Cameras.casting(appearance).is_some() && !self.lists.is_empty();
        let occludes = culls
            && is_seen
            && render_cameras.iter().all(|render_camera| render_camera.eye.layers & settings.occluder_layers != 0);
        self.scouted =
            render_cameras.iter().filter(|_| occludes).map(|render_camera| render_camera.eye.viewport).collect();
        let cull = Cull { keep_all: !culls, stable_order: settings.stable_order, ..whole };
        self.cameras = Request { cameras, cull };
        Ok(())
    }

    /// Reflection probes are drawn before the cameras, from anywhere, so they get everything.
    pub fn cull_for_probes(&self, tools: &mut Tools) -> Result<()> {
        let stable_order = self.cameras.cull.stable_order;
        let cull = Cull { keep_all: true, stable_order, ..Cull::default() };
        self.cull(tools, &self.probe_view, &Request { cameras: Vec::new(), cull }, Occlusion::Off)?;
        self.gather(tools, ListKind::Cameras)?;
        self.gather(tools, ListKind::Shadows)
    }

    /// Keeps what the last frame's depth does not hide. That is only a guess, and only the scouts draw it.
    pub fn cull_for_scouts(&mut self, tools: &mut Tools, frame: u64) -> Result<()> {
        self.scout_frames.push_back(frame);
        self.cull(tools, &self.camera_view, &self.cameras, self.occlusion())
    }

    pub fn take_depth(&self, viewport: Rid, depth: &Depth) -> Result<()> {
        if let Some(camera) = self.scouted.iter().position(|&it| it == viewport) {
            self.camera_view.build_pyramid(&Depth { camera_index: camera as u32, ..*depth }, Commands::default())?;
        }
        Ok(())
    }

    /// To the library this is a later frame, whose "last" depth is the scouts': this frame's, from these very cameras.
    /// So the test is exact. Unlike a late stage, it also drops wrong guesses and leaves one list in one order.
    pub fn cull_for_cameras(&self, tools: &mut Tools) -> Result<()> {
        self.cull(tools, &self.camera_view, &self.cameras, self.occlusion())?;
        self.gather(tools, ListKind::Cameras)?;
        let Some(shadows) = &self.shadows else {
            self.withdraw(ListKind::Shadows);
            return Ok(());
        };
        self.cull(tools, &self.shadow_view, shadows, Occlusion::Off)?;
        self.gather(tools, ListKind::Shadows)
    }

    pub fn gather(&self, tools: &mut Tools, kind: ListKind) -> Result<()> {
        self.lists.gather(kind, &mut tools.gather, &self.mirror)
    }

    pub fn withdraw(&self, kind: ListKind) {
        self.lists.of(kind).for_each(|multimesh| multimesh.empty());
    }

    /// Call it as each of the library's frames finishes.
    pub fn read_statistics(&mut self, report: &mut Report) -> Result<()> {
        if let Some(newest) = self.camera_view.statistics()? {
            self.scout_frames.retain(|&frame| frame >= newest.frame);
            if self.scout_frames.front() == Some(&newest.frame) {
                report.scouted = newest.drawn_early;
            } else {
                report.cameras = newest;
            }
        }
        let casters = self.shadow_view.statistics()?.filter(|_| self.shadows.is_some());
        report.casters = casters.map_or(0, |newest| newest.drawn_early);
        if self.scout_frames.is_empty() && self.scouted.is_empty() {
            report.scouted = 0;
        }
        Ok(())
    }

    fn occlusion(&self) -> Occlusion {
        if self.scouted.is_empty() { Occlusion::Off } else { Occlusion::LastFrame }
    }

    fn cull(&self, tools: &mut Tools, view: &View, request: &Request, occlusion: Occlusion) -> Result<()> {
        let anywhere = super::render_camera::anywhere();
        let (&camera, more_cameras) = request.cameras.split_first().unwrap_or((&anywhere, &[]));
        let outputs = [self.lists.output()];
        view.cull_early(
            &Cull { camera, more_cameras, outputs: &outputs, occlusion, ..request.cull },
            Commands::default(),
        )?;
        tools.replayer.run()
    }
}
