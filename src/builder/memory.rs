//! Allocations that fail without aborting. A build makes no other kind, however small.
//!
//! Those of `crate::heap` will not do: they allocate a message when they fail.

use super::failure::Result;
use std::{
    collections::{HashMap, hash_map::Entry},
    hash::Hash,
};

/// A little more than the stack that a build uses, with meshoptimizer and the unwinding of its exceptions.
const STACK_BYTES: usize = 28 << 10;

/// A main thread's stack grows on demand, and the process ends if the heap has taken the room. So it grows first.
#[inline(never)]
pub(super) fn grow_stack() {
    std::hint::black_box(&mut [0u8; STACK_BYTES]);
}

pub(super) trait TryGrow<T> {
    fn try_push(&mut self, value: T) -> Result<()>;
    fn try_extend(&mut self, values: impl IntoIterator<Item = T>) -> Result<()>;
}

impl<T> TryGrow<T> for Vec<T> {
    #[inline]
    fn try_push(&mut self, value: T) -> Result<()> {
        self.try_reserve(1)?;
        self.push(value);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, values: impl IntoIterator<Item = T>) -> Result<()> {
        let mut values = values.into_iter();
        self.try_reserve(values.size_hint().0)?;
        values.try_for_each(|value| self.try_push(value))
    }
}

pub(super) fn collect<T>(values: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    all.try_extend(values)?;
    Ok(all)
}

pub(super) fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    let mut all = Vec::new();
    all.try_reserve_exact(count)?;
    all.resize(count, value);
    Ok(all)
}

pub(super) fn entry<K: Eq + Hash, V>(map: &mut HashMap<K, V>, key: K) -> Result<Entry<'_, K, V>> {
    map.try_reserve(1)?;
    Ok(map.entry(key))
}
