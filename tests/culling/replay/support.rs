//! Frames whose read-backs the test delivers itself.

use crate::support::model::Model;
use cullis::Frame;

/// Runs a frame to its end, and gives its number and its read-backs, of which the library has had none.
pub fn undelivered(model: &mut Model) -> (u64, Vec<(u64, Vec<u8>)>) {
    let number = model.record(&Frame::default()).verify();
    (number, model.rig.replayer().arrived())
}

/// The frame that the view's statistics are of.
pub fn counted_frame(model: &Model) -> u64 {
    model.view.statistics().unwrap().map_or(0, |found| found.frame)
}
