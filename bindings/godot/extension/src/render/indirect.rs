//! A MultiMesh whose instances and counts the GPU writes.

use super::{
    drawable::Drawable,
    gather::{Constants, GatherKernel},
    gpu::{Owned, device, server},
};
use crate::{
    Result,
    updates::{Extras, Level},
};
use godot::prelude::*;

const COMMAND_BYTES: u32 = 20;
const INSTANCE_COUNT_AT: u32 = 4;

pub struct Indirect {
    pub drawable: Drawable,
    /// Godot forgets this buffer when it frees the MultiMesh, so it is freed here, after `drawable`.
    draws: Owned,
    instances: Rid,
    /// Godot has made room for the last frame's instances too.
    is_doubled: bool,
    constants: Constants,
}

impl Indirect {
    pub fn new(level: &Level, capacity: u32, extras: Extras) -> Result<Self> {
        let drawable = Drawable::new(level.mesh, capacity, extras, true);
        let draws = server().multimesh_get_command_buffer_rd_rid(drawable.multimesh);
        let instances = server().multimesh_get_buffer_rd_rid(drawable.multimesh);
        if draws.is_invalid() || instances.is_invalid() {
            return Err(format!("Godot could not make an indirect MultiMesh of {capacity} instances").into());
        }
        let (has_colors, has_custom) = (extras.colors.into(), extras.custom.into());
        let constants = Constants { capacity, surfaces: level.surfaces, has_colors, has_custom, ..Default::default() };
        Ok(Self { drawable, draws: Owned(draws), instances, is_doubled: false, constants })
    }

    /// Once a frame. Godot reads the last frame's transforms from the buffer's other half only in a frame in which it
    /// saw an instance set, and each such frame swaps the halves. [`flush`] must follow.
    pub fn set_moving(&mut self, is_moving: bool) {
        let Constants { capacity, current, previous, .. } = &mut self.constants;
        *previous = *current;
        if is_moving {
            server().multimesh_instance_set_transform(self.drawable.multimesh, 0, Transform3D::IDENTITY);
            let instances = server().multimesh_get_buffer_rd_rid(self.drawable.multimesh);
            self.is_doubled |= std::mem::replace(&mut self.instances, instances) != instances;
            if self.is_doubled {
                *current = *capacity - *current;
            }
        }
    }

    /// `sources` is the commands, the list and the records.
    pub fn fill(
        &self,
        kernel: &mut GatherKernel,
        sources: [Rid; 3],
        batches: [u32; 2],
        firsts: [u32; 2],
    ) -> Result<()> {
        let [commands, list, records] = sources;
        let buffers = [commands, list, records, self.instances, self.draws.0];
        kernel.dispatch(buffers, &Constants { batches, firsts, ..self.constants })
    }

    pub fn empty(&self) {
        for surface in 0..self.constants.surfaces {
            device().buffer_clear(self.draws.0, surface * COMMAND_BYTES + INSTANCE_COUNT_AT, 4);
        }
    }
}

/// Has Godot upload now what [`Indirect::set_moving`] made dirty. Left alone, it would do so on top of the lists.
pub fn flush() {
    // Freeing any MultiMesh does that.
    let mut server = server();
    let spare = server.multimesh_create();
    server.free_rid(spare);
}
