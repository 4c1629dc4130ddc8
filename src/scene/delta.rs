//! Changed elements of one column, on their way to the GPU.

use super::{
    dirty::DirtySet,
    vacated::{self, Gaps},
};
use crate::error::Result;
use std::{collections::HashMap, ops::Range, sync::Arc};

/// Memory past this many words is given back once it is four times what a frame used.
const KEPT_WORDS: usize = 1 << 18;

const SPARE: usize = 16;

/// A run of this many elements is copied. Shorter ones are scattered, which takes one dispatch for all of them.
pub(crate) const LONG_RUN: usize = 1024;

/// Each index is here at most once, with its newest value.
#[derive(Debug)]
pub(crate) struct Delta {
    width: usize,
    /// The column's length. Every index is under it.
    column_len: u32,
    indices: Vec<u32>,
    /// The places in `indices` of each long run that was written in one piece.
    long_runs: Vec<Range<usize>>,
    /// Shared, so that a plan can stage it without another copy. Plans let go before it is next written.
    values: Arc<Vec<u32>>,
    /// This many of the first indices ascend, and are found by binary search.
    sorted: usize,
    /// Where the others are. It is filled in only when they are looked for.
    places: HashMap<u32, usize>,
}

impl Delta {
    /// `width` is the words of an element.
    pub fn new(width: usize) -> Self {
        let (indices, long_runs, values, places) = Default::default();
        Self { width, column_len: 0, indices, long_runs, values, sorted: 0, places }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn column_len(&self) -> u32 {
        self.column_len
    }

    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    pub fn values(&self) -> &Arc<Vec<u32>> {
        &self.values
    }

    /// The places in `indices` of each run of consecutive ones, from the place `first` on.
    fn runs(&self, first: usize) -> impl Iterator<Item = Range<usize>> {
        self.indices[first..].chunk_by(|a, b| a + 1 == *b).scan(first, |at, run| {
            *at += run.len();
            Some(*at - run.len()..*at)
        })
    }

    pub fn long_runs(&self) -> &[Range<usize>] {
        &self.long_runs
    }

    /// Allocates what writing `count` more elements needs. A large one gets a little more, so that a small commit
    /// which follows does not move it.
    pub(super) fn reserve(&mut self, count: usize) -> Result<()> {
        if count != 0 {
            let count = count + if count > self.indices.capacity() { count / SPARE } else { 0 };
            self.indices.try_reserve(count)?;
            self.long_runs.try_reserve(count / LONG_RUN)?;
            Arc::make_mut(&mut self.values).try_reserve(count * self.width)?;
        }
        Ok(())
    }

    /// Empties `dirty`, and takes those elements of `column`. It has none before.
    pub(super) fn take<const WIDTH: usize>(&mut self, column: &[[u32; WIDTH]], dirty: &mut DirtySet) {
        self.column_len = column.len() as u32;
        if dirty.len() == 0 {
            return;
        }
        dirty.drain(|run| {
            if run.len() >= LONG_RUN {
                self.long_runs.push(self.indices.len()..self.indices.len() + run.len());
            }
            self.indices.extend(run);
        });
        self.sorted = self.indices.len();
        if WIDTH == 0 {
            return;
        }
        // Gathered apart from finding them, so that the cache misses overlap.
        let (values, end) = (Arc::make_mut(&mut self.values), self.indices.len());
        for run in self.long_runs.iter().cloned().chain(std::iter::once(end..end)) {
            let scattered = &self.indices[values.len() / WIDTH..run.start];
            values.resize(run.start * WIDTH, 0);
            let places = values[(run.start - scattered.len()) * WIDTH..].chunks_exact_mut(WIDTH);
            places.zip(scattered).for_each(|(place, &index)| place.copy_from_slice(&column[index as usize]));
            if let Some(&first) = self.indices.get(run.start) {
                values.extend_from_slice(column[first as usize..][..run.len()].as_flattened());
            }
        }
    }

    /// Removes the elements in `gaps`. If none is left, it gives its memory back.
    pub(super) fn remove(&mut self, gaps: &Gaps) {
        let first =
            self.indices[..self.sorted].partition_point(|&index| gaps.first().is_none_or(|it| index < it.start));
        let (values, width, mut kept, mut sorted) = (Arc::make_mut(&mut self.values), self.width, first, first);
        for place in first..self.indices.len() {
            if !vacated::is_in(gaps, self.indices[place]) {
                self.indices[kept] = self.indices[place];
                values.copy_within(place * width..(place + 1) * width, kept * width);
                kept += 1;
                sorted += usize::from(place < self.sorted);
            }
        }
        self.indices.truncate(kept);
        values.truncate(kept * width);
        self.places.clear();
        // There are no more long runs than there was room for, and one that is not listed is scattered.
        let mut long_runs = std::mem::take(&mut self.long_runs);
        let room = long_runs.capacity();
        long_runs.iter_mut().for_each(|run| run.end = run.end.min(first));
        long_runs.retain(|run| run.len() >= LONG_RUN);
        long_runs.extend(self.runs(first).filter(|run| run.len() >= LONG_RUN).take(room - long_runs.len()));
        (self.long_runs, self.sorted) = (long_runs, sorted);
        if kept == 0 {
            (self.indices, self.values, self.places) = Default::default();
        }
    }

    /// Moves all of `newer` into this one, at the cost of the smaller of the two. If it fails, it can be tried again.
    pub(super) fn absorb(&mut self, newer: &mut Self) -> Result<()> {
        let end = newer.column_len;
        if end < self.column_len && self.indices[self.sorted.saturating_sub(1)..].iter().any(|&index| index >= end) {
            self.remove(std::slice::from_ref(&(end..u32::MAX)));
        }
        self.column_len = end;
        if newer.indices.is_empty() {
            return Ok(());
        }
        if newer.indices.len() >= self.indices.len() {
            newer.merge(self, false)?;
            std::mem::swap(self, newer);
        } else {
            self.merge(newer, true)?;
        }
        Ok(())
    }

    /// Empties `other` into this one. `overwrites` says whose value an index gets that both have.
    fn merge(&mut self, other: &mut Self, overwrites: bool) -> Result<()> {
        if other.indices.is_empty() {
            return Ok(());
        }
        let unplaced = self.sorted + self.places.len();
        self.places.try_reserve(self.indices.len() - unplaced)?;
        self.places.extend(self.indices[unplaced..].iter().copied().zip(unplaced..));
        // Two commits often change the same elements, and then need no more room.
        let mut missing = other.indices.len();
        if missing > self.indices.capacity() - self.indices.len() {
            self.walk(other, |_, place, run| missing -= place.map_or(0, |_| run.len()));
        }
        self.reserve(missing)?;
        let width = self.width;
        self.walk(other, |this, place, run| {
            let values = &other.values[run.start * width..run.end * width];
            match place {
                Some(place) if overwrites => {
                    Arc::make_mut(&mut this.values)[place * width..][..values.len()].copy_from_slice(values);
                }
                Some(_) => {}
                None => this.append(other.indices[run.start], run.len(), values),
            }
        });
        other.clear();
        Ok(())
    }

    /// Cuts `other` into runs that this one has in a row from some place on, or lacks.
    fn walk(&mut self, other: &Self, mut visit: impl FnMut(&mut Self, Option<usize>, Range<usize>)) {
        for mut run in other.runs(0) {
            while !run.is_empty() {
                let (place, count) = self.find(other.indices[run.start], run.len());
                visit(self, place, run.start..run.start + count);
                run.start += count;
            }
        }
    }

    /// Where `first` is, and how many of the `most` indices from it on follow it there, or are missing as it is.
    fn find(&self, first: u32, most: usize) -> (Option<usize>, usize) {
        let sorted = &self.indices[..self.sorted];
        let at = sorted.partition_point(|&index| index < first);
        if sorted.get(at) == Some(&first) {
            return (Some(at), sorted[at..].iter().zip(first..).take(most).take_while(|(a, b)| *a == b).count());
        }
        let most = sorted.get(at).map_or(most, |next| most.min((next - first) as usize));
        match self.places.get(&first) {
            Some(&place) => (Some(place), 1),
            None if self.places.is_empty() => (None, most),
            None => (None, (first..).take(most).take_while(|index| !self.places.contains_key(index)).count()),
        }
    }

    fn append(&mut self, first: u32, count: usize, values: &[u32]) {
        let end = self.indices.len();
        if count >= LONG_RUN {
            self.long_runs.push(end..end + count);
        }
        if self.sorted == end && self.indices.last().is_none_or(|&last| last < first) {
            self.sorted += count;
        }
        self.indices.extend(first..first + count as u32);
        Arc::make_mut(&mut self.values).extend_from_slice(values);
    }

    pub(super) fn clear(&mut self) {
        let words = |indices: usize| indices * self.width.max(1);
        self.long_runs.clear();
        self.sorted = 0;
        if words(self.indices.capacity()) > KEPT_WORDS.max(4 * words(self.indices.len())) {
            (self.indices, self.values) = Default::default();
        } else if !self.indices.is_empty() {
            self.indices.clear();
            Arc::make_mut(&mut self.values).clear();
        }
        if self.places.capacity() != 0 {
            self.places = HashMap::new();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn the_newest_value_wins_and_travels_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (mut all, mut model) = (Delta::new(1), BTreeMap::new());
            for commit in 0..6 {
                let (len, mut dirty) = (random.u32(4000..6000), DirtySet::default());
                dirty.grow(len as usize).unwrap();
                for _ in 0..1 << random.u32(..8) {
                    let (start, most) = (random.u32(..len), 1 << random.u32(..12));
                    dirty.insert_range(start..len.min(start + random.u32(1..=most)));
                }
                let column = Vec::from_iter((0..len).map(|index| [10 * index + commit]));
                model.retain(|&index, _| index < len);
                model.extend(dirty.iter().map(|index| (index, 10 * index + commit)));
                let mut newer = Delta::new(1);
                newer.take(&column, &mut dirty);
                all.absorb(&mut newer).unwrap();
                assert!(newer.indices().is_empty());
            }
            let mut found = Vec::from_iter(all.indices().iter().copied().zip(all.values().iter().copied()));
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(model));
            let is_run = |run: &Range<usize>| all.indices()[run.clone()].windows(2).all(|it| it[0] + 1 == it[1]);
            assert!(all.long_runs().iter().all(is_run));
        }
    }
}
