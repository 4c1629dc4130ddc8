//! Matches what comes back from the GPU with the scenes and views that it is about.

use super::engine::{SceneEntry, ViewEntry};
use crate::{
    backend::Receipt,
    chain::{Pass, Report, Statistics},
    ids::Table,
};
use std::collections::VecDeque;

/// A plan that has been recorded.
#[derive(Debug)]
pub(super) struct Awaited {
    pub ticket: u64,
    pub frame: u64,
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
    /// Returns the frame that the receipt is from.
    pub fn accept(
        &mut self,
        receipt: &Receipt<'_>,
        scenes: &mut Table<SceneEntry>,
        views: &mut Table<ViewEntry>,
    ) -> u64 {
        // Receipts come in order, so any that were passed over are lost.
        while self.awaited.pop_front_if(|awaited| awaited.ticket < receipt.ticket).is_some() {}
        let Some(awaited) = self.awaited.pop_front_if(|awaited| awaited.ticket == receipt.ticket) else { return 0 };
        let Awaited { frame, report, instances, uploaded_bytes, .. } = awaited;
        let Some(scene) = scenes.find_mut(awaited.scene) else { return frame };
        if report.passes.contains(&Pass::Upload) {
            scene.upload_time = (frame, report.time(Pass::Upload, receipt.nanoseconds));
        }
        let Some(view) = views.find_mut(awaited.view) else { return frame };
        if report.passes.contains(&Pass::Early) {
            let upload_ns = if scene.upload_time.0 == frame { scene.upload_time.1 } else { 0 };
            view.gathered =
                (Statistics { frame, instances, uploaded_bytes, upload_ns, ..Statistics::default() }, false);
        }
        let (statistics, has_counts) = &mut view.gathered;
        if statistics.frame == frame {
            *has_counts |= report.read(receipt.readback, receipt.nanoseconds, statistics);
            if *has_counts {
                view.statistics = Some(*statistics);
            }
        }
        frame
    }
}
