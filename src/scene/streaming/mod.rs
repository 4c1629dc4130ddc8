//! Which pages of the streamed meshes are resident, and which the views want.
//!
//! A page is some LOD groups of a cluster LOD graph, or a discrete LOD. Within a mesh each page needs only earlier
//! ones, so discrete LODs are counted from the coarsest here, and from the finest for the host.

mod lists;
mod paging;
mod residency;
mod streams;

pub(crate) use {
    lists::PageReport,
    paging::{Content, Paging},
};
pub use {
    lists::{Page, PageList},
    paging::PageDesc,
};
pub(super) use {paging::NewStream, streams::Streams};
