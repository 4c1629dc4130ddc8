//! A view's handle.

use super::{Scene, context::Shared, engine::ViewEntry};
use crate::{
    Commands,
    chain::{Cull, Statistics, ViewState},
    error::{Result, ensure},
    limits::{MAX_DEPTH_SIZE, MAX_OUTPUTS},
    view::Depth,
};

/// How to make a view.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewDesc {
    /// The widest that the viewport will be, if known. Viewports up to this size never make a new pyramid.
    pub max_width: u32,
    /// The tallest that the viewport will be, if known.
    pub max_height: u32,
}

/// One camera's look at a scene over time: its pyramid, its survivors and its statistics.
pub struct View {
    engine: Shared,
    id: u64,
    scene: u64,
}

impl View {
    /// A view with no history.
    pub fn new(scene: &Scene, &ViewDesc { max_width, max_height }: &ViewDesc) -> Result<Self> {
        ensure!(
            max_width.max(max_height) <= MAX_DEPTH_SIZE,
            Limit,
            "max_width and max_height are {max_width} and {max_height}; the limit is {MAX_DEPTH_SIZE}"
        );
        // A viewport at a fractional offset touches one more pixel.
        let room = [max_width, max_height].map(|size| if size == 0 { 0 } else { (size + 1).min(MAX_DEPTH_SIZE) });
        let entry = ViewEntry { scene: scene.id, state: ViewState::new(room), ..ViewEntry::default() };
        let id = scene.engine.with(|engine| Ok(engine.views.insert(entry)))?;
        Ok(Self { engine: scene.engine.clone(), id, scene: scene.id })
    }

    /// Records the early stage, after the scene's upload if this frame has not had it.
    ///
    /// It fills the outputs that hold early survivors. The view keeps the camera and the outputs for the later stages.
    pub fn cull_early<'a>(&self, cull: &Cull<'_>, commands: impl Into<Commands<'a>>) -> Result<()> {
        self.engine.with(|engine| {
            for (index, output) in cull.outputs.iter().enumerate().take(MAX_OUTPUTS) {
                for (name, range) in output.ranges().filter(|(_, range)| range.buffer != 0) {
                    engine
                        .backend
                        .check_range(&range)
                        .map_err(|error| error.about(format_args!("outputs[{index}].{name}")))?;
                }
            }
            engine.record(self.scene, self.id, commands.into(), |planner, view, scene, frame| {
                planner.cull_early(view, scene, frame, cull)
            })
        })
    }

    /// Records a build of the pyramid, from depth that was drawn with this frame's camera.
    ///
    /// It may be called again after the late draws, to leave the next frame a fuller history.
    pub fn build_pyramid<'a>(&self, depth: &Depth, commands: impl Into<Commands<'a>>) -> Result<()> {
        self.record_with_depth(Some(depth), false, commands.into())
    }

    /// Records the late stage, after a build of the pyramid if `depth` is given.
    ///
    /// It fills the outputs that hold late survivors.
    pub fn cull_late<'a>(&self, depth: Option<&Depth>, commands: impl Into<Commands<'a>>) -> Result<()> {
        self.record_with_depth(depth, true, commands.into())
    }

    /// The newest cull that the GPU is known to have finished. It never waits.
    pub fn statistics(&self) -> Result<Option<Statistics>> {
        self.engine.with(|engine| {
            engine.retire();
            Ok(engine.views.get(self.id)?.statistics)
        })
    }

    fn record_with_depth(&self, depth: Option<&Depth>, late: bool, commands: Commands<'_>) -> Result<()> {
        self.engine.with(|engine| {
            // It matters only if the depth is used: an empty view has no image to give.
            let image_check = depth.map_or(Ok(()), |depth| engine.backend.check_depth(depth));
            engine.record(self.scene, self.id, commands, |planner, view, scene, frame| {
                if let Some(depth) = depth {
                    planner.pyramid(view, frame, depth)?;
                    planner.plan.depth.map_or(Ok(()), |_| image_check)?;
                }
                if late { planner.cull_late(view, scene, frame) } else { Ok(()) }
            })
        })
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.engine.if_alive(|engine| engine.remove_view(self.id));
    }
}

impl std::fmt::Debug for View {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("View").finish_non_exhaustive()
    }
}
