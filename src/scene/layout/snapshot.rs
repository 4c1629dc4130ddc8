//! What a commit says of its layouts, apart from the bins and batches themselves.

use super::{details::Details, meshlets::MeshletLayout};
use crate::{
    error::{Result, error},
    ids::GroupMapId,
};

/// The batches of one group and winding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub group: u32,
    pub mirrored: bool,
    pub two_sided: bool,
    /// With a command a batch, and with a command an instance.
    pub first_command: [u32; 2],
    pub command_count: [u32; 2],
}

/// The batches under one group map, sorted by group and winding.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub map: GroupMapId,
    /// It has the groups that are drawn back to front. The other layout of the map has the rest.
    pub is_back_to_front: bool,
    pub has_front_to_back: bool,
    pub batch_count: u32,
    pub ranges: Vec<Range>,
    /// One past the highest id of a range.
    pub range_ids: u32,
    /// The last version in which a range came or went, which gives the batches after it other indices of ranges.
    pub renumbered_in: u64,
    /// Entries of the instance list that its batches can reach.
    pub list_size: u32,
    /// The most batches that one bin has.
    pub most_parts: u32,
    /// Commands with one an instance and part. The ranges are meaningless if this is past `u32::MAX`.
    pub instance_commands: u64,
    pub meshlets: MeshletLayout,
    /// Where these start among the table's rows that go by group. The ranges are first.
    pub bucket_rows: u32,
    pub meshlet_range_rows: u32,
}

/// The layout under each group map, as of one commit.
#[derive(Debug)]
pub(crate) struct Layouts {
    pub version: u64,
    /// The first is the one without a map. If any group is back to front, those for it follow all the others.
    pub by_map: Vec<Layout>,
    pub details: Details,
    /// The bins of the finest LODs, and of the others.
    pub bins: [u32; 2],
    /// Where the first table has the groups among its rows that go by group, unless none needs a row.
    pub group_rows: Option<u32>,
}

impl Default for Layouts {
    fn default() -> Self {
        Self {
            version: 1,
            by_map: vec![Layout::default()],
            details: Details::default(),
            bins: [0; 2],
            group_rows: None,
        }
    }
}

impl Layouts {
    /// The map's place in `by_map`. The error goes on from the name of the argument.
    pub fn find(&self, map: GroupMapId) -> Result<usize> {
        let place = self.by_map.iter().position(|layout| layout.map == map);
        place.ok_or_else(|| {
            let id = map.0;
            error!(InvalidId, " is {id:#x}, which names no group map here: commit it first, unless it was destroyed")
        })
    }

    /// The place of that map's layout for the groups that are drawn back to front, if there are any.
    pub fn find_back_to_front(&self, map: GroupMapId) -> Option<usize> {
        self.by_map.iter().position(|layout| layout.map == map && layout.is_back_to_front)
    }
}
