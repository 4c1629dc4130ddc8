//! What has come back from the GPU about a view.

use crate::chain::{Explanation, Received, Statistics};

#[derive(Debug, Default)]
pub(super) struct ViewResults {
    /// Of the cull whose readbacks are arriving.
    pub received: Received,
    pub statistics: Option<Statistics>,
    pub explanation: Option<Explanation>,
}

impl ViewResults {
    /// Shows what has been received so far, less what a late stage has yet to settle.
    pub fn publish(&mut self) {
        if self.received.has_counts {
            self.statistics = Some(self.received.statistics);
        }
        if !self.received.is_deferred {
            self.explanation = self.received.explanation;
        }
    }
}
