//! A plan's bulk data. It stays where it is until a backend copies it to the GPU's memory.

use super::{ALIGNMENT, Region, Resource};
use crate::error::Result;
use std::{ops::Range, sync::Arc};

/// A page is no longer than this, unless it is one region. A whole scene may be more than any one buffer holds.
const PAGE: u64 = 64 << 20;
/// The room for a larger upload is given back after it.
const KEPT_WORDS: usize = 1 << 19;

#[derive(Debug)]
struct Piece {
    /// `None` for the plan's own words.
    source: Option<Arc<Vec<u32>>>,
    words: Range<usize>,
    offset: u64,
}

#[derive(Debug, Default)]
pub struct Staging {
    /// The bytes that each buffer of a backend holds. No region crosses from one to the next.
    pages: Vec<Range<u64>>,
    pieces: Vec<Piece>,
    words: Vec<u32>,
}

impl Staging {
    pub(super) fn clear(&mut self) {
        self.pages.clear();
        self.pieces.clear();
        self.words.clear();
        if self.words.capacity() > KEPT_WORDS {
            self.words = Vec::new();
        }
    }

    /// Stages ranges of `source` end to end.
    pub fn share(&mut self, source: &Arc<Vec<u32>>, ranges: impl IntoIterator<Item = Range<usize>>) -> Result<Region> {
        self.share_all(ranges.into_iter().map(|words| (source, words)))
    }

    /// The same, of several sources.
    pub fn share_all<'a>(&mut self, all: impl Iterator<Item = (&'a Arc<Vec<u32>>, Range<usize>)>) -> Result<Region> {
        let start = self.size().next_multiple_of(ALIGNMENT);
        let mut end = start;
        for (source, words) in all.filter(|(_, words)| !words.is_empty()) {
            let offset = end;
            end += 4 * words.len() as u64;
            self.pieces.try_reserve(1)?;
            self.pieces.push(Piece { source: Some(source.clone()), words, offset });
        }
        Ok(self.close(start..end))
    }

    /// Stages a copy of at most `most` words.
    pub fn copy(&mut self, most: usize, words: impl IntoIterator<Item = u32>) -> Result<Region> {
        self.copy_with(most, |to| words.into_iter().for_each(|word| to.push(word)))
    }

    fn copy_with(&mut self, most: usize, write: impl FnOnce(&mut Vec<u32>)) -> Result<Region> {
        let (first, offset) = (self.words.len(), self.size().next_multiple_of(ALIGNMENT));
        self.words.try_reserve(most)?;
        self.pieces.try_reserve(1)?;
        write(&mut self.words);
        let words = first..self.words.len();
        let end = offset + 4 * words.len() as u64;
        self.pieces.extend((end != offset).then_some(Piece { source: None, words, offset }));
        Ok(self.close(offset..end))
    }

    /// Stages a copy of some slices, end to end.
    pub fn copy_slices<const N: usize>(&mut self, slices: [&[u32]; N]) -> Result<Region> {
        self.copy_with(slices.iter().map(|it| it.len()).sum(), |to| {
            slices.iter().for_each(|it| to.extend_from_slice(it))
        })
    }

    fn close(&mut self, bytes: Range<u64>) -> Region {
        match self.pages.last_mut() {
            _ if bytes.is_empty() => {}
            Some(page) if bytes.end - page.start <= PAGE => page.end = bytes.end,
            _ => self.pages.push(bytes.clone()),
        }
        Region::new(Resource::Staging, bytes.start, bytes.end - bytes.start)
    }

    /// With the gaps that align its regions.
    pub fn size(&self) -> u64 {
        self.pages.last().map_or(0, |page| page.end)
    }

    pub fn page_sizes(&self) -> impl ExactSizeIterator<Item = u64> {
        self.pages.iter().map(|page| page.end - page.start)
    }

    /// The page that a staged byte is in, and its offset there.
    pub fn locate(&self, offset: u64) -> (usize, u64) {
        let page = self.pages.partition_point(|page| page.end <= offset);
        (page, offset - self.pages[page].start)
    }

    /// The pieces of a page, each with its offset there.
    pub fn page(&self, page: usize) -> impl Iterator<Item = (u64, &[u8])> {
        let bytes = self.pages[page].clone();
        self.pieces_in(bytes.clone()).map(move |(offset, piece)| (offset - bytes.start, piece))
    }

    /// The bytes of a region that was staged, piece by piece.
    pub fn within(&self, region: Region) -> impl Iterator<Item = &[u8]> {
        self.pieces_in(region.offset..region.offset + region.size).map(|(_, bytes)| bytes)
    }

    /// Without the gaps.
    pub fn bytes(&self) -> u64 {
        self.pieces.iter().map(|piece| 4 * piece.words.len() as u64).sum()
    }

    fn pieces_in(&self, bytes: Range<u64>) -> impl Iterator<Item = (u64, &[u8])> {
        let rest = &self.pieces[self.pieces.partition_point(|piece| piece.offset < bytes.start)..];
        rest.iter().take_while(move |piece| piece.offset < bytes.end).map(|piece| {
            (piece.offset, bytemuck::cast_slice(&piece.source.as_deref().unwrap_or(&self.words)[piece.words.clone()]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_region_crosses_a_page_and_no_page_is_longer_than_it_must_be() {
        let (source, mut staging) = (Arc::new(vec![0; 5 << 22]), Staging::default());
        let regions = [1, 2 << 22, 0, 2 << 22, 5 << 22, 1]
            .map(|words| staging.share(&source, std::iter::once(0..words)).unwrap());
        assert_eq!(Vec::from_iter(staging.page_sizes()), [256 + (32 << 20), 32 << 20, 80 << 20, 4]);
        assert_eq!([1, 3, 5].map(|at| staging.locate(regions[at].offset)), [(0, 256), (1, 0), (3, 0)]);
        let first_page = staging.page(0).map(|(offset, bytes)| (offset, bytes.len()));
        assert_eq!(Vec::from_iter(first_page), [(0, 4), (256, 32 << 20)]);
    }
}
