//! A context whose steps the host runs through its own GPU API.

use crate::{
    api::{Context, ContextOptions},
    backend::replay::{Replay, ReplayDesc, Step, Steps},
    error::{Result, error},
};

impl Context {
    /// A context that touches no graphics API. Record with [`Commands::default`](crate::Commands::default), then
    /// [`Context::take_steps`].
    pub fn for_replay(desc: &ReplayDesc, options: &ContextOptions) -> Result<Self> {
        Self::new(Box::new(Replay::new(desc)?), options)
    }

    /// Replaces `steps` with all that have been recorded since the last call. The host must run them in order.
    ///
    /// If it abandons their frame, it must still prepare, create and release.
    pub fn take_steps(&self, steps: &mut Steps) -> Result<()> {
        self.with_replay(|replay| replay.take_steps(steps))
    }

    /// Gives the library what a [`Step::ReadBack`] read. When a frame's have all come, so have its statistics.
    pub fn deliver(&self, ticket: u64, bytes: &[u8]) -> Result<()> {
        self.with_replay(|replay| replay.deliver(ticket, bytes))?.map(|()| self.retire())
    }

    fn with_replay<T>(&self, call: impl FnOnce(&mut Replay) -> T) -> Result<T> {
        self.with_backend(|replay| {
            replay.map(call).ok_or_else(|| error!(Unsupported, "context was not made for replay"))
        })
    }
}

/// Takes a context's steps one at a time.
#[derive(Default)]
pub(crate) struct Cursor {
    steps: Steps,
    next: usize,
}

impl Cursor {
    pub fn next(&mut self, context: &Context) -> Result<Option<Step<'_>>> {
        if self.steps.get(self.next).is_none() {
            context.take_steps(&mut self.steps)?;
            self.next = 0;
        }
        Ok(self.steps.get(self.next).inspect(|_| self.next += 1))
    }
}
