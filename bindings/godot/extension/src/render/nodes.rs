//! Sees that every node is drawn: culled if that can be done, and else whole.

use super::{
    Event, Notify,
    frame::{ActiveNode, FrameCuller},
    gpu::server,
    lists::ListKind,
    plain::Plain,
    store::Store,
};
use crate::{
    Result,
    updates::{NodeUpdate, Observers, Report},
};
use godot::{
    classes::{Engine, RenderData},
    prelude::*,
};
use parking_lot::Mutex;
use std::{
    collections::HashMap,
    sync::{Once, Weak},
};

struct Node {
    /// Its address is the node's key, which no other can have while this lasts.
    report: Weak<Mutex<Report>>,
    store: Store,
    plain: Plain,
}

#[derive(Default)]
enum Mode {
    #[default]
    Undecided,
    Culling(Box<FrameCuller>),
    /// Culling failed while Godot was drawing, when nothing that it draws may be freed.
    Failed(#[expect(dead_code, reason = "only kept until the next frame")] Box<FrameCuller>),
    Plain,
}

#[derive(Default)]
pub struct Nodes {
    nodes: HashMap<usize, Node>,
    mode: Mode,
}

fn key_of(update: &NodeUpdate) -> usize {
    update.report.as_ptr().addr()
}

impl Nodes {
    pub fn begin_frame(&mut self, updates: &[NodeUpdate], observers: &Observers, notify: &Notify) {
        self.nodes.retain(|_, node| node.report.strong_count() != 0);
        for update in updates {
            let new = || Node { report: update.report.clone(), store: Store::default(), plain: Plain::default() };
            self.nodes.entry(key_of(update)).or_insert_with(new).store.apply(update);
        }
        if let Err(error) = self.cull(updates, observers, notify) {
            complain(&*error);
            self.mode = Mode::Plain;
        }
        if !matches!(self.mode, Mode::Culling(_)) {
            self.mode = Mode::Plain;
            self.draw_plainly(updates);
        }
    }

    pub fn handle(&mut self, event: Event, data: &Gd<RenderData>) {
        if let Mode::Culling(culler) = &mut self.mode
            && let Err(error) = culler.handle(event, data)
            && let Mode::Culling(mut culler) = std::mem::take(&mut self.mode)
        {
            complain(&*error);
            culler.hide_suns(false);
            self.mode = Mode::Failed(culler);
        }
    }

    fn cull(&mut self, updates: &[NodeUpdate], observers: &Observers, notify: &Notify) -> Result<()> {
        // The editor's views are not the game's, and it draws only on demand.
        if matches!(self.mode, Mode::Undecided) && !Engine::singleton().is_editor_hint() {
            if server().get_rendering_device().is_some() {
                self.mode = Mode::Culling(Box::new(FrameCuller::new(notify.clone())?));
            } else {
                static WARNING: Once = Once::new();
                WARNING
                    .call_once(|| godot_warn!("Cullis: this renderer has no RenderingDevice, so nothing is culled."));
            }
        }
        let Mode::Culling(culler) = &mut self.mode else { return Ok(()) };
        let FrameCuller { culled, tools, .. } = &mut **culler;
        culled.retain(|key, _| self.nodes.contains_key(key));
        tools.replayer.collect(|| {
            culled.iter_mut().try_for_each(|(key, culled)| {
                self.nodes[key].report.upgrade().map_or(Ok(()), |report| culled.read_statistics(&mut report.lock()))
            })
        })?;
        for (_, absent) in culled.iter_mut().filter(|(key, _)| updates.iter().all(|it| key_of(it) != **key)) {
            absent.lists.drawables().for_each(|drawable| drawable.hide());
        }

        let active_node =
            |update| ActiveNode { key: key_of(update), store: &self.nodes[&key_of(update)].store, update };
        culler.begin(updates.iter().map(active_node), observers)?;
        for (key, culled) in &culler.culled {
            let Some(report) = self.nodes[key].report.upgrade() else { continue };
            let rids = |kind| culled.lists.of(kind).map(|it| it.drawable.multimesh).collect();
            let mut report = report.lock();
            (report.is_culled, report.multimeshes) = (true, [ListKind::Cameras, ListKind::Shadows].map(rids));
        }
        Ok(())
    }

    fn draw_plainly(&mut self, updates: &[NodeUpdate]) {
        for (&key, node) in &mut self.nodes {
            match updates.iter().find(|it| key_of(it) == key) {
                Some(update) => node.plain.update(&node.store, update),
                None => node.plain.drawables().for_each(|drawable| drawable.hide()),
            }
            let Some(report) = node.report.upgrade() else { continue };
            let mut whole = Report::default();
            let count = node.plain.count();
            (whole.cameras.instances, whole.cameras.drawn_early, whole.casters) = (count, count, count);
            whole.multimeshes[0] = node.plain.drawables().map(|drawable| drawable.multimesh).collect();
            *report.lock() = whole;
        }
    }
}

fn complain(error: &dyn std::error::Error) {
    godot_error!("Cullis: {error}. From now on nothing is culled.");
}
