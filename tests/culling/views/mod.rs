//! The frustum and size tests of one view, under every kind of camera.

mod support;

mod cameras;
mod instances;
mod pitfalls;
mod size;
