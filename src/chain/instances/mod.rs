//! Culls instances, and picks their discrete LODs.

pub mod cull;
pub mod lods;
pub mod prefilter;
