//! Frames.

use super::{
    arguments::{self, Growable, handle, read_optional},
    constants::bool_flags,
    context::cullis_context,
    result::{cullis_result, guard},
};
use crate::Frame;

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_frame_flags(pub u32);

impl cullis_frame_flags {
    /// Measures the GPU time of each pass, if the device can.
    pub const TIMED: cullis_frame_flags = cullis_frame_flags(1);
}

bool_flags!(cullis_frame_flags => FrameFlags { TIMED => timed });

/// A frame that is about to be recorded. Many may be in flight.
///
/// On a host's device, set `latency` or call cullis_frames_finished(): until a frame is known to have finished, its
/// memory is not reused and its statistics do not arrive. The library's own device needs neither, nor does a host that
/// replays and delivers every read-back.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_frame {
    pub size: u32,
    pub flags: cullis_frame_flags,
    /// Greater than the last frame's. Zero takes the next number; the first is 1.
    pub number: u64,
    /// If not zero: at most this many submitted frames are unfinished once this one is submitted. A host that has just
    /// waited on the oldest of N fences gives N.
    pub latency: u32,
    pub reserved: u32,
}

// SAFETY: it is integers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_frame {}

/// Opens a frame. Stages are recorded between this and cullis_frame_end(). A null `frame` takes the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_frame_begin(context: *mut cullis_context, frame: *const cullis_frame) -> cullis_result {
    guard("cullis_frame_begin", || {
        // SAFETY: the caller's promise.
        let (context, frame) = unsafe { (handle(context, "context")?, read_optional(frame, "frame")?) };
        arguments::reserved(frame.reserved, "frame")?;
        let FrameFlags { timed } = FrameFlags::unpack(frame.flags, "frame.flags")?;
        context
            .0
            .begin_frame(&Frame { number: frame.number, latency: frame.latency, timed, growing: Default::default() })
            .map(drop)
    })
}

/// Closes the open frame. It fails, and the frame stays open, if a view has deferred instances and had no late stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_frame_end(context: *mut cullis_context) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_frame_end", || unsafe { handle(context, "context") }?.0.end_frame())
}

/// Says that nothing of the newest frame, open or ended, is or will be submitted. The next frame sends its uploads
/// again, and the views that it culled lose their history. On Direct3D 12, close the frame's lists before the next
/// call, which may release what they name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_frame_abandon(context: *mut cullis_context) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_frame_abandon", || unsafe { handle(context, "context") }?.0.abandon_frame())
}

/// Says that the GPU has finished every frame up to `finished`, which is not the open one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_frames_finished(context: *mut cullis_context, finished: u64) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_frames_finished", || unsafe { handle(context, "context") }?.0.frames_finished(finished))
}
