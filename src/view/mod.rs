//! Cameras, depth images and the pyramid's shape. Nothing here knows of a graphics API.

mod camera;
mod checked;
mod depth;
mod detail;
mod displacement;
mod encoding;
mod planes;
mod pyramid;
mod samples;
mod shadow;
mod viewpoint;

pub use camera::{Camera, CameraFlags, Viewport};
pub use detail::Detail;
pub use encoding::DepthEncoding;
pub use shadow::Shadow;
pub(crate) use {
    checked::{CheckedCamera, Tests},
    pyramid::{PixelRect, PyramidRoom},
};
