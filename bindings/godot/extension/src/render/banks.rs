//! Lets one dispatch serve many MultiMeshes, since Godot gives each a buffer of its own and a dispatch is dear.
//!
//! Making a uniform set is dearer still. So a MultiMesh keeps its seat in its bank for as long as it is listed.

use super::{
    gpu::{Buffer, Pipeline, Set, Table},
    kernels::MAX_SEATS,
};
use crate::Result;
use bytemuck::Pod;
use godot::builtin::Rid;
use std::collections::HashMap;

pub struct Entry<Job, const BUFFERS: usize> {
    pub key: u64,
    pub buffers: [Rid; BUFFERS],
    /// With none it only keeps its seat.
    pub workgroups: u32,
    pub job: Job,
}

pub struct Banks {
    seats: HashMap<u64, usize>,
    /// Each has a buffer for its empty seats to bind.
    sets: Vec<(Set, Buffer)>,
    pub jobs: Table,
    /// The banks write no buffer in common, so a run is one command of Godot's render graph.
    are_apart: bool,
    /// Of a bank.
    width: usize,
}

impl Banks {
    pub fn new(width: usize, are_apart: bool) -> Result<Self> {
        Ok(Self { seats: HashMap::new(), sets: Vec::new(), jobs: Table::new()?, are_apart, width })
    }

    /// The index of that entry's job in the last run.
    pub fn seat(&self, key: u64) -> usize {
        self.seats[&key]
    }

    /// No run with these many entries has more jobs.
    pub fn most_jobs(&self, entries: usize) -> usize {
        entries.next_multiple_of(self.width).max(self.job_count())
    }

    pub fn job_count(&self) -> usize {
        self.sets.len() * self.width
    }

    /// The kernel binds the jobs, then `shared`, then each seat's buffers.
    pub fn run<Job: Pod, const BUFFERS: usize>(
        &mut self,
        (pipeline, shared, plane_words): (&Pipeline, &[Rid], u32),
        entries: &[Entry<Job, BUFFERS>],
    ) -> Result<()> {
        let seated = self.seat_all(entries);
        while self.job_count() < seated.len() {
            self.sets.push((Set::default(), Buffer::new(16, false)?));
        }
        let jobs: Vec<_> = seated.iter().map(|entry| entry.map_or(Job::zeroed(), |entry| entry.job)).collect();
        if entries.iter().any(|entry| entry.workgroups != 0) {
            self.jobs.set(&jobs)?;
        }
        let (mut resources, mut dispatches) = (Vec::new(), Vec::new());
        for (index, (bank, (set, spare))) in seated.chunks(self.width).zip(&mut self.sets).enumerate() {
            let mut constants = [0; 4 + MAX_SEATS];
            (constants[0], constants[1]) = ((index * self.width) as u32, plane_words);
            resources.clear();
            resources.push(self.jobs.rid());
            resources.extend(shared);
            let mut total = 0;
            for (entry, end) in bank.iter().zip(&mut constants[4..]) {
                total += entry.map_or(0, |entry| entry.workgroups);
                *end = total;
                resources.extend(entry.map_or([spare.rid(); BUFFERS], |entry| entry.buffers));
            }
            if total != 0 {
                dispatches.push((pipeline.bind(set, &resources)?, constants, [total, 1, 1]));
            }
        }
        for command in dispatches.chunks(if self.are_apart { usize::MAX } else { 1 }) {
            pipeline.dispatch_all(
                command.iter().map(|(set, constants, size)| (*set, bytemuck::bytes_of(constants), *size)),
            );
        }
        Ok(())
    }

    fn seat_all<'a, Job, const BUFFERS: usize>(
        &mut self,
        entries: &'a [Entry<Job, BUFFERS>],
    ) -> Vec<Option<&'a Entry<Job, BUFFERS>>> {
        let needed = entries.len().next_multiple_of(self.width);
        if self.job_count() > 2 * needed {
            self.seats.clear();
            self.sets.clear();
        }
        let (mut seated, mut waiting) = (vec![None; self.most_jobs(entries.len())], Vec::new());
        for entry in entries {
            match self.seats.get(&entry.key) {
                Some(&seat) => seated[seat] = Some(entry),
                None => waiting.push(entry),
            }
        }
        if self.seats.len() + waiting.len() != entries.len() {
            self.seats.retain(|_, seat| seated[*seat].is_some());
        }
        for (entry, (seat, place)) in waiting.into_iter().zip(seated.iter_mut().enumerate().filter(|it| it.1.is_none()))
        {
            *place = Some(entry);
            self.seats.insert(entry.key, seat);
        }
        seated
    }
}
