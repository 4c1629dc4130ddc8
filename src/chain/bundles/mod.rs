//! Bundles: views whose outputs share their buffers, and which the same few dispatches cull together.
//!
//! A bundled view has no memory of its own, and its state is not copied for the call. It is only read until the plan has
//! run, and [`Bundles::keep`] then brings it up to date.

mod choice;
mod dispatches;
mod report;

pub use {dispatches::BundleMemory, report::BundledReport};

use super::{cull::Cull, reuse::Likeness, view_state::ViewState};
use crate::{
    gpu::BundledView,
    plan::Capabilities,
    scene::Summary,
    view::{Camera, CheckedCamera},
};
use choice::Key;

/// One view of a bundle.
#[derive(Clone, Copy, Debug)]
struct Member {
    /// Among the views of the call.
    index: usize,
    key: Key,
    likeness: Likeness,
    /// Its place in `cameras`, unless the view has it from its last cull.
    camera: Option<usize>,
    report: BundledReport,
}

/// Those of one call. Its storage is reused.
#[derive(Debug, Default)]
pub struct Bundles {
    /// Sorted by their keys.
    members: Vec<Member>,
    /// For each member. `first_extra_row` is a place in `extra_planes` until they are staged.
    records: Vec<BundledView>,
    extra_planes: Vec<[f32; 4]>,
    cameras: Vec<CheckedCamera>,
    /// For each view of the call.
    is_taken: Vec<bool>,
    /// Storage for choosing.
    keys: Vec<(Key, usize)>,
    checked: Vec<CheckedCamera>,
    /// The last that was checked in this call. Most lights have the same.
    viewer: Option<(Camera, CheckedCamera)>,
}

impl Bundles {
    pub fn view_count(&self) -> usize {
        self.members.len()
    }

    pub fn has(&self, index: usize) -> bool {
        self.is_taken.get(index) == Some(&true)
    }

    /// The index in the call of each view.
    pub fn views(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.index)
    }

    /// Once the plan has run: updates the state of the `nth` of [`Bundles::views`], and gives what will come back.
    pub fn keep(
        &self,
        nth: usize,
        (state, cull): (&mut ViewState, &Cull<'_>),
        scene: (&Summary, &Capabilities),
        frame: u64,
    ) -> BundledReport {
        let Member { likeness, camera, mut report, .. } = self.members[nth];
        let camera = camera.map(|at| &self.cameras[at]);
        report.is_unchanged = state.follow_bundle((cull, camera, likeness), scene, frame);
        report
    }
}
