//! Bounds how far triangles stray from a surface. meshoptimizer's own figure is an average, which can be far too low.
//!
//! Most triangles are settled whole: by one facet that is near all three corners, or by the heights of the facets over
//! them. The others are cut up until each piece is. The bound rises whenever a point is found that it does not allow,
//! so it ends a little above the true distance and never below.
//!
//! A facet stands in for a piece of the original only if it faces the same side, since a back face is not drawn. The
//! pieces that have no such facet may be holes, and the bound is kept well above the width of all of them together.
//!
//! Slivers would take quadratic time and memory. So both are rationed, and the bound doubles when either runs out.

use super::{
    failure::Result,
    geometry::{self, Corners},
    memory::TryGrow,
    projection::{self, Flood, Frame},
    surface::{Side, Surface},
    tree::Search,
};
use glam::DVec3;

/// How far the bound may be above the greatest distance found. Less takes more pieces.
const SLACK: f64 = 1.05;
/// The share of the bound within which a facet is as good as the nearest.
const ENOUGH: f64 = 0.5;
/// The least that the bound is, over the side of a square as large as all the holes.
const HOLE_MARGIN: f64 = 4.0;
/// The share of a group's area that its holes may have. More could join those of other groups, at any width.
const MOST_HOLES: f64 = 1.0 / 16.0;
/// The work allowed for each simplified triangle, and for each piece of the original.
const STEPS_PER_TRIANGLE: usize = 2048;
const STEPS_PER_PIECE: usize = 192;
/// Each time the bound doubles, the work allowed grows by one part in this many.
const REFILL: usize = 32;
const STEPS_PER_SEARCH: usize = 16;
/// A fill takes a step for each facet, and cutting takes about this many for each square whose side is the bound.
const STEPS_PER_SQUARE: f64 = 32.0;
/// A fill may reach this many facets, however small the triangle is.
const LEAST_FILLED: usize = 24;
/// How many pieces over its allowance a triangle may have for a while, since some will merge.
const UNMERGED: usize = 256;

/// The size of what is measured.
#[derive(Clone, Copy)]
pub(super) struct Workload {
    pub triangles: usize,
    pub pieces: usize,
    /// How many more pieces may be cut.
    pub spare_pieces: usize,
    /// How many such workloads the group is shared out in.
    pub jobs: usize,
    /// Of all the group's pieces, including those of other jobs.
    pub area: f64,
    /// Of the whole mesh. No hole is wider.
    pub diameter: f64,
}

impl Workload {
    /// The bound that allows for holes of that area.
    pub fn allowing_for(&self, hole_area: f64) -> f64 {
        let width = if hole_area <= self.area * MOST_HOLES { HOLE_MARGIN * hole_area.sqrt() } else { f64::MAX };
        width.min(self.diameter)
    }
}

enum Task {
    Fit(Piece),
    /// Puts the piece back together if its parts, which start at that index, all went to one owner.
    Merge(Corners, usize),
}

#[derive(Clone, Copy)]
struct Piece {
    corners: Corners,
    needs_facing: bool,
}

pub(super) struct Deviation {
    /// No piece so far is farther than this from the surface.
    bound: f64,
    hole_area: f64,
    workload: Workload,
    /// The work that may still be done. It starts at half the budget, and each triangle adds its share of the whole.
    steps: usize,
    /// Likewise for fills. They only save time, so the bound does not rise when these run out.
    fill_steps: usize,
    budget: usize,
    share: usize,
    /// The facet that the last piece was near.
    last: u32,
    flood: Flood,
    tasks: Vec<Task>,
    /// Those of the current triangle, each with an owner.
    pieces: Vec<(Corners, u32)>,
}

impl Deviation {
    /// Starts at `least`, which is above zero.
    pub fn new(least: f64, workload: Workload) -> Result<Self> {
        let Workload { triangles, pieces, .. } = workload;
        let budget = (triangles * STEPS_PER_TRIANGLE).saturating_add(pieces.saturating_mul(STEPS_PER_PIECE));
        let (steps, share, flood) = (budget / 2, budget / (triangles + pieces).max(1), Flood::new()?);
        let (tasks, pieces) = (Vec::new(), Vec::new());
        Ok(Self {
            bound: least,
            hole_area: 0.0,
            workload,
            steps,
            fill_steps: steps,
            budget,
            share,
            last: 0,
            flood,
            tasks,
            pieces,
        })
    }

    pub fn bound(&self) -> f64 {
        self.bound
    }

    pub fn hole_area(&self) -> f64 {
        self.hole_area
    }

    /// The owner of a facet that stands in for all of a piece of the original, if one is near the last. Most pieces
    /// have one, if neighbours are given one after another.
    #[inline(always)]
    pub fn settle_original(&mut self, corners: &Corners, simplified: &Surface<'_>) -> Option<u32> {
        self.add_share();
        let side = Side { corners, most_opening: self.most_opening() };
        let is_settled = simplified.approach(corners, &mut self.last, self.bound);
        (is_settled && simplified.faces(self.last, Some(side))).then(|| simplified.owner(self.last))
    }

    /// Raises the bound until the simplified surface stands in for a piece of the original that was not settled.
    /// Returns parts that cover it, each with the owner of facets that it is within the bound of.
    pub fn cover_original(&mut self, corners: Corners, simplified: &Surface<'_>) -> Result<&[(Corners, u32)]> {
        let hole_area = self.hole_area;
        while !self.cover(Piece { corners, needs_facing: true }, simplified, 1 + self.workload.spare_pieces)? {
            (self.bound, self.hole_area) = (self.bound * 2.0, hole_area);
        }
        self.workload.spare_pieces -= self.pieces.len() - 1;
        Ok(&self.pieces)
    }

    /// Raises the bound until a simplified triangle is within it of the original, on which `near` is a facet nearby.
    pub fn cover_simplified(&mut self, corners: Corners, original: &Surface<'_>, near: u32) -> Result<()> {
        self.add_share();
        self.last = near;
        // Its parts all merge again, so they need no limit.
        self.cover(Piece { corners, needs_facing: false }, original, usize::MAX).map(drop)
    }

    #[inline]
    fn add_share(&mut self) {
        self.steps = self.steps.saturating_add(self.share);
        self.fill_steps = self.fill_steps.saturating_add(self.share);
    }

    /// Fills `pieces`, unless that takes more than `most`.
    fn cover(&mut self, whole: Piece, surface: &Surface<'_>, most: usize) -> Result<bool> {
        self.pieces.clear();
        self.tasks.clear();
        self.fit(whole, surface)?;
        while self.pieces.len() <= most.saturating_add(UNMERGED) {
            match self.tasks.pop() {
                None => break,
                Some(Task::Fit(piece)) => self.fit(piece, surface)?,
                Some(Task::Merge(corners, start)) => {
                    let parts = &self.pieces[start..];
                    if parts.len() <= geometry::MOST_PARTS && parts.iter().all(|part| part.1 == parts[0].1) {
                        self.pieces[start].0 = corners;
                        self.pieces.truncate(start + 1);
                    }
                }
            }
        }
        Ok(self.pieces.len() <= most)
    }

    /// The openings of a solid that the bound allows for.
    #[inline]
    fn most_opening(&self) -> f64 {
        (self.bound / HOLE_MARGIN).powi(2)
    }

    /// Gives the piece to an owner whose facets all of it is within the bound of, or leaves tasks that will.
    fn fit(&mut self, mut piece: Piece, surface: &Surface<'_>) -> Result<()> {
        // Beyond this, searching for a facet that faces the piece could only use up the budget.
        piece.needs_facing &= self.bound < self.workload.diameter;
        let (corners, most_opening) = (piece.corners, self.most_opening());
        let side = piece.needs_facing.then_some(Side { corners: &corners, most_opening });
        if surface.approach(&corners, &mut self.last, self.bound) && surface.faces(self.last, side) {
            return self.pieces.try_push((corners, surface.owner(self.last)));
        }
        let frame = Frame::new(corners, self.bound);
        let walked = frame.as_ref().and_then(|frame| frame.walk(surface, self.last));
        if let (Some(frame), Some(start)) = (&frame, walked) {
            self.last = start;
            if self.is_under_facets(corners, frame, surface, side) {
                return self.pieces.try_push((corners, surface.owner(self.last)));
            }
        }

        let mut search = self.search(geometry::centroid(corners), surface, self.last, ENOUGH);
        if search.steps > 0 && !surface.faces(search.nearest, side) {
            // Whichever raises the bound less: to reach a facet that faces the right side, or to allow for a hole.
            let hole_area = self.hole_area + geometry::area(corners);
            let with_hole = self.bound.max(self.workload.allowing_for(hole_area));
            // The group's other jobs are likely to find as many.
            let reach = with_hole.max(self.workload.allowing_for(hole_area * self.workload.jobs as f64));
            let mut facing = Search { squared: (reach / SLACK).powi(2), ..search };
            surface.search(&mut facing, side);
            search.steps = facing.steps;
            if surface.faces(facing.nearest, side) {
                search = facing;
            } else if search.steps > 0 {
                (self.bound, self.hole_area, piece.needs_facing) = (with_hole, hole_area, false);
            }
        }
        (self.last, self.steps) = (search.nearest, search.steps);
        if self.steps == 0 {
            (self.bound, self.steps) = (self.bound * 2.0, self.budget / REFILL);
            return self.tasks.try_push(Task::Fit(piece));
        }
        self.bound = self.bound.max(search.squared.sqrt() * SLACK);
        let untried = frame.filter(|_| walked != Some(self.last));
        if geometry::is_within(corners, surface.corners(self.last), self.bound)
            || untried.is_some_and(|frame| self.is_under_facets(corners, &frame, surface, side))
        {
            return self.pieces.try_push((corners, surface.owner(self.last)));
        }
        self.tasks.try_push(Task::Merge(corners, self.pieces.len()))?;
        let parts = geometry::cut(corners, surface.corners(self.last), self.bound / 4.0);
        self.tasks.try_extend(parts.into_iter().map(|corners| Task::Fit(Piece { corners, ..piece })))
    }

    /// Whether the last facet, and others of its owner's around it, lie over all of the piece and within the bound.
    /// If they are too high, the bound first rises to the true distance at the highest point.
    fn is_under_facets(
        &mut self,
        corners: Corners,
        frame: &Frame,
        surface: &Surface<'_>,
        side: Option<Side<'_>>,
    ) -> bool {
        let area = geometry::area(corners);
        let most = (area * STEPS_PER_SQUARE / self.bound.powi(2)).min(projection::MOST_FILLED as f64) as usize;
        let most = (LEAST_FILLED + most).min(self.fill_steps);
        if area > most as f64 * geometry::area(surface.corners(self.last)) {
            return false;
        }
        let (owner, allowed_height) = (surface.owner(self.last), self.bound * projection::HEIGHT);
        let allowed = |facet| surface.owner(facet) == owner && surface.faces(facet, side);
        let peak = self.flood.fill(frame, surface, self.last, (allowed_height, most), allowed);
        self.fill_steps = self.fill_steps.saturating_sub(self.flood.count());
        let Some(peak) = peak else { return false };
        if peak.height > allowed_height {
            let search = self.search(peak.point, surface, peak.facet, 1.0 / SLACK);
            self.steps = search.steps;
            if search.steps > 0 {
                self.bound = self.bound.max(search.squared.sqrt() * SLACK);
            }
        }
        peak.height <= self.bound * projection::HEIGHT
    }

    /// Searches for a facet that is within `enough` of the bound, or else the nearest.
    fn search(&self, point: DVec3, surface: &Surface<'_>, near: u32, enough: f64) -> Search {
        let mut search = Search {
            point,
            nearest: near,
            squared: geometry::distance_squared(point, surface.corners(near)),
            enough: (self.bound * enough).powi(2),
            steps: self.steps.saturating_sub(STEPS_PER_SEARCH),
        };
        surface.search(&mut search, None);
        search
    }
}
