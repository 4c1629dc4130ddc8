//! Pages that come and go.

mod cuts;
mod errors;
mod frames;
mod lods;
mod memory;
mod requests;
