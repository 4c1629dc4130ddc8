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
    /// Of a workgroup.
    pub width: u32,
    pub spirv: &'static [u8],
    /// Has no sampler. It takes its constants from a uniform buffer, bound after the others.
    #[cfg(feature = "wgpu")]
    pub wgsl: &'static str,
    /// With its root signature: a parameter for each binding but the sampler, and then the constants and the workgroup
    /// count.
    #[cfg(cullis_d3d12)]
    pub deflated_dxbc: &'static [u8],
    /// A fused kernel has none.
    pub portable: Option<Portable>,
}

/// A kernel as hosts replay it. It has no sampler, and its last binding is its constants.
#[derive(Debug)]
pub struct Portable {
    pub hash: u64,
    pub workgroup_size: [u32; 3],
    pub bindings: &'static [PortableBinding],
    /// SPIR-V, HLSL, MSL and WGSL.
    pub deflated: [&'static [u8]; 4],
}

#[derive(Debug)]
pub struct PortableBinding {
    pub name: &'static str,
    pub kind: BindingKind,
    /// Of a storage buffer's elements, or of a uniform buffer.
    pub size: u32,
}

include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

impl Kernel {
    pub const ALL: [Self; KERNEL_COUNT] = ALL_KERNELS;

    pub fn info(self) -> &'static KernelInfo {
        &KERNELS[self as usize]
    }
}
