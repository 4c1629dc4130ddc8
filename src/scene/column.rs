//! One array of the scene, as the GPU will hold it, and what has changed in it.

use super::{delta::Delta, dirty::DirtySet, vacated::Gaps};
use crate::{error::Result, heap};
use std::ops::Range;

/// How many elements to [`Column::warm`] at a time.
pub(super) const BATCH: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Column<const WIDTH: usize> {
    values: Vec<[u32; WIDTH]>,
    dirty: DirtySet,
}

impl<const WIDTH: usize> Column<WIDTH> {
    pub fn len(&self) -> u32 {
        self.values.len() as u32
    }

    pub fn is_used(&self) -> bool {
        !self.values.is_empty()
    }

    pub fn dirty(&self) -> &DirtySet {
        &self.dirty
    }

    /// Adds or removes elements at the end. New ones are sent.
    pub fn resize(&mut self, end: u32, value: [u32; WIDTH]) -> Result<()> {
        let old = self.len();
        if end < old {
            self.truncate(end);
        } else if end > old {
            self.reserve(end)?;
            self.values.resize(end as usize, value);
            self.dirty.insert_range(old..end);
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, index: u32) -> [u32; WIDTH] {
        self.values[index as usize]
    }

    #[inline]
    pub fn set(&mut self, index: u32, value: [u32; WIDTH]) {
        self.values[index as usize] = value;
        self.dirty.insert(index);
    }

    /// For the caller to change.
    #[inline]
    pub fn range_mut(&mut self, range: Range<u32>) -> &mut [[u32; WIDTH]] {
        self.dirty.insert_range(range.clone());
        &mut self.values[range.start as usize..range.end as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, index: u32) -> &mut [u32; WIDTH] {
        self.dirty.insert(index);
        &mut self.values[index as usize]
    }

    /// Reads both ends of each element. A loop that does nothing else waits for many cache misses at once.
    #[inline]
    pub fn warm(&self, indices: &[u32]) {
        let ends = indices.iter().map(|&index| self.values[index as usize][0] ^ self.values[index as usize][WIDTH - 1]);
        std::hint::black_box(ends.fold(0, |all, ends| all ^ ends));
    }

    /// Like `set`, but a value that is already there does not travel again. In an unused column it does nothing.
    #[inline]
    pub fn update(&mut self, index: u32, value: [u32; WIDTH]) {
        if self.is_used() && self.get(index) != value {
            self.set(index, value);
        }
    }
}

/// A column of any width.
pub(super) trait AnyColumn {
    fn count(&self) -> u32;
    fn dirty_count(&self) -> usize;
    /// Allocates what `extend_to(end)` needs.
    fn reserve(&mut self, end: u32) -> Result<()>;
    /// With zeros, which are not sent.
    fn extend_to(&mut self, end: u32);
    /// Forgets the values from `end` on, and gives back their memory if it is most. The GPU may then hold anything
    /// there.
    fn truncate(&mut self, end: u32);
    fn forget_changes(&mut self, gaps: &Gaps);
    /// Has these sent, whatever they hold. In an unused column it does nothing.
    fn resend(&mut self, range: Range<u32>);
    /// `delta` is empty, and has room.
    fn move_changes_to(&mut self, delta: &mut Delta);
}

impl<const WIDTH: usize> AnyColumn for Column<WIDTH> {
    fn count(&self) -> u32 {
        self.len()
    }

    fn dirty_count(&self) -> usize {
        self.dirty.len()
    }

    fn reserve(&mut self, end: u32) -> Result<()> {
        self.values.try_reserve(end.saturating_sub(self.len()) as usize)?;
        self.dirty.grow(end as usize)
    }

    fn extend_to(&mut self, end: u32) {
        self.values.resize(end.max(self.len()) as usize, [0; WIDTH]);
    }

    fn truncate(&mut self, end: u32) {
        self.dirty.remove(std::slice::from_ref(&(end..self.len())));
        self.values.truncate(end as usize);
        if self.values.len() <= self.values.capacity() / 4 {
            heap::shrink(&mut self.values);
            self.dirty.truncate(end);
        }
    }

    fn forget_changes(&mut self, gaps: &Gaps) {
        self.dirty.remove(gaps);
    }

    fn resend(&mut self, range: Range<u32>) {
        if self.is_used() {
            self.dirty.insert_range(range);
        }
    }

    fn move_changes_to(&mut self, delta: &mut Delta) {
        delta.take(&self.values, &mut self.dirty);
    }
}
