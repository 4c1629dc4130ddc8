//! The leaves of a B-tree. Each holds a range of keys, and at most 64 items.
//!
//! Slots are grouped into cells by one tier, and cells into blocks by another. An item keeps its place for as long as
//! it is in its leaf, so a change sends the GPU only the places that it touched.

use super::key::{self, Key};
use crate::{
    error::Result,
    gpu::CELL,
    heap::{self, probe, push},
    scene::{
        column::{AnyColumn, Column},
        dirty::ones,
    },
};
use std::{collections::BTreeMap, ops::RangeInclusive};

const FULL: usize = CELL as usize;
/// A leaf with fewer is dissolved. This keeps the places under three times the items.
pub(super) const LEAST: u32 = 22;
/// A split leaves at least this many on each side.
const LEAST_CUT: usize = 26;
/// The size of each where many are made at once. More would span longer jumps of the curve, or split at the first move.
const PACKED: RangeInclusive<usize> = 44..=60;
/// The tree of leaves cannot report a lack of memory, so its room is checked for this many at a time.
const LEAVES_PER_PROBE: u32 = 1024;

#[derive(Debug, Default)]
pub(in crate::scene) struct Tier {
    /// An item's place and a place's item, each plus one, or zero. A leaf's places are consecutive.
    pub places: Column<1>,
    pub members: Column<1>,
    /// The keys of each leaf, from the first up to the second. Empty for one that is free.
    ranges: Vec<[Key; 2]>,
    taken: Vec<u64>,
    by_key: BTreeMap<Key, u32>,
    free: Vec<u32>,
    arrivals: Vec<Key>,
    sparse: Vec<u32>,
    /// The leaves that were made or dissolved, for the tier above to take.
    pub(super) changed: Vec<u32>,
}

impl Tier {
    /// One past the highest leaf there has been.
    pub(super) fn leaf_count(&self) -> u32 {
        self.ranges.len() as u32
    }

    pub(in crate::scene) fn leaves_in_use(&self) -> u32 {
        self.by_key.len() as u32
    }

    /// Moves the last leaves into the free ones before them, so that all which are free are at the end.
    pub(super) fn pack(&mut self) -> Result<()> {
        let used = self.leaves_in_use();
        self.free.retain(|&leaf| leaf < used);
        self.changed.try_reserve(2 * self.free.len())?;
        for leaf in used..self.leaf_count() {
            let [low, high] = self.ranges[leaf as usize];
            let Some(to) = self.free.pop_if(|_| low != high) else { continue };
            for index in ones(std::mem::take(&mut self.taken[leaf as usize])) {
                self.put(to, self.members.get(leaf * CELL + index)[0] - 1);
            }
            self.ranges.swap(leaf as usize, to as usize);
            self.by_key.insert(low, to);
            self.changed.extend([leaf, to]);
        }
        Ok(())
    }

    /// Follows `pack`, and gives up the free leaves, and the room of the items from `end` on.
    pub(super) fn truncate(&mut self, end: u32) {
        let used = self.leaves_in_use();
        self.ranges.truncate(used as usize);
        self.taken.truncate(used as usize);
        heap::shrink(&mut self.ranges);
        heap::shrink(&mut self.taken);
        self.members.truncate(used * CELL);
        self.places.truncate(end);
        (self.free, self.sparse) = Default::default();
    }

    /// That of a leaf as an item of the tier above, unless it is free.
    pub(super) fn key_of_leaf(&self, leaf: u32) -> Option<Key> {
        let [low, high] = self.ranges[leaf as usize];
        (low != high).then(|| key::with_item(low, leaf))
    }

    pub(super) fn grow(&mut self, items: u32) -> Result<()> {
        self.places.reserve(items)?;
        self.places.extend_to(items);
        Ok(())
    }

    #[inline]
    pub(super) fn place_of(&self, item: u32) -> Option<u32> {
        self.places.get(item)[0].checked_sub(1)
    }

    /// Whether the leaf that has this place is the one for `key`.
    #[inline]
    pub(super) fn suits(&self, place: u32, key: Key) -> bool {
        let [low, high] = self.ranges[(place / CELL) as usize];
        (low..high).contains(&key)
    }

    /// The item must have no place. It gets one when the tier is settled.
    #[inline]
    pub(super) fn add(&mut self, key: Key) -> Result<()> {
        push(&mut self.arrivals, key)
    }

    #[inline]
    pub(super) fn remove(&mut self, item: u32) -> Result<()> {
        let Some(place) = self.place_of(item) else { return Ok(()) };
        self.places.set(item, [0]);
        self.members.set(place, [0]);
        let leaf = place / CELL;
        self.taken[leaf as usize] &= !(1 << (place % CELL));
        if self.count(leaf) == LEAST - 1 { push(&mut self.sparse, leaf) } else { Ok(()) }
    }

    /// Places what was added, and dissolves the leaves that are sparse.
    ///
    /// An item that has moved out of its leaf's keys stays where it is. If that leaf is split or dissolved, it goes
    /// to one that is kept for those who wait: moving it to its own leaf could split that, and so on.
    pub(super) fn settle(&mut self, key_of: &impl Fn(u32) -> Key) -> Result<()> {
        if self.ranges.is_empty() {
            self.new_leaf([0, Key::MAX])?;
        }
        loop {
            while let Some(leaf) = self.sparse.pop() {
                // The first stays, so that every key has a leaf. So does the first key of every other.
                if self.count(leaf) < LEAST && self.ranges[leaf as usize][0] != 0 {
                    self.dissolve(leaf, key_of)?;
                }
            }
            let mut arrivals = std::mem::take(&mut self.arrivals);
            if arrivals.is_empty() {
                return Ok(());
            }
            arrivals.sort_unstable();
            let mut rest = &arrivals[..];
            while let [first, ..] = *rest {
                let leaf = self.leaf_of(first);
                let high = self.ranges[leaf as usize][1];
                let (same, later) = rest.split_at(rest.iter().take_while(|&&key| key < high).count());
                if same.len() + self.count(leaf) as usize <= FULL {
                    same.iter().for_each(|&key| self.put(leaf, key::item_of(key)));
                } else {
                    self.split(leaf, same, key_of)?;
                }
                rest = later;
            }
        }
    }

    fn count(&self, leaf: u32) -> u32 {
        self.taken[leaf as usize].count_ones()
    }

    fn leaf_of(&self, key: Key) -> u32 {
        *self.by_key.range(..=key).next_back().expect("the first leaf starts at zero").1
    }

    /// Those that have moved out get the keys of those who wait.
    fn keys_in(&self, leaf: u32, key_of: &impl Fn(u32) -> Key) -> arrayvec::ArrayVec<Key, FULL> {
        let keys = ones(self.taken[leaf as usize]).map(|index| key_of(self.members.get(leaf * CELL + index)[0] - 1));
        keys.map(|key| if self.suits(leaf * CELL, key) { key } else { key::waiting(key::item_of(key)) }).collect()
    }

    fn put(&mut self, leaf: u32, item: u32) {
        let taken = &mut self.taken[leaf as usize];
        let place = leaf * CELL + taken.trailing_ones();
        *taken |= *taken + 1;
        self.places.set(item, [place + 1]);
        self.members.set(place, [item + 1]);
    }

    fn new_leaf(&mut self, range: [Key; 2]) -> Result<u32> {
        let leaf = self.free.pop().unwrap_or(self.leaf_count());
        if leaf == self.leaf_count() {
            push(&mut self.ranges, range)?;
            push(&mut self.taken, 0)?;
            let places = leaf * CELL..(leaf + 1) * CELL;
            self.members.reserve(places.end)?;
            self.members.extend_to(places.end);
            // The GPU's memory starts out undefined.
            places.for_each(|place| self.members.set(place, [0]));
        }
        self.ranges[leaf as usize] = range;
        push(&mut self.changed, leaf)?;
        // The lists double at these counts too, so none takes this room before the tree does.
        if leaf != 0 && leaf.is_multiple_of(LEAVES_PER_PROBE) {
            probe(LEAVES_PER_PROBE as usize * 256)?;
        }
        self.by_key.insert(range[0], leaf);
        Ok(leaf)
    }

    fn dissolve(&mut self, leaf: u32, key_of: &impl Fn(u32) -> Key) -> Result<()> {
        for key in self.keys_in(leaf, key_of) {
            self.remove(key::item_of(key))?;
            self.add(key)?;
        }
        let [low, high] = std::mem::take(&mut self.ranges[leaf as usize]);
        self.by_key.remove(&low);
        let before = self.leaf_of(low);
        self.ranges[before as usize][1] = high;
        push(&mut self.free, leaf)?;
        push(&mut self.changed, leaf)
    }

    /// Shares a leaf's items and its sorted `arrivals` between itself and as many new leaves as it takes.
    fn split(&mut self, leaf: u32, arrivals: &[Key], key_of: &impl Fn(u32) -> Key) -> Result<()> {
        let (mut staying, mut merged) = (arrayvec::ArrayVec::<_, FULL>::new(), Vec::new());
        for key in self.keys_in(leaf, key_of) {
            if self.suits(leaf * CELL, key) {
                staying.push(key);
            } else {
                self.remove(key::item_of(key))?;
                self.add(key)?;
            }
        }
        let mut rest = arrivals;
        if !staying.is_empty() {
            merged.try_reserve_exact(staying.len() + arrivals.len())?;
            merged.extend(staying.iter().chain(arrivals));
            merged.sort_unstable();
            rest = &merged;
        }

        let (mut current, end) = (leaf, self.ranges[leaf as usize][1]);
        loop {
            let (length, high) = cut(rest).unwrap_or((rest.len(), end));
            self.ranges[current as usize][1] = high;
            for key in std::mem::take(&mut staying) {
                if key >= high {
                    self.remove(key::item_of(key))?;
                } else {
                    staying.push(key);
                }
            }
            for &key in rest[..length].iter().filter(|key| !staying.contains(key)) {
                self.put(current, key::item_of(key));
            }
            staying.clear();
            rest = &rest[length..];
            if rest.is_empty() {
                return Ok(());
            }
            current = self.new_leaf([high, end])?;
        }
    }
}

/// How many of these sorted keys the next leaf takes, and where its range ends, unless it can take them all. It ends
/// at the coarsest boundary of the curve that is within reach.
fn cut(keys: &[Key]) -> Option<(usize, Key)> {
    let over = keys.len().checked_sub(FULL).filter(|&over| over != 0)?;
    let sizes = if over <= FULL { over.max(LEAST_CUT)..=FULL.min(keys.len() - LEAST_CUT) } else { PACKED };
    let boundaries = sizes.map(|at| ((keys[at - 1] ^ keys[at]).ilog2(), at));
    boundaries.max().map(|(bit, at)| (at, keys[at] >> bit << bit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn under_churn_each_item_has_one_place_and_no_leaf_is_sparse() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut tier, mut keys) = (Tier::default(), vec![None; 5000]);
        tier.grow(5000).unwrap();
        for round in 0..300 {
            let (spread, keep) = (1 << random.u32(..20), [0.9, 0.1][round / 50 % 2]);
            for _ in 0..1 << random.u32(..13) {
                let item = random.u32(..5000);
                let key = key::with_item(random.u128(..spread) << 40, item);
                let is_placed = tier.place_of(item).is_some();
                match keys[item as usize] {
                    None => tier.add(*keys[item as usize].insert(key)).unwrap(),
                    Some(_) if is_placed && random.f32() < keep => keys[item as usize] = Some(key),
                    Some(_) if is_placed => {
                        tier.remove(item).unwrap();
                        keys[item as usize] = None;
                    }
                    Some(_) => {}
                }
            }
            tier.settle(&|item| keys[item as usize].unwrap()).unwrap();

            for (item, key) in (0..).zip(&keys) {
                assert_eq!(tier.place_of(item).map(|place| tier.members.get(place)[0] - 1), key.map(|_| item));
            }
            let counts = Vec::from_iter(tier.by_key.values().map(|&leaf| tier.count(leaf)));
            assert_eq!(counts.iter().sum::<u32>() as usize, keys.iter().flatten().count());
            assert!(counts[1..].iter().all(|&count| count >= LEAST), "{counts:?}");
            let ranges = Vec::from_iter(tier.by_key.values().map(|&leaf| tier.ranges[leaf as usize]));
            assert!(ranges.windows(2).all(|pair| pair[0][1] == pair[1][0]));
            assert!(tier.leaf_count() <= 5000 / LEAST + 1);
        }
    }
}
