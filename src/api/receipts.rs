//! Matches what comes back from the GPU with the scenes and views that it is about.

use super::engine::{SceneEntry, ViewEntry};
use crate::{
    backend::Receipt,
    chain::{Label, Received, Report, Statistics},
    ids::Table,
};
use std::collections::VecDeque;

/// A plan that has been recorded, for one of its views.
#[derive(Debug, Default)]
pub(super) struct Awaited {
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
pub(super) struct Receipts {
    pub awaited: VecDeque<Awaited>,
    pub last_ticket: u64,
}

impl Receipts {
    /// It is not inlined, so that the report is off the stack while the test is planned.
    #[inline(never)]
    pub fn await_self_test(&mut self, ticket: u64, frame: u64) {
        self.last_ticket = ticket;
        self.awaited.push_back(Awaited { ticket, frame, ..Awaited::default() });
    }

    /// Returns the frame that the receipt is from.
    pub fn accept(
        &mut self,
        receipt: &Receipt<'_>,
        scenes: &mut Table<Box<SceneEntry>>,
        views: &mut Table<Box<ViewEntry>>,
    ) -> u64 {
        // Receipts come in order, so any that were passed over are lost.
        while self.awaited.pop_front_if(|awaited| awaited.ticket < receipt.ticket).is_some() {}
        let mut frame = 0;
        while let Some(awaited) = self.awaited.pop_front_if(|awaited| awaited.ticket == receipt.ticket) {
            frame = awaited.frame;
            if let Some((scene, readback)) = scenes.find_mut(awaited.scene).zip(receipt.readback) {
                awaited.deliver(readback, receipt.nanoseconds, scene, views.find_mut(awaited.view).map(|it| &mut **it));
            }
        }
        frame
    }
}

impl Awaited {
    fn deliver(&self, readback: &[u32], nanoseconds: &[u64], scene: &mut SceneEntry, view: Option<&mut ViewEntry>) {
        let Self { frame, ref report, instances, uploaded_bytes, .. } = *self;
        if report.labels.contains(&Label::Upload) {
            scene.upload_time = (frame, [Label::Upload, Label::Upkeep].map(|label| report.time(label, nanoseconds)));
        }
        let Some(ViewEntry { findings, .. }) = view else { return };
        let received = &mut findings.received;
        if report.labels.contains(&Label::Early) {
            let [upload_ns, upkeep_ns] = if scene.upload_time.0 == frame { scene.upload_time.1 } else { [0; 2] };
            let statistics =
                Statistics { frame, instances, uploaded_bytes, upload_ns, upkeep_ns, ..Statistics::default() };
            *received =
                Received { statistics, visibility: std::mem::take(&mut received.visibility), ..Received::default() };
        }
        if received.statistics.frame == frame {
            report.read(readback, nanoseconds, received, scene.shares.get_mut());
            findings.publish();
        }
    }
}
