//! The instances of a node's `multimesh` property, by id. Edits go to the MultiMesh, so they are saved with it.

use super::record::{self, Edit, Record};
use crate::server;
use godot::{
    classes::{Engine, MultiMesh},
    prelude::*,
};
use std::collections::{BTreeSet, HashMap};

/// The physics ticks after which an interpolated MultiMesh gives back what it was given.
const CATCH_UP: u64 = 3;

pub struct Own {
    pub multimesh: Gd<MultiMesh>,
    /// No other node would be changed by an edit.
    pub is_private: bool,
    /// Godot then gives back what it last drew.
    is_interpolated: bool,
    /// Godot then gives back only a buffer that was set whole.
    is_headless: bool,
    /// An id is its instance's index, but for those that a removal has moved while the MultiMesh had this many.
    indices: HashMap<i32, i32>,
    ids: HashMap<i32, i32>,
    count: i32,
    /// By id, the newest edit of each kind that Godot may not give back.
    edits: HashMap<i32, [Option<Edit>; 3]>,
    last_edit: u64,
    /// These two move instances, so they wait until Godot has drawn all that it was given.
    removed: BTreeSet<i32>,
    needs_room: bool,
    is_waiting: bool,
}

impl Own {
    pub fn new(multimesh: Gd<MultiMesh>) -> Self {
        let (indices, ids, count, edits, last_edit, removed) = Default::default();
        let is_headless = record::is_headless();
        let [is_private, is_interpolated, needs_room, is_waiting] = [false; 4];
        Self {
            multimesh,
            is_private,
            is_interpolated,
            is_headless,
            indices,
            ids,
            count,
            edits,
            last_edit,
            removed,
            needs_room,
            is_waiting,
        }
    }

    /// Before each use.
    pub fn follow(&mut self, is_interpolated: bool) {
        if std::mem::replace(&mut self.count, self.multimesh.get_instance_count()) != self.count {
            (self.indices, self.ids, self.edits, self.removed) = Default::default();
        }
        self.is_interpolated = is_interpolated && !self.is_headless;
    }

    pub fn len(&self) -> usize {
        (self.visible() as usize).saturating_sub(self.removed.len())
    }

    fn visible(&self) -> i32 {
        record::drawn(&self.multimesh).unwrap_or(0)
    }

    pub fn find(&self, id: i64) -> Option<i32> {
        i32::try_from(id)
            .ok()
            .filter(|id| (0..self.visible()).contains(&self.index_of(*id)) && !self.removed.contains(id))
    }

    fn index_of(&self, id: i32) -> i32 {
        *self.indices.get(&id).unwrap_or(&id)
    }

    fn id_at(&self, index: i32) -> i32 {
        *self.ids.get(&index).unwrap_or(&index)
    }

    pub fn record(&self, id: i32) -> Record {
        let mut record = Record::read(&self.multimesh, self.index_of(id), self.is_headless);
        self.edits.get(&id).into_iter().flatten().flatten().for_each(|&edit| record.apply(edit));
        record
    }

    pub fn edit(&mut self, id: i32, edit: Edit) {
        let index = self.index_of(id);
        let fits = edit.write(&mut self.multimesh, index);
        if !fits || self.is_interpolated || self.is_headless || !self.edits.is_empty() {
            self.edits.entry(id).or_default()[edit.kind()] = Some(edit);
            self.last_edit = Engine::singleton().get_physics_frames();
        }
        if !fits {
            self.needs_room = true;
            self.rearrange_soon();
        }
    }

    pub fn remove(&mut self, id: i32) {
        self.removed.insert(id);
        self.rearrange_soon();
    }

    fn rearrange_soon(&mut self) {
        if !self.is_interpolated {
            self.sync();
        } else if !std::mem::replace(&mut self.is_waiting, true) {
            (0..self.count).for_each(|index| self.multimesh.reset_instance_physics_interpolation(index));
        }
    }

    /// Before each frame.
    pub fn sync(&mut self) {
        let is_due = std::mem::take(&mut self.is_waiting);
        if is_due && self.is_interpolated {
            server().multimesh_set_physics_interpolated(self.multimesh.get_rid(), false);
        }
        if std::mem::take(&mut self.needs_room) {
            let all: Vec<_> = (0..self.count).map(|index| self.record(self.id_at(index))).collect();
            let visible = self.multimesh.get_visible_instance_count();
            record::refill(&mut self.multimesh, &all, all.len());
            if self.is_headless {
                self.edits = (0..).zip(all).map(|(index, record)| (self.id_at(index), record.as_edits())).collect();
            }
            self.multimesh.set_visible_instance_count(visible);
        }
        std::mem::take(&mut self.removed).into_iter().for_each(|id| self.swap_out(id));
        if is_due && self.is_interpolated {
            server().multimesh_set_physics_interpolated(self.multimesh.get_rid(), true);
        }
        let has_caught_up =
            !self.is_interpolated || Engine::singleton().get_physics_frames() > self.last_edit + CATCH_UP;
        if has_caught_up && !self.is_headless {
            self.edits.clear();
        }
    }

    /// It changes places with the last visible one, and then is not visible.
    fn swap_out(&mut self, id: i32) {
        let (index, last) = (self.index_of(id), self.visible() - 1);
        if index > last {
            return;
        }
        for (id, record, to) in [(id, last), (self.id_at(last), index)].map(|(id, to)| (id, self.record(id), to)) {
            record.write(&mut self.multimesh, to);
            self.ids.insert(to, id);
            self.indices.insert(id, to);
            if self.is_headless {
                self.edits.insert(id, record.as_edits());
            }
        }
        self.multimesh.set_visible_instance_count(last);
    }
}
