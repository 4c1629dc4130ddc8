//! Keeps every layout of a scene up to date with its meshes, groups and group maps.

use super::{
    batches::Batches,
    details::{self, DetailSums},
    meshlets::{self, Buckets, MeshletLayout},
    placed::Placed,
    snapshot::Layouts,
    table::VACANT_BIN,
    tally::{Sign, Tally},
};
use crate::{
    error::Result,
    heap,
    ids::{GroupMapId, MeshId, Table},
    scene::{
        column::AnyColumn,
        groups::{GroupFlags, Groups, Mapping},
        meshes::Meshes,
        ranges::Ranges,
    },
};
use std::{collections::BTreeSet, sync::Arc};

/// Laying all bins out anew leaves no holes. It is done once one in so many has changed, when it costs little more.
const ANEW_RATIO: usize = 4;
/// A change also renews the slack of this many other bins.
const RESIZED_BINS: usize = 64;

#[derive(Debug, Default)]
pub(in crate::scene) struct LayoutKeeper {
    /// As of the last update.
    pub layouts: Arc<Layouts>,
    /// Something has changed that `Meshes` does not list.
    pub is_stale: bool,
    /// The next update starts from nothing.
    pub starts_anew: bool,
    /// Once true, it stays so. The GPU's rows are zero only at first.
    has_details: bool,
    state: State,
}

#[derive(Debug, Default)]
struct State {
    /// By bin.
    placed: Vec<Option<Placed>>,
    placed_count: usize,
    coarser_bins: Ranges,
    by_map: Vec<Batches>,
    sums: DetailSums,
    buckets: Buckets,
    /// The groups of the ordinary parts.
    groups: Tally,
    /// Those that are drawn front to back under any map.
    by_depth: BTreeSet<u32>,
}

/// All that a layout depends on besides the meshes.
#[derive(Clone, Copy)]
struct Settings<'a> {
    groups: &'a Groups,
    maps: &'a Table<Box<[u32]>>,
}

impl<'a> Settings<'a> {
    fn mapping(self, map: GroupMapId) -> Mapping<'a> {
        Mapping { groups: self.groups, map: self.maps.get(map.0).map_or(&[], |map| map) }
    }
}

impl LayoutKeeper {
    /// If it fails, the next one starts anew.
    pub fn update(&mut self, meshes: &mut Meshes, groups: &mut Groups, maps: &Table<Box<[u32]>>) -> Result<()> {
        if !(meshes.needs_layout() || self.is_stale || self.starts_anew) {
            return Ok(());
        }
        meshes.resize_bins(RESIZED_BINS + meshes.changed.len());
        let settings = Settings { groups, maps };
        let (changed, placed) = (meshes.changed.len(), self.state.placed_count);
        let is_anew = std::mem::replace(&mut self.starts_anew, true)
            || changed * ANEW_RATIO >= placed
            || self.state.is_regrouped(settings);
        // A list is sparse only after it has lost more entries than there are bins.
        if is_anew || self.change(meshes, settings, false).is_err() || self.state.by_map.iter().any(Batches::is_sparse)
        {
            meshes.resize_bins(usize::MAX);
            self.change(meshes, settings, true)?;
        }
        (self.is_stale, self.starts_anew) = (false, false);
        meshes.changed.clear();
        groups.changed.clear();
        Ok(())
    }

    fn change(&mut self, meshes: &Meshes, settings: Settings<'_>, is_anew: bool) -> Result<()> {
        let (version, state) = (self.layouts.version + 1, &mut self.state);
        let bins = if is_anew {
            *state = State::default();
            state.add_layouts(settings, version)?;
            heap::collect(0..meshes.bins.len() as u32)?
        } else {
            heap::collect(meshes.changed.iter())?
        };
        if is_anew || !settings.groups.changed.is_empty() {
            state.by_depth = settings.groups.ever_front_to_back(settings.maps.iter().map(|(_, map)| &map[..]));
        }
        bins.iter().for_each(|&bin| state.remove(bin, settings));
        heap::reserve(&mut state.placed, meshes.bins.len())?;
        state.placed.resize(meshes.bins.len(), None);
        if state.placed.len() <= state.placed.capacity() / 4 {
            heap::shrink(&mut state.placed);
        }
        bins.iter().for_each(|&bin| state.place(bin, meshes));

        let State { placed, by_map, by_depth, .. } = state;
        let new = bins.iter().filter_map(|&bin| placed.get(bin as usize)?.as_ref());
        let ends = [placed.len() as u32, state.coarser_bins.end()];
        for batches in &mut *by_map {
            batches.table.bins.resize(ends, VACANT_BIN)?;
            batches.add(new.clone(), settings.mapping(batches.map), by_depth, version)?;
        }
        let (details, rows) = (state.sums.details(), &mut by_map[0].table.details);
        self.has_details |= details.has_lods || details.streams_lods || details.leaves != 0;
        if self.has_details {
            // A mesh with neither LODs nor meshlets has a row of zeros in all that matters.
            rows.extend_to(ends)?;
            new.for_each(|placed| details::write_rows(placed, rows));
        }
        self.layouts = Arc::new(Layouts { version, details, bins: ends, ..state.snapshot(settings)? });
        Ok(())
    }

    pub fn layout_count(&self) -> usize {
        self.state.by_map.len()
    }

    /// Those of each layout's table in turn.
    pub fn columns(&mut self) -> impl Iterator<Item = &mut dyn AnyColumn> {
        self.state.by_map.iter_mut().flat_map(|batches| batches.table.columns())
    }
}

impl State {
    fn add_layouts(&mut self, Settings { groups, maps }: Settings<'_>, version: u64) -> Result<()> {
        for is_back_to_front in [false, true].into_iter().filter(|&it| !it || groups.any(GroupFlags::BACK_TO_FRONT)) {
            for map in std::iter::once(0).chain(maps.iter().map(|(id, _)| id)) {
                heap::push(&mut self.by_map, Batches::new(GroupMapId(map), is_back_to_front, version))?;
            }
        }
        Ok(())
    }

    /// Whether new flags of groups move any batch, or need other layouts.
    fn is_regrouped(&self, Settings { groups, maps }: Settings<'_>) -> bool {
        let mapped = |group: u32| maps.iter().filter_map(move |(_, map)| map.get(group as usize).copied());
        !groups.changed.is_empty()
            && (self.by_map.iter().any(|it| it.is_back_to_front) != groups.any(GroupFlags::BACK_TO_FRONT)
                || self.groups.values().any(|used| mapped(used).chain([used]).any(|it| groups.changed.contains(&it))))
    }

    fn count(&mut self, placed: &Placed, sign: Sign) {
        sign.apply(&mut self.placed_count, 1);
        self.sums.count(placed, sign);
        self.buckets.count(placed, sign);
        for (.., level) in placed.levels() {
            placed.ordinary_parts(level).for_each(|(_, part)| self.groups.count(part.group, sign));
        }
    }

    fn remove(&mut self, bin: u32, settings: Settings<'_>) {
        let Some(old) = self.placed.get_mut(bin as usize).and_then(Option::take) else { return };
        self.by_map.iter_mut().for_each(|batches| batches.remove(&old, settings.mapping(batches.map)));
        self.coarser_bins.release(old.coarser_bins());
        self.count(&old, Sign::Minus);
    }

    fn place(&mut self, bin: u32, meshes: &Meshes) {
        let capacity = meshes.bins.get(bin as usize).map_or(0, |bin| bin.capacity);
        let Some((id, mesh)) = meshes.table.at(bin / 2).filter(|_| capacity != 0) else { return };
        let first_coarser = self.coarser_bins.find_room(mesh.levels.len() as u32 - 1);
        let placed = Placed { id: MeshId(id), mesh: mesh.clone(), bin, first_coarser, capacity };
        if !placed.coarser_bins().is_empty() {
            self.coarser_bins.take(placed.coarser_bins());
        }
        self.count(&placed, Sign::Plus);
        self.placed[bin as usize] = Some(placed);
    }

    /// Also writes the rows that go by group.
    fn snapshot(&mut self, settings: Settings<'_>) -> Result<Layouts> {
        let (mut by_map, mut all_rows) = (Vec::new(), Vec::new());
        for batches in &self.by_map {
            let (mut layout, mut rows) = batches.snapshot()?;
            if !layout.is_back_to_front {
                layout.meshlets = MeshletLayout::new(&self.buckets, settings.mapping(layout.map))?;
            }
            let MeshletLayout { buckets, ranges, .. } = &layout.meshlets;
            (layout.bucket_rows, layout.meshlet_range_rows) = (rows.len() as u32, (rows.len() + buckets.len()) as u32);
            rows.try_reserve(buckets.len() + ranges.len())?;
            rows.extend_from_slice(bytemuck::cast_slice(buckets));
            rows.extend(ranges.iter().map(|range| bytemuck::cast::<_, [u32; 4]>(range.row)));
            heap::push(&mut by_map, layout)?;
            heap::push(&mut all_rows, rows)?;
        }
        let with_meshlets = by_map.iter().filter(|it| !it.is_back_to_front).map(|it| &it.meshlets);
        let of_groups = meshlets::group_rows(settings.groups, with_meshlets)?;
        let group_rows = (!of_groups.is_empty()).then_some(all_rows[0].len() as u32);
        all_rows[0].try_reserve(2 * of_groups.len())?;
        all_rows[0].extend_from_slice(bytemuck::cast_slice(&of_groups));
        self.by_map.iter_mut().zip(all_rows).try_for_each(|(batches, rows)| batches.table.set_groups(&rows))?;
        Ok(Layouts { version: 0, by_map, details: Default::default(), bins: [0; 2], group_rows })
    }
}
