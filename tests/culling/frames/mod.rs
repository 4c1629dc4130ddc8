//! Frames: their lifecycle, their stages in a render graph, and results that are reused.

mod changes;
mod lifecycle;
mod render_graph;
mod reuse;
