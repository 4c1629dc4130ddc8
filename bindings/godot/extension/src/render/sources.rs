//! All the sources of a world: their slots, and the kernels that read them and fill their lists.

use super::{
    Tools,
    banks::{Banks, Entry},
    gpu::{Mailbox, Set, Table},
    kernels::{SourceJob, flag},
    lists::Fill,
    slots::Slots,
    source::Source,
};
use crate::{Result, server, updates::NodeUpdate};
use godot::prelude::*;
use std::collections::BTreeMap;

pub struct Sources {
    pub all: BTreeMap<InstanceId, Source>,
    pub slots: Slots,
    pub reads: Banks,
    settles: Banks,
    /// For the lists that are not of twins, and for those that are. Each has the set of its barrier.
    gathers: [(Banks, Set); 2],
    /// By their buffers.
    pub sizes: Mailbox<Rid>,
    pub cameras: Table,
}

impl Sources {
    pub fn new(tools: &Tools) -> Result<Self> {
        let banks = |are_apart| Banks::new(tools.kernels.seats, are_apart);
        Ok(Self {
            all: BTreeMap::new(),
            slots: Slots::new(&tools.replayer.context, 0)?,
            reads: banks(false)?,
            settles: banks(false)?,
            gathers: [(banks(true)?, Set::default()), (banks(true)?, Set::default())],
            sizes: Mailbox::new(),
            cameras: Table::new()?,
        })
    }

    /// Leaves a source with slots for each of `nodes`, which are in the order of their ids. Says whether that took a
    /// new scene.
    pub fn follow(&mut self, nodes: &[NodeUpdate], tools: &Tools) -> Result<bool> {
        let mut wanted = nodes.iter().peekable();
        self.all.retain(|&id, source| {
            while wanted.next_if(|node| node.id < id).is_some() {}
            let stays = wanted.peek().is_some_and(|node| node.id == id && node.layout == source.layout);
            if !stays {
                self.slots.give_back(source.slots.clone());
            }
            stays
        });
        let needed: u32 = nodes.iter().map(|node| node.layout.slots()).sum();
        let mut fits = needed >= self.slots.capacity / 4 || self.slots.capacity <= 4096;
        if self.all.len() != nodes.len() {
            for node in nodes {
                let source = self.all.entry(node.id).or_insert_with(|| Source::new(node.layout));
                if fits && source.slots.is_empty() {
                    self.slots.take(node.layout.slots()).map_or_else(|| fits = false, |slots| source.move_to(slots));
                }
            }
        }
        if !fits {
            self.slots = Slots::new(&tools.replayer.context, needed)?;
            for source in self.all.values_mut() {
                source.move_to(self.slots.take(source.layout.slots()).ok_or("a world has too many instances")?);
            }
        }
        let sizes: BTreeMap<_, _> =
            self.sizes.take().into_iter().map(|(buffer, bytes)| (buffer, bytes.len())).collect();
        for source in self.all.values_mut().filter(|_| !sizes.is_empty()) {
            sizes.get(&source.buffer).into_iter().for_each(|&bytes| source.set_size(bytes));
        }
        Ok(!fits)
    }

    pub fn read(&mut self, tools: &Tools, tallies: Rid) -> Result<()> {
        let entries: Vec<_> = self.all.iter().map(entry).collect();
        let Slots { records, previous, boxes, planes, .. } = &self.slots;
        let shared = [self.cameras.rid(), records.rid(), previous.rid(), boxes.rid(), planes.rid(), tallies];
        self.reads.run((&tools.kernels.read, &shared, self.slots.plane_words()), &entries)
    }

    pub fn gather(&mut self, tools: &Tools, fill: Fill, with_twins: bool) -> Result<()> {
        let mut entries = [Vec::new(), Vec::new()];
        self.all.values().for_each(|source| source.lists.add_entries(&source.slots, fill, &mut entries));
        let shared = [self.slots.records.rid(), self.slots.previous.rid(), self.slots.planes.rid()];
        let kernel = (&tools.kernels.gather, &shared[..], self.slots.plane_words());
        for ((banks, set), entries) in self.gathers.iter_mut().zip(&entries).take(1 + usize::from(with_twins)) {
            banks.run(kernel, entries)?;
            if let Some(written) = entries.iter().find(|entry| entry.workgroups != 0) {
                tools.barrier.place(set, written.buffers)?;
            }
        }
        Ok(())
    }

    pub fn settle(&mut self, tools: &mut Tools) -> Result<()> {
        // A script may have given a MultiMesh a new buffer since it was read.
        let is_due = |(_, source): &(&InstanceId, &Source)| {
            source.job.flags & flag::DOUBLED != 0
                && server().multimesh_get_buffer_rd_rid(source.layout.multimesh) == source.buffer
        };
        let entries: Vec<_> = self.all.iter().filter(is_due).map(entry).collect();
        if entries.is_empty() {
            return Ok(());
        }
        let shared = [self.slots.records.rid(), self.slots.previous.rid()];
        self.settles.run((tools.kernels.settle()?, &shared, 0), &entries)
    }
}

pub fn key_of(id: InstanceId) -> u64 {
    id.to_i64() as u64
}

fn entry((&id, source): (&InstanceId, &Source)) -> Entry<SourceJob, 1> {
    Entry { key: key_of(id), buffers: [source.buffer], workgroups: source.workgroups(), job: source.job }
}
