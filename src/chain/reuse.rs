//! Tells when a cull asks for what the view's last one did.

use super::{common::Occlusion, cull::Cull, outputs::output::Output};
use crate::{BufferRange, limits::MAX_OUTPUTS, view::Camera};
use arrayvec::ArrayVec;

/// With occlusion, a result is tight only once its history, and the history of that, were of the same frame.
const SETTLING_CULLS: u32 = 2;

/// All that a view's last cull depended on, but for depth.
#[derive(Debug, Default)]
pub struct Request {
    scene_version: u64,
    cull: Cull<'static>,
    more_cameras: Vec<Camera>,
    outputs: ArrayVec<Output, MAX_OUTPUTS>,
    /// How many before it were the same.
    repeats: u32,
}

impl Request {
    pub fn copy_from(&mut self, other: &Self) {
        (self.scene_version, self.cull, self.repeats) = (other.scene_version, other.cull, other.repeats);
        self.more_cameras.clone_from(&other.more_cameras);
        self.outputs.clone_from(&other.outputs);
    }

    /// Becomes that of `cull`, which has been checked. Says whether the last result serves it.
    #[inline(never)]
    pub fn repeat(&mut self, cull: &Cull<'_>, scene_version: u64, has_result: bool) -> bool {
        let outputs: ArrayVec<_, MAX_OUTPUTS> = cull.outputs.iter().map(anywhere).collect();
        let bare = Cull { more_cameras: &[], outputs: &[], unchanged: false, ..*cull };
        let is_same = cull.unchanged
            && has_result
            && !cull.camera_cut
            && (self.scene_version, &self.cull, &self.outputs) == (scene_version, &bare, &outputs)
            && self.more_cameras == cull.more_cameras;
        self.repeats = if is_same { self.repeats.saturating_add(1) } else { 0 };
        (self.scene_version, self.cull, self.outputs) = (scene_version, bare, outputs);
        cull.more_cameras.clone_into(&mut self.more_cameras);
        self.repeats > if cull.occlusion == Occlusion::Off { 0 } else { SETTLING_CULLS }
    }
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
