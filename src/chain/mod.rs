//! Turns a scene, views and their outputs into plans. Nothing here knows of a graphics API.
//!
//! `stages.rs` lists the passes in order. Each is a type in one of the folders, with the memory that it keeps.
//!
//! A stage changes the state that it is given as it plans. Callers plan on a copy, and keep it if the plan was run.
//!
//! A stage must fit a fiber's stack. Steps that hold cameras or outputs are `#[inline(never)]`, so that they take
//! their room there in turn and not all at once.

mod access;
mod bundles;
mod common;
mod cull;
mod inspect;
mod instances;
mod meshlets;
mod order;
mod outputs;
mod overlaps;
mod pages;
mod pyramid;
mod reuse;
mod stages;
mod upload;
mod view_state;
mod workspace;

pub(crate) use {
    access::source_accesses,
    bundles::{BundledReport, Bundles},
    common::{GpuScene, Label, Planner, Settings, capacity},
    inspect::{
        report::{Received, Report},
        self_test::{Answers, plan_self_test},
    },
    instances::prefilter::PREFILTER_THRESHOLD,
    outputs::command_shares::CommandShares,
    stages::{Call, CallView},
    upload::{sources::source_for_cull, transfer::Upload},
    view_state::ViewState,
    workspace::Workspaces,
};
pub use {
    access::{Access, Stage, StageResource, stage_accesses},
    common::{Features, Occlusion},
    cull::Cull,
    inspect::{
        explain::{Explanation, Fate},
        pyramid_copy::PyramidLevel,
        statistics::{MeshletStatistics, Statistics},
    },
    outputs::{
        forms::Form,
        layout::OutputLayout,
        output::Output,
        ranges::{OutputSizes, PerRange},
        spec::{DrawRange, List},
    },
};
