//! A multiset, for a greatest value that must fall again when its owner goes.

use std::collections::{BTreeMap, btree_map::Entry};

/// Whether something comes or goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Plus,
    Minus,
}

impl Sign {
    pub fn apply<T: std::ops::AddAssign + std::ops::SubAssign>(self, sum: &mut T, value: T) {
        if self == Self::Plus { *sum += value } else { *sum -= value }
    }
}

#[derive(Debug, Default)]
pub(super) struct Tally(BTreeMap<u32, u32>);

impl Tally {
    pub fn count(&mut self, value: u32, sign: Sign) {
        match self.0.entry(value) {
            Entry::Occupied(last) if sign == Sign::Minus && *last.get() == 1 => _ = last.remove(),
            entry => sign.apply(entry.or_default(), 1),
        }
    }

    /// Zero if it is empty.
    pub fn greatest(&self) -> u32 {
        self.0.last_key_value().map_or(0, |(&value, _)| value)
    }

    pub fn values(&self) -> impl Iterator<Item = u32> {
        self.0.keys().copied()
    }
}
