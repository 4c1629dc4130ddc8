//! The frames that a host's device may not have finished, and the buffers that wait for them.

use crate::{
    error::{Result, ensure},
    limits::MAX_FRAMES_IN_FLIGHT,
};
use std::collections::VecDeque;

/// `F` is what a frame holds. It is used again for later frames, so steady frames allocate nothing.
pub(super) struct InFlight<F, B> {
    /// Oldest first, each with its number.
    frames: VecDeque<(u64, F)>,
    spare: Vec<F>,
    newest: u64,
    /// Each with the last frame that may use it.
    released: VecDeque<(u64, B)>,
}

impl<F: Default, B> InFlight<F, B> {
    pub fn new() -> Self {
        Self { frames: VecDeque::new(), spare: Vec::new(), newest: 0, released: VecDeque::new() }
    }

    pub fn begin(&mut self, number: u64) {
        self.newest = number;
        self.frames.push_back((number, self.spare.pop().unwrap_or_default()));
    }

    pub fn check_count(&self) -> Result<()> {
        ensure!(
            self.frames.len() <= MAX_FRAMES_IN_FLIGHT as usize,
            Limit,
            "over {MAX_FRAMES_IN_FLIGHT} frames are in flight; give frame.latency, or say which have finished"
        );
        Ok(())
    }

    pub fn open_frame(&mut self) -> &mut F {
        &mut self.frames.back_mut().expect("plans are run in a frame").1
    }

    /// Forgets the newest frame, once `reset` has readied it for another.
    pub fn abandon(&mut self, reset: impl FnOnce(&mut F)) {
        if let Some((_, mut frame)) = self.frames.pop_back_if(|(number, _)| *number == self.newest) {
            reset(&mut frame);
            self.spare.push(frame);
        }
    }

    /// The same for each frame up to `finished`, oldest first.
    pub fn retire(&mut self, finished: u64, mut reset: impl FnMut(&mut F)) {
        while let Some((_, mut frame)) = self.frames.pop_front_if(|(number, _)| *number <= finished) {
            reset(&mut frame);
            self.spare.push(frame);
        }
    }

    /// Keeps a buffer until the newest frame has finished.
    pub fn release(&mut self, buffer: Option<B>) {
        self.released.extend(buffer.map(|buffer| (self.newest, buffer)));
    }

    /// Takes the released buffers whose every frame has finished or was abandoned.
    pub fn unused(&mut self) -> impl Iterator<Item = B> {
        let oldest = self.frames.front().map_or(u64::MAX, |(number, _)| *number);
        std::iter::from_fn(move || Some(self.released.pop_front_if(|(last_user, _)| *last_user < oldest)?.1))
    }

    /// Takes every frame, finished or not. All the released buffers are then unused.
    pub fn drain(&mut self) -> impl Iterator<Item = F> {
        self.frames.drain(..).map(|(_, frame)| frame).chain(self.spare.drain(..))
    }
}
