//! The one object that all the nodes share, so that they share the kernels and the scouts.

use crate::{node::CullisMultiMesh3D, observers::Watched, render::Renderer};
use godot::{
    classes::{Mesh, RenderingServer, World3D},
    prelude::*,
};
use parking_lot::Mutex;

/// The director, for as long as a node keeps it alive.
static CURRENT: Mutex<Option<InstanceId>> = Mutex::new(None);

#[derive(GodotClass)]
#[class(init, tool, internal, base = RefCounted, rename = CullisDirector)]
pub struct Director {
    watched: Watched,
    renderer: Renderer,
    /// A scout must leave its scenario before that is freed, so these are dropped after `renderer`.
    worlds: Vec<Gd<World3D>>,
    /// Each with the meshes of its last update, which must likewise outlast the MultiMeshes that draw them.
    nodes: Vec<(InstanceId, Vec<Gd<Mesh>>)>,
}

#[godot_api]
impl Director {
    #[func]
    fn notice(&mut self, node: Gd<Node>) {
        self.watched.notice(&node);
    }

    #[func]
    fn before_frame(&mut self) {
        let (mut updates, mut worlds, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
        for (id, meshes) in &self.nodes {
            let Ok(mut node) = Gd::<CullisMultiMesh3D>::try_from_instance_id(*id) else { continue };
            if node.is_inside_tree()
                && node.is_visible_in_tree()
                && let Some(world) = node.get_world_3d()
            {
                updates.push(node.bind_mut().take_update(world.get_scenario()));
                worlds.push(world);
                nodes.push((*id, node.bind().meshes()));
            } else {
                nodes.push((*id, meshes.clone()));
            }
        }
        self.renderer.draw(updates, self.watched.observers());
        (self.worlds, self.nodes) = (worlds, nodes);
    }
}

impl Director {
    /// Has the node asked for its update before every frame, until it is freed.
    pub fn join(node: InstanceId, tree: Gd<SceneTree>) -> Gd<Self> {
        let mut current = CURRENT.lock();
        let mut director =
            current.and_then(|id| Gd::try_from_instance_id(id).ok()).unwrap_or_else(|| Self::start(tree));
        *current = Some(director.instance_id());
        director.bind_mut().nodes.push((node, Vec::new()));
        director
    }

    fn start(mut tree: Gd<SceneTree>) -> Gd<Self> {
        let mut director = Self::new_gd();
        if let Some(root) = tree.get_root() {
            director.bind_mut().watched.notice_all(&root.upcast());
        }
        tree.connect("node_added", &director.callable("notice"));
        RenderingServer::singleton().connect("frame_pre_draw", &director.callable("before_frame"));
        director
    }
}
