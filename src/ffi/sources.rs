//! Instances whose values the host's GPU writes.

use super::{
    arguments::{self, Growable, handle, read},
    constants::variant_of,
    instances::{check_count, cullis_instance, cullis_matrix},
    output::cullis_buffer_range,
    result::{cullis_result, guard},
    scene::cullis_scene,
};
use crate::{
    InstanceId, Matrix, Source,
    error::{Result, error},
};

/// In a source's `alive`: the instance is there, and has no motion in this frame.
pub const CULLIS_ALIVE_TELEPORTED: u32 = 2;
const _: () = assert!(CULLIS_ALIVE_TELEPORTED == crate::ALIVE_TELEPORTED);

/// Buffers that the host's GPU writes, with a value for each of some instances. Each frame's upload reads them, so
/// record the writes before that. The ranges are only read, and may overlap, as the fields of an array of structs do.
///
/// An instance whose values are not finite, or are past the limits of cullis_instance_data, is hidden in that frame. Its
/// transform in cullis_scene_buffer() is then all zeros, as is that of one which `alive` hides.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_source {
    pub size: u32,
    /// How `transforms` are laid out. The last row of a 4 x 4 matrix is not read.
    pub matrix: cullis_matrix,
    /// Affine matrices of floats.
    pub transforms: cullis_buffer_range,
    /// Optional: `cullis_bounds`, replacing the instance's or its mesh's.
    pub bounds: cullis_buffer_range,
    /// Optional: `uint32_t`, which is 0 to hide the instance, and else 1 or CULLIS_ALIVE_TELEPORTED.
    pub alive: cullis_buffer_range,
    /// For each of those, the bytes from one value to the next: a multiple of 4. Zero means tightly packed.
    pub transforms_stride: u32,
    pub bounds_stride: u32,
    pub alive_stride: u32,
    pub reserved: u32,
}

// SAFETY: it is integers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_source {}

fn convert_source(source: cullis_source) -> Result<Source> {
    arguments::reserved(source.reserved, "source")?;
    let matrix = variant_of!(source.matrix, cullis_matrix => Matrix {
        ROWS_3X4 => Rows3x4,
        COLUMNS_3X4 => Columns3x4,
        ROWS_4X4 => Rows4x4,
        COLUMNS_4X4 => Columns4x4,
    });
    let unknown =
        || error!(InvalidArgument, "source.matrix is {}; it must be a CULLIS_MATRIX_, 1 to 4", source.matrix.0);
    Ok(Source {
        matrix: matrix.ok_or_else(unknown)?,
        transforms: source.transforms.into(),
        bounds: source.bounds.into(),
        alive: source.alive.into(),
        transforms_stride: source.transforms_stride,
        bounds_stride: source.bounds_stride,
        alive_stride: source.alive_stride,
        growing: Default::default(),
    })
}

/// Has the ids from `first` to `first + count - 1`, which one call must have created, take their transforms from
/// `source`. With a null one they go back to the values that they were given. All else is patched as usual. Some
/// of the ids may have been destroyed, if the range is just that of a source.
///
/// The buffers must last until the frames that see this source have finished. A frame costs the CPU the same however
/// many the instances are, and so does giving just the same ones other buffers. Each source is a dispatch, so prefer a
/// few large ones. Its meshes get batches in both windings. A scene with a source never reuses a cull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_instances_set_source(
    scene: *mut cullis_scene,
    first: cullis_instance,
    count: u32,
    source: *const cullis_source,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_instances_set_source", || unsafe {
        let scene = &handle(scene, "scene")?.0;
        check_count(count)?;
        let source = (!source.is_null()).then(|| read(source, "source").and_then(convert_source)).transpose()?;
        scene.set_source(InstanceId(first), count, source.as_ref())
    })
}
