//! Occlusion culling of instances against the depth pyramid.

mod cuts;
mod encodings;
mod modes;
mod pitfalls;
mod resolution;
mod tightness;
