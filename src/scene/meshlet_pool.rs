//! Where the rows of the meshes' meshlets are on the GPU. Meshes that have the same rows share them. Rows
//! that follow what is resident belong to one mesh alone.
//!
//! The rows are never copied on the CPU: the thread that imports a mesh makes them, and they go from there to staging.

use super::{
    ranges::Ranges,
    vacated::{self, Gaps},
};
use crate::{
    error::{Result, ensure},
    heap,
    meshlet::RowsMut,
};
use std::{
    collections::{BTreeMap, HashMap},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::Range,
    sync::Arc,
};

/// A change to rows that are a mesh's alone sends this many.
const CHUNK_ROWS: usize = 32;

/// Rows of four words.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    hash: u64,
    words: Arc<Vec<u32>>,
}

impl Rows {
    pub(super) fn new(words: Vec<u32>) -> Option<Self> {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&words);
        (!words.is_empty()).then(|| Self { hash, words: Arc::new(words) })
    }

    /// Becomes `twin` if that is the same, so that the pool need not compare them again under its lock.
    pub fn share(&mut self, twin: Self) {
        if self.words == twin.words {
            *self = twin;
        }
    }

    fn count(&self) -> u32 {
        u32::try_from(self.words.len() / 4).unwrap_or(u32::MAX)
    }
}

/// Rows that will be changed, a few at a time.
#[derive(Debug)]
pub(super) struct Chunks(Vec<Arc<Vec<u32>>>);

impl Chunks {
    pub fn new(rows: &[[u32; 4]]) -> Result<Self> {
        heap::probe(2 * size_of_val(rows))?;
        heap::collect(rows.chunks(CHUNK_ROWS).map(|chunk| Arc::new(chunk.as_flattened().to_vec()))).map(Self)
    }
}

/// A mesh's share in some rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Held {
    key: u64,
    pub start: u32,
}

#[derive(Debug)]
struct Entry {
    rows: Rows,
    start: u32,
    users: u32,
}

/// Rows that the GPU lacks, by where they start. No two overlap.
#[derive(Debug, Default)]
pub(crate) struct NewRows(BTreeMap<u32, Arc<Vec<u32>>>);

impl NewRows {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Range<u32>, &Arc<Vec<u32>>)> + Clone {
        self.0.iter().map(|(&start, words)| (start..start + words.len() as u32 / 4, words))
    }

    pub(super) fn remove(&mut self, gaps: &Gaps) {
        self.0.retain(|&start, _| !vacated::is_in(gaps, start));
    }

    /// Rows are freed whole, so those that newer ones touch are of no more use.
    pub(super) fn absorb(&mut self, newer: &mut Self) {
        if self.0.is_empty() {
            return std::mem::swap(self, newer);
        }
        for (start, words) in std::mem::take(&mut newer.0) {
            let end = start + words.len() as u32 / 4;
            while let Some((&old, _)) =
                self.0.range(..end).next_back().filter(|&(old, words)| old + words.len() as u32 / 4 > start)
            {
                self.0.remove(&old);
            }
            self.0.insert(start, words);
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct MeshletPool {
    /// By their hash, or if other rows have that, by the next number that is free.
    entries: HashMap<u64, Entry>,
    /// The rows that no two meshes share, by where they start.
    alone: BTreeMap<u32, Arc<Vec<u32>>>,
    taken: Ranges,
    pub new: NewRows,
}

impl MeshletPool {
    /// One past the last row in use.
    pub fn end(&self) -> u32 {
        self.taken.end()
    }

    pub fn gaps(&self) -> Result<Vec<Range<u32>>> {
        self.taken.gaps()
    }

    /// Rows that are likely to be the same.
    pub fn twin_of(&self, rows: &Rows) -> Option<Rows> {
        self.entries.get(&rows.hash).map(|entry| entry.rows.clone())
    }

    /// Holds `rows` in place of `old`, and gives back any rows that this frees. It changes nothing if it fails.
    pub fn replace(
        &mut self,
        old: Option<Held>,
        rows: Option<&Rows>,
        limit: u32,
    ) -> Result<(Option<Held>, Option<Rows>)> {
        let Some(rows) = rows else { return Ok((None, self.release(old))) };
        let mut key = rows.hash;
        while let Some(entry) = self.entries.get_mut(&key) {
            if entry.rows.words == rows.words {
                entry.users += 1;
                return Ok((Some(Held { key, start: entry.start }), self.release(old)));
            }
            key = key.wrapping_add(1);
        }
        let (count, start) = (rows.count(), self.taken.find_room(rows.count()));
        let replaced = old.map(|old| &self.entries[&old.key]);
        if !replaced.is_some_and(|old| old.users == 1 && count <= old.rows.count()) {
            check_room(start, count, limit)?;
        }
        self.entries.try_reserve(1)?;
        let freed = self.release(old);
        let start = self.taken.find_room(count);
        self.taken.take(start..start + count);
        self.entries.insert(key, Entry { rows: rows.clone(), start, users: 1 });
        self.new.0.insert(start, rows.words.clone());
        Ok((Some(Held { key, start }), freed))
    }

    /// Gives back the rows if no other mesh has them. Freeing those takes time, so it is best done without a lock.
    pub fn release(&mut self, held: Option<Held>) -> Option<Rows> {
        let Held { key, start } = held?;
        let entry = self.entries.get_mut(&key)?;
        entry.users -= 1;
        if entry.users != 0 {
            return None;
        }
        self.taken.release(start..start + entry.rows.count());
        self.new.0.remove(&start);
        self.entries.remove(&key).map(|entry| entry.rows)
    }

    /// Takes rows that no other mesh will share. Write them next.
    pub fn take_alone(&mut self, count: u32, limit: u32) -> Result<Range<u32>> {
        let start = self.taken.find_room(count);
        check_room(start, count, limit)?;
        self.taken.take(start..start + count);
        Ok(start..start + count)
    }

    pub fn write_alone(&mut self, start: u32, words: impl Into<Arc<Vec<u32>>>) {
        let words = words.into();
        self.new.0.insert(start, words.clone());
        self.alone.insert(start, words);
    }

    pub fn hold_chunks(&mut self, Chunks(chunks): Chunks, limit: u32) -> Result<Range<u32>> {
        let count = chunks.iter().map(|words| words.len() / 4).sum::<usize>();
        let rows = self.take_alone(count.try_into().unwrap_or(u32::MAX), limit)?;
        rows.clone().step_by(CHUNK_ROWS).zip(chunks).for_each(|(start, words)| self.write_alone(start, words));
        Ok(rows)
    }

    /// The chunks that are held from `start` on, to change them.
    pub fn rows_from(&mut self, start: u32) -> impl RowsMut {
        Patcher { pool: self, start, open: None }
    }

    pub fn release_alone(&mut self, rows: Range<u32>) {
        while let Some((&start, _)) = self.alone.range(rows.clone()).next() {
            self.alone.remove(&start);
            self.new.0.remove(&start);
        }
        self.taken.release(rows);
    }

    /// Checks that there is the memory for `resend`.
    pub fn probe_resend(&self) -> Result<()> {
        heap::probe(64 * (self.alone.len() + self.entries.len()))
    }

    pub fn resend(&mut self) {
        self.new.0.extend(self.alone.iter().map(|(&start, words)| (start, words.clone())));
        self.new.0.extend(self.entries.values().map(|entry| (entry.start, entry.rows.words.clone())));
    }

    pub fn trim(&mut self) {
        let mut smaller = HashMap::new();
        if self.entries.len() < self.entries.capacity() / 4 && smaller.try_reserve(self.entries.len()).is_ok() {
            smaller.extend(self.entries.drain());
            self.entries = smaller;
        }
    }
}

fn check_room(start: u32, count: u32, limit: u32) -> Result<()> {
    let [bytes, used, most] = [count, start, limit].map(|rows| 16 * u64::from(rows));
    ensure!(
        count <= limit.saturating_sub(start),
        Limit,
        "meshlets takes {bytes} bytes and {used} are in use; a scene on this device holds {most}"
    );
    Ok(())
}

/// It takes one chunk at a time out of the pool. A commit that has that chunk keeps it as it was.
struct Patcher<'a> {
    pool: &'a mut MeshletPool,
    start: u32,
    open: Option<(u32, Vec<u32>)>,
}

impl Patcher<'_> {
    fn close(&mut self) {
        self.open.take().into_iter().for_each(|(start, words)| self.pool.write_alone(start, words));
    }
}

impl RowsMut for Patcher<'_> {
    fn row(&mut self, row: u32) -> &mut [u32; 4] {
        let (start, index) = (self.start + row - row % CHUNK_ROWS as u32, row as usize % CHUNK_ROWS);
        if self.open.as_ref().is_some_and(|open| open.0 != start) {
            self.close();
        }
        let (_, words) = self.open.get_or_insert_with(|| {
            self.pool.new.0.remove(&start);
            (start, self.pool.alone.remove(&start).map(Arc::unwrap_or_clone).unwrap_or_default())
        });
        &mut words.as_chunks_mut().0[index]
    }
}

impl Drop for Patcher<'_> {
    fn drop(&mut self) {
        self.close();
    }
}
