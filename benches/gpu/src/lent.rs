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
    /// Gives `output` its ranges. A meshlet list has room for `entries`, and any other for all that there can be.
    pub fn new(gpu: &Gpu, scene: &Scene, output: Output, entries: u32, memory: Memory) -> Result<Self> {
        let layout = scene.layout(&output)?;
        let (sizes, buffer) = (layout.sizes(), |bytes| gpu.buffer(bytes, memory));
        let room = u64::from(entries) * size_of::<Entry>() as u64;
        let instances = buffer(if output.form.is_meshlets() { room } else { sizes.instances });
        let (commands, counts) = (buffer(sizes.commands), (sizes.counts != 0).then(|| buffer(sizes.counts)));
        let output = Output {
            commands: whole(&commands),
            instances: whole(&instances),
            counts: counts.as_ref().map(whole).unwrap_or_default(),
            ..output
        };
        Ok(Self { output, layout, commands, instances, counts })
    }

    /// Follows the commands into the list, as a draw would. A run is a batch, or else a draw range.
    pub fn runs(&self, meshes: &Meshes) -> Result<Vec<Vec<Entry>>> {
        if self.output.form == Form::MeshletList {
            let entries = |[_, count, .., first]: [u32; 8]| {
                self.instances.read_at(u64::from(first) * size_of::<Entry>() as u64, count as usize)
            };
            return Ok(self.commands.read().into_iter().map(entries).collect());
        }
        let (commands, list) = (self.commands.read::<Command>(), self.instances.read::<u32>());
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
        self.layout.ranges().zip(counts.read::<u32>()).map(range_drawn).collect()
    }
}

pub struct Meshes {
    /// In the order of their indices.
    pub ordinary: Vec<MeshId>,
    pub by_slot: Vec<MeshId>,
}

pub fn whole(buffer: &Buffer) -> BufferRange {
    BufferRange { buffer: buffer.raw().as_raw(), offset: 0, size: buffer.size() }
}
