//! What a scene on one device can hold.

use super::field::Options;
use crate::error::{Result, ensure};

/// The GPU's capacities are multiples of this, which aligns every section of a buffer for binding.
pub(crate) const GRANULE: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Capacity {
    pub instances: u32,
    pub meshes: u32,
    pub meshlet_rows: u32,
    /// The bytes of a storage binding.
    pub binding: u64,
}

impl Capacity {
    /// With nearly every optional column there is room for fewer.
    pub fn slots_with(&self, options: Options) -> u32 {
        (self.binding / options.bytes_per_slot()).min(self.instances.into()) as u32 / GRANULE * GRANULE
    }

    pub(super) fn check_slots(&self, slots: u32, options: Options) -> Result<()> {
        let (limit, bytes) = (self.slots_with(options), options.bytes_per_slot());
        ensure!(
            slots <= limit,
            Limit,
            "the scene has {slots} slots, whose optional arrays would take {bytes} bytes each; a storage binding of \
             this device holds {limit} such"
        );
        Ok(())
    }
}
