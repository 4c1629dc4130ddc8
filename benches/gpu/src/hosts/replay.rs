//! A host that replays. It is the one that the tests use, with the library's buffers on the device.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../../tests/culling/support/replayer.rs"]
mod replayer;

use cullis::{BufferRange, Context, Depth};
use cullis_test_host::{self as host, Commands, Memory};

use super::Guest;
use crate::timing::{Culler, Entry, Frame, Times};
use crate::{Result, context, setup::Setup};
use replayer::Replayer;

struct Replaying {
    guest: Guest,
    replayer: Replayer,
    depth: Depth,
}

pub fn measure(setup: &Setup) -> Result<(Times, [Vec<Entry>; 2])> {
    let (gpu, [width, height]) = (setup.timer.gpu, setup.timer.size);
    let mut replayer = Replayer::new(gpu);
    replayer.memory = Memory::Device;
    let context = Context::for_replay(&replayer::describe(gpu), &context::options(setup.options))?;
    let guest = Guest::new(setup, context, |_, buffer| {
        Ok(BufferRange { buffer: replayer.tag_buffer(buffer), offset: 0, size: buffer.size() })
    })?;
    let depth = Depth { image: replayer.tag_depth(setup.depth), width, height, ..Depth::default() };
    let mut host = Replaying { guest, replayer, depth };
    Ok((setup.timer.measure(&mut host)?, host.drawn()?))
}

impl Culler for Replaying {
    fn begin(&mut self, frame: &Frame, _: &mut Commands) -> Result<()> {
        self.replayer.deliver(&self.guest.context);
        Ok(self.guest.begin(frame)?)
    }

    fn early(&mut self, commands: &mut Commands) -> Result<()> {
        self.guest.early(cullis::Commands::default())?;
        self.replayer.record(&self.guest.context, commands);
        Ok(())
    }

    fn late(&mut self, commands: &mut Commands) -> Result<()> {
        self.guest.late(&self.depth, cullis::Commands::default())?;
        self.replayer.record(&self.guest.context, commands);
        self.replayer.submitting(commands);
        Ok(())
    }

    fn drawn(&self) -> Result<[Vec<Entry>; 2]> {
        self.guest.drawn()
    }
}
