//! Writes what is drawn into the host's buffers. `forms.rs` lists the forms, and each has a file.

mod back_to_front;
mod batches;
pub mod command_shares;
mod compact_batches;
mod compact_instances;
mod draws;
pub mod forms;
pub mod layout;
mod meshlet_commands;
mod meshlet_draws;
mod meshlet_indices;
mod meshlet_list;
mod needs;
pub mod output;
mod packing;
pub mod pass;
pub mod ranges;
mod sharing;
pub mod spec;
pub mod target;
mod visibility;
mod visible_list;
