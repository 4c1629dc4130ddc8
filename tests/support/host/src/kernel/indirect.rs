//! Dispatches whose size the GPU wrote.

use super::Kernel;
use crate::{Binding, BufferRange, Commands};

impl Commands {
    /// As [`Commands::dispatch`], with the numbers of workgroups in the first three words of `groups`.
    pub fn dispatch_indirect(&mut self, kernel: &Kernel, bindings: &[Binding], constants: &[u8], groups: BufferRange) {
        assert!(groups.size >= 12, "the size of a dispatch takes 12 bytes");
        self.bind(&kernel.0, bindings);
        self.set_constants(&kernel.0.layout, constants);
        let buffer = self.use_buffer(groups);
        // SAFETY: the pipeline and all that it reads are bound, and the words lie within a buffer that is kept.
        unsafe { self.gpu.device().cmd_dispatch_indirect(self.raw(), buffer, groups.offset) };
    }
}
