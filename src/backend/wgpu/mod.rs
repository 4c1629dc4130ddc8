//! Runs plans through wgpu, on a device of the library's own or of a Rust host's.

mod device;
mod encode;
mod gpu;
mod import;
pub(crate) mod native;
pub(crate) mod objects;
mod pin;
mod pipelines;
mod plan_buffers;
mod resources;
mod transfers;

pub(crate) use gpu::Gpu;
pub use native::{ImageImport, NativeDevice};

use super::{Backend, Commands, Readback, Target};
use crate::{
    error::{Result, error},
    plan::{BufferId, BufferRange, Capabilities, Depth, Kernel, Plan},
};
use plan_buffers::PlanBuffers;
use std::collections::VecDeque;

pub(crate) struct Wgpu {
    pub gpu: Gpu,
    name: String,
    capabilities: Capabilities,
    pipelines: pipelines::Pipelines,
    pub resources: resources::Resources,
    /// In flight, oldest first.
    in_flight: VecDeque<PlanBuffers>,
    spare_buffers: Vec<PlanBuffers>,
    newest_frame: u64,
}

impl Wgpu {
    /// Does all that can fail, short of encoding.
    fn prepare(&mut self, plan: &Plan, buffers: &mut PlanBuffers) -> Result<Vec<wgpu::BindGroup>> {
        for dispatch in plan.dispatches() {
            self.pipelines.prepare(&self.gpu, dispatch.kernel)?;
        }
        for &(id, size) in &plan.creates {
            self.resources.create_owned(&self.gpu, id, size)?;
        }
        self.gpu.scoped(|| buffers.fill(&self.gpu.device, &self.gpu.queue, plan))?;
        self.gpu.scoped(|| encode::bind_groups(self, plan, buffers))?
    }
}

impl Backend for Wgpu {
    fn name(&self) -> &str {
        &self.name
    }

    fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    fn prewarm(&mut self, kernel: Kernel) -> Result<()> {
        self.gpu.check().and_then(|()| self.pipelines.prepare(&self.gpu, kernel))
    }

    fn begin_frame(&mut self, number: u64) {
        self.newest_frame = number;
    }

    fn run(&mut self, plan: &Plan, ticket: u64, commands: Commands<'_>) -> Result<()> {
        let lent_encoder = match commands.target {
            Target::Own(_) => None,
            Target::Wgpu(encoder) => Some(encoder),
            _ => {
                return Err(error!(
                    InvalidArgument,
                    "command_buffer is not null, but this context submits to its own device"
                ));
            }
        };
        let mut buffers = self.spare_buffers.pop().unwrap_or_default();
        (buffers.frame, buffers.ticket) = (self.newest_frame, ticket);
        let recorded = self.prepare(plan, &mut buffers).and_then(|bind_groups| {
            self.gpu.scoped(|| match lent_encoder {
                Some(encoder) => encode::encode(self, plan, &buffers, &bind_groups, encoder),
                None => {
                    let mut encoder = self.gpu.new_encoder();
                    encode::encode(self, plan, &buffers, &bind_groups, &mut encoder);
                    self.gpu.queue.submit([encoder.finish()]);
                }
            })
        });
        recorded.inspect_err(|_| plan.creates.iter().for_each(|&(id, _)| self.release(id)))?;
        self.in_flight.push_back(buffers);
        plan.releases.iter().for_each(|&buffer| self.release(buffer));
        Ok(())
    }

    fn submits(&self, commands: &Commands<'_>) -> bool {
        matches!(commands.target, Target::Own(_))
    }

    fn abandon_frame(&mut self) {
        self.in_flight.retain(|buffers| buffers.frame != self.newest_frame);
    }

    fn retire(&mut self, _finished: u64, ended: u64, deliver: &mut dyn FnMut(Readback<'_>)) {
        // A lost device is reported by the next stage that is recorded.
        let _ = self.gpu.poll(wgpu::PollType::Poll);
        while let Some(frame) = self.in_flight.front().map(|buffers| buffers.frame).filter(|&frame| frame <= ended) {
            let count = self.in_flight.iter().take_while(|buffers| buffers.frame == frame).count();
            if !self.in_flight.range(..count).all(PlanBuffers::is_settled) {
                break;
            }
            self.resources.retire(frame);
            for mut buffers in self.in_flight.drain(..count) {
                if buffers.deliver(self.gpu.queue.get_timestamp_period(), deliver) {
                    self.spare_buffers.push(buffers);
                }
            }
        }
    }

    fn release(&mut self, buffer: BufferId) {
        self.resources.release(buffer, self.newest_frame);
    }

    fn host_handle(&self, buffer: BufferId) -> u64 {
        self.resources.lend(buffer)
    }

    fn check_range(&self, range: &BufferRange, _: bool) -> Result<()> {
        self.resources.check_output(range)
    }

    fn check_depth(&self, depth: &Depth) -> Result<()> {
        self.resources.check_depth(depth)
    }
}
