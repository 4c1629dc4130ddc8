//! The cut row: what the frame after a camera cut draws in the city.

use std::path::Path;

use cullis::Occlusion;
use cullis_test_host::Gpu;

use super::stage::{Renderer, Stage};
use super::{kit::Kit, layout, library::Library, route};
use crate::timing::{SCREEN, Times};
use crate::{Result, figure::Figure, options::Options};

/// There is a cut for each so many frames that the options ask for.
const FRAMES_PER_CUT: u32 = 20;
/// From one cut's place on the route to the next one's. It is over half a block.
const LEAP: i32 = 130;

/// The value is the instances drawn after the cuts, over those drawn from the same cameras once the history is whole.
///
/// Fails if the depth after a cut differs from that with no occlusion.
pub fn measure(gpu: &Gpu, folder: &Path, count: u32, options: &Options) -> Result<Figure> {
    let (kit, instances) = (&Kit::load(folder, &layout::PIECES)?, &layout::city(count));
    let stage = &Stage::new(gpu, kit, instances, SCREEN);
    let mut ours = Library::new(stage, kit, instances, Occlusion::TwoPhase, options)?;
    let mut frustum_only = Library::new(stage, kit, instances, Occlusion::Off, options)?;
    stage.run(&mut ours, &route::camera(-LEAP, SCREEN))?;

    // The frustum alone, the frame after the cut, and the next two.
    let (mut drawn, mut times) = ([0.0; 4], [(); 4].map(|()| Vec::new()));
    let mut worst = 0f64;
    for cut in 0..options.frames.div_ceil(FRAMES_PER_CUT) as i32 {
        let (camera, mut counts, mut truth) = (&route::camera(cut * LEAP, SCREEN), [0.0; 4], Vec::new());
        ours.is_cut = true;
        for frame in 0..4 {
            let by = if frame == 0 { &mut frustum_only } else { &mut ours };
            times[frame].push(stage.run(by, camera)?);
            counts[frame] = by.slots()?.concat().len() as f64;
            drawn[frame] += counts[frame];
            if frame == 0 {
                truth = stage.depth.read();
            } else if stage.depth.read() != truth {
                return Err(format!("frame {frame} of cut {cut} differs in depth from frustum culling only").into());
            }
        }
        worst = worst.max(counts[1] / counts[3]);
    }
    let mut figure = Figure::new(drawn[1] / drawn[2].min(drawn[3])).with("worst_cut", worst);
    for ((name, drawn), times) in ["frustum_only", "cut", "next", "settled"].into_iter().zip(drawn).zip(times) {
        figure = figure.with(format!("{name}_drawn"), drawn);
        figure = figure.with(format!("{name}_frame_us"), Times::of(times).median_us);
    }
    Ok(figure)
}
