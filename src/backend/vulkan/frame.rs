//! What one frame holds until the GPU has finished it.

use super::{
    device::{Device, failed},
    memory::{Buffer, Memory},
};
use crate::{
    backend::{
        Readback,
        arena::{Arena, Block},
    },
    error::Result,
    plan::{MAX_LABELS, MAX_STORAGE_BUFFERS, MAX_UNIFORM_BUFFERS},
};
use ash::vk;

const SETS_PER_POOL: u32 = 64;
/// Each plan's timers are a fixed range of a query pool.
const QUERIES_PER_PLAN: u32 = 2 * MAX_LABELS as u32;
const PLANS_PER_POOL: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Timers {
    pub pool: vk::QueryPool,
    pub first: u32,
    pub count: u32,
}

/// Where a plan's readback will be.
pub(super) struct Expected {
    pub ticket: u64,
    pub readback: Block,
    pub timers: Option<Timers>,
}

#[derive(Default)]
pub(super) struct Frame {
    pub staging: Arena<Buffer>,
    pub uniforms: Arena<Buffer>,
    pub readback: Arena<Buffer>,
    pub expected: Vec<Expected>,
    descriptor_pools: Vec<vk::DescriptorPool>,
    sets: u32,
    /// Those of plans that failed, with their layouts. A pool takes none back.
    pub unused_sets: Vec<(vk::DescriptorSetLayout, vk::DescriptorSet)>,
    query_pools: Vec<vk::QueryPool>,
    timed_plans: u32,
}

impl Frame {
    pub fn descriptor_set(&mut self, device: &Device, layout: vk::DescriptorSetLayout) -> Result<vk::DescriptorSet> {
        if let Some(at) = self.unused_sets.iter().position(|unused| unused.0 == layout) {
            return Ok(self.unused_sets.swap_remove(at).1);
        }
        let index = (self.sets / SETS_PER_POOL) as usize;
        if index == self.descriptor_pools.len() {
            use vk::DescriptorType as Type;
            let sizes = [
                (Type::STORAGE_BUFFER, MAX_STORAGE_BUFFERS),
                (Type::UNIFORM_BUFFER, MAX_UNIFORM_BUFFERS),
                (Type::SAMPLED_IMAGE, 1),
                (Type::SAMPLER, 1),
            ]
            .map(|(ty, most)| vk::DescriptorPoolSize { ty, descriptor_count: most * SETS_PER_POOL });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: the sizes are not zero, and outlive the call.
            let pool = unsafe { device.raw.create_descriptor_pool(&info, None) };
            self.descriptor_pools.push(pool.map_err(failed("vkCreateDescriptorPool"))?);
        }
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.descriptor_pools[index])
            .set_layouts(&layouts);
        let mut set = vk::DescriptorSet::null();
        // SAFETY: one set is asked for and there is room for one. Ash's wrapper would allocate a vector.
        unsafe { (device.raw.fp_v1_0().allocate_descriptor_sets)(device.raw.handle(), &info, &mut set) }
            .result()
            .map_err(failed("vkAllocateDescriptorSets"))?;
        self.sets += 1;
        Ok(set)
    }

    pub fn timers(&mut self, device: &Device, count: u32) -> Result<Option<Timers>> {
        if count == 0 {
            return Ok(None);
        }
        let (index, first) =
            ((self.timed_plans / PLANS_PER_POOL) as usize, self.timed_plans % PLANS_PER_POOL * QUERIES_PER_PLAN);
        if index == self.query_pools.len() {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(PLANS_PER_POOL * QUERIES_PER_PLAN);
            // SAFETY: timestamp pools need no feature.
            self.query_pools
                .push(unsafe { device.raw.create_query_pool(&info, None) }.map_err(failed("vkCreateQueryPool"))?);
        }
        self.timed_plans += 1;
        Ok(Some(Timers { pool: self.query_pools[index], first, count }))
    }

    /// Says whether the device turned out to be lost.
    ///
    /// # Safety
    ///
    /// The GPU has finished the frame.
    pub unsafe fn deliver(&self, device: &Device, deliver: &mut dyn FnMut(Readback<'_>)) -> bool {
        let mut is_lost = false;
        for &Expected { ticket, readback, timers } in &self.expected {
            let mut ticks = [0u64; QUERIES_PER_PLAN as usize];
            let timed = timers.filter(|&Timers { pool, first, count }| {
                let (ticks, wide) = (&mut ticks[..2 * count as usize], vk::QueryResultFlags::TYPE_64);
                // SAFETY: the frame reset and wrote these queries, and the call does not wait.
                let read = unsafe { device.raw.get_query_pool_results(pool, first, ticks, wide) };
                is_lost |= read == Err(vk::Result::ERROR_DEVICE_LOST);
                read.is_ok()
            });
            let nanoseconds: [u64; MAX_LABELS] = std::array::from_fn(|pass| {
                let elapsed = ticks[2 * pass + 1].wrapping_sub(ticks[2 * pass]) & device.timestamp_mask;
                (elapsed as f64 * device.nanoseconds_per_tick) as u64
            });
            // SAFETY: the block is mapped, aligned and coherent, and the GPU no longer writes it.
            let words = unsafe { readback.words() };
            deliver(Readback {
                ticket,
                words: (!is_lost).then_some(words),
                nanoseconds: &nanoseconds[..timed.map_or(0, |it| it.count as usize)],
            });
        }
        is_lost
    }

    /// Readies it for another frame, or without `keep` frees all that it has.
    ///
    /// # Safety
    ///
    /// No command of the frame may still run.
    pub unsafe fn reset(&mut self, device: &Device, memory: &mut Memory, keep: bool) {
        self.expected.clear();
        self.unused_sets.clear();
        (self.sets, self.timed_plans) = (0, 0);
        // SAFETY: the caller's promise.
        unsafe {
            for arena in [&mut self.staging, &mut self.uniforms, &mut self.readback] {
                arena.reset(keep, |chunk| memory.destroy(device, chunk));
            }
            if !keep {
                self.descriptor_pools.drain(..).for_each(|pool| device.raw.destroy_descriptor_pool(pool, None));
                self.query_pools.drain(..).for_each(|pool| device.raw.destroy_query_pool(pool, None));
            }
            for &pool in &self.descriptor_pools {
                // The specification gives it no way to fail.
                let _ = device.raw.reset_descriptor_pool(pool, vk::DescriptorPoolResetFlags::empty());
            }
        }
    }
}
