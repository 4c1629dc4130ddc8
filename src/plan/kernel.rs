//! The kernels, as the build compiled and reflected them.

/// How a kernel uses a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Read,
    /// Written, and perhaps read.
    Write,
    Uniform,
    Depth,
    MultisampledDepth,
    Sampler,
}

impl BindingKind {
    pub fn is_buffer(self) -> bool {
        matches!(self, Self::Read | Self::Write | Self::Uniform)
    }
}

#[derive(Debug)]
pub struct KernelInfo {
    pub name: &'static str,
    /// By binding number, in set 0.
    pub bindings: &'static [(Role, BindingKind)],
    pub constants_size: u32,
    pub spirv: &'static [u8],
    /// Takes its constants from a uniform buffer, bound after the others.
    #[cfg(feature = "wgpu")]
    pub wgsl: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

impl Kernel {
    pub fn info(self) -> &'static KernelInfo {
        &KERNELS[self as usize]
    }
}
