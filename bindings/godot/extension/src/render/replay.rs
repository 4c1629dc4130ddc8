//! Runs the library's steps through the `RenderingDevice`. A host's tag is a RID.

use super::gpu::{Buffer, Pipeline, device, server, succeeded};
use crate::Result;
use cullis::{
    BindingUse, Commands, Context, ContextOptions, Features, Frame, KernelId, Language, Owner, ReplayDesc, Step, Steps,
};
use godot::{
    classes::rendering_device::{Limit, UniformType},
    prelude::*,
};
use parking_lot::Mutex;
use std::{collections::HashMap, sync::Arc};

struct Answer {
    frame: u64,
    ticket: u64,
    bytes: Vec<u8>,
}

pub struct Replayer {
    pub context: Context,
    steps: Steps,
    frame: u64,
    pipelines: HashMap<&'static str, Pipeline>,
    buffers: HashMap<u64, Buffer>,
    /// Godot may answer from inside any call that stalls, so answers wait here.
    answers: Arc<Mutex<Vec<Answer>>>,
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
        Ok(Self {
            context: Context::for_replay(&desc, &ContextOptions::default())?,
            steps: Steps::default(),
            frame: 0,
            pipelines: HashMap::new(),
            buffers: HashMap::new(),
            answers: Arc::default(),
        })
    }

    /// Opens one of the library's frames, and returns its number.
    pub fn begin(&mut self) -> Result<u64> {
        self.frame = self.context.begin_frame(&Frame::default())?;
        if self.frame == 1 {
            // On a driver that gets the tuned kernels wrong, the library then turns to the plain ones.
            self.context.self_test(Features::OCCLUSION, Commands::default())?;
        }
        Ok(self.frame)
    }

    pub fn end(&mut self) -> Result<()> {
        self.context.end_frame()?;
        self.run()
    }

    /// Delivers what has been read back, and calls `after_frame` as each frame's statistics come.
    pub fn collect(&mut self, mut after_frame: impl FnMut() -> Result<()>) -> Result<()> {
        let answers = std::mem::take(&mut *self.answers.lock());
        for frame in answers.chunk_by(|a, b| a.frame == b.frame) {
            frame.iter().try_for_each(|answer| self.context.deliver(answer.ticket, &answer.bytes))?;
            after_frame()?;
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
            Step::Prepare(kernel) => drop(self.pipelines.insert(kernel.name(), pipeline(kernel)?)),
            Step::Create { id, size, uniform } => drop(self.buffers.insert(id, Buffer::new(size, uniform)?)),
            Step::Release { id } => drop(self.buffers.remove(&id)),
            Step::Upload { id, offset, bytes } => self.buffers[&id].write(offset, bytes)?,
            Step::Dispatch { kernel, workgroups: groups, resources } => {
                let rids = resources.iter().map(|resource| match resource.owner {
                    Owner::Library => self.buffers[&resource.id].rid(),
                    Owner::Host => Rid::new(resource.id),
                });
                let pipeline = self.pipelines.get_mut(kernel.name()).ok_or("a kernel was never prepared")?;
                pipeline.dispatch(&rids.collect::<Vec<_>>(), &[], groups)?;
            }
            Step::ReadBack { id, size, ticket } => {
                let (answers, frame) = (self.answers.clone(), self.frame);
                let answer = Callable::from_sync_fn("cullis_read_back", move |arguments| {
                    answers.lock().push(Answer { frame, ticket, bytes: arguments[0].to::<PackedByteArray>().to_vec() });
                });
                let rid = self.buffers[&id].rid();
                succeeded(
                    device().buffer_get_data_async_ex(rid, &answer).size_bytes(size as u32).done(),
                    "a read-back",
                )?;
            }
            Step::BeginPass(label) => device().draw_command_begin_label(&*label.to_string_lossy(), Color::ORANGE),
            Step::EndPass => device().draw_command_end_label(),
            // Godot places barriers by itself.
            _ => {}
        }
        Ok(())
    }
}

impl Drop for Replayer {
    /// Godot would otherwise answer the last read-backs after it has unloaded the extension.
    fn drop(&mut self) {
        if Arc::strong_count(&self.answers) > 1
            && let Ok(buffer) = Buffer::new(16, false)
        {
            // Reading any buffer waits for all the frames in flight.
            device().buffer_get_data_ex(buffer.rid()).size_bytes(4).done();
        }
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
