//! Shadow views: what they draw, at which detail, and which casters their receivers rule out.

mod support;

mod detail;
mod lights;
mod receivers;
