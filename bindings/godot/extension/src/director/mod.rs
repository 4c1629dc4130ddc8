//! The one object that all the nodes share. Before each frame it reads the scene tree, and tells the render thread.

mod assessment;
mod candidate;
mod effects;
mod frame;
mod governor;
mod hooks;
mod member;
mod monitors;
mod observers;
mod obstacles;
mod readers;
mod room;
mod roster;
mod sight;
mod warnings;
mod world;

use crate::{looks::Looks, render::Renderer, server, updates::Counts};
use godot::{
    classes::{Engine, ProjectSettings},
    prelude::*,
};
use hooks::Hooks;
use member::Kept;
use monitors::Monitors;
use observers::Observers;
use parking_lot::Mutex;
use readers::Readers;
use roster::Roster;
use std::{collections::HashMap, sync::Once};
use world::World;

/// The director, for as long as a node keeps it alive.
static CURRENT: Mutex<Option<InstanceId>> = Mutex::new(None);
/// Held while the director plans a frame. It may add nodes then, whose signals run the user's scripts.
static BUSY: Mutex<()> = Mutex::new(());
/// In the editor, the frames from one look at the nodes' warnings to the next.
const WARNING_INTERVAL: u64 = 30;

/// What the renderer can do.
#[derive(Clone, Copy, PartialEq)]
enum Pipeline {
    /// The Compatibility renderer, or a headless Godot.
    NoDevice,
    /// The Mobile renderer, which keeps its depth on the tile.
    NoDepth,
    NoPrePass,
    PrePass,
}

impl Pipeline {
    fn current() -> Self {
        let has_pre_pass =
            ProjectSettings::singleton().get_setting_with_override("rendering/driver/depth_prepass/enable");
        match server().get_current_rendering_method().to_string().as_str() {
            _ if server().get_rendering_device().is_none() => Self::NoDevice,
            "forward_plus" if has_pre_pass.booleanize() => Self::PrePass,
            "forward_plus" => Self::NoPrePass,
            "mobile" => Self::NoDepth,
            _ => Self::NoDevice,
        }
    }
}

/// What is known of the scene tree.
struct Survey {
    pipeline: Pipeline,
    observers: Observers,
    readers: Readers,
    looks: Looks,
}

/// Of one node's instances.
#[derive(Default)]
pub struct Statistics {
    pub is_culled: bool,
    pub is_occluding: bool,
    pub counts: Counts,
}

#[derive(GodotClass)]
#[class(no_init, tool, internal, base = RefCounted, rename = CullisDirector)]
pub struct Director {
    hooks: Hooks,
    /// What it draws must outlast it, so the rest is dropped later.
    renderer: Renderer,
    roster: Roster,
    /// By their scenarios.
    worlds: HashMap<Rid, World>,
    survey: Survey,
    monitors: Option<Monitors>,
}

#[godot_api]
impl Director {
    #[func]
    fn before_frame(&mut self) {
        let (_busy, mut retired) = (BUSY.lock(), Vec::new());
        self.roster.update(&mut self.survey, &mut retired);
        self.roster.sync(&mut self.survey.looks);
        // That may have given nodes children.
        self.roster.admit(&mut self.survey);
        // The editor's views are not the game's, and it draws only on demand.
        if Engine::singleton().is_editor_hint() {
        } else if self.survey.pipeline == Pipeline::NoDevice {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| godot_warn!("Cullis: this renderer has no RenderingDevice, so nothing is culled."));
        } else {
            self.cull(&mut retired);
        }
        self.survey.looks.end_frame();
        self.monitors.iter().for_each(|monitors| monitors.update(|| self.roster.totals()));
    }

    #[func]
    fn after_frame(&mut self) {
        self.renderer.end_frame();
    }

    #[func]
    fn refresh_warnings(&mut self) {
        if Engine::singleton().get_process_frames().is_multiple_of(WARNING_INTERVAL) {
            self.roster.update(&mut self.survey, &mut Vec::new());
            warnings::refresh(&mut self.roster, &mut self.survey);
            self.survey.looks.end_frame();
        }
    }
}

impl Director {
    /// It culls for the nodes in the tree, for as long as any node holds it.
    pub fn get(tree: Gd<SceneTree>) -> Gd<Self> {
        let mut current = CURRENT.lock();
        let director = current.and_then(|id| Gd::try_from_instance_id(id).ok()).unwrap_or_else(|| Self::start(tree));
        *current = Some(director.instance_id());
        director
    }

    pub fn is_busy() -> bool {
        BUSY.is_locked()
    }

    fn start(mut tree: Gd<SceneTree>) -> Gd<Self> {
        let (observers, readers, looks) = Default::default();
        let director = Gd::from_object(Self {
            hooks: Hooks::default(),
            renderer: Renderer::default(),
            roster: Roster::new(tree.clone()),
            worlds: HashMap::new(),
            survey: Survey { pipeline: Pipeline::current(), observers, readers, looks },
            monitors: (!Engine::singleton().is_editor_hint()).then(Monitors::new),
        });
        server().connect("frame_pre_draw", &director.callable("before_frame"));
        server().connect("frame_post_draw", &director.callable("after_frame"));
        if Engine::singleton().is_editor_hint() {
            tree.connect("process_frame", &director.callable("refresh_warnings"));
        }
        director
    }

    /// What goes to `retired` is let go once the render thread has been told of this frame.
    fn cull(&mut self, retired: &mut Vec<Kept>) {
        let (drawn, has_failed) = {
            let mut report = self.renderer.report.lock();
            (std::mem::take(&mut report.drawn), report.has_failed)
        };
        let mut before = std::mem::take(&mut self.worlds);
        let (mut updates, mut seen) = (Vec::new(), None);
        for (resource, mut owners) in self.roster.by_world() {
            let scenario = resource.get_scenario();
            let world = before.remove(&scenario).unwrap_or_else(|| World::new(resource));
            let world = self.worlds.entry(scenario).or_insert(world);
            let mut update = None;
            if !has_failed && world.is_awake(&mut owners, &mut self.survey.looks) {
                let seen = seen.get_or_insert_with(|| self.survey.observe(&drawn));
                let surroundings = seen.entry(scenario).or_default();
                update = world.plan(&mut owners, surroundings, &mut self.survey, retired);
                update.iter().for_each(|_| self.hooks.follow(&surroundings.viewers, &self.renderer));
            }
            if update.is_none() {
                owners.iter_mut().flat_map(|owner| owner.members.values_mut()).for_each(|it| it.release(retired));
            }
            updates.extend(update);
        }
        self.hooks.end_frame();
        let mut viewers = seen.iter().flat_map(HashMap::values).flat_map(|surroundings| &surroundings.viewers);
        self.renderer.begin_frame(updates, viewers.any(|viewer| viewer.eye.raster.has_motion_vectors));
    }

    pub fn statistics(&mut self, node: InstanceId) -> Statistics {
        self.roster.owners.get_mut(&node).map_or_else(Statistics::default, |owner| {
            owner.was_asked = true;
            owner.statistics()
        })
    }

    pub fn multimeshes(&self, node: InstanceId, of_shadows: bool) -> Vec<Rid> {
        let members = self.roster.owners.get(&node).into_iter().flat_map(|owner| owner.members.values());
        members.flat_map(|member| member.multimeshes(of_shadows)).collect()
    }

    pub fn warnings(&mut self, node: InstanceId) -> Vec<String> {
        // Members that have left stay until the next frame, when the render thread can be told.
        self.roster.admit(&mut self.survey);
        let seen = self.survey.observe(&Default::default());
        let found = self.roster.owners.get(&node).map(|owner| warnings::of(owner, &seen, &mut self.survey));
        self.survey.looks.end_frame();
        found.unwrap_or_default()
    }
}
