//! What every pass is given.

pub mod kernels;
pub mod lists;
pub mod needs;
pub mod phase;
pub mod planner;
pub mod scene;
