//! Creating, patching and destroying instances. Every call checks all its input before it changes anything.

use super::{
    capacity::Capacity,
    column::{AnyColumn, Column},
    dirty::DirtySet,
    field::{Field, Options},
    instance_data::{FLAG_SHIFT, InstanceData, InstanceFlags, Selection, check},
    meshes::Meshes,
    ranges::Ranges,
    slots::Slots,
    sources::{PlacedSource, Source, Sources},
    transform,
    vacated::Gaps,
};
use crate::{
    error::{Result, ensure, error},
    gpu::{self, SLOT_BIN, SLOT_LIVE, SLOT_OWN_BOUNDS, SLOT_SOURCED},
    ids::{self, InstanceId, MeshId},
};
use std::ops::Range;

/// The places of [`Field::OPTIONAL`] among the columns.
const OPTIONAL: Range<usize> = Field::UserValue as usize..Field::Motion as usize;

#[derive(Debug, Default)]
pub(super) struct Instances {
    pub slots: Slots,
    pub transforms: Column<{ Field::Transform.width() }>,
    pub infos: Column<{ Field::Info.width() }>,
    user_values: Column<{ Field::UserValue.width() }>,
    pub low_translations: Column<{ Field::LowTranslation.width() }>,
    pub own_bounds: Column<{ Field::OwnBounds.width() }>,
    distances: Column<{ Field::Distances.width() }>,
    distance_origins: Column<{ Field::DistanceOrigin.width() }>,
    vertex_offsets: Column<{ Field::VertexOffset.width() }>,
    motions: Column<{ Field::Motion.width() }>,
    pub sources: Sources,
    /// Slots that may have left their cells.
    pub to_reassign: DirtySet,
    /// Under this, the GPU may not hold what the columns do for a free slot.
    trimmed_end: u32,
}

impl Instances {
    /// In the order of [`Field::ALL`].
    pub fn columns(&mut self) -> [&mut dyn AnyColumn; Field::Mesh as usize] {
        [
            &mut self.transforms,
            &mut self.infos,
            &mut self.user_values,
            &mut self.low_translations,
            &mut self.own_bounds,
            &mut self.distances,
            &mut self.distance_origins,
            &mut self.vertex_offsets,
            &mut self.motions,
        ]
    }

    pub fn options(&mut self) -> Options {
        let columns = self.columns();
        Options(std::array::from_fn(|at| columns[OPTIONAL.start + at].count() != 0))
    }

    pub fn create(
        &mut self,
        meshes: &mut Meshes,
        count: u32,
        data: &InstanceData<'_>,
        most: &Capacity,
    ) -> Result<InstanceId> {
        ensure!(count != 0, InvalidArgument, "count is 0; at least one instance must be created");
        let slots = self.slots.find_room(count, most.instances)?;
        let mesh_ids =
            data.meshes.ok_or_else(|| error!(InvalidArgument, "meshes is missing; an instance needs one"))?;
        check(data, count as usize, meshes)?;
        self.extend_to(slots.end, data.options(), most)?;

        let unknown = slots.start..slots.end.min(self.trimmed_end);
        self.columns()[OPTIONAL].iter_mut().for_each(|column| column.resend(unknown.clone()));
        self.motions.resend(slots.clone());

        let first = self.slots.take(slots);
        let selection = Selection::Range(first, count);
        for (index, slot) in selection.slots() {
            let rows = data.transforms.map_or(transform::IDENTITY, |transforms| transforms.get(index));
            let bin =
                bin_of(mesh_ids.get(index)) | u32::from(transform::is_mirrored(&rows, transform::scale_of(&rows)));
            meshes.enter(bin);
            self.transforms.set(slot, bytemuck::cast(rows));
            self.infos.set(slot, [SLOT_LIVE | bin, 1]);
            self.user_values.update(slot, [0]);
            self.low_translations.update(slot, [0; 3]);
            self.distances.update(slot, [0; 2]);
            self.distance_origins.update(slot, [0; 6]);
            self.vertex_offsets.update(slot, [0]);
        }
        self.apply(meshes, &selection, &InstanceData { meshes: None, transforms: None, ..*data });
        Ok(first)
    }

    /// All that can fail in a patch. [`Instances::apply`] does the rest.
    pub fn check_patch(
        &mut self,
        meshes: &Meshes,
        selection: &Selection<'_>,
        data: &InstanceData<'_>,
        most: &Capacity,
    ) -> Result<()> {
        self.check_ids(selection)?;
        check(data, selection.len(), meshes)?;
        if selection.len() != 0 {
            self.extend_to(0, data.options(), most)?;
        }
        Ok(())
    }

    pub fn set_source(
        &mut self,
        meshes: &mut Meshes,
        (first, count): (InstanceId, u32),
        source: Option<&Source>,
        most: &Capacity,
    ) -> Result<()> {
        let new = source.map(|source| PlacedSource::new(first, count, source)).transpose()?;
        let (has_bounds, old) = (new.as_ref().is_some_and(PlacedSource::has_bounds), self.sources.find(first, count));
        let had_bounds = old.map(PlacedSource::has_bounds);
        if had_bounds.is_none() {
            self.check_ids(&Selection::Range(first, count))?;
        }
        if count == 0 {
            return Ok(());
        }
        let (slots, flag) = (first.slot()..first.slot() + count, if new.is_some() { SLOT_SOURCED } else { 0 });
        let mut options = Options::default();
        options.0[Field::OwnBounds as usize - OPTIONAL.start] = has_bounds;
        self.reserve(0, options, most)?;
        match new {
            Some(new) if had_bounds.is_some() => self.sources.renew(new),
            new => self.sources.place(slots.clone(), new, &self.infos)?,
        }
        if flag != 0 && had_bounds == Some(has_bounds) {
            return Ok(());
        }
        self.extend_to(0, options, most)?;
        for slot in slots.start..slots.end.min(self.infos.len()) {
            if self.infos.get(slot)[0] & SLOT_SOURCED != 0 {
                self.forget_source(slot..slot + 1, flag == 0);
            } else if had_bounds.is_some() {
                continue;
            }
            self.set_bin(meshes, slot, SLOT_SOURCED, flag);
        }
        Ok(())
    }

    /// A source has written over the GPU's copy of these slots. With `is_last`, no other will.
    fn forget_source(&mut self, slots: Range<u32>, is_last: bool) {
        self.infos.resend(slots.clone());
        self.own_bounds.resend(slots.clone());
        if is_last {
            self.transforms.resend(slots.clone());
            self.motions.resend(slots.clone());
            self.low_translations.resend(slots);
        }
    }

    /// The ids have been checked.
    pub fn destroy(&mut self, meshes: &mut Meshes, selection: &Selection<'_>) -> Result<()> {
        match *selection {
            Selection::Range(_, 0) => {}
            Selection::Range(first, count) => self.release(meshes, first.slot()..first.slot() + count),
            Selection::List(..) => self.destroy_list(meshes, selection)?,
        }
        Ok(())
    }

    /// A host may be doing this for lack of memory, so the runs are found by marking slots, and not by sorting a copy.
    fn destroy_list(&mut self, meshes: &mut Meshes, list: &Selection<'_>) -> Result<()> {
        let marked = (0..list.len()).take_while(|&index| self.slots.set_leaving(list.id(index), true)).count();
        let checked = if marked < list.len() {
            let first = (0..marked).take_while(|&index| list.id(index) != list.id(marked)).count();
            Err(error!(InvalidArgument, "ids[{marked}] repeats ids[{first}]; an instance is destroyed once"))
        } else {
            Ranges::check_room(list.slots().filter(|&(_, slot)| self.slots.stays(slot.wrapping_sub(1))).count())
        };
        checked.inspect_err(|_| (0..marked).for_each(|index| _ = self.slots.set_leaving(list.id(index), false)))?;
        for (_, slot) in list.slots() {
            let is_leaving = |&slot: &u32| !self.slots.stays(slot) && self.infos.get(slot)[0] & SLOT_LIVE != 0;
            if let Some(last) = (slot..self.slots.end()).take_while(is_leaving).last() {
                let first = (0..slot).rev().take_while(is_leaving).last().unwrap_or(slot);
                self.release(meshes, first..last + 1);
            }
        }
        Ok(())
    }

    fn release(&mut self, meshes: &mut Meshes, slots: Range<u32>) {
        self.slots.release(slots.clone());
        for slot in slots {
            let [info, _] = self.infos.get(slot);
            if info & SLOT_SOURCED != 0 {
                self.sources.leave(slot);
                self.trimmed_end = self.trimmed_end.max(slot + 1);
            }
            meshes.leave(info);
            self.infos.set(slot, [0; 2]);
        }
    }

    /// Gives up the changes of the free slots in `gaps`, and the memory of those at the end.
    pub fn trim(&mut self, gaps: &Gaps) {
        // A column with no values would count as unused.
        let end = self.slots.end().max(1);
        self.trimmed_end = self.trimmed_end.max(self.infos.len());
        for column in self.columns() {
            column.forget_changes(gaps);
            column.truncate(end);
        }
        self.to_reassign.remove(gaps);
        self.to_reassign.truncate(end);
        self.slots.trim();
    }

    /// Allocates for slots up to `end`, in the columns that are in use or in `more`. Returns how long each is to be.
    pub fn reserve(&mut self, end: u32, more: Options, most: &Capacity) -> Result<[u32; Field::Mesh as usize]> {
        let (end, options) = (end.max(self.infos.len()), self.options().or(more));
        most.check_slots(end, options)?;
        let mut ends = [end; _];
        ends[OPTIONAL].iter_mut().zip(options.0).for_each(|(end, is_used)| *end *= u32::from(is_used));
        self.columns().into_iter().zip(ends).try_for_each(|(column, end)| column.reserve(end))?;
        self.to_reassign.grow(end as usize)?;
        self.slots.reserve(end)?;
        Ok(ends)
    }

    #[inline]
    fn extend_to(&mut self, end: u32, more: Options, most: &Capacity) -> Result<()> {
        if end > self.infos.len() || (more != Options::default() && self.options().or(more) != self.options()) {
            let ends = self.reserve(end, more, most)?;
            self.columns().into_iter().zip(ends).for_each(|(column, end)| column.extend_to(end));
        }
        Ok(())
    }

    pub fn check_ids(&self, selection: &Selection<'_>) -> Result<()> {
        if matches!(*selection, Selection::Range(first, count) if self.slots.holds_range(first, count)) {
            return Ok(());
        }
        if let Selection::List(ids, count) = selection {
            let limit = crate::limits::MAX_INSTANCES;
            ensure!(*count <= limit, Limit, "count is {count}; a list holds at most {limit} ids");
            ids.check("ids", *count as usize)?;
        }
        let Some(index) = (0..selection.len()).find(|&index| !self.slots.holds(selection.id(index))) else {
            return Ok(());
        };
        let unknown = ids::unknown(selection.id(index).0, "instance");
        Err(match selection {
            Selection::List(..) => unknown.about(format_args!("ids[{index}]")),
            Selection::Range(..) if index == 0 => unknown.about("first"),
            Selection::Range(_, count) => error!(
                InvalidId,
                "count is {count}, but first + {index} was destroyed or not created together with first (a list of \
                 ids can name any instances)"
            ),
        })
    }

    /// Sets a field at a time, which keeps each loop tight.
    pub fn apply(&mut self, meshes: &mut Meshes, selection: &Selection<'_>, data: &InstanceData<'_>) {
        if selection.len() == 0 {
            return;
        }
        if let Some(ids) = data.meshes {
            for (index, slot) in selection.slots() {
                self.set_bin(meshes, slot, SLOT_BIN & !1, bin_of(ids.get(index)));
            }
        }
        self.move_instances(meshes, selection, data);
        if let Some(layers) = data.layers {
            for (index, slot) in selection.slots() {
                self.infos.update(slot, [self.infos.get(slot)[0], layers.get(index)]);
            }
        }
        if let Some(flags) = data.flags {
            for (index, slot) in selection.slots() {
                self.set_bits(slot, InstanceFlags::all().bits() << FLAG_SHIFT, flags.get(index).bits() << FLAG_SHIFT);
            }
        }
        if let Some(values) = data.user_values {
            for (index, slot) in selection.slots() {
                self.user_values.update(slot, [values.get(index) ^ slot]);
            }
        }
        if let Some(bounds) = data.bounds {
            for (index, slot) in selection.slots() {
                let gpu::MeshRecord { center: [x, y, z], extents: [a, b, c], radius, .. } =
                    bounds.get(index).to_record(0.0);
                self.own_bounds.update(slot, bytemuck::cast([x, y, z, a, b, c, radius]));
                self.set_bits(slot, SLOT_OWN_BOUNDS, SLOT_OWN_BOUNDS);
                self.to_reassign.insert(slot);
            }
        }
        if let Some(distances) = data.distances {
            selection
                .slots()
                .for_each(|(index, slot)| self.distances.update(slot, bytemuck::cast(distances.get(index))));
        }
        if data.clear_bounds {
            selection.slots().for_each(|(_, slot)| self.set_bits(slot, SLOT_OWN_BOUNDS, 0));
        }
        if let Some(origins) = data.distance_origins {
            for (index, slot) in selection.slots() {
                let [[x, y, z], [a, b, c]] = transform::split(origins.get(index)).map(|it| it.map(f32::to_bits));
                self.distance_origins.update(slot, [!x, !y, !z, a, b, c]);
            }
        }
        if data.clear_distance_origin {
            selection.slots().for_each(|(_, slot)| self.distance_origins.update(slot, [0; 6]));
        }
        if let Some(offsets) = data.vertex_offsets {
            for (index, slot) in selection.slots() {
                self.vertex_offsets.update(slot, [offsets.get(index).cast_unsigned()]);
            }
        }
        if data.clear_motion {
            selection.slots().for_each(|(_, slot)| self.motions.set(slot, []));
        }
    }

    pub(super) fn set_bin(&mut self, meshes: &mut Meshes, slot: u32, mask: u32, bits: u32) {
        let [info, _] = self.infos.get(slot);
        if info & mask != bits {
            meshes.leave(info);
            meshes.enter(info & !mask | bits);
            self.set_bits(slot, mask, bits);
        }
    }

    fn set_bits(&mut self, slot: u32, mask: u32, bits: u32) {
        let [info, layers] = self.infos.get(slot);
        self.infos.update(slot, [info & !mask | bits, layers]);
    }
}

fn bin_of(mesh: MeshId) -> u32 {
    2 * ids::unpack(mesh.0).0
}
