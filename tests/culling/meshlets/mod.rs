//! Meshlets: their tests, trees, outputs and lifetimes.

mod support;

mod cones;
mod forms;
mod frames;
mod group_maps;
mod hosts;
mod imports;
mod occlusion;
mod phases;
mod queues;
mod ranges;
mod room;
mod slivers;
mod trees;
mod views;
