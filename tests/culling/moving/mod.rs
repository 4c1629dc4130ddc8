//! Instances that the GPU moves, their motion, and what a host does with only the visible.

mod motion;
mod proxies;
mod skinning;
mod source_errors;
mod sources;
mod visible_list;
