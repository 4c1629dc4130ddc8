//! Matches what comes back from the GPU with the scenes and views that it is about.

use super::{engine::ViewEntry, scene_entry::SceneEntry};
use crate::{
    backend::Readback,
    chain::{Label, Received, Report, Statistics},
    ids::Table,
};
use std::collections::VecDeque;

/// A plan that has been recorded, for one of its views.
#[derive(Debug, Default)]
pub(super) struct PendingReadback {
    pub ticket: u64,
    pub frame: u64,
    /// Zero for the self-test.
    pub scene: u64,
    /// Zero for an upload by itself.
    pub view: u64,
    pub report: Report,
    pub instances: u32,
    pub uploaded_bytes: u64,
}

#[derive(Debug, Default)]
pub(super) struct Readbacks {
    pub pending: VecDeque<PendingReadback>,
    pub last_ticket: u64,
}

impl Readbacks {
    /// It is not inlined, so that the report is off the stack while the test is planned.
    #[inline(never)]
    pub fn expect_self_test(&mut self, ticket: u64, frame: u64) {
        self.last_ticket = ticket;
        self.pending.push_back(PendingReadback { ticket, frame, ..PendingReadback::default() });
    }

    /// Returns the frame that the readback is from.
    pub fn accept(
        &mut self,
        readback: &Readback<'_>,
        scenes: &mut Table<Box<SceneEntry>>,
        views: &mut Table<Box<ViewEntry>>,
    ) -> u64 {
        // Readbacks come in order, so any that were passed over are lost.
        while self.pending.pop_front_if(|pending| pending.ticket < readback.ticket).is_some() {}
        let mut frame = 0;
        while let Some(pending) = self.pending.pop_front_if(|pending| pending.ticket == readback.ticket) {
            frame = pending.frame;
            if let Some((scene, words)) = scenes.find_mut(pending.scene).zip(readback.words) {
                pending.deliver(words, readback.nanoseconds, scene, views.find_mut(pending.view).map(|it| &mut **it));
            }
        }
        frame
    }
}

impl PendingReadback {
    fn deliver(&self, words: &[u32], nanoseconds: &[u64], scene: &mut SceneEntry, view: Option<&mut ViewEntry>) {
        let Self { frame, ref report, instances, uploaded_bytes, .. } = *self;
        if report.labels.contains(&Label::Upload) {
            scene.upload_time = (frame, [Label::Upload, Label::Upkeep].map(|label| report.time(label, nanoseconds)));
        }
        let Some(ViewEntry { results, .. }) = view else { return };
        let received = &mut results.received;
        if report.labels.contains(&Label::Early) {
            let [upload_ns, upkeep_ns] = if scene.upload_time.0 == frame { scene.upload_time.1 } else { [0; 2] };
            let statistics =
                Statistics { frame, instances, uploaded_bytes, upload_ns, upkeep_ns, ..Statistics::default() };
            *received =
                Received { statistics, visibility: std::mem::take(&mut received.visibility), ..Received::default() };
        }
        if received.statistics.frame == frame {
            report.read(words, nanoseconds, received, scene.shares.get_mut());
            results.publish();
        }
    }
}
