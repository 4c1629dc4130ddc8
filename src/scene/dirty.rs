//! A set of dirty indices that costs what it holds, not what it could hold.

use super::vacated::Gaps;
use crate::{error::Result, heap};
use std::ops::Range;

/// Where one word in so many has a bit set, going over them all is quicker than sorting those.
const SCAN_RATIO: usize = 16;

/// A bit an index, and a list of the words that have a bit set.
#[derive(Debug, Default)]
pub(super) struct DirtySet {
    bits: Vec<u64>,
    words: Vec<u32>,
    count: usize,
    /// Where in `words` the next `pop` is.
    turn: usize,
}

impl DirtySet {
    /// Makes room for indices under `end`, so that `insert` never allocates.
    pub fn grow(&mut self, end: usize) -> Result<()> {
        let words = end.div_ceil(64).max(self.bits.len());
        self.bits.try_reserve(words - self.bits.len())?;
        self.words.try_reserve(words - self.words.len())?;
        self.bits.resize(words, 0);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn insert(&mut self, index: u32) {
        let (word, bit) = (&mut self.bits[index as usize / 64], 1 << (index % 64));
        if *word == 0 {
            self.words.push(index / 64);
        }
        self.count += usize::from(*word & bit == 0);
        *word |= bit;
    }

    pub fn insert_range(&mut self, mut range: Range<u32>) {
        while !range.is_empty() {
            let (word, first) = (&mut self.bits[range.start as usize / 64], range.start % 64);
            let count = (64 - first).min(range.end - range.start);
            let new = u64::MAX >> (64 - count) << first & !*word;
            if *word == 0 {
                self.words.push(range.start / 64);
            }
            self.count += new.count_ones() as usize;
            *word |= new;
            range.start += count;
        }
    }

    pub fn remove(&mut self, gaps: &Gaps) {
        for gap in gaps {
            let (mut start, end) = (gap.start, gap.end.min(64 * self.bits.len() as u32));
            while start < end {
                let (word, first) = (&mut self.bits[start as usize / 64], start % 64);
                let count = (64 - first).min(end - start);
                let gone = u64::MAX >> (64 - count) << first & *word;
                self.count -= gone.count_ones() as usize;
                *word &= !gone;
                start += count;
            }
        }
        self.words.retain(|&word| self.bits[word as usize] != 0);
    }

    /// Gives up the indices from `end` on, and their room.
    pub fn truncate(&mut self, end: u32) {
        self.remove(std::slice::from_ref(&(end..u32::MAX)));
        self.bits.truncate(end.div_ceil(64) as usize);
        heap::shrink(&mut self.bits);
        let mut words = Vec::new();
        if self.bits.len() < self.words.capacity() / 2 && words.try_reserve_exact(self.bits.len()).is_ok() {
            words.extend_from_slice(&self.words);
            self.words = words;
        }
    }

    pub fn clear(&mut self) {
        self.words.drain(..).for_each(|word| self.bits[word as usize] = 0);
        self.count = 0;
    }

    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.bits.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// In no particular order, but the same after the same calls.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.words.iter().flat_map(|&word| ones(self.bits[word as usize]).map(move |bit| word * 64 + bit))
    }

    /// Takes one out. However many are put in meanwhile, each has its turn.
    pub fn pop(&mut self) -> Option<u32> {
        if self.turn >= self.words.len() {
            self.turn = 0;
        }
        let word = *self.words.get(self.turn)?;
        let bits = &mut self.bits[word as usize];
        let index = word * 64 + bits.trailing_zeros();
        *bits &= *bits - 1;
        if *bits == 0 {
            self.words.swap_remove(self.turn);
            self.turn += 1;
        }
        self.count -= 1;
        Some(index)
    }

    /// Empties the set into `visit`, as ascending runs.
    pub fn drain(&mut self, mut visit: impl FnMut(Range<u32>)) {
        if self.words.len() * SCAN_RATIO < self.bits.len() {
            self.words.sort_unstable();
        } else {
            let mut found = 0;
            for (word, &bits) in (0..).zip(&self.bits) {
                if let Some(place) = self.words.get_mut(found) {
                    *place = word;
                }
                found += usize::from(bits != 0);
            }
        }
        let mut run = 0..0;
        for word in self.words.drain(..) {
            let mut bits = std::mem::take(&mut self.bits[word as usize]);
            while bits != 0 {
                let zeros = bits.trailing_zeros();
                let (start, length) = (word * 64 + zeros, (bits >> zeros).trailing_ones());
                bits &= u64::MAX.checked_shl(zeros + length).unwrap_or(0);
                if start != run.end {
                    let finished = std::mem::replace(&mut run, start..start);
                    if !finished.is_empty() {
                        visit(finished);
                    }
                }
                run.end += length;
            }
        }
        if !run.is_empty() {
            visit(run);
        }
        self.count = 0;
    }
}

/// The bits that are set, from the lowest.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_join_across_words() {
        let mut set = DirtySet::default();
        set.grow(300).unwrap();
        [299, 0, 0, 70].into_iter().for_each(|index| set.insert(index));
        set.insert_range(63..200);
        assert_eq!(set.len(), 139);
        let mut runs = Vec::new();
        set.drain(|run| runs.push(run));
        set.drain(|run| runs.push(run));
        assert_eq!(runs, [0..1, 63..200, 299..300]);
    }
}
