//! What one frame holds until the GPU has finished it.

use super::{
    borrow,
    device::Device,
    memory::{Buffer, Memory, Purpose},
};
use crate::{
    backend::{
        Readback,
        arena::{Arena, Block},
    },
    error::Result,
    plan::{MAX_LABELS, Plan},
};
use windows::Win32::Graphics::Direct3D12::*;

/// Each plan's timers are a fixed range of a query heap.
const QUERIES_PER_PLAN: u32 = 2 * MAX_LABELS as u32;
const PLANS_PER_HEAP: u32 = 16;

/// A plan's part of its frame.
#[derive(Clone, Copy)]
pub(super) struct Share {
    ticket: u64,
    pub uniforms: Block,
    /// Where kernels write what goes back to the CPU. They cannot write to a readback heap.
    pub report: Block,
    pub readback: Block,
    /// Two of 64 bits for each pass, if the plan is timed.
    pub ticks: Block,
    /// How many timed plans the frame had before this one.
    timed_plans: u32,
}

#[derive(Default)]
pub(super) struct Frame {
    /// For the staged data of the newest plan.
    pub pages: Vec<Block>,
    /// By [`Purpose`].
    arenas: [Arena<Buffer>; 3],
    /// What the newest plan has taken from them.
    taken: Vec<(Purpose, Block)>,
    shares: Vec<Share>,
    query_heaps: Vec<ID3D12QueryHeap>,
    timed_plans: u32,
}

impl Frame {
    /// If it fails, trying again takes no more than the first try would have.
    pub fn share(&mut self, device: &Device, memory: &mut Memory, plan: &Plan, ticket: u64) -> Result<Share> {
        self.taken.clear();
        let share = self.take(device, memory, plan, ticket).inspect_err(|_| {
            self.taken.drain(..).rev().for_each(|(purpose, block)| self.arenas[purpose as usize].give_back(block));
        })?;
        self.timed_plans += u32::from(share.ticks.size != 0);
        self.shares.push(share);
        Ok(share)
    }

    fn take(&mut self, device: &Device, memory: &mut Memory, plan: &Plan, ticket: u64) -> Result<Share> {
        if plan.timers() != 0 && self.timed_plans == self.query_heaps.len() as u32 * PLANS_PER_HEAP {
            let (count, mut heap) = (PLANS_PER_HEAP * QUERIES_PER_PLAN, None);
            let desc = D3D12_QUERY_HEAP_DESC { Type: D3D12_QUERY_HEAP_TYPE_TIMESTAMP, Count: count, NodeMask: 0 };
            // SAFETY: every device has timestamps.
            unsafe { device.raw.CreateQueryHeap(&desc, &mut heap) }.map_err(device.failed("CreateQueryHeap"))?;
            self.query_heaps.extend(heap);
        }
        let mut take = |purpose: Purpose, size: u64| {
            let (arena, largest) = (&mut self.arenas[purpose as usize], device.capabilities.max_binding);
            let block = arena.take(size, largest, |size| memory.create(device, size, purpose));
            block.inspect(|&block| self.taken.push((purpose, block)))
        };
        self.pages.clear();
        for size in plan.staging.page_sizes() {
            self.pages.push(take(Purpose::Upload, size)?);
        }
        Ok(Share {
            ticket,
            uniforms: take(Purpose::Upload, plan.uniforms_size)?,
            report: take(Purpose::Device, plan.readback_size)?,
            readback: take(Purpose::Readback, plan.readback_size)?,
            ticks: take(Purpose::Readback, 16 * u64::from(plan.timers()))?,
            timed_plans: self.timed_plans,
        })
    }

    /// The heap and the first query of a plan that is timed.
    pub fn queries(&self, share: &Share) -> Option<(&ID3D12QueryHeap, u32)> {
        let (heap, place) = (share.timed_plans / PLANS_PER_HEAP, share.timed_plans % PLANS_PER_HEAP);
        (share.ticks.size != 0).then(|| (&self.query_heaps[heap as usize], place * QUERIES_PER_PLAN))
    }

    /// # Safety
    ///
    /// The GPU has finished the frame, or has been removed.
    pub unsafe fn deliver(&self, device: &Device, deliver: &mut dyn FnMut(Readback<'_>)) {
        // Removal signals every fence, whatever has run.
        let has_run = device.check().is_ok();
        for share in &self.shares {
            // SAFETY: the caller's promise, and both blocks are of a readback heap.
            let (readback, ticks) = unsafe { (fresh_words(share.readback), fresh_words(share.ticks)) };
            let (mut nanoseconds, passes) = ([0; MAX_LABELS], if has_run { ticks.len() / 4 } else { 0 });
            for (time, words) in nanoseconds[..passes].iter_mut().zip(ticks.as_chunks::<4>().0) {
                let [start, end]: [u64; 2] = bytemuck::cast(*words);
                *time = (end.saturating_sub(start) as f64 * device.nanoseconds_per_tick) as u64;
            }
            let words = has_run.then_some(readback);
            deliver(Readback { ticket: share.ticket, words, nanoseconds: &nanoseconds[..passes] });
        }
    }

    /// Readies it for another frame. No command of the frame may still run.
    pub fn rewind(&mut self) {
        self.shares.clear();
        self.timed_plans = 0;
        self.arenas.iter_mut().for_each(Arena::rewind);
    }

    /// The same, and frees its spare memory, or without `keep` all of it.
    pub fn reset(&mut self, memory: &mut Memory, keep: bool) {
        self.arenas.iter_mut().for_each(|arena| arena.reset(keep, |buffer| memory.destroy(buffer)));
        self.rewind();
    }
}

/// The buffer stays mapped, but on some Arm systems only `Map` makes the CPU see what the GPU wrote.
///
/// # Safety
///
/// As for [`Block::words`], and the block is of a readback heap.
unsafe fn fresh_words<'a>(block: Block) -> &'a [u32] {
    let read = D3D12_RANGE { Begin: block.offset as usize, End: block.offset as usize + block.size };
    // SAFETY: the caller's promise. Maps nest, and keep the address. One fails only on a removed device.
    unsafe {
        if block.size != 0 {
            let buffer = borrow::<ID3D12Resource>(block.buffer);
            if buffer.Map(0, Some(&read), Some(&mut std::ptr::null_mut())).is_ok() {
                buffer.Unmap(0, Some(&D3D12_RANGE::default()));
            }
        }
        block.words()
    }
}
