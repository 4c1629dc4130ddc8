//! Runs the library's steps through the `RenderingDevice`. A host's tag is a RID.

use super::gpu::{Buffer, Mailbox, Pipeline, Set, device};
use crate::{Result, server};
use cullis::{
    BindingUse, Commands, Context, ContextOptions, Features, Frame, KernelId, Language, Owner, ReplayDesc, Step, Steps,
};
use godot::{
    classes::rendering_device::{Limit, UniformType},
    prelude::*,
};
use std::collections::HashMap;

/// More than Godot has.
const FRAMES_IN_FLIGHT: u32 = 8;
/// The first frame has the self-test, which is all that the addon has the library read back.
const TESTED_FRAME: u64 = 1;

struct Kernel {
    sets: HashMap<Vec<Rid>, Set>,
    pipeline: Pipeline,
}

pub struct Replayer {
    pub context: Context,
    steps: Steps,
    frame: u64,
    is_open: bool,
    kernels: HashMap<&'static str, Kernel>,
    buffers: HashMap<u64, Buffer>,
    /// By their tickets.
    answers: Mailbox<u64>,
}

impl Replayer {
    pub fn new() -> Result<Self> {
        let device = device();
        let desc = ReplayDesc {
            tuned_kernels: device.limit_get(Limit::MAX_COMPUTE_WORKGROUP_INVOCATIONS) >= 256
                && device.limit_get(Limit::MAX_COMPUTE_SHARED_MEMORY_SIZE) >= 16 << 10
                && server().get_video_adapter_vendor() != "Apple".into(),
            ..ReplayDesc::default()
        };
        // Every transform is read in every frame, so cells would save nothing.
        let options = ContextOptions { cell_threshold: u32::MAX, ..ContextOptions::default() };
        Ok(Self {
            context: Context::for_replay(&desc, &options)?,
            steps: Steps::default(),
            frame: 0,
            is_open: false,
            kernels: HashMap::new(),
            buffers: HashMap::new(),
            answers: Mailbox::new(),
        })
    }

    /// Opens one of the library's frames, unless one is open.
    pub fn begin(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.is_open, true) {
            return Ok(());
        }
        self.answers.take().iter().try_for_each(|(ticket, bytes)| self.context.deliver(*ticket, bytes))?;
        self.frame = self.context.begin_frame(&Frame { latency: FRAMES_IN_FLIGHT, ..Frame::default() })?;
        if self.frame == TESTED_FRAME {
            // On a driver that gets the tuned kernels wrong, the library then turns to the plain ones.
            self.context.self_test(Features::OCCLUSION, Commands::default())?;
        }
        Ok(())
    }

    pub fn end(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_open) {
            self.context.end_frame()?;
            self.run()?;
        }
        Ok(())
    }

    /// Runs all that has been recorded.
    pub fn run(&mut self) -> Result<()> {
        let mut steps = std::mem::take(&mut self.steps);
        self.context.take_steps(&mut steps)?;
        steps.iter().try_for_each(|step| self.step(step))?;
        self.steps = steps;
        Ok(())
    }

    fn step(&mut self, step: Step<'_>) -> Result<()> {
        match step {
            Step::Prepare(kernel) => {
                self.kernels.insert(kernel.name(), Kernel { sets: HashMap::new(), pipeline: pipeline(kernel)? });
            }
            Step::Create { id, size, uniform } => drop(self.buffers.insert(id, Buffer::new(size, uniform)?)),
            Step::Release { id } => drop(self.buffers.remove(&id)),
            Step::Upload { id, offset, bytes } => self.buffers[&id].write(offset, bytes)?,
            Step::Dispatch { kernel, workgroups, resources } => {
                let rids = resources.iter().map(|resource| match resource.owner {
                    Owner::Library => self.buffers[&resource.id].rid(),
                    Owner::Host => Rid::new(resource.id),
                });
                let rids: Vec<_> = rids.collect();
                let Kernel { sets, pipeline } =
                    self.kernels.get_mut(kernel.name()).ok_or("a kernel was never prepared")?;
                if sets.len() == sets.capacity() && !sets.contains_key(&rids) {
                    sets.retain(|_, set| set.is_valid());
                }
                pipeline.dispatch(sets.entry(rids.clone()).or_default(), &rids, &[], workgroups)?;
            }
            Step::ReadBack { id, size, ticket } if self.frame == TESTED_FRAME => {
                self.answers.ask(self.buffers[&id].rid(), size, ticket)?;
            }
            Step::BeginPass(label) => device().draw_command_begin_label(&*label.to_string_lossy(), Color::ORANGE),
            Step::EndPass => device().draw_command_end_label(),
            // Godot places barriers by itself.
            _ => {}
        }
        Ok(())
    }
}

fn pipeline(kernel: KernelId) -> Result<Pipeline> {
    let bindings = kernel.bindings().map(|binding| match binding.access {
        BindingUse::Read | BindingUse::Write => UniformType::STORAGE_BUFFER,
        BindingUse::Uniform => UniformType::UNIFORM_BUFFER,
        _ => UniformType::TEXTURE,
    });
    Pipeline::new(kernel.name(), &kernel.code(Language::Spirv), bindings.collect())
}
