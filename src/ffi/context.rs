//! Contexts.

use super::{
    arguments::{self, Growable, fill, handle, produce, read, read_optional},
    constants::{assert_same_bits, bool_flags, check_bits, enumeration},
    d3d12::{cullis_d3d12, on_d3d12},
    host::{cullis_command_buffer, to_commands},
    replay::{Cursor, cullis_replay, for_replay},
    result::{c_string, cullis_result, guard},
    vulkan::{cullis_vulkan, on_vulkan},
};
use crate::{
    Context, ContextOptions, DeviceInfo, Features, SelfTest,
    error::{Result, error},
};
use parking_lot::Mutex;
use std::ffi::c_char;

/// A device to cull on, and the frames recorded for it.
pub struct cullis_context(pub(super) Context, pub(super) Mutex<Cursor>);

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_context_flags(pub u32);

impl cullis_context_flags {
    /// Runs the plain kernels even where the tuned ones would run.
    pub const PLAIN_KERNELS: cullis_context_flags = cullis_context_flags(1);
    /// The host places the barriers around its outputs, its sources and its reads of the transforms: see
    /// cullis_stage_accesses(). Without this flag the library places those. The depth image always needs the host's
    /// own barrier.
    pub const HOST_BARRIERS: cullis_context_flags = cullis_context_flags(2);
    /// Checks every barrier that the library places against what its steps read and write. Slow; for testing.
    pub const CHECK_PLANS: cullis_context_flags = cullis_context_flags(4);
    /// The library's own device runs on Direct3D 12, for cullis_context_objects(). Without this flag it is the most
    /// powerful device of any API, and on Vulkan where two are equal.
    pub const OWN_D3D12: cullis_context_flags = cullis_context_flags(8);
}

bool_flags!(cullis_context_flags => ContextFlags {
    PLAIN_KERNELS => plain_kernels,
    HOST_BARRIERS => host_barriers,
    CHECK_PLANS => check_plans,
    OWN_D3D12 => own_d3d12,
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_context_desc {
    pub size: u32,
    pub flags: cullis_context_flags,
    /// The device to record for. If this, `d3d12` and `replay` are null, the library opens one of its own and submits
    /// each stage to it at once.
    pub vulkan: *const cullis_vulkan,
    /// Or the device on which the host will replay each stage: see cullis_replay_next(). No graphics API is loaded.
    pub replay: *const cullis_replay,
    /// If not zero, lowers the device's limit on the bytes of a storage binding. At least 131,072.
    pub max_binding_bytes: u64,
    /// If not zero, lowers the device's limit on the workgroups of a one-dimensional dispatch.
    pub max_workgroups: u32,
    /// The slots from which a scene keeps cells. Zero means 65,537, and UINT32_MAX never.
    pub cell_threshold: u32,
    /// In place of `vulkan`: a Direct3D 12 device to record for.
    pub d3d12: *const cullis_d3d12,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_device_flags(pub u32);

impl cullis_device_flags {
    /// The tuned kernels are in use.
    pub const TUNED_KERNELS: cullis_device_flags = cullis_device_flags(1);
    /// Outputs may use CULLIS_OUTPUT_FIRST_INSTANCE.
    pub const FIRST_INSTANCE: cullis_device_flags = cullis_device_flags(2);
    /// Frames can be timed.
    pub const TIMESTAMPS: cullis_device_flags = cullis_device_flags(4);
}

bool_flags!(cullis_device_flags => DeviceFlags {
    TUNED_KERNELS => tuned_kernels,
    FIRST_INSTANCE => first_instance,
    TIMESTAMPS => timestamps,
});

/// What came of cullis_context_self_test().
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_self_test(pub u32);

impl cullis_self_test {
    /// None has been recorded, or its frame was abandoned.
    pub const NOT_RUN: cullis_self_test = cullis_self_test(0);
    /// Its frame is not yet known to have finished.
    pub const PENDING: cullis_self_test = cullis_self_test(1);
    /// The kernels in use gave the right answers.
    pub const PASSED: cullis_self_test = cullis_self_test(2);
    /// The tuned kernels did not, and later frames run the plain ones. Another self-test tries those.
    pub const FELL_BACK: cullis_self_test = cullis_self_test(3);
    /// The plain kernels did not. Draw without the library on this device.
    pub const FAILED: cullis_self_test = cullis_self_test(4);
}

enumeration!(cullis_self_test => SelfTest {
    NOT_RUN => NotRun,
    PENDING => Pending,
    PASSED => Passed,
    FELL_BACK => FellBack,
    FAILED => Failed,
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_device_info {
    pub size: u32,
    pub flags: cullis_device_flags,
    /// The most slots in a scene: CULLIS_MAX_INSTANCES, or as many as fit a storage binding at 60 bytes each. A
    /// scene whose optional arrays take more than 52 bytes a slot holds fewer.
    pub max_instances: u32,
    /// The most meshes in a scene: CULLIS_MAX_MESHES, unless the limit on a storage binding was lowered.
    pub max_meshes: u32,
    pub self_test: cullis_self_test,
    pub reserved: u32,
    /// UTF-8, ended by a zero.
    pub name: [c_char; 256],
}

/// What a host uses, besides what every cull does. Each has kernels of its own.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_feature_flags(pub u32);

impl cullis_feature_flags {
    /// The pyramid and the late stage.
    pub const OCCLUSION: cullis_feature_flags = cullis_feature_flags(1);
    /// The same, from multisampled depth.
    pub const MULTISAMPLED: cullis_feature_flags = cullis_feature_flags(2);
    /// The compact forms, and packed lists.
    pub const COMPACT: cullis_feature_flags = cullis_feature_flags(4);
    /// The choice of discrete LODs.
    pub const LODS: cullis_feature_flags = cullis_feature_flags(8);
    /// The meshlet passes and forms.
    pub const MESHLETS: cullis_feature_flags = cullis_feature_flags(16);
    /// Calls with several views, and views with several cameras.
    pub const MANY_VIEWS: cullis_feature_flags = cullis_feature_flags(32);
    /// Stable order and depth order; with MESHLETS, of those too.
    pub const ORDER: cullis_feature_flags = cullis_feature_flags(64);
    /// Gathered instances.
    pub const GATHERED: cullis_feature_flags = cullis_feature_flags(128);
    /// The visibility form and the visible list.
    pub const VISIBILITY: cullis_feature_flags = cullis_feature_flags(256);
    /// Weighing, explanations and copies of the pyramid.
    pub const INSPECTION: cullis_feature_flags = cullis_feature_flags(512);
    /// Scenes that are large enough to keep cells.
    pub const CELLS: cullis_feature_flags = cullis_feature_flags(1024);
    /// Instances with a source.
    pub const SOURCES: cullis_feature_flags = cullis_feature_flags(2048);
    /// Previous transforms.
    pub const MOTION: cullis_feature_flags = cullis_feature_flags(4096);
    /// Requests for pages; with MESHLETS, for those of meshlets too.
    pub const STREAMING: cullis_feature_flags = cullis_feature_flags(8192);
    /// By itself: all that the library has.
    pub const ALL: cullis_feature_flags = cullis_feature_flags(0xffff_ffff);
}

assert_same_bits!(cullis_feature_flags => Features {
    OCCLUSION,
    MULTISAMPLED,
    COMPACT,
    LODS,
    MESHLETS,
    MANY_VIEWS,
    ORDER,
    GATHERED,
    VISIBILITY,
    INSPECTION,
    CELLS,
    SOURCES,
    MOTION,
    STREAMING,
});

// SAFETY: it is integers and nullable pointers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_context_desc {}
// SAFETY: as above.
unsafe impl Growable for cullis_device_info {}

#[cfg(feature = "wgpu")]
fn on_own_device(options: &ContextOptions) -> Result<Context> {
    Context::open(options)
}

#[cfg(not(feature = "wgpu"))]
fn on_own_device(_: &ContextOptions) -> Result<Context> {
    Err(error!(Unsupported, "desc.vulkan is null, but this build has no device of its own: it lacks the wgpu feature"))
}

/// Makes a context. A null `desc` opens the library's own device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_create(
    desc: *const cullis_context_desc,
    context: *mut *mut cullis_context,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_context_create", || unsafe {
        let desc = read_optional(desc, "desc")?;
        let ContextFlags { plain_kernels, host_barriers, check_plans, own_d3d12 } =
            ContextFlags::unpack(desc.flags, "desc.flags")?;
        let cullis_context_desc { max_workgroups, max_binding_bytes, cell_threshold, .. } = desc;
        let options = ContextOptions {
            plain_kernels,
            host_barriers,
            check_plans,
            own_d3d12,
            max_workgroups,
            max_binding_bytes,
            cell_threshold,
            growing: Default::default(),
        };
        produce(context, "context", || {
            let given = [desc.vulkan.is_null(), desc.d3d12.is_null(), desc.replay.is_null()].map(|is_null| !is_null);
            let mut names = ["vulkan", "d3d12", "replay"].into_iter().zip(given).filter(|it| it.1).map(|it| it.0);
            let made = match (names.next(), names.next()) {
                (None, _) => on_own_device(&options),
                (Some(one), Some(other)) => Err(error!(InvalidArgument, "desc.{one} and desc.{other} are both given")),
                _ if given[0] => on_vulkan(&read(desc.vulkan, "vulkan")?, &options),
                _ if given[1] => on_d3d12(&read(desc.d3d12, "d3d12")?, &options),
                _ => for_replay(&read(desc.replay, "replay")?, &options),
            };
            Ok(Box::into_raw(Box::new(cullis_context(made?, Mutex::default()))))
        })
    })
}

/// Frees all that the context and its scenes and views have on the GPU, which must have finished every frame or been
/// lost. The host may then destroy its device. The scenes can still be edited, and record again once they are attached
/// to another context. They and the views must still be destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_destroy(context: *mut cullis_context) {
    // SAFETY: the caller's promise.
    unsafe { arguments::destroy(context) }
}

/// Tells what the context's device can do, and how it has fared in a self-test. It never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_info(
    context: *mut cullis_context,
    info: *mut cullis_device_info,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_context_info", || unsafe {
        let device @ DeviceInfo { tuned_kernels, first_instance, timestamps, .. } =
            handle(context, "context")?.0.info();
        let flags = DeviceFlags { tuned_kernels, first_instance, timestamps }.pack();
        let name = c_string(&device.name).map(|byte| byte as c_char);
        fill(info, "info", || {
            Ok(cullis_device_info {
                size: 0,
                flags,
                max_instances: device.max_instances,
                max_meshes: device.max_meshes,
                self_test: device.self_test.into(),
                reserved: 0,
                name,
            })
        })
    })
}

fn convert_features(features: cullis_feature_flags) -> Result<Features> {
    if features.0 == cullis_feature_flags::ALL.0 {
        return Ok(Features::all());
    }
    check_bits(features.0, Features::all().bits(), "features")?;
    Ok(Features::from_bits_retain(features.0))
}

/// Makes the pipelines that `features` use. Otherwise each is made by the first stage that needs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_prewarm(
    context: *mut cullis_context,
    features: cullis_feature_flags,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_context_prewarm", || unsafe { handle(context, "context") }?.0.prewarm(convert_features(features)?))
}

/// Records, in the open frame, culls of a known scene with the kernels that `features` use. Once the frame is known to
/// have finished, cullis_context_info() has the verdict. If the tuned kernels were wrong, the frames that begin from
/// then on run the plain ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_context_self_test(
    context: *mut cullis_context,
    features: cullis_feature_flags,
    command_buffer: cullis_command_buffer,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_context_self_test", || unsafe {
        handle(context, "context")?.0.self_test(convert_features(features)?, to_commands(command_buffer))
    })
}
