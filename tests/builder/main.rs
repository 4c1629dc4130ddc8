//! The meshlet builder. No GPU is needed.

mod support;

mod errors;
mod facing;
mod finest;
mod lod;
mod memory;
mod pages;
mod seams;
