//! Looking into a cull: why an instance was culled, the visibility bits, and the pyramid.

use super::{
    arguments::{self, Growable, fill, handle, required},
    constants::{bool_flags, enumeration},
    host::{cullis_command_buffer, to_commands},
    instances::cullis_instance,
    output::cullis_buffer_range,
    result::{cullis_result, guard},
    view::cullis_view,
};
use crate::{Explanation, Fate, InstanceId, PyramidLevel};

/// What became of an instance.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_fate(pub u32);

impl cullis_fate {
    /// There is no answer yet, or the commit that the frame saw did not have it.
    pub const ABSENT: cullis_fate = cullis_fate(0);
    pub const DRAWN_EARLY: cullis_fate = cullis_fate(1);
    /// The early stage deferred it, and the late one kept it.
    pub const DRAWN_LATE: cullis_fate = cullis_fate(2);
    /// It is hidden or on no layer that the view draws, or its shadow flags keep it out of this kind of view.
    pub const LAYERS: cullis_fate = cullis_fate(3);
    /// `distance` is outside its draw distances.
    pub const DISTANCE: cullis_fate = cullis_fate(4);
    /// It is outside `plane`.
    pub const FRUSTUM: cullis_fate = cullis_fate(5);
    /// Its rectangle holds no sample, or is under the pixel threshold.
    pub const SIZE: cullis_fate = cullis_fate(6);
    /// `nearest_depth` is behind `occluder_depth`.
    pub const OCCLUSION: cullis_fate = cullis_fate(7);
}

enumeration!(cullis_fate => Fate {
    ABSENT => Absent,
    DRAWN_EARLY => DrawnEarly,
    DRAWN_LATE => DrawnLate,
    LAYERS => Layers,
    DISTANCE => Distance,
    FRUSTUM => Frustum,
    SIZE => Size,
    OCCLUSION => Occlusion,
});

/// Which numbers of an explanation are set.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_explanation_flags(pub u32);

impl cullis_explanation_flags {
    pub const PLANE: cullis_explanation_flags = cullis_explanation_flags(1);
    /// Not if the box reaches the plane of the eye.
    pub const RECTANGLE: cullis_explanation_flags = cullis_explanation_flags(2);
    /// It took the occlusion test.
    pub const DEPTHS: cullis_explanation_flags = cullis_explanation_flags(4);
}

bool_flags!(cullis_explanation_flags => ExplanationFlags { PLANE => plane, RECTANGLE => rectangle, DEPTHS => depths });

/// The fate of an instance in one cull, and the numbers that the tests compared.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_explanation {
    pub size: u32,
    pub fate: cullis_fate,
    /// The frame that the cull was in. Zero, as is all the rest, until there is an answer.
    pub frame: u64,
    pub flags: cullis_explanation_flags,
    /// The one of the cull's cameras that the numbers are for.
    pub camera_index: u32,
    /// From the eye to the instance's origin.
    pub distance: f32,
    /// The plane that its bounds reach least far inside: left, right, top, bottom, far and near from 0 to 5, then the
    /// camera's clip planes that are in use, then those around the casters whose shadows can be seen.
    pub plane: u32,
    /// How far inside, in world units. It is negative outside.
    pub plane_distance: f32,
    /// The least x and y of its box, then the greatest, in pixels from the viewport's first, with the margins.
    pub rectangle: [f32; 4],
    /// The nearest depth of its bounds, and the farthest in the pyramid under them.
    pub nearest_depth: f32,
    pub occluder_depth: f32,
    pub reserved: u32,
}

/// One level of a pyramid, as an image.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_pyramid_level {
    pub size: u32,
    pub width: u32,
    pub height: u32,
    /// The pixels along a texel's side. Texel (0, 0) starts at the viewport's first pixel.
    pub texel_size: u32,
    /// How many levels the pyramid has.
    pub levels: u32,
}

// SAFETY: it is numbers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_explanation {}
// SAFETY: as above.
unsafe impl Growable for cullis_pyramid_level {}

fn convert_explanation(from: Explanation) -> cullis_explanation {
    let ((plane, plane_distance), [nearest_depth, occluder_depth]) =
        (from.plane.unwrap_or_default(), from.depths.unwrap_or_default());
    let flags = ExplanationFlags {
        plane: from.plane.is_some(),
        rectangle: from.rectangle.is_some(),
        depths: from.depths.is_some(),
    };
    cullis_explanation {
        size: 0,
        fate: from.fate.into(),
        frame: from.frame,
        flags: flags.pack(),
        camera_index: from.camera_index,
        distance: from.distance,
        plane,
        plane_distance,
        rectangle: bytemuck::cast(from.rectangle.unwrap_or_default()),
        nearest_depth,
        occluder_depth,
        reserved: 0,
    }
}

/// Tells what became of an instance in the view's newest finished cull that was asked about it. It never waits.
///
/// From this call on, each of the view's culls looks into that instance with the shader functions that cull it. So call
/// it in every frame, and the answer comes once a frame has finished. A null instance stops that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_view_explain(
    view: *mut cullis_view,
    instance: cullis_instance,
    explanation: *mut cullis_explanation,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_view_explain", || unsafe {
        let (view, instance) = (&handle(view, "view")?.0, (instance != 0).then_some(InstanceId(instance)));
        fill(explanation, "explanation", || Ok(convert_explanation(view.explain(instance)?.unwrap_or_default())))
    })
}

/// Writes `count` words of the newest visibility bits that have come back, with zeros past their end, and the frame
/// that they are from: zero if none has. It never waits. See CULLIS_OUTPUT_READ_BACK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_view_visibility(
    view: *mut cullis_view,
    words: *mut u32,
    count: u32,
    frame: *mut u64,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_view_visibility", || unsafe {
        let (view, words) = (&handle(view, "view")?.0, required(words, "words")?.cast::<u8>());
        let write = |frame, bits: &[u32]| {
            let (bytes, size): (&[u8], _) = (bytemuck::cast_slice(bits), 4 * count as usize);
            let known = bytes.len().min(size);
            words.as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), known);
            words.add(known).write_bytes(0, size - known);
            frame
        };
        arguments::produce(frame, "frame", || Ok(view.visibility(write)?.unwrap_or_else(|| write(0, &[]))))
    })
}

/// Records a copy of one level of a camera's newest pyramid to `range`, as rows of floats with no gaps: the farthest
/// depth under each texel. With a null `range` it only tells the size. It needs an open frame. With a
/// `depth_encoding`, each is further off by the allowance for rounding and the camera's `depth_margin`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_view_copy_pyramid(
    view: *mut cullis_view,
    camera_index: u32,
    level: u32,
    range: *const cullis_buffer_range,
    image: *mut cullis_pyramid_level,
    command_buffer: cullis_command_buffer,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_view_copy_pyramid", || unsafe {
        let (view, range) = (&handle(view, "view")?.0, (!range.is_null()).then(|| range.read_unaligned().into()));
        fill(image, "image", || {
            let PyramidLevel { width, height, texel_size, levels } =
                view.copy_pyramid(camera_index, level, range.unwrap_or_default(), to_commands(command_buffer))?;
            Ok(cullis_pyramid_level { size: 0, width, height, texel_size, levels })
        })
    })
}
