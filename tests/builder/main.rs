//! The meshlet builder. No GPU is needed.

mod support;

mod errors;
mod facing;
mod finest;
mod foliage;
mod jobs;
mod lod;
mod memory;
mod pages;
mod seams;
mod sheets;
