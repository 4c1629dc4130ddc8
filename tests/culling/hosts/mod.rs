//! What the library takes from a Vulkan or wgpu host, and what it costs that host.

mod errors;
mod heap;
mod vulkan;
mod wgpu;
