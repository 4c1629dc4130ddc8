//! Mapped memory that lasts for one frame.

use super::{
    device::Device,
    memory::{Buffer, Memory, Purpose},
};
use crate::{error::Result, plan::ALIGNMENT};
use ash::vk;

const LEAST_CHUNK: u64 = 64 << 10;
/// A chunk larger than this is kept only while frames make use of it.
const KEPT_CHUNK: u64 = 1 << 20;

/// Bytes of an arena, valid until it is reset.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub buffer: vk::Buffer,
    pub offset: u64,
    pub mapped: *mut u8,
    pub size: usize,
}

// SAFETY: a block is used only by the backend that owns its arena, and moves between threads with it.
unsafe impl Send for Block {}

pub(super) struct Arena {
    purpose: Purpose,
    /// Each with the bytes taken from it.
    chunks: Vec<(Buffer, u64)>,
}

impl Arena {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, chunks: Vec::new() }
    }

    pub fn take(&mut self, device: &Device, memory: &mut Memory, size: u64) -> Result<Block> {
        if size == 0 {
            return Ok(Block {
                buffer: vk::Buffer::null(),
                offset: 0,
                mapped: std::ptr::dangling_mut::<u32>().cast(),
                size: 0,
            });
        }
        let padded = size.next_multiple_of(ALIGNMENT);
        let index = match self.chunks.iter().position(|(chunk, used)| chunk.size - used >= padded) {
            Some(index) => index,
            None => {
                // With slack, so that uploads which vary a little from frame to frame fit the same chunk.
                let roomy = (padded + padded / 4).next_multiple_of(LEAST_CHUNK).min(device.capabilities.max_binding);
                let chunk = memory.create(device, roomy.max(padded), self.purpose)?;
                self.chunks.push((chunk, 0));
                self.chunks.len() - 1
            }
        };
        let (chunk, used) = &mut self.chunks[index];
        let offset = std::mem::replace(used, *used + padded);
        Ok(Block {
            buffer: chunk.raw,
            offset,
            mapped: chunk.mapped().wrapping_add(offset as usize),
            size: size as usize,
        })
    }

    /// Takes back the newest block that has not been, which nothing may have used.
    pub fn give_back(&mut self, block: Block) {
        if let Some((_, used)) = self.chunks.iter_mut().find(|(chunk, _)| chunk.raw == block.buffer) {
            *used = block.offset;
        }
    }

    /// Makes all its memory free again, and gives back large chunks that were hardly used, or all of them.
    ///
    /// # Safety
    ///
    /// No command that may still run uses a block of it.
    pub unsafe fn reset(&mut self, device: &Device, memory: &mut Memory, keep: bool) {
        for (chunk, _) in self.chunks.extract_if(.., |(chunk, used)| !keep || chunk.size > KEPT_CHUNK.max(8 * *used)) {
            // SAFETY: the caller's promise.
            unsafe { memory.destroy(device, chunk) };
        }
        self.chunks.iter_mut().for_each(|(_, used)| *used = 0);
    }
}
