//! What recording keeps of a scene.

use crate::{
    chain::{CommandShares, Upload, Workspaces},
    error::Result,
    scene::{Commit, Inbox, Listings, Mailbox, Summary},
};
use std::{cell::RefCell, sync::Arc};

#[derive(Debug, Default)]
pub(super) struct SceneEntry {
    /// Where the scene's own handle puts its commits.
    mailbox: Arc<Mailbox>,
    inbox: Inbox,
    /// What the open frame sees. Its changes stay until the next frame begins, in case this one is abandoned.
    pub seen: Commit,
    pub seen_in: u64,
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
            self.inbox.collect(&self.mailbox)?.map_or(Ok(()), |newest| self.listings.update(newest))?;
            self.inbox.deliver(&self.mailbox, &mut self.seen)?;
            self.seen.refit_everything |= std::mem::take(&mut self.needs_refit);
        }
        Ok(())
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
