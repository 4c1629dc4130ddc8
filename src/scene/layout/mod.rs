//! Where each batch's command and instances go in an output.
//!
//! A commit takes the bins that changed out of each layout, and puts them back as they are now. So it costs those bins,
//! and a little for each draw range.

mod batches;
mod details;
mod keeper;
mod listing;
mod meshlets;
mod placed;
mod snapshot;
mod table;
mod tally;

pub(super) use keeper::LayoutKeeper;
pub use listing::Batch;
pub(crate) use {
    listing::{Listing, Listings},
    meshlets::{MAX_ENTRIES, MeshletRange},
    snapshot::{Layout, Layouts},
    table::{Section, TableChanges},
};
