//! Puts the host's commands and the library's in order, on each backend.

use super::{Backend, Rig, host};
use cullis::{Commands, Frame};
use host::{Access, Submission};

/// On the host's device, one command buffer with no barrier added. On the library's own, each run of the host's
/// commands is a submission between full barriers. Dropping it submits nothing more.
pub struct Recorder<'r> {
    rig: &'r Rig,
    open: Option<host::Commands>,
    submitted: Vec<Submission>,
    /// A stage may have left steps that are not yet in `open`.
    owes_steps: bool,
    /// On Direct3D 12: each stage that has not run, with the host's commands before it.
    #[cfg(windows)]
    stages: Vec<(Option<host::Commands>, super::d3d12::Stage)>,
    /// For the next stages.
    #[cfg(windows)]
    pub list_type: super::d3d12::D3D12_COMMAND_LIST_TYPE,
}

impl Rig {
    pub fn recorder(&self) -> Recorder<'_> {
        Recorder {
            rig: self,
            open: None,
            submitted: Vec::new(),
            owes_steps: false,
            #[cfg(windows)]
            stages: Vec::new(),
            #[cfg(windows)]
            list_type: super::d3d12::D3D12_COMMAND_LIST_TYPE_DIRECT,
        }
    }

    /// Begins a frame, records it, ends it, and waits until it has finished and its statistics have arrived.
    pub fn frame<T>(&self, record: impl FnOnce(&mut Recorder) -> T) -> T {
        let number = self.context.begin_frame(&Frame::default()).unwrap();
        let mut recorder = self.recorder();
        let result = record(&mut recorder);
        self.context.end_frame().unwrap();
        drop(recorder.submit());
        self.finished(number);
        result
    }

    /// Tells the library that frames up to `number` have finished. Wait for the host's submissions first.
    pub fn finished(&self, number: u64) {
        match self.backend {
            Backend::Replay => self.replayer().deliver(&self.context),
            backend if backend.is_own() => self.context.wait().unwrap(),
            _ => {}
        }
        self.context.frames_finished(number).unwrap();
    }
}

impl Recorder<'_> {
    /// Where the host records.
    pub fn host(&mut self) -> &mut host::Commands {
        #[cfg(windows)]
        self.end_stage();
        let commands = self.open.get_or_insert_with(|| {
            let mut commands = self.rig.gpu.commands();
            if self.rig.backend == Backend::Own {
                commands.barrier(Access::ALL, Access::ALL);
            }
            commands
        });
        if std::mem::take(&mut self.owes_steps) {
            self.rig.replayer().record(&self.rig.context, commands);
        }
        commands
    }

    /// Where the library records one stage. Keep what the stage names until its frame has finished.
    pub fn library(&mut self) -> Commands<'_> {
        match self.rig.backend {
            // SAFETY: it is recording, outside a pass, and is submitted at most once.
            Backend::Vulkan => unsafe { Commands::vulkan(self.host().raw()) },
            Backend::Own => {
                self.flush();
                Commands::default()
            }
            Backend::Replay => {
                self.owes_steps = true;
                Commands::default()
            }
            #[cfg(windows)]
            backend => {
                self.end_stage();
                if backend.is_own() {
                    self.wait();
                }
                self.stages.push((self.open.take(), self.rig.bridge().begin_stage(self.list_type)));
                self.rig.bridge().commands(&self.stages[self.stages.len() - 1].1)
            }
        }
    }

    #[cfg(windows)]
    fn end_stage(&mut self) {
        if let Some((_, stage)) = self.stages.last_mut() {
            self.rig.bridge().end_stage(&self.rig.context, stage);
        }
    }

    /// Submits what has been recorded, and waits for it.
    pub fn wait(&mut self) {
        self.flush();
        self.submitted.clear();
    }

    /// Submits without waiting. Dropping the result waits.
    #[must_use]
    pub fn submit(mut self) -> Vec<Submission> {
        self.flush();
        self.submitted
    }

    /// Takes the steps that are owed. The next frame's would otherwise join them.
    pub fn catch_up(&mut self) {
        #[cfg(windows)]
        self.end_stage();
        if self.owes_steps {
            self.host();
        }
    }

    fn flush(&mut self) {
        self.catch_up();
        #[cfg(windows)]
        for (before, stage) in self.stages.drain(..) {
            if let Some(before) = before {
                before.submit().wait();
            }
            self.rig.bridge().run(&self.rig.context, stage);
        }
        if let Some(mut commands) = self.open.take() {
            if self.rig.backend == Backend::Own {
                commands.barrier(Access::ALL, Access::ALL);
            }
            if self.rig.backend == Backend::Replay {
                self.rig.replayer().submitting(&mut commands);
            }
            self.submitted.push(commands.submit());
        }
    }
}
