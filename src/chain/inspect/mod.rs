//! What tells the host about a cull, or about the device.

pub mod explain;
pub mod pyramid_copy;
pub mod report;
pub mod self_test;
pub mod statistics;
pub mod weigh;
