//! The ranges of the host's buffers that an output has, and what a form keeps in each.

use crate::{
    error::{Result, ensure},
    plan::{BufferRange, Capabilities},
};

pub const RANGE_COUNT: usize = 6;
pub const NAMES: [&str; RANGE_COUNT] = ["commands", "instances", "counts", "draw_map", "indices", "gathered"];

/// A value for each range of an [`Output`](crate::Output).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields of an output")]
#[non_exhaustive]
pub struct PerRange<T> {
    pub commands: T,
    pub instances: T,
    pub counts: T,
    pub draw_map: T,
    pub indices: T,
    pub gathered: T,
}

/// A size in bytes for each range of an [`Output`](crate::Output).
pub type OutputSizes = PerRange<u64>;

impl<T> PerRange<T> {
    pub(crate) fn from_array([commands, instances, counts, draw_map, indices, gathered]: [T; RANGE_COUNT]) -> Self {
        Self { commands, instances, counts, draw_map, indices, gathered }
    }

    pub(crate) fn into_array(self) -> [T; RANGE_COUNT] {
        [self.commands, self.instances, self.counts, self.draw_map, self.indices, self.gathered]
    }
}

/// What a range has an element for each of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The host draws every batch and every draw range, and runs every dispatch, so there must be room for all.
    Batch,
    DrawRange,
    Dispatch,
    /// These are clamped to the room. An entry is an element of the list: an instance, a meshlet or a word of bits.
    Command,
    Entry,
    Triangle,
}

/// How many there are of each [`Unit`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Amounts {
    pub batches: u64,
    pub ranges: u64,
    pub dispatches: u64,
    pub commands: u64,
    pub entries: u64,
    pub triangles: u64,
}

impl Amounts {
    pub fn of(&self, unit: Unit) -> u64 {
        [self.batches, self.ranges, self.dispatches, self.commands, self.entries, self.triangles][unit as usize]
    }
}

/// What a form does with a range.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub unit: Unit,
    /// Of an element, before any fade or payload.
    pub bytes: u64,
    pub is_optional: bool,
}

pub const UNUSED: PerRange<Option<Use>> =
    PerRange { commands: None, instances: None, counts: None, draw_map: None, indices: None, gathered: None };

pub const fn each(unit: Unit, bytes: u64) -> Option<Use> {
    Some(Use { unit, bytes, is_optional: false })
}

pub const fn optional(unit: Unit, bytes: u64) -> Option<Use> {
    Some(Use { unit, bytes, is_optional: true })
}

/// Returns the elements that may be written, of the `full` number that cannot overflow. If there must be room for all,
/// `whole` says what they are.
pub fn check_range(
    BufferRange { buffer, offset, size }: BufferRange,
    full: u64,
    element_size: u64,
    whole: Option<&str>,
    device: &Capabilities,
) -> Result<u32> {
    ensure!(buffer != 0 || size == 0, InvalidArgument, ".buffer is null, but its size is {size}");
    ensure!(offset % 4 == 0, InvalidArgument, ".offset is {offset}; it must be a multiple of 4");
    ensure!(
        offset.checked_add(size).is_some_and(|end| end < 1 << 63),
        InvalidArgument,
        " has {size} bytes from {offset}, which no buffer holds"
    );
    let elements = full.min(size / element_size);
    let (bytes, limit) = (elements * element_size, device.max_binding - offset % device.binding_alignment);
    ensure!(bytes <= limit, Limit, " takes {bytes} bytes; a storage binding of this device holds {limit}");
    if let Some(what) = whole.filter(|_| buffer != 0) {
        ensure!(
            elements == full,
            InvalidArgument,
            " holds {size} bytes; {full} {what} need {} (the scene's layout gives the sizes)",
            full * element_size
        );
    }
    Ok(elements as u32)
}
