//! The C ABI: check the pointers, convert, call the safe API. The doc comments here are the header's text.
//!
//! Every function asks the same of its caller, and the header says it once: a pointer is null, or valid for what it is
//! declared to point at, and a handle is null or alive. "The caller's promise" below means that.

#![allow(non_camel_case_types, reason = "the names are C's")]
#![deny(dead_code, unused_variables, reason = "this is how a forgotten constant or flag is found: see `constants`")]
#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

// The header follows this order, which the blank lines keep rustfmt from changing.
mod arguments;
mod constants;
mod float_env;
mod limits;
mod result;

mod host;
mod vulkan;

mod d3d12;

mod context;
mod frame;

mod meshlets;

mod builder;

mod scene;

mod instances;

mod sources;

mod output;

mod layout;

mod camera;

mod cull;

mod view;

mod stages;

mod accesses;

mod statistics;

mod inspect;

mod pages;

mod own_device;

mod kernels;

mod replay;

mod objects;
