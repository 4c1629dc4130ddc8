//! Brings the scene on the GPU up to date with a commit.

mod deltas;
mod growth;
mod motion;
mod refit;
mod runs;
pub mod sources;
mod tables;
pub mod transfer;
