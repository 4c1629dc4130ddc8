//! Which `MultiMeshInstance3D`s are culled, and by whose settings.

use super::{
    Statistics, Survey,
    member::{Kept, Member},
};
use crate::{
    looks::Looks,
    node::{self, Cullis, Settings},
    updates::Counts,
};
use godot::{
    classes::{MultiMeshInstance3D, World3D},
    prelude::*,
};
use parking_lot::Mutex;
use std::{collections::BTreeMap, sync::Arc};

/// One of the addon's nodes, with the nodes that it culls.
pub struct Owner {
    pub node: Cullis,
    pub members: BTreeMap<InstanceId, Member>,
    pub settings: Settings,
    /// It is new, or its settings have changed since the last frame.
    pub has_changed: bool,
    /// For its statistics, since the last frame.
    pub was_asked: bool,
    /// Those that the editor shows.
    pub warnings: Vec<String>,
}

impl Owner {
    fn new(node: Cullis) -> Self {
        let (members, was_asked, warnings) = Default::default();
        Self { settings: node.settings(), node, members, has_changed: true, was_asked, warnings }
    }

    pub fn statistics(&self) -> Statistics {
        let mut sum = Statistics::default();
        for own in self.members.values().map(Member::statistics) {
            sum.is_culled |= own.is_culled;
            sum.is_occluding |= own.is_occluding;
            sum.counts += own.counts;
        }
        sum
    }
}

pub struct Roster {
    pub owners: BTreeMap<InstanceId, Owner>,
    /// By their members.
    owner_ids: BTreeMap<InstanceId, InstanceId>,
    /// Members that have gone to another owner, or to none.
    moved: Vec<Member>,
    /// The nodes that have entered the tree since the last look.
    added: Arc<Mutex<Vec<InstanceId>>>,
    /// Of the settings that the owners have.
    revision: u64,
    tree: InstanceId,
    listener: Callable,
}

impl Roster {
    pub fn new(mut tree: Gd<SceneTree>) -> Self {
        let mut known = Vec::new();
        let mut left: Vec<Gd<Node>> = tree.get_root().map(Gd::upcast).into_iter().collect();
        while let Some(node) = left.pop() {
            known.push(node.instance_id());
            left.extend(node.get_children_ex().include_internal(true).done().iter_shared());
        }
        let added = Arc::new(Mutex::new(known));
        let queue = added.clone();
        let listener = Callable::from_sync_fn("cullis_node_added", move |arguments| {
            let mut queue = queue.lock();
            // A game that draws no frames never empties it.
            if queue.len() == queue.capacity() {
                queue.sort_unstable();
                queue.dedup();
                queue.retain(|id| id.lookup_validity());
                let length = queue.len();
                queue.reserve(length);
            }
            queue.extend(arguments[0].object_id());
        });
        tree.connect("node_added", &listener);
        let (owners, owner_ids, moved) = Default::default();
        Self { owners, owner_ids, moved, added, revision: node::revision(), tree: tree.instance_id(), listener }
    }

    /// Takes in the nodes that have entered the tree.
    pub fn admit(&mut self, survey: &mut Survey) {
        let added = std::mem::take(&mut *self.added.lock());
        let nodes = added.into_iter().filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok());
        for node in nodes.filter(|node| node.is_inside_tree()) {
            survey.observers.notice(&node);
            survey.readers.notice(&node);
            if let Ok(node) = node.try_cast::<MultiMeshInstance3D>() {
                self.place(node);
            }
        }
    }

    fn place(&mut self, node: Gd<MultiMeshInstance3D>) {
        let (id, owner) = (node.instance_id(), Cullis::owning(&node));
        if self.owner_ids.get(&id).copied() == owner.as_ref().map(Cullis::id) {
            return;
        }
        let old = self.owner_ids.remove(&id).and_then(|old| self.owners.get_mut(&old)?.members.remove(&id));
        let Some(owner) = owner else { return self.moved.extend(old) };
        self.owner_ids.insert(id, owner.id());
        let owner = self.owners.entry(owner.id()).or_insert_with(|| Owner::new(owner));
        owner.members.insert(id, old.unwrap_or_else(|| Member::new(node)));
    }

    /// Admits new nodes, and gives those that have left back to Godot.
    pub fn update(&mut self, survey: &mut Survey, retired: &mut Vec<Kept>) {
        self.admit(survey);
        self.moved.drain(..).for_each(|mut member| member.release(retired));
        self.owners.retain(|_, owner| {
            owner.members.retain(|id, member| {
                let stays = member.is_in_tree();
                if !stays {
                    member.release(retired);
                    self.owner_ids.remove(id);
                }
                stays
            });
            !owner.members.is_empty()
        });
    }

    /// Before each frame.
    pub fn sync(&mut self, looks: &mut Looks) {
        let has_changed = std::mem::replace(&mut self.revision, node::revision()) != self.revision;
        for owner in self.owners.values_mut().filter(|owner| has_changed || owner.settings.is_polled) {
            owner.node.sync(looks);
            owner.has_changed |= std::mem::replace(&mut owner.settings, owner.node.settings()) != owner.settings;
        }
    }

    pub fn by_world(&mut self) -> Vec<(Gd<World3D>, Vec<&mut Owner>)> {
        let mut worlds: Vec<(Gd<World3D>, Vec<_>)> = Vec::new();
        for owner in self.owners.values_mut() {
            let Some(world) = owner.node.world() else { continue };
            match worlds.iter_mut().find(|(known, _)| *known == world) {
                Some((_, owners)) => owners.push(owner),
                None => worlds.push((world, vec![owner])),
            }
        }
        worlds
    }

    pub fn totals(&self) -> Counts {
        let mut totals = Counts::default();
        self.owners.values().for_each(|owner| totals += owner.statistics().counts);
        totals
    }
}

impl Drop for Roster {
    fn drop(&mut self) {
        let members = self.owners.values_mut().flat_map(|owner| owner.members.values_mut());
        members.chain(&mut self.moved).for_each(|member| member.release(&mut Vec::new()));
        if let Ok(mut tree) = Gd::<SceneTree>::try_from_instance_id(self.tree) {
            tree.disconnect("node_added", &self.listener);
        }
    }
}
