//! What the host asks to have written, and how much room that takes.

use crate::{
    error::{Result, ensure, error},
    ids::GroupMapId,
    plan::Capabilities,
    scene::{Batch, Layout, Layouts},
};
use std::sync::Arc;

/// Bytes an element of `commands`, `instances`, `counts` and `draw_map`.
pub(super) const ELEMENT_SIZES: [u64; 4] = [20, 4, 4, 8];
const RANGE_NAMES: [&str; 4] = ["commands", "instances", "counts", "draw_map"];

/// Bytes of a buffer that the host lends. Nothing outside them is touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BufferRange {
    /// On a host's Vulkan device, a `VkBuffer`. On wgpu, a buffer id from the context. Zero for none.
    pub buffer: u64,
    /// A multiple of 4.
    pub offset: u64,
    /// In bytes.
    pub size: u64,
}

/// How the draws are written. Every command is five words: an indexed indirect draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// A command for every batch, always in the same place.
    #[default]
    Batches,
    /// A command for every batch with something to draw, packed at the start of its range.
    CompactBatches,
    /// A command for every part of every visible instance, packed at the start of its range.
    CompactInstances,
}

/// Which survivors an output holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum List {
    /// All so far: the early ones after the early stage, and their union with the late ones after the late stage.
    #[default]
    All,
    /// Those of the early stage.
    Early,
    /// Those of the late stage.
    Late,
}

/// Draws to write into the host's buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// How they are written.
    pub form: Form,
    /// Which ones.
    pub list: List,
    /// Whether `firstInstance` points into `instances`. If not it is zero, and the shader adds the offset itself.
    pub first_instance: bool,
    /// Merges or skips groups.
    pub group_map: GroupMapId,
    /// The commands.
    pub commands: BufferRange,
    /// A word for each instance drawn: its slot, or its user value.
    pub instances: BufferRange,
    /// Compact forms only, optional: each range's draw count. Without it, the unused commands draw nothing.
    pub counts: BufferRange,
    /// Compact forms only, optional: two words a command, its offset in `instances` and its batch.
    pub draw_map: BufferRange,
}

/// A size in bytes for each range of an [`Output`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields of an output")]
pub struct OutputSizes {
    pub commands: u64,
    pub instances: u64,
    pub counts: u64,
    pub draw_map: u64,
}

impl OutputSizes {
    pub(super) fn of(elements: [u64; 4]) -> Self {
        let [commands, instances, counts, draw_map] = [0, 1, 2, 3].map(|at| elements[at] * ELEMENT_SIZES[at]);
        Self { commands, instances, counts, draw_map }
    }
}

/// The commands of one group and winding: one multi-draw. Its count, if any, is at its own index in `counts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRange {
    /// The group, after the group map.
    pub group: u32,
    /// The instances have transforms that turn triangles over, so the front face is the other one.
    pub mirrored: bool,
    /// The group is two-sided, or one of those merged into it is.
    pub two_sided: bool,
    /// The first command.
    pub first_command: u32,
    /// The number of commands, or the most that there can be.
    pub command_count: u32,
}

/// Where the draws of a form go, as of one commit.
#[derive(Clone, Debug)]
pub struct OutputLayout {
    layouts: Arc<Layouts>,
    map: usize,
    form: Form,
}

impl OutputLayout {
    pub(crate) fn new(layouts: Arc<Layouts>, form: Form, map: GroupMapId) -> Result<Self> {
        let map = find_layout(&layouts, form, map).map_err(|error| error.about("output"))?;
        Ok(Self { layouts, map, form })
    }

    /// Changes whenever anything else here does. It is never zero.
    pub fn version(&self) -> u64 {
        self.layouts.version
    }

    /// Sizes that cannot overflow.
    pub fn sizes(&self) -> OutputSizes {
        OutputSizes::of(full_room(&self.layouts.by_map[self.map], self.form))
    }

    /// The multi-draws, sorted by group and winding.
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = DrawRange> {
        let at = usize::from(self.form == Form::CompactInstances);
        self.layouts.by_map[self.map].ranges.iter().map(move |range| DrawRange {
            group: range.group,
            mirrored: range.mirrored,
            two_sided: range.two_sided,
            first_command: range.commands.first_command[at],
            command_count: range.commands.command_count[at],
        })
    }

    /// The batches. In the batches form, each has the command of its own index.
    pub fn batches(&self) -> &[Batch] {
        &self.layouts.by_map[self.map].batches
    }
}

fn find_layout(layouts: &Layouts, form: Form, map: GroupMapId) -> Result<usize> {
    let place = layouts.find(map).map_err(|error| error.about(".group_map"))?;
    let (commands, limit) = (layouts.by_map[place].instance_commands, u32::MAX / 20);
    ensure!(
        form != Form::CompactInstances || commands <= limit.into(),
        Limit,
        ".form asks for a command an instance, which takes {commands}; the limit is {limit}"
    );
    Ok(place)
}

/// The elements of each range with which an output cannot overflow.
fn full_room(layout: &Layout, form: Form) -> [u64; 4] {
    let (batches, ranges, each) = (layout.batches.len() as u64, layout.ranges.len() as u64, layout.instance_commands);
    match form {
        Form::Batches => [batches, layout.list_size.into(), 0, 0],
        Form::CompactBatches => [batches, layout.list_size.into(), ranges, batches],
        Form::CompactInstances => [each, each, ranges, each],
    }
}

/// An output that has been checked against a layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub output: Output,
    /// Its layout's place among the scene's.
    pub map: usize,
    /// The elements of each range that may be written.
    pub room: [u32; 4],
}

impl Output {
    pub(crate) fn ranges(&self) -> impl Iterator<Item = (&'static str, BufferRange)> + Clone + use<> {
        RANGE_NAMES.into_iter().zip([self.commands, self.instances, self.counts, self.draw_map])
    }

    /// The errors go on from the output's name.
    pub(super) fn check(&self, layouts: &Layouts, device: &Capabilities) -> Result<Target> {
        ensure!(
            !self.first_instance || device.first_instance,
            Unsupported,
            " uses firstInstance, but the device's drawIndirectFirstInstance feature was not enabled and declared"
        );
        let map = find_layout(layouts, self.form, self.group_map)?;
        let full = full_room(&layouts.by_map[map], self.form);
        let mut room = [0; 4];
        for (at, (name, BufferRange { buffer, offset, size })) in self.ranges().enumerate() {
            let optional = at >= 2;
            ensure!(
                buffer != 0 || (size == 0 && (optional || full[at] == 0)),
                InvalidArgument,
                ".{name}.buffer is null"
            );
            ensure!(
                buffer == 0 || !optional || self.form != Form::Batches,
                InvalidArgument,
                ".{name} is given, but only the compact forms write it"
            );
            ensure!(offset % 4 == 0, InvalidArgument, ".{name}.offset is {offset}; it must be a multiple of 4");
            ensure!(
                offset.checked_add(size).is_some_and(|end| end < 1 << 63),
                InvalidArgument,
                ".{name} has {size} bytes from {offset}, which no buffer holds"
            );
            let elements = full[at].min(size / ELEMENT_SIZES[at]);
            let (bytes, limit) = (elements * ELEMENT_SIZES[at], device.max_binding - offset % device.binding_alignment);
            ensure!(
                bytes <= limit,
                Limit,
                ".{name} takes {bytes} bytes; a storage binding of this device holds {limit}"
            );
            room[at] = elements as u32;
        }
        // The host draws these whole, so they cannot be clamped.
        for (at, whole, what) in
            [(0, self.form == Form::Batches, "batches"), (2, self.counts.buffer != 0, "draw ranges")]
        {
            if whole && u64::from(room[at]) < full[at] {
                let size = [self.commands.size, 0, self.counts.size][at];
                let (name, count, needed) = (RANGE_NAMES[at], full[at], full[at] * ELEMENT_SIZES[at]);
                return Err(error!(
                    InvalidArgument,
                    ".{name} holds {size} bytes; {count} {what} need {needed} (the scene's layout gives the sizes)"
                ));
            }
        }
        Ok(Target { output: *self, map, room })
    }
}

impl Target {
    /// The commands that can be written together with all that goes with them.
    pub fn command_room(&self) -> u32 {
        let [commands, instances, _, draw_map] = self.room;
        let instances = if self.output.form == Form::CompactInstances { instances } else { u32::MAX };
        commands.min(instances).min(if self.output.draw_map.buffer == 0 { u32::MAX } else { draw_map })
    }
}

pub(super) fn check_overlaps(outputs: &[Output]) -> Result<()> {
    let all = outputs.iter().enumerate().flat_map(|(index, output)| output.ranges().map(move |named| (index, named)));
    let mut rest = all.filter(|(_, (_, range))| range.size != 0);
    while let Some((first, (first_name, a))) = rest.next() {
        for (second, (second_name, b)) in rest.clone() {
            ensure!(
                a.buffer != b.buffer || a.offset.max(b.offset) >= (a.offset + a.size).min(b.offset + b.size),
                InvalidArgument,
                "outputs[{second}].{second_name} overlaps outputs[{first}].{first_name}"
            );
        }
    }
    Ok(())
}
