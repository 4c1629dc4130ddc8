//! Creating, patching and destroying instances. Every call checks all its input before it changes anything.

use super::{
    Bounds, Field, Transforms, check_each, column::Column, dirty::DirtySet, meshes::Meshes, ranges::Ranges,
    slots::Slots, transform, vacated::Gaps,
};
use crate::{
    Strided,
    error::{Result, ensure, error},
    gpu::{self, SLOT_BIN, SLOT_LIVE, SLOT_OWN_BOUNDS},
    ids::{self, InstanceId, MeshId},
};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

bitflags::bitflags! {
    /// How an instance is culled. The default takes every test.
    #[repr(transparent)]
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
    pub struct InstanceFlags: u32 {
        /// Not drawn in any view.
        const HIDDEN = 1;
        /// Skips the frustum test.
        const NO_FRUSTUM = 2;
        /// Skips the size test.
        const NO_SIZE = 4;
        /// Skips the occlusion test.
        const NO_OCCLUSION = 8;
        /// Skips the cone test of its meshlets.
        const NO_CONE = 16;
        /// Not drawn in shadow views.
        const NO_SHADOWS = 32;
        /// Drawn only in shadow views.
        const SHADOWS_ONLY = 64;
        /// Drawn wherever its layers are, whatever its bounds.
        const NEVER_CULL = 2 | 4 | 8 | 16;
    }
}

const FLAG_SHIFT: u32 = gpu::SLOT_HIDDEN.trailing_zeros();
const _: () = assert!(
    InstanceFlags::NO_FRUSTUM.bits() << FLAG_SHIFT == gpu::SLOT_NO_FRUSTUM
        && InstanceFlags::NO_SIZE.bits() << FLAG_SHIFT == gpu::SLOT_NO_SIZE
        && InstanceFlags::NO_OCCLUSION.bits() << FLAG_SHIFT == gpu::SLOT_NO_OCCLUSION
        && InstanceFlags::NO_CONE.bits() << FLAG_SHIFT == gpu::SLOT_NO_CONE
        && InstanceFlags::NO_SHADOWS.bits() << FLAG_SHIFT == gpu::SLOT_NO_SHADOWS
        && InstanceFlags::SHADOWS_ONLY.bits() << FLAG_SHIFT == gpu::SLOT_SHADOWS_ONLY
);

/// Values for some instances, one of each array an instance. An array that is left out changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct InstanceData<'a> {
    /// A new instance needs a mesh.
    pub meshes: Option<Strided<'a, MeshId>>,
    /// The identity at first.
    pub transforms: Option<Transforms<'a>>,
    /// Replace the translations of the transforms, keeping about 48 bits.
    pub translations: Option<Strided<'a, [f64; 3]>>,
    /// A bit for each layer that the instance is on; 1 at first.
    pub layers: Option<Strided<'a, u32>>,
    /// None at first.
    pub flags: Option<Strided<'a, InstanceFlags>>,
    /// What the output lists hold for the instance; its slot at first.
    pub user_values: Option<Strided<'a, u32>>,
    /// Replace the mesh's bounds and margin, as skinning needs.
    pub bounds: Option<Strided<'a, Bounds>>,
    /// Go back to the mesh's bounds.
    pub clear_bounds: bool,
    /// It is drawn while its origin is at least the first distance from the eye, and less than the second. A second of
    /// zero is no limit. Both are zero at first.
    pub distances: Option<Strided<'a, [f32; 2]>>,
    #[doc(hidden)]
    pub growing: crate::Growing,
}

/// Which instances a call is about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Selection<'a> {
    /// Consecutive instances of those that one call created: the first, and how many.
    Range(InstanceId, u32),
    /// Any instances, and how many.
    List(Strided<'a, InstanceId>, u32),
}

impl From<InstanceId> for Selection<'_> {
    fn from(id: InstanceId) -> Self {
        Self::Range(id, 1)
    }
}

impl<'a> From<&'a [InstanceId]> for Selection<'a> {
    fn from(ids: &'a [InstanceId]) -> Self {
        Self::List(ids.into(), ids.len().try_into().unwrap_or(u32::MAX))
    }
}

impl Selection<'_> {
    pub(super) fn len(&self) -> usize {
        let (Self::Range(_, count) | Self::List(_, count)) = self;
        *count as usize
    }

    #[inline]
    pub(super) fn id(&self, index: usize) -> InstanceId {
        match self {
            Self::Range(first, _) => first.nth(index as u32),
            Self::List(ids, _) => ids.get(index),
        }
    }

    #[inline]
    pub(super) fn slots(&self) -> impl Iterator<Item = (usize, u32)> {
        (0..self.len()).map(|index| (index, self.id(index).slot()))
    }
}

#[derive(Debug, Default)]
pub(super) struct Instances {
    pub slots: Slots,
    pub transforms: Column<{ Field::Transform.width() }>,
    pub infos: Column<{ Field::Info.width() }>,
    pub user_values: Column<{ Field::UserValue.width() }>,
    pub low_translations: Column<{ Field::LowTranslation.width() }>,
    pub own_bounds: Column<{ Field::OwnBounds.width() }>,
    pub distances: Column<{ Field::Distances.width() }>,
    /// Slots that may have left their cells.
    pub to_reassign: DirtySet,
    /// Under this, the GPU may not hold what the columns do for a free slot.
    trimmed_end: u32,
}

impl Instances {
    pub fn create(
        &mut self,
        meshes: &mut Meshes,
        count: u32,
        data: &InstanceData<'_>,
        limit: u32,
    ) -> Result<InstanceId> {
        ensure!(count != 0, InvalidArgument, "count is 0; at least one instance must be created");
        let slots = self.slots.find_room(count, limit)?;
        let mesh_ids =
            data.meshes.ok_or_else(|| error!(InvalidArgument, "meshes is missing; an instance needs one"))?;
        check(data, count as usize, meshes)?;
        self.reserve(slots.end, data)?;
        self.extend_to(slots.end, data);

        let unknown = slots.start..slots.end.min(self.trimmed_end);
        self.user_values.resend(unknown.clone());
        self.low_translations.resend(unknown.clone());
        self.own_bounds.resend(unknown.clone());
        self.distances.resend(unknown);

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
        }
        self.apply(meshes, &selection, &InstanceData { meshes: None, transforms: None, ..*data });
        Ok(first)
    }

    pub fn patch(&mut self, meshes: &mut Meshes, selection: &Selection<'_>, data: &InstanceData<'_>) -> Result<()> {
        self.check_ids(selection)?;
        check(data, selection.len(), meshes)?;
        if selection.len() != 0 {
            self.reserve(0, data)?;
            self.extend_to(0, data);
            self.apply(meshes, selection, data);
        }
        Ok(())
    }

    pub fn destroy(&mut self, meshes: &mut Meshes, selection: &Selection<'_>) -> Result<()> {
        self.check_ids(selection)?;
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
            meshes.leave(self.infos.get(slot)[0] & SLOT_BIN);
            self.infos.set(slot, [0; 2]);
        }
    }

    /// Gives up the changes of the free slots in `gaps`, and the memory of those at the end.
    pub fn trim(&mut self, gaps: &Gaps) {
        // A column with no values would count as unused.
        let end = self.slots.end().max(1);
        self.trimmed_end = self.trimmed_end.max(self.infos.len());
        self.transforms.trim(gaps, end);
        self.infos.trim(gaps, end);
        self.user_values.trim(gaps, end);
        self.low_translations.trim(gaps, end);
        self.own_bounds.trim(gaps, end);
        self.distances.trim(gaps, end);
        self.to_reassign.remove(gaps);
        self.slots.trim();
    }

    /// Allocates for slots up to `end`, in the columns that are in use or that `data` sets.
    pub fn reserve(&mut self, end: u32, data: &InstanceData<'_>) -> Result<()> {
        let end = end.max(self.infos.len());
        let [user_values, low_translations, own_bounds, distances] = self.optional_ends(end, data);
        self.transforms.reserve(end)?;
        self.infos.reserve(end)?;
        self.user_values.reserve(user_values)?;
        self.low_translations.reserve(low_translations)?;
        self.own_bounds.reserve(own_bounds)?;
        self.distances.reserve(distances)?;
        self.to_reassign.grow(end as usize)?;
        self.slots.reserve(end)
    }

    fn extend_to(&mut self, end: u32, data: &InstanceData<'_>) {
        let end = end.max(self.infos.len());
        let [user_values, low_translations, own_bounds, distances] = self.optional_ends(end, data);
        self.transforms.extend_to(end);
        self.infos.extend_to(end);
        self.user_values.extend_to(user_values);
        self.low_translations.extend_to(low_translations);
        self.own_bounds.extend_to(own_bounds);
        self.distances.extend_to(distances);
    }

    fn optional_ends(&self, end: u32, data: &InstanceData<'_>) -> [u32; Field::OPTIONAL.len()] {
        [
            self.user_values.is_used() || data.user_values.is_some(),
            self.low_translations.is_used() || data.translations.is_some(),
            self.own_bounds.is_used() || data.bounds.is_some(),
            self.distances.is_used() || data.distances.is_some(),
        ]
        .map(|used| if used { end } else { 0 })
    }

    fn check_ids(&self, selection: &Selection<'_>) -> Result<()> {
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
    fn apply(&mut self, meshes: &mut Meshes, selection: &Selection<'_>, data: &InstanceData<'_>) {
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
    }

    pub(super) fn set_bin(&mut self, meshes: &mut Meshes, slot: u32, mask: u32, bits: u32) {
        let bin = self.infos.get(slot)[0] & SLOT_BIN;
        if bin & mask != bits {
            meshes.leave(bin);
            meshes.enter(bin & !mask | bits);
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

fn check(data: &InstanceData<'_>, count: usize, meshes: &Meshes) -> Result<()> {
    ensure!(
        !(data.clear_bounds && data.bounds.is_some()),
        InvalidArgument,
        "bounds is given together with a reset of the bounds; choose one"
    );
    check_each("meshes", data.meshes.as_ref(), count, |mesh| meshes.table.get(mesh.0).map(drop))?;
    data.transforms.map_or(Ok(()), |transforms| transforms.check(count))?;
    check_each("translations", data.translations.as_ref(), count, transform::check_translation)?;
    check_each("layers", data.layers.as_ref(), count, |_| Ok(()))?;
    check_each("user_values", data.user_values.as_ref(), count, |_| Ok(()))?;
    check_each("bounds", data.bounds.as_ref(), count, |bounds| bounds.check())?;
    check_each("distances", data.distances.as_ref(), count, |[least, end]| {
        ensure!(
            least >= 0.0 && (end == 0.0 || end >= least),
            InvalidArgument,
            " is {least} to {end}; the first cannot be negative, and the second is no less, or 0 for no limit"
        );
        Ok(())
    })?;
    check_each("flags", data.flags.as_ref(), count, |flags| {
        let unknown = flags.bits() & !InstanceFlags::all().bits();
        ensure!(unknown == 0, InvalidArgument, " has the unknown bits {unknown:#x}");
        Ok(())
    })
}
