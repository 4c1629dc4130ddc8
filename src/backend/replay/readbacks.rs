//! The read-backs that the host has yet to deliver.

use super::Readback;
use crate::error::{Result, ensure};
use std::collections::VecDeque;

/// A frame's read-backs are given up once this many later frames are known to have finished too.
const MAX_FRAMES_LATE: usize = 16;

#[derive(Debug)]
struct Entry {
    frame: u64,
    ticket: u64,
    size: u64,
    words: Vec<u32>,
}

impl Entry {
    fn is_whole(&self) -> bool {
        4 * self.words.len() as u64 == self.size
    }
}

#[derive(Debug, Default)]
pub(super) struct PendingReadbacks {
    /// One for each plan, oldest first.
    entries: VecDeque<Entry>,
    /// The frames that they are of.
    frames: VecDeque<u64>,
    spare: Vec<Vec<u32>>,
    last_ticket: u64,
}

impl PendingReadbacks {
    pub fn expect(&mut self, frame: u64, ticket: u64, size: u64) {
        self.entries.push_back(Entry { frame, ticket, size, words: self.spare.pop().unwrap_or_default() });
        self.frames.extend((self.frames.back() != Some(&frame)).then_some(frame));
        self.last_ticket = ticket;
    }

    pub fn abandon(&mut self, frame: u64) {
        while self.entries.pop_back_if(|entry| entry.frame == frame).is_some() {}
        self.frames.pop_back_if(|last| *last == frame);
    }

    /// One that is no longer expected is ignored.
    pub fn deliver(&mut self, ticket: u64, bytes: &[u8]) -> Result<()> {
        ensure!((1..=self.last_ticket).contains(&ticket), InvalidArgument, "ticket is {ticket}, which no step had");
        let Ok(at) = self.entries.binary_search_by_key(&ticket, |entry| entry.ticket) else { return Ok(()) };
        let (entry, given) = (&mut self.entries[at], bytes.len());
        ensure!(
            given as u64 == entry.size,
            InvalidArgument,
            "{given} bytes were given; the step with ticket {ticket} read back {}",
            entry.size
        );
        crate::heap::reserve(&mut entry.words, given / 4)?;
        entry.words.clear();
        entry.words.extend(bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)));
        Ok(())
    }

    /// Hands over each ended frame that has run and is whole, or never will be.
    pub fn retire(&mut self, finished: u64, ended: u64, deliver: &mut dyn FnMut(Readback<'_>)) {
        let answered = self.entries.iter().rfind(|entry| !entry.words.is_empty()).map_or(0, |entry| entry.frame);
        let have_run = finished.max(answered).min(ended);
        while let Some(&frame) = self.frames.front().filter(|&&frame| frame <= have_run) {
            let count = self.entries.partition_point(|entry| entry.frame == frame);
            let is_whole = self.entries.range(..count).all(Entry::is_whole);
            if !is_whole && self.frames.get(MAX_FRAMES_LATE).is_none_or(|&later| later > have_run) {
                break;
            }
            self.frames.pop_front();
            for Entry { ticket, mut words, .. } in self.entries.drain(..count) {
                deliver(Readback { ticket, words: is_whole.then_some(&words), nanoseconds: &[] });
                words.clear();
                self.spare.push(words);
            }
        }
    }
}
