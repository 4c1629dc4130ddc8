//! Builds the tree over the meshlets of one LOD of a mesh, in the rows of `shaders/meshlets/layouts.wesl`.
//!
//! Meshlets of one part and one level of its graph make a subtree, so that a node has a single group and a narrow range
//! of errors. Most levels are then rejected with one test.

use super::{
    Meshlets, Part, Workload,
    graph::{Graph, LodBounds},
    import::Checked,
    shapes::{Cone, Sphere},
};
use crate::{
    error::{Result, ensure},
    gpu::{
        HAS_SHORTCUT, LINK_OVERHANGS, LinkRow, MAX_THINNESS, MeshletRow, PART_SHIFT, SHORTCUT_ROWS, SPAN, SPAN_IS_LEAF,
        THINNESS_SHIFT,
    },
    heap::{collect, push},
    limits::{MAX_GROUPS, MAX_MESHLET_TRIANGLES, MAX_MESHLETS},
};
use glam::DVec3;

const _: () = assert!(MAX_MESHLET_TRIANGLES < 1 << THINNESS_SHIFT);

/// The trees of one mesh. Every address in the rows is relative, so they can be put anywhere.
#[derive(Debug, Default)]
pub(crate) struct Forest {
    pub rows: Vec<[u32; 4]>,
    /// For each part.
    pub workloads: Vec<Workload>,
    /// That of each part with meshlets. The rows hold only places in this, and so suit a mesh with other groups too.
    pub groups: Vec<u32>,
    margin: f32,
    lines_or_points: bool,
}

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
    /// Of a whole tree: the bits of its highest id, and whether two of its parts have some id in common.
    pub id_bits: u32,
    pub shares_ids: bool,
}

/// A group's bounds, and the row where they are.
type Placed = Option<(LodBounds, u32)>;

/// A meshlet or a node: the kernels test both alike.
#[derive(Clone, Copy, Debug)]
struct Element {
    sphere: Sphere,
    cone: Cone,
    /// Of the triangles in it.
    least_height: f64,
    /// Every cone in it is the host's word alone.
    is_declared: bool,
    /// Its place in the forest's groups.
    part: u32,
    source: Placed,
    parent: Placed,
}

impl Element {
    /// The radius over the least height, in steps of the square root of 2.
    ///
    /// `None` if a triangle is too thin for a link to say. Then no camera could trust the cone.
    fn thinness(&self) -> Option<u32> {
        let thinness = (2.0 * (self.sphere.radius / self.least_height).log2()).ceil();
        (thinness <= MAX_THINNESS.into()).then_some(thinness as u32)
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    element: Element,
    below: Tree,
}

impl Forest {
    /// Checks the ranges of a mesh's meshlets, and that they fit in `max_rows`.
    pub fn new(
        parts: &[Part],
        meshlets: &[Meshlets<'_>],
        margin: f32,
        lines_or_points: bool,
        max_rows: u32,
    ) -> Result<Self> {
        let count: u64 = meshlets.iter().map(|meshlets| u64::from(meshlets.count)).sum();
        ensure!(count <= MAX_MESHLETS.into(), Limit, "meshlets holds {count} in all; the limit is {MAX_MESHLETS}");
        let (mut forest, mut rows) = (Self { margin, lines_or_points, ..Self::default() }, 3 * count);
        forest.workloads.try_reserve_exact(meshlets.len())?;
        for (index, (part, meshlets)) in parts.iter().zip(meshlets).enumerate() {
            let workload = if meshlets.count == 0 { Ok(Workload::default()) } else { meshlets.check_ranges(part) };
            let workload = workload.map_err(|error| about_part(error, index))?;
            rows += if meshlets.triangles.is_empty() { 0 } else { 3 * workload.triangles / 16 };
            rows +=
                if workload.has_graph { 2 * meshlets.lod_groups.len().min(MAX_MESHLETS as usize) as u64 } else { 0 };
            forest.workloads.push(workload);
        }
        ensure!(
            rows <= max_rows.into(),
            Limit,
            "meshlets takes at least {} bytes; a scene on this device holds {}",
            16 * rows,
            16 * u64::from(max_rows)
        );
        forest.rows.try_reserve(rows as usize)?;
        if meshlets.iter().filter(|meshlets| meshlets.count != 0).count() >= MAX_GROUPS as usize {
            forest.groups = collect(0..MAX_GROUPS)?;
        }
        Ok(forest)
    }

    /// Adds a tree over some of those parts, each with its index.
    pub fn build_tree<'a>(
        &mut self,
        parts: impl Iterator<Item = (usize, (&'a Part, &'a Meshlets<'a>))>,
    ) -> Result<Tree> {
        let (mut classes, mut ids) = (Vec::new(), Vec::new());
        for (index, (part, meshlets)) in parts.filter(|(_, (_, meshlets))| meshlets.count != 0) {
            self.add_leaves(part, meshlets, &mut classes).map_err(|error| about_part(error, index))?;
            push(&mut ids, [meshlets.first_id, meshlets.first_id + (meshlets.count - 1)])?;
        }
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
        ids.sort_unstable();
        let Some(highest) = ids.iter().map(|[_, last]| last).max() else { return Ok(Tree::default()) };
        Ok(Tree {
            id_bits: u32::BITS - highest.leading_zeros(),
            shares_ids: ids.windows(2).any(|pair| pair[1][0] <= pair[0][1]),
            ..self.add_root(&classes.concat())?
        })
    }

    /// From far enough, no meshlet that has a parent is in the cut. One test then leads straight to the others.
    fn add_root(&mut self, nodes: &[Node]) -> Result<Tree> {
        let parents = nodes.iter().filter_map(|node| Some(node.element.parent?.0));
        let coarsest = Vec::from_iter(nodes.iter().filter(|node| node.element.parent.is_none()).copied());
        if !(1..nodes.len()).contains(&coarsest.len()) {
            return Ok(self.add_branch(nodes)?.below);
        }
        let Tree { root, shape, .. } = self.add_branch(&coarsest)?.below;
        let first = self.rows.len() as u32 + SHORTCUT_ROWS;
        self.append(LodBounds::above(parents).to_rows(), 2)?;
        self.append([[root.wrapping_sub(first), shape, 0, 0]], 1)?;
        let tree = self.add_branch(nodes)?.below;
        Ok(Tree { shape: tree.shape | HAS_SHORTCUT, ..tree })
    }

    fn add_leaves(&mut self, part: &Part, input: &Meshlets<'_>, classes: &mut Vec<Vec<Node>>) -> Result<()> {
        let meshlets = input.bound(self.margin, self.lines_or_points)?;
        let graph = Graph::new(input, &meshlets)?;
        // A mesh with more parts than a link can number lists every group.
        let mut place = part.group;
        if self.groups.len() < MAX_GROUPS as usize {
            place = self.groups.len() as u32;
            push(&mut self.groups, part.group)?;
        }
        let first_bounds =
            self.append(graph.bounds.iter().flat_map(|bounds| bounds.to_rows()), 2 * graph.bounds.len())?;
        let element = |index: usize| {
            let (Checked { sphere, cone, least_height, is_declared, .. }, links) =
                (meshlets[index], graph.links(index));
            let [source, parent] = [links.source, links.parent]
                .map(|group| group.map(|group| (graph.bounds[group as usize], first_bounds + 2 * group)));
            Element { sphere, cone, least_height, is_declared, part: place, source, parent }
        };
        // A part that fits in one span needs no node at all.
        let class = |&index: &usize| {
            let links = Some(graph.links(index)).filter(|_| meshlets.len() > SPAN as usize)?;
            Some((links.parent.is_none(), links.source.map_or(0, |source| graph.depths[source as usize])))
        };

        let mut order = collect(0..meshlets.len())?;
        order.sort_unstable_by_key(|index| (class(index), *index));
        for same in order.chunk_by_mut(|a, b| class(a) == class(b)) {
            sort_into_spans(same, &|&index| meshlets[index].sphere.center);
            let mut nodes = Vec::new();
            nodes.try_reserve_exact(same.len().div_ceil(SPAN as usize))?;
            for span in same.chunks(SPAN as usize) {
                let members: Vec<_> = span.iter().map(|&index| (element(index), meshlets[index].triangles)).collect();
                let first = self.add_span(&members)?;
                self.add_meshlets(first, span.iter().map(|&index| (index, &meshlets[index])), part, input)?;
                let shape = span.len() as u32 | SPAN_IS_LEAF;
                nodes.push(self.add_node(
                    &members,
                    Tree { root: first, shape, meshlets: span.len() as u32, leaves: 1, ..Tree::default() },
                )?);
            }
            push(classes, nodes)?;
        }
        Ok(())
    }

    /// The last rows of the span at `first`, and after them its triangles.
    fn add_meshlets<'a>(
        &mut self,
        first: u32,
        span: impl ExactSizeIterator<Item = (usize, &'a Checked)>,
        part: &Part,
        input: &Meshlets<'_>,
    ) -> Result<()> {
        let start = self.append(std::iter::repeat_n([0; 4], span.len()), span.len())?;
        for (row, (index, meshlet)) in (start as usize..).zip(span) {
            let corners = input.triangles.get(meshlet.corners()).unwrap_or_default();
            let triangles = self.append(corners.chunks(16).map(to_row), corners.len().div_ceil(16))?;
            self.rows[row] = bytemuck::cast(MeshletRow {
                id: input.first_id + index as u32,
                first_index: part.first_index + meshlet.first_corner,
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
        let first = self.add_span(&members)?;
        self.append(
            nodes.iter().map(|node| [node.below.root.wrapping_sub(first), node.below.meshlets, 0, 0]),
            nodes.len(),
        )?;
        let below = Tree {
            root: first,
            shape: nodes.len() as u32,
            meshlets: nodes.iter().map(|node| node.below.meshlets).sum(),
            leaves: nodes.iter().map(|node| node.below.leaves).sum(),
            branches: nodes.iter().map(|node| node.below.branches).sum::<u32>() + 1,
            height: nodes.iter().map(|node| node.below.height).max().unwrap_or(0) + 1,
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
        let (elements, part) = (members.iter().map(|(element, _)| element), members[0].0.part);
        let mut place = |bounds_of: fn(&Element) -> Placed, merge: fn(&[LodBounds]) -> LodBounds| {
            let all_bounds: Option<Vec<_>> = elements.clone().map(|element| Some(bounds_of(element)?.0)).collect();
            all_bounds
                .map(|all_bounds| merge(&all_bounds))
                .map(|bounds| Ok((bounds, self.append(bounds.to_rows(), 2)?)))
                .transpose()
        };
        let source: Result<_> = place(|element| element.source, |all| LodBounds::below(all.iter().copied()));
        let parent: Result<_> = place(|element| element.parent, |all| LodBounds::above(all.iter().copied()));
        let sphere = Sphere::around(elements.clone().map(|element| element.sphere));
        let least_height = elements.clone().map(|element| element.least_height).fold(f64::MAX, f64::min);
        let is_declared = elements.clone().all(|element| element.is_declared);
        // Whether a cone counts depends on the part's group.
        let cones = elements.map(|element| if element.part == part { element.cone } else { Cone::NONE });
        let (sphere, cone) = (sphere.grown(sphere.slack()), Cone::around(cones));
        Ok(Node {
            element: Element { sphere, cone, least_height, is_declared, part, source: source?, parent: parent? },
            below,
        })
    }

    /// Returns the first of the `count` rows.
    fn append(&mut self, rows: impl IntoIterator<Item = [u32; 4]>, count: usize) -> Result<u32> {
        let first = self.rows.len() as u32;
        self.rows.try_reserve(count)?;
        self.rows.extend(rows);
        Ok(first)
    }
}

fn about_part(error: crate::Error, part: usize) -> crate::Error {
    error.about(format_args!("meshlets[{part}]"))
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
