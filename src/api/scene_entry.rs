//! What recording keeps of a scene.

use crate::{
    chain::{CommandShares, Upload, Workspaces},
    error::Result,
    scene::{Commit, Inbox, Listings, Mailbox, Summary},
};
use std::{cell::RefCell, collections::VecDeque, sync::Arc};

#[derive(Debug, Default)]
pub(super) struct SceneEntry {
    /// Where the scene's own handle puts its commits.
    mailbox: Arc<Mailbox>,
    inbox: Inbox,
    /// What the open frame sees. Its changes stay until the next frame begins, in case this one is abandoned.
    pub seen: Commit,
    seen_in: u64,
    /// Each version with pages that an unfinished frame may have seen, after the last frame that did. Oldest first.
    versions_in_use: VecDeque<(u64, u64)>,
    /// As of the newest commit that has been taken.
    pub listings: Listings,
    pub uploaded_in: u64,
    pub uploaded_bytes: u64,
    /// A frame, and the times of its transfer and its upkeep.
    pub upload_time: (u64, [u64; 2]),
    pub upload: Upload,
    /// What holds the scene if the newest frame is abandoned.
    pub settled: Upload,
    /// And how many of its views have used those.
    pub workspaces: Workspaces,
    pub borrowers: u32,
    pub shares: RefCell<CommandShares>,
    /// The host has asked for previous transforms.
    pub keeps_previous: bool,
    /// The bounds on the GPU cannot be trusted.
    pub needs_refit: bool,
}

impl SceneEntry {
    /// It is not inlined, so that the large value leaves the stack.
    #[inline(never)]
    pub fn boxed(mailbox: Arc<Mailbox>) -> Box<Self> {
        let mut entry = Box::<Self>::default();
        entry.mailbox = mailbox;
        entry
    }

    /// Takes the commits that wait, and gives the newest. Only a frame that has not seen one may follow.
    pub fn newest(&mut self) -> Result<Summary> {
        let newest = self.inbox.collect(&self.mailbox)?.unwrap_or(&mut self.seen);
        self.listings.update(newest)?;
        Ok(newest.summary.clone())
    }

    pub fn pick_up_commit(&mut self, frame: u64) -> Result<()> {
        if self.seen_in != frame {
            self.versions_in_use.try_reserve(1)?;
            self.inbox.collect(&self.mailbox)?.map_or(Ok(()), |newest| self.listings.update(newest))?;
            self.inbox.deliver(&self.mailbox, &mut self.seen)?;
            self.seen.refit_everything |= std::mem::take(&mut self.needs_refit);
        }
        Ok(())
    }

    /// The open frame keeps to the commit that it has picked up. The GPU has finished all up to the frame `drawn`.
    pub fn keep_commit(&mut self, frame: u64, drawn: u64) {
        let Summary { version, page_count, .. } = self.seen.summary;
        if std::mem::replace(&mut self.seen_in, frame) != frame && page_count != 0 {
            self.oldest_version_in_use(drawn);
            self.versions_in_use.pop_back_if(|last| last.1 == version);
            self.versions_in_use.push_back((frame, version));
        }
    }

    /// Of those with pages that the frames after `drawn` have seen.
    pub fn oldest_version_in_use(&mut self, drawn: u64) -> Option<u64> {
        while self.versions_in_use.pop_front_if(|first| first.0 <= drawn).is_some() {}
        self.versions_in_use.front().map(|first| first.1)
    }

    /// From now on, commits say where they change the scene.
    pub fn ask_for_places(&self) {
        self.mailbox.wants_places.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    pub fn note_short_stage(&mut self) {
        self.mailbox.note_short_stage();
        // Smaller buffers take memory before they free any, so it is not known which way fits. Tries take turns.
        self.seen.shrinks_buffers = self.seen.vacated.is_some() && !self.seen.shrinks_buffers;
    }
}
