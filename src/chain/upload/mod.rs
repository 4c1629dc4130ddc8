//! Brings the scene on the GPU up to date with a commit.

mod growth;
mod refit;
pub mod transfer;
