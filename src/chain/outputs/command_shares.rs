//! Lets the draw ranges of the meshlet commands form follow what recent frames needed.
//!
//! A counted draw takes its offset from the CPU, so the host and the kernels must agree on the ranges before a frame
//! is culled. The host may ask with any buffers, so all outputs of one group map and size have the same ranges. It may
//! also keep an answer for many frames, so ranges move only for a host that is seen to ask in every frame, and only
//! at a frame's first question or cull.

use super::sharing::{self, Demand};
use crate::{
    error::Result,
    heap::{collect, push},
    ids::GroupMapId,
    scene::{Layout, MAX_ENTRIES, MeshletRange, Summary},
};
use std::sync::Arc;

/// Past this many sizes, the one that was used longest ago is forgotten, and starts again from equal shares.
const MAX_SIZES: usize = 64;
/// A peak loses this part of itself in each frame.
const FADE: u32 = 32;
/// A range asks for more once it has less than this part of its demand to spare.
const SPARE: u32 = 4;
/// A host that has asked after its cull in this many frames on end is taken to do so in every frame.
const STEADY_FRAMES: u32 = 4;

/// The ranges of an output in one frame.
#[derive(Clone, Debug)]
pub struct Shares {
    /// The first command of each, and the end of the last.
    pub starts: Arc<Vec<u32>>,
    /// For one layout, it differs whenever those do.
    pub version: u32,
    pub follow_demand: bool,
}

/// What the host did with the outputs of one size in one frame.
#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    frame: u64,
    asked: bool,
    /// In how many frames on end, up to this one, it asked after the cull.
    asks_after_cull: u32,
    /// The scene's version, if it culled.
    culled: Option<u64>,
    had_commit: bool,
    is_stable: bool,
}

#[derive(Debug, Default)]
struct Division {
    map: GroupMapId,
    room: u32,
    now: Usage,
    /// In the last frame before that in which it culled.
    last: Usage,
    demands: Vec<Demand>,
    demand_frame: u64,
    /// The demands that the ranges go by, and the version of those ranges. It is empty for equal shares.
    adopted: Vec<Demand>,
    version: u32,
    starts: Arc<Vec<u32>>,
    /// The layout that those are for, or zero.
    layout_version: u64,
}

/// Those of one scene.
#[derive(Debug, Default)]
pub struct CommandShares {
    divisions: Vec<Division>,
}

impl CommandShares {
    /// Answers the host. `frame` is the open one, if any.
    pub fn for_host(&mut self, summary: &Summary, map: usize, room: u32, frame: Option<u64>) -> Result<Shares> {
        let at = self.find(summary, map, room)?;
        let Some(frame) = frame else { return Ok(self.divisions[at].shares()) };
        self.inherit(at)?;
        let division = &mut self.divisions[at];
        if division.turn_to(frame) && division.last.asked {
            division.adapt(&summary.layouts.by_map[map].meshlets.ranges)?;
        }
        division.now.asked = true;
        if division.now.culled.is_some() {
            division.now.asks_after_cull = division.last.asks_after_cull.saturating_add(1);
        }
        Ok(division.shares())
    }

    pub fn for_cull(
        &mut self,
        summary: &Summary,
        map: usize,
        room: u32,
        frame: u64,
        is_stable: bool,
    ) -> Result<Shares> {
        let at = self.find(summary, map, room)?;
        let division = &mut self.divisions[at];
        let is_first = division.turn_to(frame);
        let had_commit = division.last.culled != Some(summary.version);
        // A host that asked after a commit may ask only then.
        if is_first && division.last.asks_after_cull >= STEADY_FRAMES && (had_commit || !division.last.had_commit) {
            division.adapt(&summary.layouts.by_map[map].meshlets.ranges)?;
        }
        let is_stable = is_stable || division.now.is_stable;
        division.now = Usage { culled: Some(summary.version), had_commit, is_stable, ..division.now };
        Ok(division.shares())
    }

    /// Takes in what one output's ranges needed. Returns the room that recent frames of all such outputs call for.
    pub fn record(&mut self, layout: &Layout, room: u32, frame: u64, visible: &[u32]) -> Option<u64> {
        let division = self.divisions.iter_mut().find(|it| (it.map, it.room) == (layout.map, room))?;
        let ranges = &layout.meshlets.ranges;
        if !division.demands.iter().map(|it| it.key).eq(ranges.iter().map(|it| (it.group, it.mirrored))) {
            division.demands = collect(ranges.iter().map(|range| Demand::find(&division.demands, range))).ok()?;
        }
        let is_new = std::mem::replace(&mut division.demand_frame, frame) != frame;
        for (demand, &count) in division.demands.iter_mut().zip(visible) {
            if is_new {
                (demand.latest, demand.peak) = (0, demand.peak - demand.peak.div_ceil(FADE));
            }
            (demand.latest, demand.peak) = (demand.latest.max(count), demand.peak.max(count));
        }
        Some(sharing::room_for(ranges, division.demands.iter().map(|it| it.peak)))
    }

    /// The place of that size, with starts that fit the layout.
    fn find(&mut self, summary: &Summary, map: usize, room: u32) -> Result<usize> {
        let (layout, version) = (&summary.layouts.by_map[map], summary.layouts.version);
        let found = self.divisions.iter().position(|it| (it.map, it.room) == (layout.map, room));
        if found.is_none() {
            self.forget_oldest();
            push(&mut self.divisions, Division { map: layout.map, room, version: room, ..Division::default() })?;
        }
        let at = found.unwrap_or(self.divisions.len() - 1);
        let division = &mut self.divisions[at];
        if division.layout_version != version {
            division.starts = Arc::new(sharing::starts(&layout.meshlets.ranges, room, &division.adopted)?);
            division.layout_version = version;
        }
        Ok(at)
    }

    /// Never one that the newest frame has culled with, or been told of, after its ranges had moved.
    fn forget_oldest(&mut self) {
        let newest = self.divisions.iter().map(|it| it.now.frame).max();
        let all =
            self.divisions.iter().enumerate().filter(|(_, it)| it.adopted.is_empty() || Some(it.now.frame) != newest);
        if let Some((at, _)) = all.min_by_key(|(_, it)| it.now.frame).filter(|_| self.divisions.len() >= MAX_SIZES) {
            self.divisions.swap_remove(at);
        }
    }

    /// A host that grows its buffers does not start again from equal shares.
    fn inherit(&mut self, at: usize) -> Result<()> {
        let heir = &self.divisions[at];
        let others = self.divisions.iter().filter(|it| it.map == heir.map && it.follows_demand());
        if let Some(other) = others.max_by_key(|it| it.now.frame).filter(|_| heir.now.frame == 0) {
            self.divisions[at].demands = collect(other.demands.iter().copied())?;
            self.divisions[at].last.asked = true;
        }
        Ok(())
    }
}

impl Division {
    /// Says whether this is the frame's first use.
    fn turn_to(&mut self, frame: u64) -> bool {
        let is_first = self.now.frame != frame;
        if is_first {
            let before = std::mem::replace(&mut self.now, Usage { frame, ..Usage::default() });
            self.last = if before.culled.is_some() { before } else { self.last };
        }
        is_first
    }

    fn follows_demand(&self) -> bool {
        self.last.asked && (self.now.asked || self.last.asks_after_cull >= STEADY_FRAMES) && !self.now.is_stable
    }

    fn shares(&self) -> Shares {
        Shares { starts: self.starts.clone(), version: self.version, follow_demand: self.follows_demand() }
    }

    /// Moves the ranges if that helps one which is full or nearly so. Under stable order, what is drawn must not depend
    /// on when the counts came back.
    fn adapt(&mut self, ranges: &[MeshletRange]) -> Result<()> {
        if self.last.is_stable {
            if !self.adopted.is_empty() {
                self.starts = Arc::new(sharing::starts(ranges, self.room, &[])?);
                (self.adopted, self.version) = (Vec::new(), self.room);
            }
            return Ok(());
        }
        let size = |starts: &[u32], at: usize| starts[at + 1] - starts[at];
        let tight = (0..ranges.len()).filter_map(|at| {
            let (needed, has) = (Demand::find(&self.demands, &ranges[at]).latest, size(&self.starts, at));
            // One that holds its commands is not worth moving them all for a few more.
            let least_gain = if needed > has { 1 } else { has / (2 * SPARE) + 1 };
            (needed.saturating_add(needed / SPARE).min(ranges[at].row.size) > has).then_some((at, has + least_gain))
        });
        if tight.clone().next().is_some() {
            let starts = sharing::starts(ranges, self.room, &self.demands)?;
            if tight.into_iter().any(|(at, wanted)| size(&starts, at) >= wanted) {
                self.adopted = collect(self.demands.iter().copied())?;
                // Equal shares have their room as their version, and no room is as large as this.
                self.version = (2 * MAX_ENTRIES) as u32 | (self.room.wrapping_mul(0x9e37_79b1) ^ self.now.frame as u32);
                self.starts = Arc::new(starts);
            }
        }
        Ok(())
    }
}
