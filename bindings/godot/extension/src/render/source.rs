//! A user's MultiMesh, which is read on the GPU in every frame, since Godot tells no one of its edits.

use super::{
    gpu::{Mailbox, device},
    kernels::{RECORD, SourceJob, flag, flags_of},
    levels::Levels,
    lists::Lists,
    slots::{Slots, Tests},
};
use crate::{
    Result, server,
    updates::{BLOCK, Layout, Shown},
};
use godot::prelude::*;
use std::ops::Range;

const MAX_GROUPS: u32 = 2048;

pub struct Source {
    pub layout: Layout,
    /// Empty until it has been given some.
    pub slots: Range<u32>,
    pub buffer: Rid,
    /// Godot doubles a buffer that is written while any viewport has motion vectors.
    is_doubled: bool,
    needs_seed: bool,
    /// Its records are those of the last frame.
    was_read: bool,
    tests: Option<Tests>,
    pub job: SourceJob,
    pub levels: Levels,
    pub lists: Lists,
}

impl Source {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            slots: 0..0,
            buffer: Rid::Invalid,
            is_doubled: false,
            needs_seed: false,
            was_read: false,
            tests: None,
            job: SourceJob::default(),
            levels: Levels::default(),
            lists: Lists::default(),
        }
    }

    pub fn move_to(&mut self, slots: Range<u32>) {
        (self.slots, self.was_read, self.tests) = (slots, false, None);
    }

    pub fn set_size(&mut self, bytes: usize) {
        let is_doubled = bytes > 4 * self.layout.floats() * self.layout.count as usize;
        self.needs_seed |= is_doubled && !self.is_doubled;
        self.is_doubled = is_doubled;
    }

    /// Only a read-back tells a buffer's size. Where it is not likely to be doubled, the answer can wait.
    pub fn follow_buffer(&mut self, has_motion: bool, sizes: &Mailbox<Rid>) -> Result<()> {
        let buffer = server().multimesh_get_buffer_rd_rid(self.layout.multimesh);
        if std::mem::replace(&mut self.buffer, buffer) == buffer {
            return Ok(());
        }
        self.is_doubled = false;
        if has_motion {
            self.set_size(device().buffer_get_data(buffer).len());
            return Ok(());
        }
        sizes.ask(buffer, 0, buffer)
    }

    /// Makes this frame's job, but for what depends on the cameras.
    pub fn prepare(&mut self, shown: Option<&Shown>, slots: &mut Slots, flags: u32) -> Result<()> {
        let mut flags = flags | flags_of(self.layout) | (u32::from(!self.was_read) * flag::FRESH);
        if self.is_doubled {
            flags |= flag::DOUBLED;
            if self.needs_seed || !self.was_read {
                self.seed(slots)?;
                flags |= flag::SEEDED;
            }
        }
        (self.needs_seed, self.was_read) = (false, shown.is_some() || self.is_doubled);
        self.job = SourceJob { first_slot: self.slots.start, count: self.layout.count, flags, ..SourceJob::default() };
        let Some(shown) = shown else { return Ok(()) };

        let shape = &shown.shape;
        let tests =
            Tests { flags: shown.flags, layers: shown.appearance.layers, lines_or_points: shape.lines_or_points };
        if self.tests.replace(tests) != self.tests {
            slots.set_tests(&self.slots, tests)?;
        }
        let levels = self.levels.range();
        self.job = SourceJob {
            node: rows_of(shown.transform),
            center: shape.bounds.center().to_array(),
            margin: shown.margin,
            lift: shown.lift,
            extent: (shape.bounds.size / 2.0).to_array(),
            draw_distance: if shown.draw_distance > 0.0 { shown.draw_distance } else { f32::MAX },
            radii: shape.radii,
            lod_scale: 1.0 / shown.lod_bias,
            visible_count: shown.visible_count,
            flags: flags | flag::SHOWN | (u32::from(shape.by_distance) * flag::BY_DISTANCE),
            first_level: *levels.start(),
            last_level: *levels.end(),
            empty_level: shape.levels.len() as u32,
            thresholds: std::array::from_fn(|at| shape.thresholds.get(at).copied().unwrap_or(f32::MAX)),
            ..self.job
        };
        Ok(())
    }

    /// None if it need not be read.
    pub fn workgroups(&self) -> u32 {
        if self.was_read { self.layout.count.div_ceil(BLOCK).min(MAX_GROUPS) } else { 0 }
    }

    /// Tells the GPU which half is current, by its contents.
    fn seed(&self, slots: &Slots) -> Result<()> {
        let (layout, floats) = (self.layout, server().multimesh_get_buffer(self.layout.multimesh));
        let record = |own: &[f32]| {
            let mut record = [0.0; RECORD];
            let (plain, custom) = own.split_at(own.len() - 4 * usize::from(layout.has_custom));
            record[..plain.len()].copy_from_slice(plain);
            record[RECORD - custom.len()..].copy_from_slice(custom);
            record
        };
        let records: Vec<_> = floats.as_slice().chunks_exact(layout.floats()).map(record).collect();
        slots.previous.write(4 * RECORD as u64 * u64::from(self.slots.start), bytemuck::cast_slice(&records))
    }
}

fn rows_of(Transform3D { basis: Basis { rows: [x, y, z] }, origin }: Transform3D) -> [f32; 12] {
    [x.x, x.y, x.z, origin.x, y.x, y.y, y.z, origin.y, z.x, z.y, z.z, origin.z]
}
