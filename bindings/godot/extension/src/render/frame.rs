//! Runs the worlds through a frame, and gives their nodes back to Godot if that fails.

use super::{
    Event, Notify, Tools, barrier::Barrier, gpu, kernels::Kernels, markers::Marker, replay::Replayer, world::World,
};
use crate::{
    Result, server,
    updates::{FrameReport, WorldUpdate},
};
use godot::{
    classes::{RenderData, RenderSceneBuffersRd},
    prelude::*,
};
use parking_lot::Mutex;
use std::sync::Arc;

pub struct Frame {
    worlds: Vec<World>,
    after_probes: Option<Marker>,
    /// They are made for the first world.
    tools: Option<Tools>,
    report: Arc<Mutex<FrameReport>>,
}

impl Frame {
    pub fn new(report: Arc<Mutex<FrameReport>>) -> Self {
        Self { worlds: Vec::new(), after_probes: None, tools: None, report }
    }

    pub fn begin(&mut self, updates: Vec<WorldUpdate>, notify: &Notify, has_motion: bool) {
        self.finish();
        let nodes = updates.iter().flat_map(|update| &update.nodes);
        let layers: Vec<_> = nodes.filter_map(|it| Some((it.instance, it.shown.as_ref()?.appearance.layers))).collect();
        self.attempt(|frame| frame.begin_worlds(updates, notify, has_motion));
        if self.report.lock().has_failed {
            (self.worlds, self.after_probes) = (Vec::new(), None);
            layers.into_iter().for_each(|(instance, layers)| server().instance_set_layer_mask(instance, layers));
        }
    }

    fn begin_worlds(&mut self, updates: Vec<WorldUpdate>, notify: &Notify, has_motion: bool) -> Result<()> {
        let tools = match &mut self.tools {
            Some(tools) => tools,
            None => self.tools.insert(Tools {
                replayer: Replayer::new()?,
                kernels: Kernels::new()?,
                barrier: Barrier::new()?,
            }),
        };
        self.worlds.retain(|world| updates.iter().any(|update| update.scenario == world.update.scenario));
        for update in updates {
            match self.worlds.iter_mut().find(|world| world.update.scenario == update.scenario) {
                Some(world) => world.update = update,
                None => self.worlds.push(World::new(update, tools)?),
            }
        }
        if !self.worlds.iter().any(|world| world.update.has_probes) {
            self.after_probes = None;
        } else if self.after_probes.is_none() {
            self.after_probes = Some(Marker::after_probes(&notify.of(Event::ProbesDrawn)));
        }
        self.worlds.iter_mut().try_for_each(|world| world.begin(tools, notify, has_motion))
    }

    pub fn handle(&mut self, event: Event, data: &Gd<RenderData>) {
        let Some(mut buffers) =
            data.get_render_scene_buffers().and_then(|it| it.try_cast::<RenderSceneBuffersRd>().ok())
        else {
            return;
        };
        if let Event::Depth(viewport) = event {
            self.report.lock().drawn.insert(viewport);
        }
        self.each_world(|world, tools| match event {
            Event::ProbesDrawn if world.update.has_probes => world.fill_early(tools),
            Event::ProbesDrawn => Ok(()),
            Event::Woken(viewport) => world.wake(viewport, tools),
            Event::Depth(viewport) => world.take_depth(viewport, (data, &mut buffers), tools),
        });
    }

    pub fn settle(&mut self) {
        self.each_world(World::settle);
    }

    pub fn finish(&mut self) {
        self.each_world(|world, tools| world.finish(tools));
        self.attempt(|frame| frame.tools.as_mut().map_or(Ok(()), |tools| tools.replayer.end()));
    }

    pub fn close(&mut self) {
        (self.worlds, self.after_probes) = (Vec::new(), None);
        if self.tools.take().is_some() {
            gpu::drain();
        }
    }

    fn each_world(&mut self, mut call: impl FnMut(&mut World, &mut Tools) -> Result<()>) {
        self.attempt(|Self { worlds, tools, .. }| {
            tools.as_mut().map_or(Ok(()), |tools| worlds.iter_mut().try_for_each(|world| call(world, tools)))
        });
    }

    /// Godot may be drawing, when nothing that it draws may be freed. So the worlds stay until the next frame.
    fn attempt(&mut self, call: impl FnOnce(&mut Self) -> Result<()>) {
        if self.report.lock().has_failed {
            return;
        }
        if let Err(error) = call(self) {
            godot_error!("Cullis: {error}. From now on nothing is culled.");
            self.report.lock().has_failed = true;
        }
    }
}
