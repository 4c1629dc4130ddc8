//! Seeded random scenes, cameras and edits. Nothing visible may be lost, and nothing clearly invisible kept.

mod support;

mod clumps;
mod instances;
mod living;
mod meshlets;
mod views;
