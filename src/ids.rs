//! Ids, and the table behind those that name one object each.

use crate::{
    error::{Result, ensure, error},
    heap,
};
use bytemuck::{Pod, Zeroable};
use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    hash::{BuildHasher, RandomState},
};

/// An index and a generation. That is never zero, and is not used again by the same owner for 2^32 creations.
pub(crate) fn pack(index: u32, generation: u32) -> u64 {
    u64::from(generation) << 32 | u64::from(index)
}

pub(crate) fn unpack(id: u64) -> (u32, u32) {
    (id as u32, (id >> 32) as u32)
}

/// Hands out generations from a random start, which tells one owner's ids from another's without any global state.
#[derive(Debug)]
pub(crate) struct Generations(u32);

impl Default for Generations {
    fn default() -> Self {
        Self(RandomState::new().hash_one(0u8) as u32)
    }
}

impl Generations {
    pub fn last(&self) -> u32 {
        self.0
    }

    pub fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(1).max(1);
        self.0
    }
}

/// Objects at dense, reused indices, found by id.
#[derive(Debug)]
pub(crate) struct Table<T> {
    /// What an object is called in an error.
    noun: &'static str,
    entries: Vec<Option<(u32, T)>>,
    /// The lowest is used first, so that those at the end stay free and can be given up.
    free: BinaryHeap<Reverse<u32>>,
    used_end: u32,
    generations: Generations,
}

impl<T> Table<T> {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, entries: Vec::new(), free: BinaryHeap::new(), used_end: 0, generations: Generations::default() }
    }

    /// Makes room for `count` objects in all, and for their removal.
    pub fn reserve(&mut self, count: u32) -> Result<()> {
        heap::reserve(&mut self.entries, count as usize)?;
        Ok(self.free.try_reserve((count as usize).saturating_sub(self.free.len()))?)
    }

    /// Makes room for the next object, and gives its index, if that is under `limit`.
    pub fn next_index(&mut self, limit: u32) -> Result<u32> {
        let index = self.free.peek().map_or(self.end(), |index| index.0);
        ensure!(index < limit, Limit, "there is no room for another {}: the limit is {limit}", self.noun);
        self.reserve(index + 1)?;
        Ok(index)
    }

    pub fn insert(&mut self, value: T) -> u64 {
        let index = self.free.pop().map_or(self.end(), |index| index.0);
        if index == self.end() {
            self.entries.push(None);
        }
        self.used_end = self.used_end.max(index + 1);
        let generation = self.generations.next();
        self.entries[index as usize] = Some((generation, value));
        pack(index, generation)
    }

    /// The error goes on from the name of the argument: see [`crate::Error::about`].
    pub fn get(&self, id: u64) -> Result<&T> {
        let (index, generation) = unpack(id);
        match self.entries.get(index as usize) {
            Some(Some((live, value))) if *live == generation => Ok(value),
            _ => Err(unknown(id, self.noun)),
        }
    }

    pub fn get_mut(&mut self, id: u64) -> Result<&mut T> {
        let noun = self.noun;
        self.find_mut(id).ok_or_else(|| unknown(id, noun))
    }

    pub fn find_mut(&mut self, id: u64) -> Option<&mut T> {
        let (index, generation) = unpack(id);
        let (live, value) = self.entries.get_mut(index as usize)?.as_mut()?;
        (*live == generation).then_some(value)
    }

    pub fn remove(&mut self, id: u64) -> Result<T> {
        let (index, generation) = unpack(id);
        let entry =
            self.entries.get_mut(index as usize).and_then(|entry| entry.take_if(|(live, _)| *live == generation));
        let (_, value) = entry.ok_or_else(|| unknown(id, self.noun))?;
        self.free.push(Reverse(index));
        let free_tail = self.entries[..self.used_end as usize].iter().rev().take_while(|entry| entry.is_none());
        self.used_end -= free_tail.count() as u32;
        Ok(value)
    }

    /// Forgets the free indices at the end.
    pub fn trim(&mut self) {
        self.entries.truncate(self.used_end as usize);
        self.free.retain(|index| index.0 < self.used_end);
        heap::shrink(&mut self.entries);
        let mut free = BinaryHeap::new();
        if free.try_reserve_exact(self.entries.len()).is_ok() {
            free.extend(self.free.drain());
            self.free = free;
        }
    }

    /// One past the highest index in use.
    pub fn used_end(&self) -> u32 {
        self.used_end
    }

    /// The id and the object at an index.
    pub fn at(&self, index: u32) -> Option<(u64, &T)> {
        self.entries.get(index as usize)?.as_ref().map(|(generation, value)| (pack(index, *generation), value))
    }

    /// One past the highest index used since the last trim.
    pub fn end(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().flatten().map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        (0..)
            .zip(&self.entries)
            .filter_map(|(index, entry)| entry.as_ref().map(|(at, value)| (pack(index, *at), value)))
    }
}

pub(crate) fn unknown(id: u64, noun: &str) -> crate::Error {
    match id {
        0 => error!(InvalidId, " is null, which names no {noun}"),
        _ => error!(
            InvalidId,
            " is {id:#x}, which names no {noun} here: it was destroyed, or is the id of something else"
        ),
    }
}

/// A mesh of a scene.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct MeshId(pub u64);

/// A group map of a scene. The default leaves every group as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GroupMapId(pub u64);

/// An instance of a scene.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct InstanceId(pub u64);

impl InstanceId {
    /// The instance's slot: what the output lists hold, and its place among the GPU's transforms.
    pub fn slot(self) -> u32 {
        unpack(self.0).0
    }

    /// The id `index` places on, among instances that were created by one call.
    #[must_use]
    pub fn nth(self, index: u32) -> Self {
        Self(self.0.wrapping_add(index.into()))
    }
}
