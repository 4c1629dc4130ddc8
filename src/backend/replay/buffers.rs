//! The buffers that the host keeps for the library.

use super::{Step, Steps};
use crate::plan::BufferId;
use std::collections::{HashMap, VecDeque};

/// A pooled buffer that so many frames had no use for is released.
const IDLE_FRAMES: u64 = 64;

#[derive(Debug, Default)]
struct Pool {
    /// Ids, with the count of frames at their last use. The first are used most.
    buffers: Vec<(u64, u64)>,
    taken: usize,
}

#[derive(Debug, Default)]
pub(super) struct Buffers {
    owned: HashMap<BufferId, u64>,
    /// For what lives no longer than a plan, by size and by whether they are uniform.
    pools: HashMap<(u64, bool), Pool>,
    /// Each with the frame that must finish first.
    released: VecDeque<(u64, u64)>,
    free_ids: Vec<u64>,
    last_id: u64,
    frames_begun: u64,
}

impl Buffers {
    fn create(&mut self, size: u64, uniform: bool, steps: &mut Steps) -> u64 {
        let id = self.free_ids.pop().unwrap_or_else(|| {
            self.last_id += 1;
            self.last_id
        });
        steps.push(Step::Create { id, size: size.next_multiple_of(16), uniform });
        id
    }

    pub fn create_owned(&mut self, buffer: BufferId, size: u64, steps: &mut Steps) {
        let id = self.create(size, false, steps);
        self.owned.insert(buffer, id);
    }

    pub fn id_of(&self, buffer: BufferId) -> u64 {
        self.owned[&buffer]
    }

    /// A buffer that nothing else of this plan has.
    pub fn take(&mut self, size: u64, uniform: bool, steps: &mut Steps) -> u64 {
        let pool = self.pools.entry((size, uniform)).or_default();
        pool.taken += 1;
        if let Some((id, used)) = pool.buffers.get_mut(pool.taken - 1) {
            *used = self.frames_begun;
            return *id;
        }
        let id = self.create(size, uniform, steps);
        self.pools.entry((size, uniform)).or_default().buffers.push((id, self.frames_begun));
        id
    }

    pub fn begin_plan(&mut self) {
        self.pools.values_mut().for_each(|pool| pool.taken = 0);
    }

    /// `last` is the frame before.
    pub fn begin_frame(&mut self, last: u64) {
        self.frames_begun += 1;
        for pool in self.pools.values_mut() {
            while let Some((id, _)) = pool.buffers.pop_if(|(_, used)| *used + IDLE_FRAMES < self.frames_begun) {
                self.released.push_back((id, last));
            }
        }
    }

    pub fn release_after(&mut self, buffer: BufferId, frame: u64) {
        self.released.extend(self.owned.remove(&buffer).map(|id| (id, frame)));
    }

    pub fn release_finished(&mut self, finished: u64, steps: &mut Steps) {
        while let Some((id, _)) = self.released.pop_front_if(|(_, frame)| *frame <= finished) {
            steps.push(Step::Release { id });
            self.free_ids.push(id);
        }
    }
}
