//! GPU timestamps.

use std::sync::Arc;

use ash::vk;

use crate::{Commands, Gpu, Queue, owned::Owned};

/// Numbered timestamps on the graphics queue, each to be written once.
pub struct Timestamps {
    pool: Arc<Owned<vk::QueryPool>>,
    count: u32,
    valid_bits: u32,
    gpu: Gpu,
}

impl Gpu {
    /// `count` unwritten timestamps, or `None` if the queue cannot write any. Blocks.
    pub fn timestamps(&self, count: u32) -> Option<Timestamps> {
        // SAFETY: the physical device belongs to the instance.
        let families = unsafe { self.instance().get_physical_device_queue_family_properties(self.device.physical) };
        let valid_bits = families[self.queue_family(Queue::Graphics) as usize].timestamp_valid_bits;
        (valid_bits > 0).then(|| {
            let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
            // SAFETY: `info` is complete.
            let pool = Arc::new(self.own(unsafe { self.device().create_query_pool(&info, None) }));
            // SAFETY: the pool outlives the blocking run.
            self.run(|commands| unsafe { self.device().cmd_reset_query_pool(commands.raw(), pool.raw, 0, count) });
            Timestamps { pool, count, valid_bits, gpu: self.clone() }
        })
    }
}

impl Commands {
    /// Writes timestamp `index` once all earlier commands have finished.
    pub fn timestamp(&mut self, timestamps: &Timestamps, index: u32) {
        assert!(index < timestamps.count, "timestamp {index} of {}", timestamps.count);
        self.keep(timestamps.pool.clone());
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: the query exists, was reset, and is kept.
        unsafe { self.gpu.device().cmd_write_timestamp(self.raw(), stage, timestamps.pool.raw, index) };
    }
}

impl Timestamps {
    /// Microseconds from timestamp 0 to each one. All must have been written by submissions that have finished.
    pub fn read_us(&self) -> Vec<f64> {
        let mut ticks = vec![0u64; self.count as usize];
        // SAFETY: `ticks` has a 64-bit value for each query.
        unsafe {
            self.gpu.device().get_query_pool_results(self.pool.raw, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)
        }
        .expect("a timestamp has not been written");
        let mask = u64::MAX >> (64 - self.valid_bits);
        let tick_us = f64::from(self.gpu.properties().limits.timestamp_period) / 1000.0;
        ticks.iter().map(|tick| (tick.wrapping_sub(ticks[0]) & mask) as f64 * tick_us).collect()
    }
}
