//! The bundled views of one call.

use super::report::BundledReport;
use crate::{
    chain::{cull::Cull, reuse::Likeness, view_state::ViewState},
    gpu::BundledView,
    plan::Capabilities,
    scene::Summary,
    view::{Camera, CheckedCamera},
};

/// What the views of a bundle have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// Of the commands, the list, the counts and the draw map.
    pub(super) buffers: [u64; 4],
    pub(super) map: u64,
    pub(super) is_compact: bool,
    pub(super) first_instance: bool,
    pub(super) packed: bool,
}

/// One view of a bundle.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Among the views of the call.
    pub(super) index: usize,
    pub(super) key: Key,
    pub(super) likeness: Likeness,
    /// Its place in `cameras`, unless the view has it from its last cull.
    pub(super) camera: Option<usize>,
    pub(super) report: BundledReport,
}

/// Those of one call. Its storage is reused.
#[derive(Debug, Default)]
pub struct Bundles {
    /// Sorted by their keys.
    pub(super) members: Vec<Member>,
    /// For each member. `first_extra_row` is a place in `extra_planes` until they are staged.
    pub(super) records: Vec<BundledView>,
    pub(super) extra_planes: Vec<[f32; 4]>,
    pub(super) cameras: Vec<CheckedCamera>,
    /// For each view of the call.
    pub(super) is_taken: Vec<bool>,
    /// Storage for choosing.
    pub(super) keys: Vec<(Key, usize)>,
    pub(super) checked: Vec<CheckedCamera>,
    /// The last that was checked in this call. Most lights have the same.
    pub(super) viewer: Option<(Camera, CheckedCamera)>,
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
