//! The pages of a mesh's cluster LOD graphs.
//!
//! The mesh's own rows hold every LOD group, every node, and the leaves of each part's first page. Each other page has
//! its leaves in rows of their own, which come and go.
//!
//! The kernels that draw know nothing of this. The groups of a page that is not drawn have an error that is always
//! accepted, so the meshlets that were made from them stay in the cut. The nodes of its leaves have a source that is
//! never accepted, so nothing goes down from there. The cut is whole if each page that is drawn has all that it needs
//! drawn too: the pages with the meshlets that were made from its groups.

use super::{
    Meshlets, NO_LOD_GROUP, Part,
    forest::Options,
    graph::{Links, LodBounds},
    import::Checked,
    page_arrays::Rebased,
    shapes::Cone,
    spans::{Address, Element, Groups, Members, Node, Spans, Tree},
};
use crate::{
    error::{Result, ensure, error},
    gpu::{LinkRow, LodGroupRow, NodeRow, SPAN},
    heap::{collect, push},
};
use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

/// While a page's rows are built, the mesh's own are taken to start here. No distance to them is zero, which is none.
const FAR_ROW: u32 = 1 << 30;

/// Gives one of the mesh's own rows, to change it.
pub(crate) trait RowsMut {
    fn row(&mut self, row: u32) -> &mut [u32; 4];
}

impl RowsMut for Vec<[u32; 4]> {
    fn row(&mut self, row: u32) -> &mut [u32; 4] {
        &mut self[row as usize]
    }
}

#[derive(Debug)]
struct PagedPart {
    place: u32,
    bounds: Vec<LodBounds>,
    depths: Vec<u32>,
    first_row: u32,
    /// Of a group that is never accepted.
    never_row: u32,
    has_triangles: bool,
}

#[derive(Debug, Default)]
struct Entry {
    part: u32,
    meshlets: u32,
    /// Of all that its nodes and its place in the graph were made from.
    hash: u64,
    /// In `PageTable::groups`.
    groups: Range<u32>,
    /// In `PageTable::nodes`. A part's first page has none.
    nodes: Range<u32>,
}

/// The node of a leaf that is in a page.
#[derive(Debug)]
struct PagedNode {
    address: Address,
    /// Of a group that is accepted wherever any of its meshlets' sources is, if they all have one.
    source_row: Option<u32>,
}

/// What never changes of the pages.
#[derive(Debug, Default)]
pub(crate) struct PageTable {
    parts: Vec<PagedPart>,
    entries: Vec<Entry>,
    groups: Vec<u32>,
    nodes: Vec<PagedNode>,
    options: Options,
    /// Each page with each that it needs, which is an earlier one. They are sorted.
    pub needs: Vec<[u32; 2]>,
}

/// The leaves of one page.
#[derive(Debug)]
pub(crate) struct PageRows {
    rows: Vec<[u32; 4]>,
    /// The rows of each one's spheres. As many links follow.
    leaves: Vec<Range<u32>>,
}

impl PageRows {
    pub fn count(&self) -> u32 {
        self.rows.len() as u32
    }

    /// For a place that many rows before the mesh's own: its words, and how far each leaf is after the mesh's first
    /// row. The distances wrap.
    pub fn place(mut self, distance: u32) -> (Vec<u32>, Vec<u32>) {
        for row in self.leaves.iter().flat_map(|leaf| leaf.end..leaf.end + leaf.len() as u32) {
            let LinkRow { source, parent, .. } = bytemuck::cast_mut(&mut self.rows[row as usize]);
            for link in [source, parent].into_iter().filter(|link| **link != 0) {
                *link = link.wrapping_sub(FAR_ROW).wrapping_add(distance);
            }
        }
        (self.rows.into_flattened(), self.leaves.into_iter().map(|leaf| leaf.start.wrapping_sub(distance)).collect())
    }
}

impl PageTable {
    pub fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn is_first_of_part(&self, page: u32) -> bool {
        self.entries[page as usize].nodes.is_empty()
    }

    /// Adds the leaves of a part's first page to `classes`, and the nodes of the other pages' leaves.
    pub(super) fn add_part(&mut self, spans: &mut Spans, all: Members<'_>, classes: &mut Vec<Vec<Node>>) -> Result<()> {
        let (input, first) = (all.input, self.len());
        let homes = find_homes(all)?;
        let made = self.add_entries(all, &homes)?;
        let only = |range: Range<usize>, input| Members {
            checked: &all.checked[range.clone()],
            links: all.links.get(range).unwrap_or_default(),
            input,
            homes: &homes,
            ..all
        };
        let first_page = input.first_page();
        // Its corners have not been looked at, if the bounds did not need them.
        first_page.bound(0.0, false)?;
        spans.add_leaves(only(input.range_of(0), &first_page), false, classes)?;

        let mut nodes = Vec::new();
        for page in 1..input.pages.len() {
            let (members, start) = (only(input.range_of(page), input), self.nodes.len() as u32);
            let Range { start: first_group, end } = self.entries[first as usize + page].groups;
            let groups = &self.groups[first_group as usize..end as usize];
            let stand_ins = collect(groups.iter().map(|&group| {
                let own = &made[made.partition_point(|it| it.0 < group)..made.partition_point(|it| it.0 <= group)];
                (!own.is_empty()).then(|| Element::around(own.iter().map(|it| all.element(it.1)), all.place))
            }))?;
            for_each_leaf(members, |leaf| {
                let elements = leaf.iter().map(|&index| members.element(index));
                let source = spans
                    .add_merged(elements.clone().map(|it| it.source), |it| LodBounds::below(it.iter().copied()))?;
                let parent = spans
                    .add_merged(elements.clone().map(|it| it.parent), |it| LodBounds::above(it.iter().copied()))?;
                // A page is wanted wherever the meshlets that stand in for it can be seen, so a node holds those too.
                let parents = leaf.iter().filter_map(|&index| members.links[index].parent);
                let around = parents.clone().filter_map(|group| stand_ins[groups.binary_search(&group).ok()?]);
                let element = Element { parent, ..Element::around(elements.chain(around), all.place) };
                let (depth, paged) =
                    (parents.map(|it| all.groups.depths[it as usize]).max(), Some(self.nodes.len() as u32));
                push(
                    &mut self.nodes,
                    PagedNode { address: Address::default(), source_row: source.map(|(_, row)| row) },
                )?;
                push(&mut nodes, (depth, Node { element, below: Tree::leaf(leaf), paged }))
            })?;
            let entry = &mut self.entries[first as usize + page];
            (entry.hash, entry.nodes) = (hash_of(members), start..self.nodes.len() as u32);
        }
        nodes.sort_unstable_by_key(|(depth, node)| (*depth, node.paged));
        for same in nodes.chunk_by(|a, b| a.0 == b.0) {
            push(classes, collect(same.iter().map(|(_, node)| *node))?)?;
        }

        let (Groups { bounds, depths, first_row }, place) = (all.groups, all.place);
        let never_row = spans.append([[0; 4], group_row(f32::INFINITY)], 2)?;
        let (bounds, depths) = (collect(bounds.iter().copied())?, collect(depths.iter().copied())?);
        let has_triangles = !input.triangles.is_empty();
        push(&mut self.parts, PagedPart { place, bounds, depths, first_row, never_row, has_triangles })
    }

    /// Returns each meshlet that was made from a group of another page, after that group. They are sorted.
    fn add_entries(&mut self, all: Members<'_>, homes: &[usize]) -> Result<Vec<(u32, usize)>> {
        let (input, first, mut made) = (all.input, self.len(), Vec::new());
        let mut needs = Vec::new();
        for page in 0..input.pages.len() {
            let (range, start) = (input.range_of(page), self.groups.len() as u32);
            let links = all.links.get(range.clone()).unwrap_or_default();
            let mut groups = collect(links.iter().filter_map(|it| it.parent).filter(|_| page != 0))?;
            groups.sort_unstable();
            groups.dedup();
            groups.into_iter().try_for_each(|group| push(&mut self.groups, group))?;
            for (index, source) in range.clone().zip(links).filter_map(|(index, it)| Some((index, it.source?))) {
                let home = homes[source as usize];
                ensure!(
                    home >= page,
                    InvalidArgument,
                    ": meshlet {index} is in page {page}, after page {home} with its source, LOD group {source}; \
                     coarser pages come first"
                );
                if home != page {
                    push(&mut made, (source, index))?;
                    push(&mut needs, [first + home as u32, first + page as u32])?;
                }
            }
            let (part, meshlets, groups) =
                (self.parts.len() as u32, range.len() as u32, start..self.groups.len() as u32);
            push(&mut self.entries, Entry { part, meshlets, groups, ..Entry::default() })?;
        }
        made.sort_unstable();
        needs.sort_unstable();
        needs.dedup();
        needs.into_iter().try_for_each(|pair| push(&mut self.needs, pair))?;
        Ok(made)
    }

    /// Takes the addresses of the nodes, and hides their pages.
    pub(super) fn finish(&mut self, nodes: &[(u32, Address)], options: Options, rows: &mut impl RowsMut) {
        self.options = options;
        nodes.iter().for_each(|&(number, address)| self.nodes[number as usize].address = address);
        (0..self.len()).for_each(|page| self.hide(page, rows));
    }

    /// Checks that these are the meshlets of that page. The errors go on from their name.
    pub fn rows_of(&self, page: u32, part: &Part, input: &Meshlets<'_>) -> Result<PageRows> {
        let (entry, count) = (&self.entries[page as usize], input.count);
        let own = &self.parts[entry.part as usize];
        ensure!(count == entry.meshlets, InvalidArgument, ".count is {count}; page {page} has {}", entry.meshlets);
        ensure!(
            input.triangles.is_empty() != own.has_triangles,
            InvalidArgument,
            ".triangles must be {}, as it was when the mesh was created",
            if own.has_triangles { "given" } else { "left out" }
        );
        let rebased = Rebased::new(input)?;
        let input = &rebased.of(input);
        input.check_ranges(part)?;
        let checked = input.bound(self.options.margin, self.options.lines_or_points)?;
        input.parents.check(".parents", count as usize)?;
        input.sources.check(".sources", count as usize)?;
        let group = |number: u32| (number != NO_LOD_GROUP).then_some(number);
        let links = (0..count as usize).map(|at| [input.sources, input.parents].map(|it| group(it.get(at))));
        let links = collect(links.map(|[source, parent]| Links { source, parent }))?;
        let groups = Groups { bounds: &own.bounds, depths: &own.depths, first_row: FAR_ROW + own.first_row };
        let members = Members { part, place: own.place, input, checked: &checked, links: &links, groups, homes: &[] };
        let is_known = |group: u32| (group as usize) < own.bounds.len();
        ensure!(
            hash_of(members) == entry.hash
                && links.iter().flat_map(|it| [it.source, it.parent]).flatten().all(is_known),
            InvalidArgument,
            " is not page {page} as the mesh was created with it: some meshlet differs in its triangle count, sphere, \
             cone, parent or source, or in having positions"
        );
        let (mut spans, mut leaves) =
            (Spans { lines_or_points: self.options.lines_or_points, ..Spans::default() }, Vec::new());
        for_each_leaf(members, |leaf| {
            let (Tree { root, meshlets, .. }, _) = spans.add_leaf(leaf, members)?;
            push(&mut leaves, root..root + meshlets)
        })?;
        spans.rows.shrink_to_fit();
        Ok(PageRows { rows: spans.rows, leaves })
    }

    fn nodes_of(&self, page: u32) -> &[PagedNode] {
        let Range { start, end } = self.entries[page as usize].nodes;
        &self.nodes[start as usize..end as usize]
    }

    /// Gives the page's nodes the number by which views ask for it.
    pub fn set_number(&self, page: u32, number: u32, rows: &mut impl RowsMut) {
        for node in self.nodes_of(page) {
            bytemuck::cast_mut::<_, NodeRow>(rows.row(node.address.last)).page = number + 1;
        }
    }

    /// Has the cut use a page, whose leaves are as [`PageRows::place`] gave them.
    pub fn show(&self, page: u32, leaves: &[u32], rows: &mut impl RowsMut) {
        for (PagedNode { address, .. }, leaf) in self.nodes_of(page).iter().zip(leaves) {
            bytemuck::cast_mut::<_, NodeRow>(rows.row(address.last)).span = leaf.wrapping_sub(address.span);
        }
        self.set_refined(page, false, rows);
        self.set_groups(page, |bounds| bounds.to_rows()[1], rows);
    }

    pub fn hide(&self, page: u32, rows: &mut impl RowsMut) {
        self.set_sources(page, |_| Some(self.parts[self.entries[page as usize].part as usize].never_row), rows);
        self.set_groups(page, |_| group_row(f32::NEG_INFINITY), rows);
    }

    /// Says of a page that is drawn whether all that need it are too. Only then can its nodes answer for its sources.
    pub fn set_refined(&self, page: u32, is_refined: bool, rows: &mut impl RowsMut) {
        self.set_sources(page, |node| node.source_row.filter(|_| is_refined), rows);
    }

    fn set_sources(&self, page: u32, row_for: impl Fn(&PagedNode) -> Option<u32>, rows: &mut impl RowsMut) {
        for node in self.nodes_of(page) {
            let link: &mut LinkRow = bytemuck::cast_mut(rows.row(node.address.link));
            link.source = row_for(node).map_or(0, |row| row.wrapping_sub(node.address.span));
        }
    }

    fn set_groups(&self, page: u32, second_row: impl Fn(&LodBounds) -> [u32; 4], rows: &mut impl RowsMut) {
        let Entry { part, groups, .. } = &self.entries[page as usize];
        let PagedPart { bounds, first_row, .. } = &self.parts[*part as usize];
        for &group in &self.groups[groups.start as usize..groups.end as usize] {
            *rows.row(first_row + 2 * group + 1) = second_row(&bounds[group as usize]);
        }
    }
}

/// No cone bias forgives any of it.
fn group_row(error: f32) -> [u32; 4] {
    bytemuck::cast(LodGroupRow { error, cone: Cone::NONE.to_word(), least_weight: 1.0, padding: 0 })
}

/// The page of each group that has meshlets.
fn find_homes(all: Members<'_>) -> Result<Vec<usize>> {
    let mut homes = collect(std::iter::repeat_n(usize::MAX, all.groups.bounds.len()))?;
    for page in 0..all.input.pages.len() {
        for index in all.input.range_of(page) {
            let Some(parent) = all.links.get(index).and_then(|links| links.parent) else {
                ensure!(
                    page == 0,
                    InvalidArgument,
                    ": meshlet {index} is in page {page}, but nothing coarser stands in for it; it belongs in page 0"
                );
                continue;
            };
            let home = std::mem::replace(&mut homes[parent as usize], page);
            if home < page {
                return Err(error!(
                    InvalidArgument,
                    ": LOD group {parent} has meshlets in both page {home} and page {page}"
                ));
            }
        }
    }
    Ok(homes)
}

/// The leaves follow from what `hash_of` takes, so they are the same when the page is loaded.
fn for_each_leaf(page: Members<'_>, mut each: impl FnMut(&[usize]) -> Result<()>) -> Result<()> {
    page.for_each_class(page.checked.len() <= SPAN as usize, |same| same.chunks(SPAN as usize).try_for_each(&mut each))
}

fn hash_of(members: Members<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (checked, links) in members.checked.iter().zip(members.links) {
        let Checked { sphere, cone, least_height, is_declared, triangles, .. } = checked;
        let numbers = [sphere.center.x, sphere.center.y, sphere.center.z, sphere.radius, *least_height];
        (numbers.map(f64::to_bits), cone.to_word(), is_declared, triangles, links.source, links.parent)
            .hash(&mut hasher);
    }
    hasher.finish()
}
