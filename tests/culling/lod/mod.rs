//! Discrete LODs, and cuts through cluster LOD graphs.

mod clusters;
mod discrete;
mod fades;
mod lenses;
