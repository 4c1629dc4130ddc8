//! A node's instances, by id. Every call checks all its input before it changes anything.

use crate::{
    Result,
    updates::{Change, Record},
};
use cullis::limits::{MAX_SCALE, MAX_TRANSLATION};

/// Their records fill the 128 MiB that every device can bind.
const MAX_INSTANCES: usize = 1 << 20;

struct Slot {
    /// The upper half of its id. It counts removals, so a stale id names nothing.
    generation: u32,
    mesh: Option<u32>,
    record: Record,
    is_dirty: bool,
    is_new: bool,
}

#[derive(Default)]
pub struct Table {
    slots: Vec<Slot>,
    free: Vec<u32>,
    dirty: Vec<u32>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn find(&self, id: i64) -> Result<u32> {
        match self.slots.get(id as u32 as usize) {
            Some(slot) if slot.mesh.is_some() && i64::from(slot.generation) == id >> 32 => Ok(id as u32),
            _ => Err(format!("id {id} names no instance: it was removed, or never added").into()),
        }
    }

    pub fn record(&self, id: i64) -> Result<&Record> {
        Ok(&self.slots[self.find(id)? as usize].record)
    }

    pub fn edit(&mut self, id: i64) -> Result<&mut Record> {
        Ok(&mut self.touch(self.find(id)?).record)
    }

    pub fn check_room(&self, more: usize) -> Result<()> {
        let total = self.len() + more;
        if total > MAX_INSTANCES {
            return Err(format!("that would make {total} instances; a node holds {MAX_INSTANCES}").into());
        }
        Ok(())
    }

    pub fn add(&mut self, mesh: u32, records: &[Record]) -> Result<Vec<i64>> {
        check(records.iter().map(|record| &record.rows))?;
        self.check_room(records.len())?;
        let add = |&record: &Record| {
            let index = self.free.pop().unwrap_or_else(|| {
                self.slots.push(Slot { generation: 0, mesh: None, record, is_dirty: false, is_new: true });
                self.slots.len() as u32 - 1
            });
            let slot = self.touch(index);
            (slot.mesh, slot.record, slot.is_new) = (Some(mesh), record, true);
            i64::from(slot.generation) << 32 | i64::from(index)
        };
        Ok(records.iter().map(add).collect())
    }

    pub fn set_transforms(&mut self, ids: &[i64], transforms: &[[f32; 12]]) -> Result<()> {
        if ids.len() != transforms.len() {
            return Err(format!("ids holds {}, and transforms {}", ids.len(), transforms.len()).into());
        }
        check(transforms.iter())?;
        for (index, rows) in self.find_all(ids)?.into_iter().zip(transforms) {
            self.touch(index).record.rows = *rows;
        }
        Ok(())
    }

    pub fn remove(&mut self, ids: &[i64]) -> Result<()> {
        self.find_all(ids)?.into_iter().for_each(|index| self.vacate(index));
        Ok(())
    }

    pub fn clear(&mut self) {
        (0..self.slots.len() as u32).for_each(|index| self.vacate(index));
        self.free.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Clears, and has ids count from zero again.
    pub fn restart(&mut self) {
        self.clear();
        self.slots.iter_mut().for_each(|slot| slot.generation = 0);
    }

    /// In the order of their slots.
    pub fn take_changes(&mut self) -> Vec<Change> {
        self.dirty.sort_unstable();
        let change = |index: u32| {
            let slot = &mut self.slots[index as usize];
            slot.is_dirty = false;
            Change { slot: index, mesh: slot.mesh, is_new: std::mem::take(&mut slot.is_new), record: slot.record }
        };
        self.dirty.drain(..).map(change).collect()
    }

    fn find_all(&self, ids: &[i64]) -> Result<Vec<u32>> {
        ids.iter().map(|&id| self.find(id)).collect()
    }

    fn vacate(&mut self, index: u32) {
        if self.slots[index as usize].mesh.take().is_some() {
            let slot = self.touch(index);
            // Ids stay positive.
            slot.generation = (slot.generation + 1) & i32::MAX as u32;
            self.free.push(index);
        }
    }

    fn touch(&mut self, index: u32) -> &mut Slot {
        let slot = &mut self.slots[index as usize];
        if !std::mem::replace(&mut slot.is_dirty, true) {
            self.dirty.push(index);
        }
        slot
    }
}

pub fn check<'a>(transforms: impl Iterator<Item = &'a [f32; 12]>) -> Result<()> {
    for (index, rows) in transforms.enumerate() {
        for (at, value) in rows.iter().enumerate() {
            let (part, limit) = if at % 4 == 3 { ("origin", MAX_TRANSLATION) } else { ("basis", MAX_SCALE) };
            if !(-limit..=limit).contains(value) {
                let rule = format!("it must be finite and within {limit:e}");
                return Err(format!("transform {index} has {value} in its {part}; {rule}").into());
            }
        }
    }
    Ok(())
}
