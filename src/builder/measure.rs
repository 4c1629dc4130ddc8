//! Gives each group of a graph its error: a bound on the distance between what replaces it and the original, both ways.
//!
//! Each group stands for some pieces of the original. A piece is within the group's error of the meshlets that replace
//! it, and passes on to the group that those are in. So whatever the cut, every piece has a meshlet near it.

use super::{
    BuiltMeshlets, adjacency,
    deviation::{Deviation, Workload},
    failure::Result,
    geometry::{self, Corners},
    jobs::Jobs,
    levels::Graph,
    memory::{self, TryGrow},
    mesh::{self, Mesh, Triangle},
    plate::Plate,
    solids,
    surface::Surface,
    tree::Tree,
};
use crate::NO_LOD_GROUP;
use parking_lot::Mutex;
use std::mem::take;

/// The least error, as a share of a group's radius. Only an error above zero lets a flat surface be measured.
const LEAST_ERROR: f64 = 1e-6;
/// Far above the rounding in a distance, since positions are below 2.
const NOISE: f64 = 1e-12;
/// The most pieces that the original is ever in: so many for each triangle, and a few more for a small mesh.
const PIECES_PER_TRIANGLE: usize = 24;
const EXTRA_PIECES: usize = 4096;
/// About the most pieces in one job. A coarse group has those of much of the mesh.
const PIECES_PER_JOB: usize = 1 << 14;

/// Pieces of the original, on their way to a group.
#[derive(Default)]
struct Pieces {
    /// Facets of the original.
    whole: Vec<u32>,
    cut: Vec<Corners>,
    area: f64,
}

/// The facets of the finest meshlets.
struct Original {
    facets: Vec<Triangle>,
    areas: Vec<f32>,
    /// For each group, those that are its own.
    pieces: Vec<Vec<Pieces>>,
}

/// One of the `count` jobs that measure a group.
struct Job {
    group: usize,
    number: usize,
    count: usize,
    /// The job takes these, so that they are freed as it passes them on.
    pieces: Mutex<Vec<Pieces>>,
    /// Of all the group's pieces.
    area: f64,
}

/// What a job found.
struct Measured {
    bound: f64,
    hole_area: f64,
    workload: Workload,
    /// Its pieces, for each of the groups that they pass to.
    passed: Vec<(u32, Pieces)>,
}

/// What the jobs of a level read.
struct Level<'a> {
    graph: &'a Graph,
    built: &'a BuiltMeshlets,
    original: &'a Surface<'a>,
    /// Of each facet of the original.
    areas: &'a [f32],
    /// For each position, a facet of the original that has it.
    facets_at: &'a [u32],
    /// How many more pieces may be cut, for each that there is.
    growth: f64,
}

/// Meanwhile the progress rises to `end`.
pub(super) fn set_errors(
    mesh: &Mesh,
    graph: &Graph,
    built: &mut BuiltMeshlets,
    jobs: &mut Jobs<'_>,
    end: f32,
) -> Result<()> {
    if graph.groups.len() == 1 {
        return Ok(());
    }
    let Original { facets, areas, mut pieces } = read_original(mesh, graph)?;
    let connect = || {
        let neighbours = adjacency::neighbours(&facets)?;
        Ok((solids::openings(mesh, &facets, &neighbours)?, neighbours))
    };
    let (tree, (openings, neighbours)) = jobs.join(jobs.towards(end, 0.1), || Tree::new(mesh, &facets), connect)?;
    let (owners, plates) = (Vec::new(), Vec::new());
    let original = &Surface { mesh, facets: &facets, neighbours, tree, openings: &openings, owners, plates };
    let mut facets_at = memory::filled(0, mesh.positions.len())?;
    facets.iter().zip(0..).for_each(|(facet, number)| facet.iter().for_each(|&it| facets_at[it as usize] = number));

    let most_pieces = facets.len() * PIECES_PER_TRIANGLE + EXTRA_PIECES;
    for (done, groups) in graph.levels.iter().enumerate() {
        // A level may cut half of the pieces that are left to cut.
        let count: usize = pieces.iter().flatten().map(Pieces::len).sum();
        let growth = most_pieces.saturating_sub(count) as f64 / (2 * count.max(1)) as f64;
        let level = Level { graph, built, original, areas: &areas, facets_at: &facets_at, growth };
        let mut shares = Vec::new();
        groups.clone().try_for_each(|group| share_out(group, take(&mut pieces[group]), &mut shares))?;
        let level_end = jobs.towards(end, 2.0 / (graph.levels.len() - done + 1) as f32);
        let measured = jobs.map(shares.len(), level_end, |job| level.measure(&shares[job]))?;

        let mut rest = measured.as_slice();
        for first in shares.iter().filter(|job| job.number == 0) {
            let own = rest.split_off(..first.count).expect("each job has its result");
            let with_holes = own[0].workload.allowing_for(own.iter().map(|it| it.hole_area).sum());
            let error = own.iter().map(|it| it.bound).fold(with_holes, f64::max);
            built.lod_groups[first.group].error = ((error * mesh.unit) as f32).next_up();
        }
        for (parent, passed) in measured.into_iter().flat_map(|it| it.passed) {
            pieces[parent as usize].try_push(passed)?;
        }
    }
    Ok(())
}

/// Adds a group's jobs.
fn share_out(group: usize, pieces: Vec<Pieces>, jobs: &mut Vec<Job>) -> Result<()> {
    let (area, total) = (pieces.iter().map(|it| it.area).sum(), pieces.iter().map(Pieces::len).sum::<usize>());
    let (first, size, mut taken) = (jobs.len(), total / total.div_ceil(PIECES_PER_JOB).max(1), 0);
    for some in pieces {
        if jobs.len() == first || taken != 0 && taken + some.len() > size {
            jobs.try_push(Job { group, number: jobs.len() - first, count: 0, pieces: Mutex::default(), area })?;
            taken = 0;
        }
        taken += some.len();
        jobs.last_mut().expect("the group has a job").pieces.get_mut().try_push(some)?;
    }
    let count = jobs.len() - first;
    jobs[first..].iter_mut().for_each(|job| job.count = count);
    Ok(())
}

fn read_original(mesh: &Mesh, graph: &Graph) -> Result<Original> {
    let (mut facets, mut areas, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
    for group in &graph.groups {
        let first = facets.len();
        for member in group.members.clone().filter(|&member| graph.sources[member] == NO_LOD_GROUP) {
            facets.try_extend(graph.clusters[member].facets(mesh))?;
        }
        areas.try_extend(facets[first..].iter().map(|&facet| geometry::area(mesh.corners(facet)) as f32))?;
        let area = areas[first..].iter().map(|&area| f64::from(area)).sum();
        let own = Pieces { whole: memory::collect(first as u32..facets.len() as u32)?, cut: Vec::new(), area };
        pieces.try_push(memory::collect([own])?)?;
    }
    Ok(Original { facets, areas, pieces })
}

impl Pieces {
    fn len(&self) -> usize {
        self.whole.len() + self.cut.len()
    }

    /// `whole` is the facet that the piece is all of, if any, and its area.
    #[inline(always)]
    fn add(&mut self, piece: &Corners, whole: Option<(u32, f32)>) -> Result<()> {
        self.area += whole.map_or_else(|| geometry::area(*piece), |(_, area)| area.into());
        match whole {
            Some((facet, _)) => self.whole.try_push(facet),
            None => self.cut.try_push(*piece),
        }
    }
}

impl Level<'_> {
    fn measure(&self, job: &Job) -> Result<Measured> {
        let &Surface { mesh, openings, .. } = self.original;
        let (mut facets, mut owners, mut passed) = (Vec::new(), Vec::new(), Vec::<(u32, Pieces)>::new());
        for &meshlet in &self.graph.groups[job.group].made {
            let parent = self.built.parents[meshlet];
            if passed.iter().all(|it| it.0 != parent) {
                passed.try_push((parent, Pieces::default()))?;
            }
            let owner = passed.iter().take_while(|it| it.0 != parent).count() as u32;
            let drawn = self.graph.clusters[meshlet].triangles().filter(|&it| mesh::draws(&mesh.positions, it));
            facets.try_extend(drawn.map(|it| mesh.weld(it)))?;
            owners.try_extend(std::iter::repeat_n(owner, facets.len() - owners.len()))?;
        }
        let (neighbours, tree) = (adjacency::neighbours(&facets)?, Tree::new(mesh, &facets)?);
        let plates = memory::collect(facets.iter().map(|&facet| Plate::new(mesh.corners(facet))))?;
        let simplified = Surface { mesh, facets: &facets, neighbours, tree, openings, owners, plates };
        let own_facets = &facets[facets.len() * job.number / job.count..facets.len() * (job.number + 1) / job.count];

        let own_pieces = take(&mut *job.pieces.lock());
        let pieces = own_pieces.iter().map(Pieces::len).sum();
        let workload = Workload {
            triangles: own_facets.len(),
            pieces,
            spare_pieces: (pieces as f64 * self.growth) as usize,
            jobs: job.count,
            area: job.area,
            diameter: self.original.tree.diameter(),
        };
        let mut deviation = Deviation::new(self.least_error(job.group), workload)?;
        for Pieces { whole, cut, .. } in own_pieces {
            for facet in whole {
                self.pass_on(&self.original.corners(facet), Some(facet), &mut deviation, &simplified, &mut passed)?;
            }
            cut.iter().try_for_each(|piece| self.pass_on(piece, None, &mut deviation, &simplified, &mut passed))?;
        }
        for &facet in own_facets {
            deviation.cover_simplified(mesh.corners(facet), self.original, self.facets_at[facet[0] as usize])?;
        }
        passed.retain(|it| it.1.len() != 0);
        // These are much of a build's memory, so they keep no spare room.
        for (_, Pieces { cut, .. }) in &mut passed {
            *cut = memory::collect(cut.iter().copied())?;
        }
        Ok(Measured { bound: deviation.bound(), hole_area: deviation.hole_area(), workload, passed })
    }

    /// Gives the piece, or parts of it, to the groups whose meshlets stand in for it. It is all of `facet`, if given.
    #[inline(always)]
    fn pass_on(
        &self,
        piece: &Corners,
        facet: Option<u32>,
        deviation: &mut Deviation,
        simplified: &Surface<'_>,
        passed: &mut [(u32, Pieces)],
    ) -> Result<()> {
        let whole = facet.map(|facet| (facet, self.areas[facet as usize]));
        if let Some(owner) = deviation.settle_original(piece, simplified) {
            return passed[owner as usize].1.add(piece, whole);
        }
        let parts = deviation.cover_original(*piece, simplified)?;
        let whole = whole.filter(|_| parts.len() == 1);
        parts.iter().try_for_each(|(part, owner)| passed[*owner as usize].1.add(part, whole))
    }

    /// No group's error is less than those of the groups that made its meshlets.
    fn least_error(&self, group: usize) -> f64 {
        let (own, groups) = (&self.graph.groups[group], &self.built.lod_groups);
        let finer = self.graph.sources[own.members.clone()].iter().filter_map(|&source| groups.get(source as usize));
        let finer = finer.map(|it| f64::from(it.error)).fold(f64::from(groups[group].radius) * LEAST_ERROR, f64::max);
        (finer / self.original.mesh.unit).max(own.estimate).max(NOISE)
    }
}
