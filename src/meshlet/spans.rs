//! Writes spans of meshlets and of nodes, in the rows of `shaders/meshlets/layouts.wesl`.
//!
//! Meshlets of one part and one level of its graph make a subtree, so that a node has a single group and a narrow range
//! of errors. Most levels are then rejected with one test.

use super::{
    Meshlets, Part,
    graph::{Links, LodBounds},
    import::Checked,
    shapes::{Cone, Sphere},
};
use crate::{
    error::Result,
    gpu::{
        HAS_SHORTCUT, LEADS_TO_PAGES, LINK_OVERHANGS, LinkRow, MAX_THINNESS, MeshletRow, NodeRow, PART_SHIFT,
        SHORTCUT_ROWS, SPAN, SPAN_IS_LEAF, THINNESS_SHIFT,
    },
    heap::{collect, push},
    limits::MAX_MESHLET_TRIANGLES,
};
use glam::DVec3;

const _: () = assert!(MAX_MESHLET_TRIANGLES < 1 << THINNESS_SHIFT);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tree {
    /// The top span's first row, and its length with `SPAN_IS_LEAF`. A length of zero is no tree.
    pub root: u32,
    pub shape: u32,
    pub meshlets: u32,
    /// Spans of meshlets, and spans of nodes.
    pub leaves: u32,
    pub branches: u32,
    /// The most spans of nodes on a way down.
    pub height: u32,
    /// The same two, of the spans that lead to the nodes of pages.
    pub page_branches: u32,
    pub page_height: u32,
    /// Of a whole tree: the bits of its highest id, and whether two of its parts have some id in common.
    pub id_bits: u32,
    pub shares_ids: bool,
}

impl Tree {
    pub(super) fn leaf(span: &[usize]) -> Self {
        Self { shape: span.len() as u32 | SPAN_IS_LEAF, meshlets: span.len() as u32, leaves: 1, ..Self::default() }
    }
}

/// A group's bounds, and the row where they are.
pub(super) type Placed = Option<(LodBounds, u32)>;

/// A meshlet or a node: the kernels test both alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    pub sphere: Sphere,
    pub cone: Cone,
    /// Of the triangles in it.
    pub least_height: f64,
    /// Every cone in it is the host's word alone.
    pub is_declared: bool,
    /// Its place in the forest's groups.
    pub part: u32,
    pub source: Placed,
    pub parent: Placed,
}

impl Element {
    /// One that passes the frustum, cone, size and occlusion tests wherever any of them does. It has no groups.
    pub fn around(elements: impl Iterator<Item = Self> + Clone, part: u32) -> Self {
        let sphere = Sphere::around(elements.clone().map(|element| element.sphere));
        let least_height = elements.clone().map(|element| element.least_height).fold(f64::MAX, f64::min);
        let is_declared = elements.clone().all(|element| element.is_declared);
        // Whether a cone counts depends on the part's group.
        let cone = Cone::around(elements.map(|element| if element.part == part { element.cone } else { Cone::NONE }));
        Self { sphere: sphere.grown(sphere.slack()), cone, least_height, is_declared, part, source: None, parent: None }
    }

    /// The radius over the least height, in steps of the square root of 2.
    ///
    /// `None` if a triangle is too thin for a link to say. Then no camera could trust the cone.
    fn thinness(&self) -> Option<u32> {
        let thinness = (2.0 * (self.sphere.radius / self.least_height).log2()).ceil();
        (thinness <= MAX_THINNESS.into()).then_some(thinness as u32)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub element: Element,
    pub below: Tree,
    /// If its leaf is in a page, and so in rows that come and go: its number among such nodes.
    pub paged: Option<u32>,
}

impl Node {
    fn leads_to_pages(&self) -> bool {
        self.paged.is_some() || self.below.page_height != 0
    }
}

/// The first row of an element's span, and two of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Address {
    pub span: u32,
    pub link: u32,
    pub last: u32,
}

/// A part's LOD groups, each in two rows from `first_row` on.
#[derive(Clone, Copy)]
pub(super) struct Groups<'a> {
    pub bounds: &'a [LodBounds],
    pub depths: &'a [u32],
    pub first_row: u32,
}

/// Meshlets of one part that have been checked.
#[derive(Clone, Copy)]
pub(super) struct Members<'a> {
    pub part: &'a Part,
    /// The part's place in the forest's groups.
    pub place: u32,
    pub input: &'a Meshlets<'a>,
    pub checked: &'a [Checked],
    /// Empty without a graph.
    pub links: &'a [Links],
    pub groups: Groups<'a>,
    /// The page of each group, if the part has pages.
    pub homes: &'a [usize],
}

impl Members<'_> {
    fn links(&self, index: usize) -> Links {
        self.links.get(index).copied().unwrap_or(Links { source: None, parent: None })
    }

    pub fn element(&self, index: usize) -> Element {
        let (Checked { sphere, cone, least_height, is_declared, .. }, links) = (self.checked[index], self.links(index));
        let Groups { bounds, first_row, .. } = self.groups;
        let [source, parent] = [links.source, links.parent]
            .map(|group| group.map(|group| (bounds[group as usize], first_row + 2 * group)));
        Element { sphere, cone, least_height, is_declared, part: self.place, source, parent }
    }

    /// Calls `each` with the meshlets of each level of the graph, or with `is_one_class` of them all. Each run of
    /// `SPAN` makes a leaf.
    pub fn for_each_class(&self, is_one_class: bool, mut each: impl FnMut(&[usize]) -> Result<()>) -> Result<()> {
        let class = |&index: &usize| {
            let links = Some(self.links(index)).filter(|_| !is_one_class)?;
            Some((links.parent.is_none(), links.source.map_or(0, |source| self.groups.depths[source as usize])))
        };
        let mut order = collect(0..self.checked.len())?;
        order.sort_unstable_by_key(|index| (class(index), *index));
        order.chunk_by_mut(|a, b| class(a) == class(b)).try_for_each(|same| {
            sort_into_spans(same, &|&index| self.checked[index].sphere.center);
            each(same)
        })
    }
}

/// Every address in the rows is relative, so they can be put anywhere.
#[derive(Debug, Default)]
pub(super) struct Spans {
    pub rows: Vec<[u32; 4]>,
    pub lines_or_points: bool,
    /// Where each node is whose leaf is in a page.
    pub paged: Vec<(u32, Address)>,
}

impl Spans {
    /// Adds a list of nodes to `classes` for each level of the graph, or with `is_one_class` for them all.
    pub fn add_leaves(&mut self, members: Members<'_>, is_one_class: bool, classes: &mut Vec<Vec<Node>>) -> Result<()> {
        members.for_each_class(is_one_class, |same| {
            let mut nodes = Vec::new();
            nodes.try_reserve_exact(same.len().div_ceil(SPAN as usize))?;
            for span in same.chunks(SPAN as usize) {
                let (leaf, mut elements) = self.add_leaf(span, members)?;
                // A source that is absent is accepted whatever its error, so no node can answer for it.
                let may_go = |group: u32| members.homes.get(group as usize).is_some_and(|&page| page != 0);
                if span.iter().any(|&index| members.links(index).source.is_some_and(may_go)) {
                    elements[0].0.source = None;
                }
                nodes.push(self.add_node(&elements, leaf)?);
            }
            push(classes, nodes)
        })
    }

    /// Also returns its elements, each with its triangles.
    pub fn add_leaf(&mut self, span: &[usize], members: Members<'_>) -> Result<(Tree, Vec<(Element, u32)>)> {
        let elements =
            Vec::from_iter(span.iter().map(|&index| (members.element(index), members.checked[index].triangles)));
        let root = self.add_span(&elements)?;
        self.add_meshlets(root, span, members)?;
        Ok((Tree { root, ..Tree::leaf(span) }, elements))
    }

    /// Adds spans over the nodes of each class, until those that are left fit in one.
    pub fn add_branches(&mut self, mut classes: Vec<Vec<Node>>) -> Result<Vec<Node>> {
        while classes.iter().map(Vec::len).sum::<usize>() > SPAN as usize {
            if classes.iter().all(|class| class.len() == 1) {
                classes = vec![collect(classes.iter().flatten().copied())?];
            }
            for class in classes.iter_mut().filter(|class| class.len() > 1) {
                sort_into_spans(class, &|node| node.element.sphere.center);
                let mut above = Vec::new();
                class.chunks(SPAN as usize).try_for_each(|nodes| push(&mut above, self.add_branch(nodes)?))?;
                *class = above;
            }
        }
        Ok(classes.concat())
    }

    /// From far enough, no meshlet that has a parent is in the cut. One test then leads straight to the others.
    pub fn add_root(&mut self, nodes: &[Node]) -> Result<Tree> {
        let parents = nodes.iter().filter_map(|node| Some(node.element.parent?.0));
        let coarsest = Vec::from_iter(nodes.iter().filter(|node| node.element.parent.is_none()).copied());
        if !(1..nodes.len()).contains(&coarsest.len()) {
            return Ok(self.add_branch(nodes)?.below);
        }
        let Tree { root, shape, .. } = self.add_branch(&coarsest)?.below;
        let of_pages = nodes.iter().filter(|node| node.leads_to_pages()).map(|node| node.element.parent);
        let pages = self.add_merged(of_pages, |all| LodBounds::above(all.iter().copied()))?;
        let first = self.rows.len() as u32 + SHORTCUT_ROWS;
        self.add_bounds(LodBounds::above(parents))?;
        self.append([[root.wrapping_sub(first), shape, pages.map_or(0, |(_, row)| row.wrapping_sub(first)), 0]], 1)?;
        let tree = self.add_branch(nodes)?.below;
        Ok(Tree { shape: tree.shape | HAS_SHORTCUT, ..tree })
    }

    /// The last rows of the span at `first`, and after them its triangles.
    fn add_meshlets(
        &mut self,
        first: u32,
        span: &[usize],
        Members { part, input, checked, .. }: Members<'_>,
    ) -> Result<()> {
        let start = self.append(std::iter::repeat_n([0; 4], span.len()), span.len())?;
        for (row, &index) in (start as usize..).zip(span) {
            let corners = input.triangles.get(checked[index].corners()).unwrap_or_default();
            let triangles = self.append(corners.chunks(16).map(to_row), corners.len().div_ceil(16))?;
            self.rows[row] = bytemuck::cast(MeshletRow {
                id: input.first_id + index as u32,
                first_index: part.first_index + checked[index].first_corner,
                vertex_offset: part.vertex_offset as u32,
                triangles: if corners.is_empty() { 0 } else { triangles - first - (row as u32 - start) },
            });
        }
        Ok(())
    }

    fn add_branch(&mut self, nodes: &[Node]) -> Result<Node> {
        if let [only] = nodes {
            return Ok(*only);
        }
        let members: Vec<_> = nodes.iter().map(|node| (node.element, node.below.shape)).collect();
        let (first, length) = (self.add_span(&members)?, nodes.len() as u32);
        let last_row = |Node { below, .. }: &Node| {
            let page = if below.page_height == 0 { 0 } else { LEADS_TO_PAGES };
            bytemuck::cast(NodeRow { span: below.root.wrapping_sub(first), meshlets: below.meshlets, page, padding: 0 })
        };
        self.append(nodes.iter().map(last_row), nodes.len())?;
        for (row, number) in (first..).zip(nodes).filter_map(|(row, node)| Some((row, node.paged?))) {
            push(&mut self.paged, (number, Address { span: first, link: row + length, last: row + 2 * length }))?;
        }
        let of = |field: fn(&Tree) -> u32| nodes.iter().map(move |node| field(&node.below));
        let has_pages = u32::from(nodes.iter().any(Node::leads_to_pages));
        let below = Tree {
            root: first,
            shape: length,
            meshlets: of(|it| it.meshlets).sum(),
            leaves: of(|it| it.leaves).sum(),
            branches: of(|it| it.branches).sum::<u32>() + 1,
            height: of(|it| it.height).max().unwrap_or(0) + 1,
            page_branches: of(|it| it.page_branches).sum::<u32>() + has_pages,
            page_height: of(|it| it.page_height).max().unwrap_or(0) + has_pages,
            ..Tree::default()
        };
        self.add_node(&members, below)
    }

    /// The spheres and links of a span, from elements with their sizes.
    fn add_span(&mut self, members: &[(Element, u32)]) -> Result<u32> {
        let first = self.append(members.iter().map(|(element, _)| element.sphere.to_row()), members.len())?;
        let relative = |bounds: Placed| bounds.map_or(0, |(_, row)| row.wrapping_sub(first));
        let flags = if self.lines_or_points { LINK_OVERHANGS } else { 0 };
        let links = members.iter().map(|(element, size)| {
            let (cone, thinness) = element.thinness().map_or((Cone::NONE, 0), |thinness| (element.cone, thinness));
            bytemuck::cast(LinkRow {
                cone: if element.is_declared { cone.to_declared_word() } else { cone.to_word() },
                source: relative(element.source),
                parent: relative(element.parent),
                size: size | thinness << THINNESS_SHIFT | flags | element.part << PART_SHIFT,
            })
        });
        self.append(links, members.len())?;
        Ok(first)
    }

    /// A node that passes every test that any of the members passes.
    fn add_node(&mut self, members: &[(Element, u32)], below: Tree) -> Result<Node> {
        let elements = members.iter().map(|(element, _)| *element);
        let source =
            self.add_merged(elements.clone().map(|it| it.source), |all| LodBounds::below(all.iter().copied()))?;
        let parent =
            self.add_merged(elements.clone().map(|it| it.parent), |all| LodBounds::above(all.iter().copied()))?;
        let element = Element { source, parent, ..Element::around(elements, members[0].0.part) };
        Ok(Node { element, below, paged: None })
    }

    /// Adds nothing if there is no group, or any is none.
    pub fn add_merged(
        &mut self,
        groups: impl Iterator<Item = Placed>,
        merge: fn(&[LodBounds]) -> LodBounds,
    ) -> Result<Placed> {
        let mut all = Vec::new();
        for group in groups {
            let Some((bounds, _)) = group else { return Ok(None) };
            push(&mut all, bounds)?;
        }
        if all.is_empty() {
            return Ok(None);
        }
        let bounds = merge(&all);
        Ok(Some((bounds, self.add_bounds(bounds)?)))
    }

    fn add_bounds(&mut self, bounds: LodBounds) -> Result<u32> {
        self.append(bounds.to_rows(), 2)
    }

    /// Returns the first of the `count` rows.
    pub fn append(&mut self, rows: impl IntoIterator<Item = [u32; 4]>, count: usize) -> Result<u32> {
        let first = self.rows.len() as u32;
        self.rows.try_reserve(count)?;
        self.rows.extend(rows);
        Ok(first)
    }
}

fn to_row(bytes: &[u8]) -> [u32; 4] {
    let mut row = [[0; 4]; 4];
    row.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
    row.map(u32::from_le_bytes)
}

/// Orders items so that each span's worth is close together, by halving along the longest side.
fn sort_into_spans<T>(items: &mut [T], center: &impl Fn(&T) -> DVec3) {
    let spans = items.len().div_ceil(SPAN as usize);
    if spans > 1 {
        let (low, high) =
            items.iter().map(center).fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let (axis, half) = ((high - low).max_position(), spans / 2 * SPAN as usize);
        items.select_nth_unstable_by(half, |a, b| center(a)[axis].total_cmp(&center(b)[axis]));
        let (left, right) = items.split_at_mut(half);
        sort_into_spans(left, center);
        sort_into_spans(right, center);
    }
}
