//! Checks an output against the scene's layout and the device.

use super::{
    BufferRange, Form, List, Output,
    output::{PerRange, Use},
    output_layout::{find_layout, full_room},
};
use crate::{
    error::{Result, ensure},
    plan::Capabilities,
    scene::Summary,
};

const MAX_ENTRIES_PER_TASK: u32 = 1 << 16;

/// An output that has been checked against a layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub output: Output,
    /// Its layout's place among the scene's.
    pub map: usize,
    /// The elements of each range that may be written.
    pub room: PerRange<u32>,
    /// The slots that have a payload.
    pub payload_room: u32,
}

impl Target {
    /// The errors go on from the output's name.
    pub fn new(output: &Output, summary: &Summary, device: &Capabilities) -> Result<Self> {
        ensure!(
            !output.first_instance || device.first_instance,
            Unsupported,
            " uses firstInstance, but the device's drawIndirectFirstInstance feature was not enabled and declared"
        );
        let per_task = output.entries_per_task;
        ensure!(
            per_task <= MAX_ENTRIES_PER_TASK,
            Limit,
            ".entries_per_task is {per_task}; the limit is {MAX_ENTRIES_PER_TASK}"
        );
        ensure!(
            per_task == 0 || output.form == Form::MeshletList,
            InvalidArgument,
            ".entries_per_task is {per_task}, but only the meshlet list has tasks"
        );
        let (form, payload) = (output.form, output.payload);
        ensure!(
            !output.read_back || form == Form::Visibility,
            InvalidArgument,
            " is read back, which only the visibility form can be"
        );
        ensure!(
            form != Form::BackToFront || output.list == List::All,
            InvalidArgument,
            ".list is not ALL, which the back-to-front form always holds"
        );
        let offset = output.instances.offset;
        ensure!(
            !form.is_meshlets() || offset.is_multiple_of(8),
            InvalidArgument,
            ".instances.offset is {offset}; for entries it must be a multiple of 8"
        );
        let map = find_layout(&summary.layouts, output)?;
        let full = full_room(summary, map, form).into_array();
        let mut uses = form.uses();
        if output.read_back {
            uses.instances = Use::Clamped { optional: true };
        }
        let (uses, element_sizes) = (uses.into_array(), output.element_sizes().into_array());

        let has_payload = output.payload_size != 0;
        ensure!(
            has_payload == (payload.buffer != 0) && (!has_payload || output.gathered.buffer != 0),
            InvalidArgument,
            " needs payload and payload_size together, and gathered with them"
        );
        ensure!(
            !has_payload || payload.buffer != output.gathered.buffer,
            InvalidArgument,
            ".payload is in the buffer of gathered"
        );
        let (slots, size) =
            (if has_payload { summary.slot_count.into() } else { 0 }, output.payload_size.max(1).into());
        let payload_room = check_range(payload, Use::Clamped { optional: true }, slots, size, device)
            .map_err(|error| error.about(".payload"))?;
        let mut room = [0; _];
        for (at, (name, range)) in output.ranges().enumerate() {
            room[at] = check_range(range, uses[at], full[at], element_sizes[at], device)
                .map_err(|error| error.about(format_args!(".{name}")))?;
        }
        Ok(Self { output: *output, map, room: PerRange::from_array(room), payload_room })
    }

    /// The elements of the list that can be written together with what is gathered for them.
    pub fn instance_room(&self) -> u32 {
        self.room.instances.min(if self.output.gathered.buffer == 0 { u32::MAX } else { self.room.gathered })
    }

    /// The commands that can be written together with all that goes with them.
    pub fn command_room(&self) -> u32 {
        let PerRange { commands, instances, draw_map, .. } = self.room;
        let instances = if self.output.form.is_per_instance() { instances } else { u32::MAX };
        commands.min(instances).min(if self.output.draw_map.buffer == 0 { u32::MAX } else { draw_map })
    }
}

/// Returns the elements that may be written, of the `full` number that cannot overflow.
pub(super) fn check_range(
    range: BufferRange,
    usage: Use,
    full: u64,
    element_size: u64,
    device: &Capabilities,
) -> Result<u32> {
    let BufferRange { buffer, offset, size } = range;
    let (optional, whole) = match usage {
        Use::Never(writers) => {
            ensure!(buffer == 0, InvalidArgument, " is given, but only {writers} it");
            (true, None)
        }
        Use::Clamped { optional } => (optional, None),
        Use::Whole { optional, of } => (optional, Some(of).filter(|_| buffer != 0)),
    };
    ensure!(buffer != 0 || size == 0, InvalidArgument, ".buffer is null, but its size is {size}");
    ensure!(buffer != 0 || optional || full == 0, InvalidArgument, ".buffer is null, and this form needs it");
    ensure!(offset % 4 == 0, InvalidArgument, ".offset is {offset}; it must be a multiple of 4");
    ensure!(
        offset.checked_add(size).is_some_and(|end| end < 1 << 63),
        InvalidArgument,
        " has {size} bytes from {offset}, which no buffer holds"
    );
    let elements = full.min(size / element_size);
    let (bytes, limit) = (elements * element_size, device.max_binding - offset % device.binding_alignment);
    ensure!(bytes <= limit, Limit, " takes {bytes} bytes; a storage binding of this device holds {limit}");
    if let Some(what) = whole {
        ensure!(
            elements == full,
            InvalidArgument,
            " holds {size} bytes; {full} {what} need {} (the scene's layout gives the sizes)",
            full * element_size
        );
    }
    Ok(elements as u32)
}
