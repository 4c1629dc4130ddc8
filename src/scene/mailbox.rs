//! Carries commits from the threads that edit to the one that records. Its lock is held only to pass pointers, or
//! to merge two commits where many wait.

use super::commit::Commit;
use crate::{error::Result, heap};
use parking_lot::Mutex;
use std::sync::{Arc, atomic::AtomicBool};

/// Past this many that wait, the smallest are merged, so that a scene which no frame uses does not grow.
const MOST_WAITING: usize = 8;
/// A spare that has not been needed for so many frames gives up its memory.
const IDLE_FRAMES: u32 = 16;

#[derive(Debug, Default)]
#[expect(clippy::vec_box, reason = "a commit is large, and is passed on under a lock")]
struct Boxes {
    /// The oldest first.
    waiting: Vec<Box<Commit>>,
    /// They are empty, and kept for their storage.
    spares: Vec<Box<Commit>>,
    stage_was_short: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Mailbox {
    boxes: Mutex<Boxes>,
    /// The other way: see `Draft::notes_places`.
    pub wants_places: Arc<AtomicBool>,
}

/// An empty commit to fill, and what its maker should know.
pub(crate) struct Blank {
    pub commit: Box<Commit>,
    /// No other is waiting for a frame.
    pub is_first: bool,
    /// A stage has run out of memory.
    pub stage_was_short: bool,
}

impl Mailbox {
    /// One thread at a time calls this, and then [`Mailbox::post`] or [`Mailbox::give_back`].
    pub fn blank(&self) -> Result<Blank> {
        let mut boxes = self.boxes.lock();
        let Boxes { waiting, spares, stage_was_short } = &mut *boxes;
        if waiting.len() >= MOST_WAITING {
            let at = (1..waiting.len()).min_by_key(|&at| waiting[at - 1].size() + waiting[at].size()).unwrap_or(1);
            let (older, newer) = waiting.split_at_mut(at);
            // Without the memory for this, the next commit may be the one that frees some.
            if older[at - 1].absorb(&mut newer[0]).is_ok() {
                keep(spares, waiting.remove(at));
            }
        }
        waiting.try_reserve(1)?;
        let commit = spares.pop().unwrap_or_else(Commit::boxed);
        Ok(Blank { commit, is_first: waiting.is_empty(), stage_was_short: std::mem::take(stage_was_short) })
    }

    pub fn post(&self, commit: Box<Commit>) {
        self.boxes.lock().waiting.push(commit);
    }

    /// For one that is still empty.
    pub fn give_back(&self, commit: Box<Commit>) {
        keep(&mut self.boxes.lock().spares, commit);
    }

    /// In place of all that wait.
    pub fn post_alone(&self, commit: Box<Commit>) {
        let _older = std::mem::replace(&mut self.boxes.lock().waiting, vec![commit]);
    }

    pub fn note_short_stage(&self) {
        self.boxes.lock().stage_was_short = true;
    }
}

#[expect(clippy::vec_box, reason = "as in `Boxes`")]
fn keep(spares: &mut Vec<Box<Commit>>, commit: Box<Commit>) {
    if spares.len() < MOST_WAITING {
        _ = heap::push(spares, commit);
    }
}

/// The commits that recording has taken out of a mailbox, and that no frame has seen yet.
#[derive(Debug, Default)]
#[expect(clippy::vec_box, reason = "as in `Boxes`")]
pub(crate) struct Inbox {
    arrived: Vec<Box<Commit>>,
    idle_frames: u32,
}

impl Inbox {
    /// Takes all that wait, and gives them as one.
    pub fn collect(&mut self, mailbox: &Mailbox) -> Result<Option<&mut Commit>> {
        let mut boxes = mailbox.boxes.lock();
        self.arrived.try_reserve(boxes.waiting.len())?;
        self.arrived.append(&mut boxes.waiting);
        drop(boxes);
        // From the newest back, since that one may make the others smaller.
        while let [.., older, newer] = &mut self.arrived[..] {
            older.absorb(newer)?;
            self.arrived.pop().into_iter().for_each(|spare| mailbox.give_back(spare));
        }
        Ok(self.arrived.first_mut().map(|commit| &mut **commit))
    }

    /// Moves what was collected into the commit that a frame sees.
    pub fn deliver(&mut self, mailbox: &Mailbox, seen: &mut Commit) -> Result<()> {
        let mut boxes = mailbox.boxes.lock();
        self.idle_frames = if boxes.spares.is_empty() { 0 } else { self.idle_frames + 1 };
        let idle = self.idle_frames.is_multiple_of(IDLE_FRAMES) && !boxes.spares.is_empty();
        let mut spares = arrayvec::ArrayVec::<_, MOST_WAITING>::new();
        if idle {
            spares.extend(boxes.spares.drain(..));
        }
        drop(boxes);
        for mut spare in spares {
            spare.clear_changes();
            mailbox.give_back(spare);
        }
        if let [commit] = &mut self.arrived[..] {
            seen.absorb(commit)?;
            self.arrived.pop().into_iter().for_each(|spare| mailbox.give_back(spare));
        }
        Ok(())
    }
}
