//! Commits when memory is short.
//!
//! A scene keeps room for more than it holds, and sends every change, even to what is gone. So destroying what did not
//! fit may not help. Once memory has run out, the next commit that follows any destruction trims the scene first.

use super::{
    cells::CellCounts,
    commit::Commit,
    draft::{Draft, Recovery},
    mailbox::{Blank, Mailbox},
    vacated::Vacated,
};
use crate::{
    error::{ErrorKind, Result},
    heap,
};

/// A scene whose cells did not fit tries them again after this many commits, since each try may sort all of it.
const COMMITS_WITHOUT_CELLS: u32 = 256;

impl Draft {
    /// Posts the edits so far. If it fails, they are in the next commit too.
    pub fn commit(&mut self, mailbox: &Mailbox) -> Result<()> {
        let Blank { mut commit, is_first, stage_was_short } = mailbox.blank()?;
        if stage_was_short {
            // It may have been for room that was only reserved.
            self.recovery.is_short = true;
            self.recovery.has_slack |= (self.reserved_instances, self.reserved_meshes) != (0, 0);
        }
        self.recovery.commits_without_cells = self.recovery.commits_without_cells.saturating_sub(1);
        self.trim_if_short()?;
        let has_changed = loop {
            match self.stage(&mut commit, is_first) {
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                    (self.recovery.is_short, commit) = (true, Commit::boxed());
                    if !self.trim_if_short()? && !self.put_off_cells() {
                        self.recovery.commits_without_cells = 0;
                        return Err(error);
                    }
                }
                result => break result?,
            }
        };
        self.recovery.has_lost_cells &= self.recovery.commits_without_cells != 0;
        if has_changed {
            mailbox.post(commit)
        } else {
            mailbox.give_back(commit)
        };
        Ok(())
    }

    /// Gives up the room of what is gone or only reserved, and its changes. Says whether it did.
    pub(super) fn trim_if_short(&mut self) -> Result<bool> {
        if !(self.recovery.is_short && self.recovery.has_slack) {
            return Ok(false);
        }
        self.cells = Default::default();
        self.recovery.has_lost_cells = true;
        let meshes = heap::collect(std::iter::once(self.meshes.table.used_end()..u32::MAX))?;
        let vacated = Vacated { slots: self.instances.slots.gaps()?, meshes, rows: self.meshes.pool.gaps()? };
        self.notices.vacated = Some(vacated.union(self.notices.vacated.as_ref())?);

        self.instances.trim(&vacated.slots);
        self.meshes.trim();
        (self.layouts.starts_anew, self.notices.was_trimmed, self.notices.refit_everything) = (true, true, true);
        (self.reserved_instances, self.reserved_meshes, self.most_rows) = (0, 0, 0);
        (self.summary.cell_room, self.summary.most_slots) = (CellCounts::default(), 0);
        self.recovery = Recovery { has_lost_cells: true, ..Recovery::default() };
        Ok(true)
    }

    /// Says whether there is now less to commit.
    fn put_off_cells(&mut self) -> bool {
        if !self.recovery.has_lost_cells || self.recovery.commits_without_cells != 0 {
            return false;
        }
        self.recovery.commits_without_cells = COMMITS_WITHOUT_CELLS;
        self.cells = Default::default();
        true
    }
}
