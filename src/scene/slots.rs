//! Which slots are taken, and by which ids.

use crate::{
    error::{Result, ensure},
    ids::{self, InstanceId, Stamps},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

#[derive(Debug, Default)]
pub(super) struct Slots {
    /// The stamp of each slot's id, or zero. The last slot is always taken, so kernels visit no free tail.
    stamps: Vec<u32>,
    next_stamp: Stamps,
    /// Runs of free slots, merged with their neighbours: start to length, and (length, start).
    holes: BTreeMap<u32, u32>,
    holes_by_length: BTreeSet<(u32, u32)>,
    live: u32,
}

impl Slots {
    pub fn end(&self) -> u32 {
        self.stamps.len() as u32
    }

    pub fn live(&self) -> u32 {
        self.live
    }

    pub fn reserve(&mut self, end: u32) -> Result<()> {
        Ok(self.stamps.try_reserve(end.saturating_sub(self.end()) as usize)?)
    }

    /// Where `count` new slots would go: the smallest hole that holds them, or the end.
    pub fn find_room(&self, count: u32, limit: u32) -> Result<Range<u32>> {
        let start = self.holes_by_length.range((count, 0)..).next().map_or(self.end(), |&(_, start)| start);
        ensure!(
            count <= limit - start,
            Limit,
            "count is {count} and {start} slots are in use; a scene on this device holds {limit}"
        );
        Ok(start..start + count)
    }

    /// Takes what `find_room` gave. One stamp serves the range, so its ids are consecutive.
    pub fn take(&mut self, slots: Range<u32>) -> InstanceId {
        let count = slots.len() as u32;
        match self.remove_hole(slots.start) {
            Some(length) if length > count => self.add_hole(slots.end, length - count),
            Some(_) => {}
            None => self.stamps.resize(slots.end as usize, 0),
        }
        let stamp = self.next_stamp.next();
        self.stamps[slots.start as usize..slots.end as usize].fill(stamp);
        self.live += count;
        InstanceId(ids::pack(slots.start, stamp))
    }

    pub fn release(&mut self, slots: Range<u32>) {
        self.stamps[slots.start as usize..slots.end as usize].fill(0);
        self.live -= slots.len() as u32;

        let end = slots.end + self.remove_hole(slots.end).unwrap_or(0);
        let before =
            self.holes.range(..slots.start).next_back().filter(|&(start, length)| start + length == slots.start);
        let start = before.map_or(slots.start, |(&start, _)| start);
        self.remove_hole(start);
        if end == self.end() {
            self.stamps.truncate(start as usize);
        } else {
            self.add_hole(start, end - start);
        }
    }

    #[inline]
    pub fn holds(&self, id: InstanceId) -> bool {
        let (slot, stamp) = ids::unpack(id.0);
        stamp != 0 && self.stamps.get(slot as usize) == Some(&stamp)
    }

    fn add_hole(&mut self, start: u32, length: u32) {
        self.holes.insert(start, length);
        self.holes_by_length.insert((length, start));
    }

    fn remove_hole(&mut self, start: u32) -> Option<u32> {
        let length = self.holes.remove(&start)?;
        self.holes_by_length.remove(&(length, start));
        Some(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_ranges_never_overlap_and_all_room_comes_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut slots, mut taken, mut model) = (Slots::default(), Vec::new(), vec![false; 100_000]);
        for _ in 0..5000 {
            if taken.is_empty() || random.u8(..5) < 3 {
                let range = slots.find_room(random.u32(1..20), 100_000).unwrap();
                assert!(range.clone().all(|slot| !std::mem::replace(&mut model[slot as usize], true)));
                taken.push((slots.take(range.clone()), range));
            } else {
                let (id, range) = taken.swap_remove(random.usize(..taken.len()));
                assert!(slots.holds(id));
                range.clone().for_each(|slot| model[slot as usize] = false);
                slots.release(range);
                assert!(!slots.holds(id));
            }
        }
        assert_eq!(slots.live() as usize, model.iter().filter(|&&live| live).count());
        taken.into_iter().for_each(|(_, range)| slots.release(range));
        assert_eq!((slots.end(), slots.holes.len(), slots.holes_by_length.len()), (0, 0, 0));
    }
}
