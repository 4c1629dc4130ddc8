//! A small Vulkan host: the engine's side of the library, for tests and benchmarks.
//!
//! It does not depend on the library, so what it draws and reads back is independent evidence. Vulkan failures and
//! misuse panic; only [`Gpu::try_open`] returns an error.
//!
//! ```
//! use cullis_test_host::*;
//! use glam::Mat4;
//!
//! let gpu = Gpu::open(Options::validated());
//! let depth = gpu.depth_target(DepthFormat::D32, [64, 64], 1);
//! let geometry = gpu.geometry(&[[-1.0, -1.0, 0.5], [3.0, -1.0, 0.5], [-1.0, 3.0, 0.5]], &[0, 1, 2]);
//! let transforms = gpu.buffer_from(&[transform_rows(Mat4::IDENTITY)], Memory::Device);
//! let slots = gpu.buffer_from(&[0u32], Memory::Device);
//!
//! let mut commands = gpu.commands();
//! // The library records into `commands.raw()` here, and may sample `depth.view()` after any pass.
//! let pass = Pass { clear: Some(1.0), ..Pass::new(&depth, &geometry, transforms.all(), Mat4::IDENTITY) };
//! commands.draw(&pass, |draws| {
//!     draws.use_list(slots.all());
//!     draws.direct(0..3, 0, 0..1);
//! });
//! commands.submit().wait();
//!
//! assert!(depth.read().iter().all(|&sample| sample == 0.5));
//! gpu.assert_clean();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | open a Vulkan 1.1 device with nothing enabled | [`Gpu::open`], [`Options`], [`Features`] |
//! | work on a device that wgpu owns | [`Gpu::wrap`], [`Gpu::wrap_buffer`] |
//! | assert on the validation layer | [`Gpu::assert_clean`], [`Gpu::take_messages`], [`Gpu::validates`] |
//! | lend buffers, and read them | [`Gpu::buffer`], [`Gpu::buffer_from`], [`Buffer`] |
//! | record, abandon, keep frames in flight | [`Gpu::commands`], [`Commands::submit`], [`Submission`], [`Gpu::run`] |
//! | set and read exact depth samples | [`Gpu::depth_target`], [`DepthTarget`], [`Commands::write_depth`] |
//! | draw, directly or from indirect buffers | [`Commands::draw`], [`Pass`], [`Draws`] |
//! | see which slot owns each pixel | [`Gpu::owner_target`], [`Pass::owners`] |
//! | draw with other shaders, such as mesh shaders | [`Gpu::program`], [`Commands::pass`] |
//! | run WGSL, and time it | [`Gpu::kernel`], [`Commands::dispatch`], [`Gpu::timestamps`] |
//!
//! # Barriers
//!
//! Methods of [`Commands`] add **no barrier on a caller's buffer**, and none on memory at large, so a barrier that the
//! library forgot shows up as a hazard. Use [`Commands::barrier`] for what the host itself owes.
//!
//! `read`, `write`, `fill` and [`Gpu::run`] block instead: they wait for everything submitted so far to the graphics
//! queue, between full barriers. To keep frames in flight, give each its own buffers and read them at the end.
//!
//! A [`DepthTarget`] rests in [`DepthTarget::layout`], ready for compute shaders. A pass makes it an attachment and
//! puts it back, so command buffers can be dropped or submitted in any order.
//!
//! With a compute-only queue, buffers and images are shared by both families. Order work across queues by waiting for
//! its [`Submission`].
//!
//! # Lifetimes
//!
//! Objects are counted references: each keeps the device alive, and a command buffer keeps what this crate recorded
//! into it. It cannot know what was recorded through [`Commands::raw`]: keep that alive until the submission has
//! finished, and drop the library's objects before the last object of this crate.
//!
//! # Validation
//!
//! With [`Options::validation`], a missing layer is a failure unless `CULLIS_TEST_NO_LAYER` is set, which runs without
//! it. A message that nobody took, such as a leak, panics when the device is destroyed.

mod buffer;
mod commands;
mod depth;
mod depth_contents;
mod descriptors;
mod device;
mod gpu;
mod graphics;
mod image;
mod instance;
mod kernel;
mod owned;
mod owners;
mod program;
mod raster;
mod shader;
mod timestamps;

pub use ash::{self, vk};
pub use buffer::{Buffer, BufferRange, Memory};
pub use commands::{Access, Commands, Submission};
pub use depth::{DepthFormat, DepthTarget};
pub use descriptors::Binding;
pub use device::{Features, ForeignDevice, Queue};
pub use gpu::{Gpu, Options};
pub use image::{Image, ImageShape, ImageView, Sampler};
pub use kernel::Kernel;
pub use owners::{NO_OWNER, OwnerTarget};
pub use program::Program;
pub use raster::{Compare, Draws, Geometry, Pass, Topology, transform_rows};
pub use timestamps::Timestamps;
