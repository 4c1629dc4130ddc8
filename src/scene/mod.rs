//! What a scene holds on the CPU, and what has changed in it. Nothing here knows of a graphics API.

mod bounds;
mod capacity;
mod cells;
mod changed;
mod column;
mod commit;
mod committing;
mod delta;
mod dirty;
mod draft;
mod field;
mod groups;
mod instance_data;
mod instances;
mod layout;
mod mailbox;
mod mesh;
mod meshes;
mod meshlet_pool;
mod moves;
mod prepared;
mod ranges;
mod recovery;
mod slots;
mod sources;
mod streaming;
mod transform;
mod vacated;

pub use bounds::Bounds;
pub use groups::{GroupFlags, SKIP_GROUP};
pub use instance_data::{InstanceData, InstanceFlags, Selection};
pub use layout::Batch;
pub use mesh::{Lod, MeshDesc};
pub use sources::{ALIVE_TELEPORTED, Matrix, Source};
pub use streaming::{Page, PageDesc, PageList};
pub use transform::Transforms;
pub(crate) use {
    capacity::{Capacity, GRANULE},
    cells::CellCounts,
    changed::Place,
    commit::{Commit, Summary},
    delta::{Delta, LONG_RUN},
    draft::Draft,
    field::Field,
    layout::{Layout, Layouts, Listing, Listings, MAX_ENTRIES, MeshletRange, Section, TableChanges},
    mailbox::{Inbox, Mailbox},
    meshlet_pool::NewRows,
    prepared::Prepared,
    sources::PlacedSource,
    streaming::PageReport,
    transform::split,
};
