//! Occlusion culling of instances against the depth pyramid.

mod encodings;
mod modes;
mod pitfalls;
mod resolution;
