//! The rows in which a field of one dense model is drawn with cluster LOD.

use std::path::Path;

use cullis::{Detail, LodGroup, PageList};

use crate::check_meshlets::{ExpectedMeshlets, Shape};
use crate::setup::{Measurement, Setup};
use crate::work::{Dense, Work};
use crate::{Result, backdrop::Backdrop, camera::Camera, figure::Figure, instances, model::Model};
use crate::{options::Options, timing::Timer};

/// Room for the meshlets of the near instances, which a shrunk field has too.
const LEAST_ENTRIES: u32 = 1 << 16;
const PAGE_TRIANGLES: u32 = 4096;

pub fn measure(timer: Timer, path: &Path, count: u32, options: &Options) -> Result<Measurement> {
    with_setup(timer, &Model::load(path, 0)?, None, count, options, |setup| setup.measure_ours())
}

/// The resident pages are those that the view asks for most, and then the coarsest of the others.
pub fn measure_streamed(timer: Timer, path: &Path, count: u32, options: &Options) -> Result<Measurement> {
    let model = &Model::load(path, PAGE_TRIANGLES)?;
    let wanted = with_setup(timer, model, Some(&[]), count, options, |setup| {
        let mut ours = setup.ours()?;
        timer.play(&mut ours, -1..1)?;
        ours.pages(PageList::Wanted)
    })?;
    let all = model.built.pages.len() - 1;
    if wanted.is_empty() {
        return Err("the library asked for no page".into());
    }
    let mut pages = Vec::from_iter(wanted.iter().map(|page| page.number));
    pages.extend((1..=all as u32).filter(|&number| wanted.iter().all(|page| page.number != number)));
    pages.truncate(all.div_ceil(4));

    let whole = with_setup(timer, model, None, count, options, |setup| setup.measure_ours())?;
    let streamed = with_setup(timer, model, Some(&pages), count, options, |setup| setup.measure_ours())?;
    let figure = Figure::new(streamed.ours.times.median_us / whole.ours.times.median_us)
        .with("pages", all as f64)
        .with("pages_needed", wanted.len() as f64)
        .with("pages_resident", pages.len() as f64);
    Ok(Measurement { baseline: Some(whole.ours), figure: Some(figure), ..streamed })
}

fn with_setup<T>(
    timer: Timer,
    model: &Model,
    pages: Option<&[u32]>,
    count: u32,
    options: &Options,
    call: impl FnOnce(Setup) -> Result<T>,
) -> Result<T> {
    let (instances, camera) = (&instances::field(count), Camera::at(0, timer.size));
    let detail = Detail { pixels: 1.0, cone_bias: options.cone_bias, ..Detail::default() };
    let shape = Shape { lod_groups: &groups_with(model, pages)?, ..model.shape() };
    let expected = ExpectedMeshlets { shape, instances, camera, detail };
    // Under a third of the instances are in view, and nearly all of those are far enough to be one meshlet.
    let entries = count.max(LEAST_ENTRIES);
    let dense = Some(Dense { meshlets: model.meshlets(), instances: count, detail: Some(detail), entries, pages });
    let (work, depth) = (Work { instances, dense, ..Work::default() }, &Backdrop::empty().depth(timer.gpu, timer.size));
    call(Setup { timer, options, work, depth, check: &|_, drawn| expected.check(drawn) })
}

/// The groups of an absent page are accepted from anywhere.
fn groups_with(model: &Model, pages: Option<&[u32]>) -> Result<Vec<LodGroup>> {
    let built = &model.built;
    let mut groups = built.lod_groups.clone();
    for page in (1..built.pages.len() as u32).filter(|page| pages.is_some_and(|it| !it.contains(page))) {
        let own = model.meshlets().page(page)?;
        for &parent in &built.parents[own.first_id as usize..][..own.count as usize] {
            groups[parent as usize].error = f32::NEG_INFINITY;
        }
    }
    Ok(groups)
}
