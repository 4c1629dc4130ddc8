//! A frame of culling, for all the nodes of one world.
//!
//! ```text
//! before the frame   read the MultiMeshes; the early phase; fill the lists of the cameras and of the shadows
//! each viewport      Godot's depth pre-pass; the pyramid and the late phase; fill the lists of late instances
//! after the frame    settle the MultiMeshes that have two halves
//! ```

use super::{
    Event, Notify, Tools,
    census::{Census, Counted, Question},
    kernels::{flag, plane},
    list,
    lists::Fill,
    markers::Marker,
    pre_pass::PrePass,
    render_camera::RenderCamera,
    sources::{Sources, key_of},
    views::{Need, Views},
};
use crate::{
    Result, server,
    updates::{Counts, Shown, WorldUpdate},
};
use godot::{
    classes::{RenderData, RenderSceneBuffersRd, rendering_server::ViewportUpdateMode},
    prelude::*,
};
use std::collections::HashMap;

pub struct World {
    pub update: WorldUpdate,
    /// Those that the lists are for.
    cameras: Vec<RenderCamera>,
    /// Those whose viewports Godot draws only if something showed them in the last frame, which it does not tell.
    dormant: Vec<RenderCamera>,
    /// By those viewports.
    markers: HashMap<Rid, Marker>,
    pre_pass: Option<PrePass>,
    views: Views,
    sources: Sources,
    census: Census,
    owes_census: bool,
}

impl World {
    pub fn new(update: WorldUpdate, tools: &Tools) -> Result<Self> {
        Ok(Self {
            update,
            cameras: Vec::new(),
            dormant: Vec::new(),
            markers: HashMap::new(),
            pre_pass: None,
            views: Views::default(),
            sources: Sources::new(tools)?,
            census: Census::new()?,
            owes_census: false,
        })
    }

    /// `has_motion` is whether any viewport of any world has motion vectors.
    pub fn begin(&mut self, tools: &mut Tools, notify: &Notify, has_motion: bool) -> Result<()> {
        let sources = &mut self.sources.all;
        self.census.collect(&self.update.report, |node, tally| {
            sources
                .get_mut(&node.id)
                .into_iter()
                .for_each(|source| source.levels.take_scales(node.epoch, tally.scales));
        });
        if !self.update.is_frozen || self.cameras.is_empty() {
            self.find_cameras(notify);
        }
        if self.sources.follow(&self.update.nodes, tools)? {
            self.views = Views::default();
        }
        self.prepare_sources(has_motion)?;
        list::flush();
        if self.update.forces_pre_pass && self.pre_pass.is_none() {
            self.pre_pass = Some(PrePass::new(self.update.scenario));
        }
        self.pre_pass.iter().for_each(|pre_pass| pre_pass.set_forced(self.update.forces_pre_pass));
        self.cull_early(tools)?;
        if self.update.has_probes { self.sources.gather(tools, Fill::Everything, true) } else { self.fill_early(tools) }
    }

    fn find_cameras(&mut self, notify: &Notify) {
        self.cameras.clear();
        self.dormant.clear();
        for camera in self.update.eyes.iter().filter_map(|&eye| RenderCamera::new(eye)) {
            match server().viewport_get_update_mode(camera.eye.viewport) {
                ViewportUpdateMode::DISABLED => {}
                ViewportUpdateMode::ALWAYS | ViewportUpdateMode::ONCE => self.cameras.push(camera),
                _ if camera.eye.is_expected => self.cameras.push(camera),
                _ => self.dormant.push(camera),
            }
        }
        self.markers.retain(|&viewport, marker| {
            marker.set_armed(false);
            self.update.eyes.iter().any(|eye| eye.viewport == viewport)
        });
        for viewport in self.dormant.iter().map(|camera| camera.eye.viewport) {
            let new = || Marker::before(viewport, &notify.of(Event::Woken(viewport)));
            self.markers.entry(viewport).or_insert_with(new).set_armed(true);
        }
    }

    fn prepare_sources(&mut self, has_motion: bool) -> Result<()> {
        let Self { update, cameras, dormant, sources: Sources { all, slots, sizes, .. }, .. } = self;
        let moves = update.eyes.iter().any(|eye| eye.raster.has_motion_vectors);
        let flags = (u32::from(moves) * flag::KEEPS_PREVIOUS) | (u32::from(update.takes_census) * flag::COUNTED);
        for (node, source) in update.nodes.iter().zip(all.values_mut()) {
            source.follow_buffer(has_motion, sizes)?;
            if let Some(shown) = &node.shown {
                let choosing = lod_cameras(shown, cameras);
                let now = cameras.iter().enumerate().map(|(at, camera)| (camera, choosing & 1 << at != 0));
                source.levels.update(shown, now.chain(dormant.iter().map(|camera| (camera, false))));
                source.lists.show((node, shown), update.scenario, source.levels.range(), moves)?;
            } else {
                source.lists.hide();
            }
            source.prepare(node.shown.as_ref(), slots, flags)?;
        }
        slots.commit()
    }

    fn cull_early(&mut self, tools: &mut Tools) -> Result<()> {
        self.views.give_up();
        tools.replayer.begin()?;
        // The library's steps wait until they are run, after the read that they depend on.
        self.views.cull_early(&self.sources.slots, &self.cameras, &self.update)?;
        for (node, source) in self.update.nodes.iter().zip(self.sources.all.values_mut()) {
            source.job.lod_cameras = node.shown.as_ref().map_or(0, |shown| lod_cameras(shown, &self.cameras));
            source.job.caster_planes = source.lists.caster_planes(self.views.written.casters);
        }
        let record = |camera: &RenderCamera| {
            let at = camera.eye.transform.origin;
            [at.x, at.y, at.z, if camera.eye.is_orthogonal() { -camera.lod_error() } else { camera.lod_error() }]
        };
        self.sources.cameras.set(&self.cameras.iter().map(record).collect::<Vec<_>>())?;
        self.owes_census = self.update.takes_census;
        if self.owes_census {
            self.census.begin(self.sources.reads.most_jobs(self.update.nodes.len()))?;
        }
        self.sources.read(tools, self.census.tallies.rid())?;
        tools.replayer.run()
    }

    pub fn fill_early(&mut self, tools: &Tools) -> Result<()> {
        let written = self.views.written;
        // A lone viewport fills the twins' lists before it draws them.
        let is_alone =
            matches!(self.cameras[..], [only] if matches!(self.views.need(only.eye.viewport), Need::Late(_)));
        self.sources.gather(
            tools,
            Fill::Early { cameras: written.early, casters: written.casters, near_casters: written.near_casters },
            !is_alone,
        )
    }

    /// A dormant viewport is about to be drawn. The lists are made again for all the cameras, without occlusion.
    pub fn wake(&mut self, viewport: Rid, tools: &mut Tools) -> Result<()> {
        let Some(at) = self.dormant.iter().position(|camera| camera.eye.viewport == viewport) else { return Ok(()) };
        self.cameras.push(self.dormant.swap_remove(at));
        self.cameras.iter_mut().for_each(|camera| camera.eye.occludes = false);
        self.sources.all.values_mut().for_each(|source| source.job.flags |= flag::REPEATED);
        self.cull_early(tools)?;
        self.fill_early(tools)
    }

    /// A viewport has had its depth pre-pass.
    pub fn take_depth(
        &mut self,
        viewport: Rid,
        (data, buffers): (&Gd<RenderData>, &mut Gd<RenderSceneBuffersRd>),
        tools: &mut Tools,
    ) -> Result<()> {
        let camera = self.cameras.iter().find(|camera| camera.eye.viewport == viewport);
        let Some(camera) = camera.filter(|_| !self.update.is_frozen) else { return Ok(()) };
        let (early, need) = (self.views.written.early, self.views.need(viewport));
        if !camera.agrees_with(data, buffers) {
            self.update.report.lock().was_misforeseen = true;
            return self.sources.gather(tools, Fill::Late { early, late: plane::mask(plane::ALIVE) }, true);
        }
        if need != Need::Nothing {
            self.views.take_depth(viewport, &camera.depth(buffers).ok_or("the depth has an unknown format")?)?;
            tools.replayer.run()?;
        }
        match need {
            Need::Late(late) => self.sources.gather(tools, Fill::Late { early, late: plane::mask(late) }, true),
            _ => Ok(()),
        }
    }

    pub fn settle(&mut self, tools: &mut Tools) -> Result<()> {
        self.sources.settle(tools)
    }

    /// Godot has drawn all that it will of this frame.
    pub fn finish(&mut self, tools: &Tools) -> Result<()> {
        let is_whole = !self.views.awaits_depth();
        self.views.give_up();
        if !(std::mem::take(&mut self.owes_census) && is_whole) {
            return Ok(());
        }
        let mut nodes = Vec::new();
        for (node, source) in self.update.nodes.iter().zip(self.sources.all.values()) {
            let Some(shown) = &node.shown else {
                node.report.lock().counts = Counts::default();
                continue;
            };
            let (job, epoch) = (self.sources.reads.seat(key_of(node.id)), source.levels.epoch);
            let (shape, report) = (shown.shape.clone(), node.report.clone());
            nodes.push(Counted { id: node.id, job, instances: shown.visible_count, epoch, shape, report });
        }
        let pixels = self.cameras.iter().map(|camera| u64::from(camera.pixels[0] * camera.pixels[1])).sum();
        let slots = &self.sources.slots;
        let kernel = (&tools.kernels.census, [slots.planes.rid(), self.sources.reads.jobs.rid()], slots.plane_words());
        self.census.take(kernel, self.views.written, Question { nodes, pixels })
    }
}

/// A bit for each camera that has a say in the node's levels and draw distance.
fn lod_cameras(shown: &Shown, cameras: &[RenderCamera]) -> u32 {
    let named = cameras.iter().position(|camera| Some(camera.eye.camera) == shown.lod_camera);
    let seeing = cameras.iter().enumerate().filter(|(_, camera)| camera.eye.layers & shown.appearance.layers != 0);
    named.map_or_else(|| seeing.map(|(at, _)| 1 << at).sum(), |at| 1 << at)
}
