//! Which slots are taken, and by which ids.

use super::ranges::Ranges;
use crate::{
    error::{Result, ensure},
    ids::{self, Generations, InstanceId},
};
use std::ops::Range;

#[derive(Debug, Default)]
pub(super) struct Slots {
    /// The generation of each slot's id, or zero. The last slot is always taken, so kernels visit no free tail.
    generations: Vec<u32>,
    next_generation: Generations,
    ranges: Ranges,
    live: u32,
}

impl Slots {
    pub fn end(&self) -> u32 {
        self.ranges.end()
    }

    pub fn last_generation(&self) -> u32 {
        self.next_generation.last()
    }

    pub fn live(&self) -> u32 {
        self.live
    }

    pub fn reserve(&mut self, end: u32) -> Result<()> {
        Ok(self.generations.try_reserve(end.saturating_sub(self.end()) as usize)?)
    }

    /// Where `count` new slots would go.
    pub fn find_room(&self, count: u32, limit: u32) -> Result<Range<u32>> {
        let start = self.ranges.find_room(count);
        ensure!(
            count <= limit - start,
            Limit,
            "count is {count} and {start} slots are in use; a scene on this device holds {limit}"
        );
        Ok(start..start + count)
    }

    /// Takes what `find_room` gave. One generation serves the range, so its ids are consecutive.
    pub fn take(&mut self, slots: Range<u32>) -> InstanceId {
        let count = slots.len() as u32;
        self.ranges.take(slots.clone());
        self.generations.resize(self.end() as usize, 0);
        let generation = self.next_generation.next();
        self.generations[slots.start as usize..slots.end as usize].fill(generation);
        self.live += count;
        InstanceId(ids::pack(slots.start, generation))
    }

    pub fn release(&mut self, slots: Range<u32>) {
        self.generations[slots.start as usize..slots.end as usize].fill(0);
        self.live -= slots.len() as u32;
        self.ranges.release(slots);
        self.generations.truncate(self.end() as usize);
    }

    /// Marks a slot that is about to be released, or takes the mark back. Says whether it had none.
    pub fn set_leaving(&mut self, id: InstanceId, is_leaving: bool) -> bool {
        let (slot, generation) = ids::unpack(id.0);
        std::mem::replace(&mut self.generations[slot as usize], if is_leaving { 0 } else { generation }) != 0
    }

    /// Whether it is taken, and not marked as leaving.
    pub fn stays(&self, slot: u32) -> bool {
        self.generations.get(slot as usize).is_some_and(|&generation| generation != 0)
    }

    pub fn gaps(&self) -> Result<Vec<Range<u32>>> {
        self.ranges.gaps()
    }

    pub fn trim(&mut self) {
        crate::heap::shrink(&mut self.generations);
    }

    /// Whether it holds `count` ids from `first` on.
    pub fn holds_range(&self, first: InstanceId, count: u32) -> bool {
        let (slot, generation) = ids::unpack(first.0);
        let generations = self.generations.get(slot as usize..).and_then(|rest| rest.get(..count as usize));
        generation != 0
            && generations.is_some_and(|generations| generations.iter().fold(0, |odd, it| odd | (it ^ generation)) == 0)
    }

    #[inline]
    pub fn holds(&self, id: InstanceId) -> bool {
        let (slot, generation) = ids::unpack(id.0);
        generation != 0 && self.generations.get(slot as usize) == Some(&generation)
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
        assert_eq!((slots.end(), slots.ranges.find_room(1)), (0, 0));
    }
}
