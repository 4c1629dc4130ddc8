//! Matches what comes back from the GPU with the scenes and views that it is about.

use super::{engine::ViewEntry, scene_entry::SceneEntry};
use crate::{
    backend::Readback,
    chain::{BundledReport, Label, Received, Report, Statistics},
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
    /// Zero if the plan has no view but bundled ones.
    pub view: u64,
    pub report: Report,
    pub instances: u32,
    pub uploaded_bytes: u64,
}

/// A bundled view of such a plan.
#[derive(Debug)]
pub(super) struct PendingBundled {
    pub ticket: u64,
    pub view: u64,
    pub report: BundledReport,
}

#[derive(Debug, Default)]
pub(super) struct Readbacks {
    pub pending: VecDeque<PendingReadback>,
    pub bundled: VecDeque<PendingBundled>,
    pub last_ticket: u64,
}

impl Readbacks {
    /// It is not inlined, so that the report is off the stack while the test is planned.
    #[inline(never)]
    pub fn expect_self_test(&mut self, ticket: u64, frame: u64) {
        self.last_ticket = ticket;
        self.pending.push_back(PendingReadback { ticket, frame, ..PendingReadback::default() });
    }

    pub fn abandon(&mut self, frame: u64) {
        while let Some(plan) = self.pending.pop_back_if(|pending| pending.frame == frame) {
            while self.bundled.pop_back_if(|bundled| bundled.ticket == plan.ticket).is_some() {}
        }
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
        while self.bundled.pop_front_if(|bundled| bundled.ticket < readback.ticket).is_some() {}
        let mut frame = 0;
        while let Some(pending) = self.pending.pop_front_if(|pending| pending.ticket == readback.ticket) {
            frame = pending.frame;
            let Some((scene, words)) = scenes.find_mut(pending.scene).zip(readback.words) else { continue };
            pending.deliver(words, readback.nanoseconds, scene, views.find_mut(pending.view).map(|it| &mut **it));
            while let Some(bundled) = self.bundled.pop_front_if(|bundled| bundled.ticket == readback.ticket) {
                if let Some(ViewEntry { results, .. }) = views.find_mut(bundled.view).map(|it| &mut **it) {
                    pending.begin_cull(scene, &mut results.received);
                    pending.report.read_times(readback.nanoseconds, &mut results.received.statistics);
                    bundled.report.read(words, &mut results.received.statistics);
                    (results.received.has_counts, results.received.requests) = (true, Default::default());
                    results.publish();
                }
            }
        }
        frame
    }
}

impl PendingReadback {
    fn begin_cull(&self, scene: &SceneEntry, received: &mut Received) {
        let Self { frame, instances, uploaded_bytes, .. } = *self;
        let [upload_ns, upkeep_ns] = if scene.upload_time.0 == frame { scene.upload_time.1 } else { [0; 2] };
        received.statistics =
            Statistics { frame, instances, uploaded_bytes, upload_ns, upkeep_ns, ..Statistics::default() };
        (received.has_counts, received.explanation, received.is_deferred) = (false, None, false);
    }

    fn deliver(&self, words: &[u32], nanoseconds: &[u64], scene: &mut SceneEntry, view: Option<&mut ViewEntry>) {
        let Self { frame, ref report, .. } = *self;
        if report.labels.contains(&Label::Upload) {
            scene.upload_time = (frame, [Label::Upload, Label::Upkeep].map(|label| report.time(label, nanoseconds)));
        }
        let Some(ViewEntry { results, state, .. }) = view else { return };
        let received = &mut results.received;
        if report.labels.contains(&Label::Early) {
            self.begin_cull(scene, received);
        }
        if received.statistics.frame == frame {
            report.read(words, nanoseconds, received, scene.shares.get_mut());
            state.requests.demand = received.requests.demand;
            results.publish();
        }
    }
}
