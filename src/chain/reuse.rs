//! Tells when a cull asks for what the view's last one did.

use super::{common::Occlusion, cull::Cull, outputs::output::Output};
use crate::{BufferRange, limits::MAX_OUTPUTS, scene::Summary, view::Camera};
use arrayvec::ArrayVec;

/// With occlusion, a result is tight only once its history, and the history of that, were of the same frame.
const SETTLING_CULLS: u32 = 2;

/// All that a view's last cull depended on, but for depth.
#[derive(Debug, Default)]
pub struct Request {
    /// The newest version of the scene that is known to hold the same within the view.
    pub scene_version: u64,
    cull: Cull<'static>,
    more_cameras: Vec<Camera>,
    outputs: ArrayVec<Output, MAX_OUTPUTS>,
    /// How many before it were the same.
    repeats: u32,
}

/// How much a cull has in common with the last. Each implies those before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Nothing,
    /// The cameras and the settings.
    Settings,
    /// Also the outputs, apart from where they are, and all that is in the view.
    Everything,
}

impl Request {
    pub fn copy_from(&mut self, other: &Self) {
        (self.scene_version, self.cull, self.repeats) = (other.scene_version, other.cull, other.repeats);
        self.more_cameras.clone_from(&other.more_cameras);
        self.outputs.clone_from(&other.outputs);
    }

    #[inline(never)]
    pub fn likeness(&self, cull: &Cull<'_>, summary: &Summary) -> Likeness {
        if self.cull != bare(cull, summary) || self.more_cameras != cull.more_cameras {
            return Likeness::Nothing;
        }
        // What a source holds may change in any frame.
        let is_same = self.scene_version == summary.version
            && summary.sources.is_empty()
            && !cull.camera_cut
            && self.outputs.iter().copied().eq(cull.outputs.iter().map(anywhere));
        if is_same { Likeness::Everything } else { Likeness::Settings }
    }

    /// Whether one more of the same would give the last result.
    pub fn has_settled(&self) -> bool {
        self.cull.occlusion == Occlusion::Off || self.repeats >= SETTLING_CULLS
    }

    /// Becomes that of `cull`, which has been checked. Says whether it is declared unchanged, and the last result is
    /// also its own.
    #[inline(never)]
    pub fn take(&mut self, cull: &Cull<'_>, summary: &Summary, likeness: Likeness) -> bool {
        let is_repeat = cull.unchanged && likeness == Likeness::Everything;
        let is_unchanged = is_repeat && self.has_settled();
        self.repeats = if is_repeat { self.repeats.saturating_add(1) } else { 0 };
        self.scene_version = summary.version;
        if likeness == Likeness::Nothing {
            self.cull = bare(cull, summary);
            cull.more_cameras.clone_into(&mut self.more_cameras);
        }
        if likeness != Likeness::Everything {
            self.outputs.clear();
            self.outputs.extend(cull.outputs.iter().map(anywhere));
        }
        is_unchanged
    }
}

/// A cull less its arrays, and with a blank for a viewer that decides nothing.
fn bare(cull: &Cull<'_>, summary: &Summary) -> Cull<'static> {
    let mut bare = Cull { more_cameras: &[], outputs: &[], unchanged: false, ..*cull };
    let details = &summary.layouts.details;
    let goes_by_distance = summary.has_distances()
        || (cull.detail.is_some() && (details.has_lods || details.has_graphs || details.streams_lods));
    if let Some(shadow) = bare.shadow.as_mut().filter(|shadow| shadow.no_receivers && !goes_by_distance) {
        shadow.viewer = shadow.viewer.map(|_| Camera::default());
    }
    bare
}

/// An output, less where its ranges are.
fn anywhere(output: &Output) -> Output {
    let mut output = *output;
    let Output { commands, instances, counts, draw_map, indices, gathered, payload, .. } = &mut output;
    for range in [commands, instances, counts, draw_map, indices, gathered, payload] {
        *range = BufferRange { buffer: range.buffer.min(1), offset: 0, size: range.size };
    }
    output
}
