//! A commit of one instance after a commit of all that no frame has taken, against after one that a frame has.

use cullis::Selection;

use super::medians;
use crate::backdrop::Backdrop;
use crate::instances::{self, Instance};
use crate::{Result, crowd, figure::Figure, meter, options::Options, ours::Ours, timing::Timer, work::Work};

const WARM_UP: u32 = 2;

pub fn measure(timer: Timer, count: u32, options: &Options) -> Result<Figure> {
    let (field, depth) = (instances::field(count), Backdrop::empty().depth(timer.gpu, timer.size));
    let mut ours = Ours::new(timer.gpu, Work { instances: &field, ..Work::default() }, &depth, options)?;
    let (mut moved, strides, mut transforms) = (field.to_vec(), crowd::strides(field.len()), Vec::new());
    // The time of the commit, once so many instances have taken a step.
    let mut step = |ours: &Ours, count: u32| -> Result<f64> {
        moved.iter_mut().zip(&strides).take(count as usize).for_each(|(it, stride)| it.position += *stride);
        transforms.clear();
        transforms.extend(moved[..count as usize].iter().map(Instance::transform));
        crowd::patch(&ours.scene, Selection::Range(ours.ids.of(0), count), &transforms)?;
        meter::take();
        meter::library(|| ours.scene.commit())?;
        Ok(meter::take().us())
    };
    ours.flush()?;
    let [all_us, second_us, both_sent_us, alone_us, all_sent_us] = medians(WARM_UP, timer.frames.div_ceil(16), || {
        let (all_us, second_us) = (step(&ours, count)?, step(&ours, 1)?);
        ours.flush()?;
        let both_sent_us = meter::take().us();
        let alone_us = step(&ours, 1)?;
        ours.flush()?;
        // Both large frames follow a small one, which has given the staging memory back.
        step(&ours, count)?;
        ours.flush()?;
        let all_sent_us = meter::take().us();
        step(&ours, 1)?;
        ours.flush()?;
        Ok([all_us, second_us, both_sent_us, alone_us, all_sent_us])
    })?;
    ours.check_transforms(&moved)?;
    Ok(Figure::new(second_us / alone_us)
        .with("alone_us", alone_us)
        .with("second_us", second_us)
        .with("all_us", all_us)
        .with("record_all_us", all_sent_us)
        .with("record_both_us", both_sent_us))
}
