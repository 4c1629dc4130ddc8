//! A frame of culling, for all the nodes together.
//!
//! ```text
//! before the frame   edits; everything, for reflection probes
//! (the marker)       a guess at what is visible
//! each scout         draws the guess and the rest of the scene; its depth makes a pyramid
//! the last scout     what the pyramids do not hide; the casters
//! ```

use super::{
    Event, Notify, Tools,
    culled::Culled,
    gather::GatherKernel,
    gpu::server,
    lists::ListKind,
    render_camera::RenderCamera,
    replay::Replayer,
    scouts::{self, Scouts},
    store::Store,
};
use crate::{
    Result,
    updates::{NodeUpdate, Observers, Sun},
};
use godot::{classes::RenderData, prelude::*};
use std::collections::HashMap;

/// A node of this frame.
pub struct ActiveNode<'a> {
    pub key: usize,
    pub store: &'a Store,
    pub update: &'a NodeUpdate,
}

pub struct FrameCuller {
    /// By the nodes' keys.
    pub culled: HashMap<usize, Culled>,
    /// Those that have something to draw in this frame.
    active: Vec<usize>,
    scouts: Scouts,
    /// Each with the layers that its scout draws.
    scouted: Vec<(RenderCamera, u32)>,
    scouts_to_come: usize,
    /// The cameras' lists are not whole yet.
    is_open: bool,
    suns: Vec<Sun>,
    are_suns_hidden: bool,
    /// The Mobile renderer keeps its depth on the tile.
    has_depth: bool,
    pub tools: Tools,
}

impl FrameCuller {
    pub fn new(notify: Notify) -> Result<Self> {
        Ok(Self {
            tools: Tools { replayer: Replayer::new()?, gather: GatherKernel::new()? },
            culled: HashMap::new(),
            active: Vec::new(),
            scouts: Scouts::new(notify),
            scouted: Vec::new(),
            scouts_to_come: 0,
            is_open: false,
            suns: Vec::new(),
            are_suns_hidden: false,
            has_depth: server().get_current_rendering_method() == "forward_plus".into(),
        })
    }

    pub fn begin<'a>(&mut self, nodes: impl Iterator<Item = ActiveNode<'a>>, observers: &Observers) -> Result<()> {
        if std::mem::replace(&mut self.is_open, true) {
            return Err("the last frame's cull was not finished".into());
        }
        let render_cameras: Vec<_> = observers.eyes.iter().filter_map(|&eye| RenderCamera::new(eye)).collect();
        let (mut probed, mut marker_scenario) = (Vec::new(), None);
        self.active.clear();
        self.scouted.clear();
        for ActiveNode { key, store, update } in nodes {
            let sees = |scenario: Rid, layers: u32| {
                scenario == update.appearance.scenario && layers & update.appearance.layers != 0
            };
            let own: Vec<_> =
                render_cameras.iter().filter(|it| sees(it.eye.scenario, it.eye.layers)).copied().collect();
            let culled = match self.culled.remove(&key) {
                Some(culled) => culled,
                None => Culled::new(&self.tools.replayer.context)?,
            };
            let culled = self.culled.entry(key).or_insert(culled);
            culled.prepare(store, update, observers, &own)?;
            if !self.has_depth {
                culled.scouted.clear();
            }
            if culled.lists.is_empty() {
                continue;
            }
            self.active.push(key);
            for render_camera in own.iter().filter(|render_camera| culled.scouted.contains(&render_camera.eye.viewport))
            {
                match self.scouted.iter_mut().find(|(known, _)| known.eye.viewport == render_camera.eye.viewport) {
                    Some((_, layers)) => *layers |= update.settings.occluder_layers,
                    None => self.scouted.push((*render_camera, update.settings.occluder_layers)),
                }
            }
            if observers.probes.iter().any(|&(scenario, layers)| sees(scenario, layers)) {
                probed.push(key);
                marker_scenario = Some(update.appearance.scenario);
            }
        }
        self.scouts.update(&self.scouted, marker_scenario);
        self.suns.clone_from(&observers.suns);
        if probed.is_empty() {
            return self.guess();
        }
        self.tools.replayer.begin()?;
        probed.iter().try_for_each(|key| self.culled[key].cull_for_probes(&mut self.tools))?;
        self.tools.replayer.end()
    }

    pub fn handle(&mut self, event: Event, data: &Gd<RenderData>) -> Result<()> {
        match event {
            Event::ProbesDrawn => self.guess(),
            Event::Depth(viewport) => self.take_depth(viewport, data),
            Event::Scouted => {
                self.scouts_to_come -= 1;
                if self.scouts_to_come != 0 {
                    return self.gather_guess();
                }
                self.hide_suns(false);
                self.tools.replayer.end()?;
                self.finish()
            }
        }
    }

    fn guess(&mut self) -> Result<()> {
        self.scouts_to_come = self.scouts.len();
        if self.scouts_to_come == 0 {
            return self.finish();
        }
        let frame = self.tools.replayer.begin()?;
        for (_, culled) in self.culled.iter_mut().filter(|(key, _)| self.active.contains(key)) {
            culled.cull_for_scouts(&mut self.tools, frame)?;
        }
        self.hide_suns(true);
        self.gather_guess()
    }

    fn gather_guess(&mut self) -> Result<()> {
        self.active.iter().try_for_each(|key| self.culled[key].gather(&mut self.tools, ListKind::Cameras))
    }

    fn take_depth(&mut self, viewport: Rid, data: &Gd<RenderData>) -> Result<()> {
        let render_camera = self.scouted.iter().find(|(render_camera, _)| render_camera.eye.viewport == viewport);
        let depth = render_camera.and_then(|(render_camera, _)| scouts::depth_of(data, render_camera));
        let depth = depth.ok_or("a viewport is drawn with another size or projection than its settings give")?;
        self.active.iter().try_for_each(|key| self.culled[key].take_depth(viewport, &depth))?;
        self.tools.replayer.run()?;
        // The rest of the scout's frame is of no use.
        self.active.iter().for_each(|key| self.culled[key].withdraw(ListKind::Cameras));
        self.scouts.clear_depth(viewport, &depth);
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.tools.replayer.begin()?;
        self.active.iter().try_for_each(|key| self.culled[key].cull_for_cameras(&mut self.tools))?;
        self.tools.replayer.end()?;
        self.is_open = false;
        Ok(())
    }

    /// No setting of a viewport stops it drawing a sun's shadow maps. So suns are on no layer while the scouts draw.
    pub fn hide_suns(&mut self, hide: bool) {
        if std::mem::replace(&mut self.are_suns_hidden, hide) != hide {
            for sun in &self.suns {
                server().instance_set_layer_mask(sun.instance, if hide { 0 } else { sun.layers });
            }
        }
    }
}

impl Drop for FrameCuller {
    fn drop(&mut self) {
        self.hide_suns(false);
    }
}
