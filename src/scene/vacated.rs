//! The parts of a scene's columns that hold nothing, and so need not be kept or sent.

use super::field::Field;
use crate::{error::Result, heap};
use std::ops::Range;

/// Sorted ranges that do not touch.
pub(crate) type Gaps = [Range<u32>];

/// What a scene gave up when memory was short. Its cells always go whole.
#[derive(Debug, Default)]
pub(crate) struct Vacated {
    pub slots: Vec<Range<u32>>,
    pub meshes: Vec<Range<u32>>,
    pub rows: Vec<Range<u32>>,
}

impl Vacated {
    pub fn of(&self, field: Field) -> &Gaps {
        const EVERYTHING: Range<u32> = 0..u32::MAX;
        match field {
            Field::Mesh => &self.meshes,
            Field::Places | Field::Members | Field::CellPlaces | Field::CellMembers => &[EVERYTHING],
            _ => &self.slots,
        }
    }

    pub fn union(&self, other: Option<&Self>) -> Result<Self> {
        let join = |of: fn(&Self) -> &Gaps| -> Result<_> {
            let mut gaps = heap::collect(of(self).iter().chain(other.map_or(&[][..], of)).cloned())?;
            gaps.sort_unstable_by_key(|gap| gap.start);
            gaps.dedup_by(|next, last| {
                let touches = next.start <= last.end;
                last.end = if touches { last.end.max(next.end) } else { last.end };
                touches
            });
            Ok(gaps)
        };
        Ok(Self { slots: join(|it| &it.slots)?, meshes: join(|it| &it.meshes)?, rows: join(|it| &it.rows)? })
    }
}

#[inline]
pub(super) fn is_in(gaps: &Gaps, index: u32) -> bool {
    gaps.get(gaps.partition_point(|gap| gap.end <= index)).is_some_and(|gap| gap.start <= index)
}
