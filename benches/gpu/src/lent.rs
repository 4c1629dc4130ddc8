//! The host's buffers for one of the library's outputs, and what drawing them would draw.

use cullis::{BufferRange, DrawRange, Form, MeshId, Output, OutputLayout, Scene};
use cullis_test_host::{Buffer, Gpu, Memory, vk::Handle};
use rayon::prelude::*;

use crate::{Result, instances::INDICES_PER_MESH, timing::Entry};

type Command = [u32; 5];

pub struct Lent {
    pub output: Output,
    layout: OutputLayout,
    pub commands: Buffer,
    pub instances: Buffer,
    counts: Option<Buffer>,
}

impl Lent {
    /// Gives `output` its ranges. A meshlet list or a packed one has room for `entries`, and any other for all that there
    /// can be.
    pub fn new(gpu: &Gpu, scene: &Scene, output: Output, entries: u32, memory: Memory) -> Result<Self> {
        Ok(Self::shared(gpu, scene, output, entries, memory, 1)?.remove(0))
    }

    /// The same for `count` outputs, which follow each other in the same buffers.
    pub fn shared(
        gpu: &Gpu,
        scene: &Scene,
        output: Output,
        entries: u32,
        memory: Memory,
        count: u32,
    ) -> Result<Vec<Self>> {
        let (sizes, entries) = (scene.layout(&output)?.sizes(), u64::from(entries));
        let list = match output.form.is_meshlets() {
            true => entries * size_of::<Entry>() as u64,
            false if output.packed => entries * 4,
            false => sizes.instances,
        };
        let buffer = |bytes| gpu.buffer(bytes * u64::from(count), memory);
        let (commands, instances) = (buffer(sizes.commands), buffer(list));
        let counts = (sizes.counts != 0).then(|| buffer(sizes.counts));
        let share = |nth: u64| {
            let part = |buffer: &Buffer, size| BufferRange { offset: nth * size, size, ..whole(buffer) };
            let output = Output {
                commands: part(&commands, sizes.commands),
                instances: part(&instances, list),
                counts: counts.as_ref().map(|it| part(it, sizes.counts)).unwrap_or_default(),
                ..output
            };
            let (commands, instances, counts) = (commands.clone(), instances.clone(), counts.clone());
            Ok(Self { output, layout: scene.layout(&output)?, commands, instances, counts })
        };
        (0..count.into()).map(share).collect()
    }

    /// Follows the commands into the list, as a draw would. A run is a batch, or else a draw range.
    pub fn runs(&self, meshes: &Meshes) -> Result<Vec<Vec<Entry>>> {
        if self.output.form == Form::MeshletList {
            let entries = |[_, count, .., first]: [u32; 8]| {
                self.instances.read_at(
                    self.output.instances.offset + u64::from(first) * size_of::<Entry>() as u64,
                    count as usize,
                )
            };
            return Ok(read(&self.commands, self.output.commands).into_iter().map(entries).collect());
        }
        let commands = read::<Command>(&self.commands, self.output.commands);
        let list = read::<u32>(&self.instances, self.output.instances);
        let draw = |index: u32, offset: u32| -> Result<Vec<Entry>> {
            let &command @ [index_count, count, first_index, _, first_instance] =
                commands.get(index as usize).ok_or("a count overruns the commands")?;
            let first = if self.output.first_instance { first_instance } else { offset } as usize;
            let slots = list.get(first..first + count as usize).ok_or("a command overruns the list")?;
            let mesh = meshes.ordinary.get((first_index / INDICES_PER_MESH) as usize);
            let has_mesh = |&slot: &u32| mesh.is_some() && meshes.by_slot.get(slot as usize) == mesh;
            if (count != 0 && index_count != INDICES_PER_MESH) || !slots.iter().all(has_mesh) {
                return Err(format!("the library drew the wrong geometry in command {index}: {command:?}").into());
            }
            Ok(slots.iter().map(|&slot| [slot, 0]).collect())
        };
        let Some(counts) = &self.counts else {
            let batches = self.layout.batches().par_iter().enumerate();
            let runs = batches.map(|(index, batch)| draw(index as u32, batch.first_instance));
            return runs.collect();
        };
        let range_drawn = |(range, count): (DrawRange, u32)| {
            let draws = (range.first_command..range.first_command + count).map(|index| draw(index, index));
            Ok(draws.collect::<Result<Vec<_>>>()?.concat())
        };
        self.layout.ranges().zip(read::<u32>(counts, self.output.counts)).map(range_drawn).collect()
    }
}

pub struct Meshes {
    /// In the order of their indices.
    pub ordinary: Vec<MeshId>,
    pub by_slot: Vec<MeshId>,
}

fn read<T: bytemuck::Pod>(buffer: &Buffer, range: BufferRange) -> Vec<T> {
    buffer.read_at(range.offset, range.size as usize / size_of::<T>())
}

pub fn whole(buffer: &Buffer) -> BufferRange {
    BufferRange { buffer: buffer.raw().as_raw(), offset: 0, size: buffer.size() }
}
