//! The instances of a node's `multimesh` property, by id. Edits go to the MultiMesh, so they are saved with it.

use super::record::{self, Record};
use godot::{classes::MultiMesh, prelude::*};
use std::collections::HashMap;

pub struct Own {
    pub multimesh: Gd<MultiMesh>,
    /// An id is its instance's index, but for those that a removal has moved.
    indices: HashMap<i32, i32>,
    ids: HashMap<i32, i32>,
}

impl Own {
    pub fn new(multimesh: Gd<MultiMesh>) -> Self {
        Self { multimesh, indices: HashMap::new(), ids: HashMap::new() }
    }

    pub fn len(&self) -> i32 {
        record::drawn(&self.multimesh).unwrap_or(0)
    }

    /// Its index.
    pub fn find(&self, id: i64) -> Option<i32> {
        let id = i32::try_from(id).ok()?;
        Some(*self.indices.get(&id).unwrap_or(&id)).filter(|index| (0..self.len()).contains(index))
    }

    pub fn write(&mut self, index: i32, record: Record) {
        if record.fits(&self.multimesh) {
            return record.write(&mut self.multimesh, index);
        }
        let mut all: Vec<_> =
            (0..self.multimesh.get_instance_count()).map(|at| Record::read(&self.multimesh, at)).collect();
        all[index as usize] = record;
        let visible = self.multimesh.get_visible_instance_count();
        record::refill(&mut self.multimesh, &all, all.len());
        self.multimesh.set_visible_instance_count(visible);
    }

    /// It changes places with the last visible one, and then is not visible.
    pub fn remove(&mut self, index: i32) {
        let last = self.len() - 1;
        let records = [index, last].map(|at| Record::read(&self.multimesh, at));
        let ids = [index, last].map(|at| *self.ids.get(&at).unwrap_or(&at));
        for ((record, id), to) in records.into_iter().zip(ids).zip([last, index]) {
            record.write(&mut self.multimesh, to);
            self.ids.insert(to, id);
            self.indices.insert(id, to);
        }
        self.multimesh.set_visible_instance_count(last);
    }
}
