//! Instances.

use super::{
    arguments::{self, Growable, cullis_array, handle, produce, read},
    constants::{assert_same_bits, bool_flags, variant_of},
    result::{cullis_result, guard},
    scene::cullis_scene,
};
use crate::{
    InstanceData, InstanceFlags, InstanceId, Selection, Transforms,
    error::{Result, ensure},
    limits::MAX_INSTANCES,
};

/// CULLIS_SLOT() gives the instance's slot, which never changes: it is what the output lists hold, and its place among
/// the GPU's transforms. Instances that one call created have consecutive ids.
pub type cullis_instance = u64;

/// The order of a transform's floats. Each multiplies column vectors, from local to world space.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_matrix(pub u32);

impl cullis_matrix {
    /// Three rows of four, with the translation at 3, 7 and 11: `VkTransformMatrixKHR`.
    pub const ROWS_3X4: cullis_matrix = cullis_matrix(1);
    /// Four columns of three, with the translation at 9, 10 and 11.
    pub const COLUMNS_3X4: cullis_matrix = cullis_matrix(2);
    /// Four rows of four, with the translation at 3, 7 and 11.
    pub const ROWS_4X4: cullis_matrix = cullis_matrix(3);
    /// Four columns of four, with the translation at 12, 13 and 14: GLM, glTF, Unity, and DirectXMath's row vectors.
    pub const COLUMNS_4X4: cullis_matrix = cullis_matrix(4);
}

/// Not drawn in any view.
pub const CULLIS_INSTANCE_HIDDEN: u32 = 1;
/// Skips the frustum test.
pub const CULLIS_INSTANCE_NO_FRUSTUM: u32 = 2;
/// Skips the size test.
pub const CULLIS_INSTANCE_NO_SIZE: u32 = 4;
/// Skips the occlusion test.
pub const CULLIS_INSTANCE_NO_OCCLUSION: u32 = 8;
/// Skips the cone test of its meshlets.
pub const CULLIS_INSTANCE_NO_CONE: u32 = 16;
/// Not drawn in shadow views.
pub const CULLIS_INSTANCE_NO_SHADOWS: u32 = 32;
/// Drawn only in shadow views.
pub const CULLIS_INSTANCE_SHADOWS_ONLY: u32 = 64;
/// Skips all four tests: drawn wherever its layers are, whatever its bounds.
pub const CULLIS_INSTANCE_NEVER_CULL: u32 = 30;

assert_same_bits!(InstanceFlags {
    CULLIS_INSTANCE_HIDDEN => HIDDEN,
    CULLIS_INSTANCE_NO_FRUSTUM => NO_FRUSTUM,
    CULLIS_INSTANCE_NO_SIZE => NO_SIZE,
    CULLIS_INSTANCE_NO_OCCLUSION => NO_OCCLUSION,
    CULLIS_INSTANCE_NO_CONE => NO_CONE,
    CULLIS_INSTANCE_NO_SHADOWS => NO_SHADOWS,
    CULLIS_INSTANCE_SHADOWS_ONLY => SHADOWS_ONLY,
    CULLIS_INSTANCE_NEVER_CULL => NEVER_CULL,
});

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_reset_flags(pub u32);

impl cullis_reset_flags {
    /// Go back to the mesh's bounds.
    pub const BOUNDS: cullis_reset_flags = cullis_reset_flags(1);
    /// Go back to measuring distances from the instance's origin.
    pub const DISTANCE_ORIGIN: cullis_reset_flags = cullis_reset_flags(2);
    /// The instance has teleported: in the frame that sees this, its previous transform is its transform.
    pub const MOTION: cullis_reset_flags = cullis_reset_flags(4);
}

bool_flags!(cullis_reset_flags => ResetFlags { BOUNDS => bounds, DISTANCE_ORIGIN => distance_origin, MOTION => motion });

/// Values for some instances. Only the arrays that are given are set.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_instance_data {
    pub size: u32,
    /// How `transforms` are laid out. It has no default, since no convention is the usual one.
    pub matrix: cullis_matrix,
    /// `cullis_mesh`. A new instance needs one.
    pub meshes: cullis_array,
    /// Any affine matrices of floats; the identity at first. Translations are within 1e18, and the rest within 1e12.
    pub transforms: cullis_array,
    /// `double[3]`, replacing the transforms' translations and keeping about 48 bits. Takes 12 more bytes a slot.
    pub translations: cullis_array,
    /// `uint32_t`, a bit for each layer that the instance is on; 1 at first.
    pub layers: cullis_array,
    /// `uint32_t` of CULLIS_INSTANCE_ flags; none at first.
    pub flags: cullis_array,
    /// `uint32_t`, what the output lists hold for the instance; its slot at first. Takes 4 more bytes a slot.
    pub user_values: cullis_array,
    /// `cullis_bounds`, replacing the mesh's bounds and margin (skinning). Such an instance's meshlets take no test of
    /// their own. Takes 28 more bytes a slot.
    pub bounds: cullis_array,
    /// `float[2]`: it is drawn while its origin is at least the first distance from the eye, and less than the second.
    /// A second of zero is no limit. Both are zero at first. Takes 8 more bytes a slot.
    pub distances: cullis_array,
    pub reset: cullis_reset_flags,
    pub reserved: u32,
    /// `double[3]`: a point in the world that `distances` are measured from, in place of the instance's origin.
    /// Instances with the same point swap in the same frame, as a proxy and its children must. Takes 24 more bytes a
    /// slot.
    pub distance_origins: cullis_array,
    /// `int32_t`, added to the part's `vertex_offset` in each command that draws one instance; 0 at first. In the other
    /// forms the shader adds it: see CULLIS_COLUMN_VERTEX_OFFSETS. Takes 4 more bytes a slot.
    pub vertex_offsets: cullis_array,
}

// SAFETY: it is integers and pointers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_instance_data {}

pub(super) fn check_count(count: u32) -> Result<()> {
    ensure!(count <= MAX_INSTANCES, Limit, "count is {count}; the limit is {MAX_INSTANCES}");
    Ok(())
}

/// # Safety
///
/// The caller's promise.
unsafe fn read_transforms<'a>(
    matrix: cullis_matrix,
    array: cullis_array,
    count: u32,
) -> Result<Option<Transforms<'a>>> {
    if matrix.0 == 0 && array.data.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's promise.
    let transforms = unsafe {
        variant_of!(matrix, cullis_matrix => Transforms {
            ROWS_3X4 => Rows3x4(array.values(count, "transforms")?.unwrap_or_default()),
            COLUMNS_3X4 => Columns3x4(array.values(count, "transforms")?.unwrap_or_default()),
            ROWS_4X4 => Rows4x4(array.values(count, "transforms")?.unwrap_or_default()),
            COLUMNS_4X4 => Columns4x4(array.values(count, "transforms")?.unwrap_or_default()),
        })
    };
    ensure!(transforms.is_some(), InvalidArgument, "data.matrix is {}; it must be a CULLIS_MATRIX_, 1 to 4", matrix.0);
    Ok(transforms.filter(|_| !array.data.is_null()))
}

/// # Safety
///
/// The caller's promise.
unsafe fn read_data<'a>(data: *const cullis_instance_data, count: u32) -> Result<InstanceData<'a>> {
    check_count(count)?;
    // SAFETY: the caller's promise.
    unsafe {
        let data = read(data, "data")?;
        arguments::reserved(data.reserved, "data")?;
        let ResetFlags { bounds: clear_bounds, distance_origin: clear_distance_origin, motion: clear_motion } =
            ResetFlags::unpack(data.reset, "data.reset")?;
        let transforms = read_transforms(data.matrix, data.transforms, count)?;
        Ok(InstanceData {
            meshes: data.meshes.values(count, "meshes")?,
            transforms,
            translations: data.translations.values(count, "translations")?,
            layers: data.layers.values(count, "layers")?,
            flags: data.flags.values(count, "flags")?,
            user_values: data.user_values.values(count, "user_values")?,
            bounds: data.bounds.values(count, "bounds")?,
            clear_bounds,
            distances: data.distances.values(count, "distances")?,
            distance_origins: data.distance_origins.values(count, "distance_origins")?,
            clear_distance_origin,
            vertex_offsets: data.vertex_offsets.values(count, "vertex_offsets")?,
            clear_motion,
            growing: Default::default(),
        })
    }
}

/// # Safety
///
/// The caller's promise.
unsafe fn read_list<'a>(ids: *const cullis_instance, count: u32, stride: u32) -> Result<Selection<'a>> {
    check_count(count)?;
    // SAFETY: the caller's promise.
    Ok(Selection::List(unsafe { arguments::strided(ids.cast(), count, stride, false, "ids") }?, count))
}

/// Adds `count` instances, at least one, in consecutive slots. Their ids are `*first`, `*first + 1`, and so on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_instances_create(
    scene: *mut cullis_scene,
    count: u32,
    data: *const cullis_instance_data,
    first: *mut cullis_instance,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_instances_create", || unsafe {
        let (scene, data) = (&handle(scene, "scene")?.0, read_data(data, count)?);
        produce(first, "first", || Ok(scene.create_instances(count, &data)?.0))
    })
}

/// Sets what `data` gives for the ids from `first` to `first + count - 1`, which one call must have created.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_instances_patch(
    scene: *mut cullis_scene,
    first: cullis_instance,
    count: u32,
    data: *const cullis_instance_data,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_instances_patch", || unsafe {
        handle(scene, "scene")?.0.patch_instances(Selection::Range(InstanceId(first), count), &read_data(data, count)?)
    })
}

/// Sets what `data` gives for any instances. Where one is named twice, its last values hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_instances_patch_list(
    scene: *mut cullis_scene,
    ids: *const cullis_instance,
    count: u32,
    stride: u32,
    data: *const cullis_instance_data,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_instances_patch_list", || unsafe {
        handle(scene, "scene")?.0.patch_instances(read_list(ids, count, stride)?, &read_data(data, count)?)
    })
}

/// Removes the ids from `first` to `first + count - 1`. Their slots can be used again at once; no other instance moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_instances_destroy(
    scene: *mut cullis_scene,
    first: cullis_instance,
    count: u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_instances_destroy", || unsafe {
        handle(scene, "scene")?.0.destroy_instances(Selection::Range(InstanceId(first), count))
    })
}

/// Removes any instances, each named once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_instances_destroy_list(
    scene: *mut cullis_scene,
    ids: *const cullis_instance,
    count: u32,
    stride: u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_instances_destroy_list", || unsafe {
        handle(scene, "scene")?.0.destroy_instances(read_list(ids, count, stride)?)
    })
}
