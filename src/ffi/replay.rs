//! Replay: the host runs each stage's steps through its own GPU API.

use super::{
    arguments::{self, Growable, fill, handle},
    constants::{assert_same_bits, bool_flags, enumeration},
    context::cullis_context,
    kernels::cullis_binding_use,
    result::{cullis_result, guard},
};
use crate::{Context, ContextOptions, Owner, ReplayDesc, Step, StepResource, StepScope, error::Result};
use std::ffi::{c_char, c_void};

/// What the host's device can do.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_replay_flags(pub u32);

impl cullis_replay_flags {
    /// It has workgroups of 256 threads with 16 KiB of shared memory, and is not Apple's.
    pub const TUNED_KERNELS: cullis_replay_flags = cullis_replay_flags(1);
    /// An indirect command's `firstInstance` may be other than zero.
    pub const FIRST_INSTANCE: cullis_replay_flags = cullis_replay_flags(2);
    /// Multisampling uses the standard sample positions.
    pub const STANDARD_SAMPLES: cullis_replay_flags = cullis_replay_flags(4);
}

bool_flags!(cullis_replay_flags => ReplayFlags {
    TUNED_KERNELS => tuned_kernels,
    FIRST_INSTANCE => first_instance,
    STANDARD_SAMPLES => standard_samples,
});

/// The device on which the host replays. Zero is what every device with compute shaders can do.
///
/// In such a context, the `buffer` of a range and the `image` of a depth are tags: any values but zero, which come back
/// in the steps. Where a call gives a buffer of the library's, it gives its id.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_replay {
    pub size: u32,
    pub flags: cullis_replay_flags,
    /// The largest storage buffer that can be bound whole. Zero means 128 MiB, which is also the least.
    pub max_buffer_bytes: u64,
    /// The fraction bits that the device is sure to keep of a viewport.
    pub viewport_bits: u32,
    /// Those that it is sure to keep of a vertex's position in pixels: `subPixelPrecisionBits`, or 8 in Direct3D. Zero
    /// means 4, with which cones cull fewer small meshlets.
    pub subpixel_bits: u32,
}

/// What a step asks of the host, and which of its fields say more. The others are zero. A kind that is
/// added later goes only to a host that asks for it in its cullis_replay.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_step_kind(pub u32);

impl cullis_step_kind {
    /// There are no more steps for now.
    pub const NONE: cullis_step_kind = cullis_step_kind(0);
    /// Make the pipeline of `kernel`. This comes once, before its first dispatch.
    pub const PREPARE: cullis_step_kind = cullis_step_kind(1);
    /// Make a storage buffer of `bytes`, a multiple of 16, to be known as `buffer`. It may hold anything. A buffer
    /// grows by steps that create another, copy to it with a kernel, and release the first.
    pub const CREATE_STORAGE: cullis_step_kind = cullis_step_kind(2);
    /// The same for a uniform buffer.
    pub const CREATE_UNIFORM: cullis_step_kind = cullis_step_kind(3);
    /// Destroy `buffer`. The GPU has finished with it.
    pub const RELEASE: cullis_step_kind = cullis_step_kind(4);
    /// Write `bytes` of `data` to `buffer` at `offset`, in order with the GPU's work. Both are multiples of 4.
    pub const UPLOAD: cullis_step_kind = cullis_step_kind(5);
    /// Run `workgroups` of `kernel` on `resources`. No buffer of the library's is bound twice.
    pub const DISPATCH: cullis_step_kind = cullis_step_kind(6);
    /// A memory barrier, at which `after` waits for `before`. An API that tracks hazards by itself needs none.
    pub const BARRIER: cullis_step_kind = cullis_step_kind(7);
    /// Copy the first `bytes` of `buffer` as they are at this step, for cullis_replay_deliver() under `ticket`.
    pub const READ_BACK: cullis_step_kind = cullis_step_kind(8);
    /// Open the debug label `label`.
    pub const BEGIN_PASS: cullis_step_kind = cullis_step_kind(9);
    /// Close it.
    pub const END_PASS: cullis_step_kind = cullis_step_kind(10);
}

/// Who is on one side of a barrier.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_scope_flags(pub u32);

impl cullis_scope_flags {
    /// Dispatches.
    pub const KERNELS: cullis_scope_flags = cullis_scope_flags(1);
    /// Uploads and read-backs.
    pub const TRANSFERS: cullis_scope_flags = cullis_scope_flags(2);
    /// Whatever else the host records, but for the next flag.
    pub const HOST: cullis_scope_flags = cullis_scope_flags(4);
    /// The host's reads of indirect commands, indices and vertex attributes.
    pub const DRAWS: cullis_scope_flags = cullis_scope_flags(8);
}

assert_same_bits!(cullis_scope_flags => StepScope { KERNELS, TRANSFERS, HOST, DRAWS });

/// Whose a resource is.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_owner(pub u32);

impl cullis_owner {
    /// A buffer that a step created. Its id is small enough to index an array, and is used again after its release.
    pub const LIBRARY: cullis_owner = cullis_owner(0);
    /// A buffer or depth texture of the host's, under its tag.
    pub const HOST: cullis_owner = cullis_owner(1);
}

enumeration!(cullis_owner => Owner { LIBRARY => Library, HOST => Host });

/// A resource of a dispatch. It is bound whole.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_step_resource {
    /// Never zero.
    pub id: u64,
    /// The first byte of a buffer that the kernel may touch.
    pub offset: u64,
    /// How many bytes from there.
    pub bytes: u64,
    pub owner: cullis_owner,
    /// As in the kernel's binding table.
    pub access: cullis_binding_use,
}

/// One thing for the host to do. What it points at lasts until the context's next cullis_replay_next().
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_step {
    pub size: u32,
    pub kind: cullis_step_kind,
    /// The id of a buffer of the library's.
    pub buffer: u64,
    pub offset: u64,
    pub bytes: u64,
    pub ticket: u64,
    /// Aligned to 4.
    pub data: *const c_void,
    /// By binding number.
    pub resources: *const cullis_step_resource,
    /// ASCII, ended by a zero. It lasts while the library is loaded.
    pub label: *const c_char,
    pub resource_count: u32,
    pub kernel: u32,
    /// Each from 1 to 65,535.
    pub workgroups: [u32; 3],
    pub before: cullis_scope_flags,
    pub after: cullis_scope_flags,
    pub reserved: u32,
}

// SAFETY: it is integers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_replay {}
// SAFETY: it is integers and nullable pointers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_step {}

/// The steps that a context is handing out.
#[derive(Default)]
pub(super) struct Cursor {
    steps: crate::hosts::Cursor,
    resources: Vec<cullis_step_resource>,
}

fn blank(kind: cullis_step_kind) -> cullis_step {
    // SAFETY: it is integers and nullable pointers.
    cullis_step { kind, ..unsafe { std::mem::zeroed() } }
}

fn convert(step: Step<'_>, converted: &mut Vec<cullis_step_resource>) -> cullis_step {
    use cullis_step_kind as Kind;
    match step {
        Step::Prepare(kernel) => cullis_step { kernel: kernel.index(), ..blank(Kind::PREPARE) },
        Step::Create { id, size, uniform } => {
            let kind = if uniform { Kind::CREATE_UNIFORM } else { Kind::CREATE_STORAGE };
            cullis_step { buffer: id, bytes: size, ..blank(kind) }
        }
        Step::Release { id } => cullis_step { buffer: id, ..blank(Kind::RELEASE) },
        Step::Upload { id, offset, bytes } => {
            let (data, bytes) = (bytes.as_ptr().cast(), bytes.len() as u64);
            cullis_step { buffer: id, offset, bytes, data, ..blank(Kind::UPLOAD) }
        }
        Step::Dispatch { kernel, workgroups, resources } => {
            converted.clear();
            converted.extend(resources.iter().map(|&StepResource { id, owner, access, offset, size }| {
                cullis_step_resource { id, offset, bytes: size, owner: owner.into(), access: access.into() }
            }));
            let (resources, resource_count) = (converted.as_ptr(), converted.len() as u32);
            cullis_step { kernel: kernel.index(), workgroups, resources, resource_count, ..blank(Kind::DISPATCH) }
        }
        Step::Barrier { before, after } => {
            let [before, after] = [before, after].map(|scope| cullis_scope_flags(scope.bits()));
            cullis_step { before, after, ..blank(Kind::BARRIER) }
        }
        Step::ReadBack { id, size, ticket } => {
            cullis_step { buffer: id, bytes: size, ticket, ..blank(Kind::READ_BACK) }
        }
        Step::BeginPass(label) => cullis_step { label: label.as_ptr(), ..blank(Kind::BEGIN_PASS) },
        Step::EndPass => blank(Kind::END_PASS),
    }
}

pub(super) fn for_replay(replay: &cullis_replay, options: &ContextOptions) -> Result<Context> {
    let ReplayFlags { tuned_kernels, first_instance, standard_samples } =
        ReplayFlags::unpack(replay.flags, "replay.flags")?;
    let cullis_replay { max_buffer_bytes, viewport_bits, subpixel_bits, .. } = *replay;
    let desc = ReplayDesc {
        tuned_kernels,
        first_instance,
        standard_samples,
        viewport_bits,
        subpixel_bits,
        max_buffer_bytes,
        growing: Default::default(),
    };
    Context::for_replay(&desc, options)
}

/// Takes the next step. After each stage, take steps until CULLIS_STEP_KIND_NONE and run them in order.
///
/// Abandoning a frame drops its GPU work, unless the first of those steps has been taken: then the host takes the rest
/// and skips them. It must always prepare, create and release. It destroys the buffers that remain when it destroys
/// the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_replay_next(context: *mut cullis_context, step: *mut cullis_step) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_replay_next", || unsafe {
        let cullis_context(context, cursor) = handle(context, "context")?;
        let Cursor { steps, resources } = &mut *cursor.lock();
        fill(step, "step", || {
            Ok(steps.next(context)?.map_or(blank(cullis_step_kind::NONE), |it| convert(it, resources)))
        })
    })
}

/// Gives the library what a CULLIS_STEP_KIND_READ_BACK read, in any order. When a frame's have all come, so have its
/// statistics, and the frames before it count as finished.
///
/// No culling depends on this. One that is 16 finished frames late, or is of an abandoned frame, is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_replay_deliver(
    context: *mut cullis_context,
    ticket: u64,
    data: *const c_void,
    bytes: u64,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_replay_deliver", || unsafe {
        handle(context, "context")?.0.deliver(ticket, &*arguments::bytes_at(data, bytes, "bytes")?)
    })
}
