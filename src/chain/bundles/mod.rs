//! Bundles: views whose outputs share their buffers, and which the same few dispatches cull together.
//!
//! A bundled view has no memory of its own, and its state is not copied for the call. It is only read until the plan has
//! run, and [`Bundles::keep`] then brings it up to date.

mod choice;
mod dispatches;
mod members;
mod report;

pub use {members::Bundles, report::BundledReport};
