//! Halves a group of meshlets without moving what it shares with the others.
//!
//! Only edge collapses are used. They merge vertices and drop what that flattens, which cannot open a hole.
//! meshoptimizer's sloppy simplifier also drops triangles that coincide, which can.

use super::{
    adjacency,
    cluster::{self, Cluster, Limits},
    failure::Result,
    foliage,
    memory::{self, TryGrow},
    mesh::{self, Mesh, Triangle},
    meshoptimizer, sheets,
};
use meshopt::{SimplifyOptions, SimplifyVertex};

/// A group that keeps more of its triangles than this is not worth a level.
const MOST_KEPT: f64 = 0.85;
/// Wider than any mesh, whose positions are below 2. Extreme attributes can overflow the estimate.
const MOST_ERROR: f64 = 8.0;
/// In place of a group's number: more than one group uses the position, or it must not move for another reason.
const SHARED: u32 = u32::MAX;

/// The meshlets that replace a group's.
pub(super) struct Simplified {
    /// Their vertices are indices into `vertices`.
    clusters: Vec<Cluster>,
    vertices: Vec<u32>,
    /// The new positions of some of `vertices`, in order.
    moved: Vec<(usize, [f32; 3])>,
    /// meshoptimizer's estimate of the error in attributes.
    pub estimate: f64,
}

impl Simplified {
    /// Returns the meshlets, once the mesh has a copy of each vertex that moved.
    pub fn add_to(mut self, mesh: &mut Mesh) -> Result<Vec<Cluster>> {
        let mut last = None;
        for (at, position) in self.moved {
            let (vertex, copy) = (self.vertices[at], mesh.positions.len() as u32);
            let welded = mesh.welded[vertex as usize];
            let (_, first) = *last.insert(last.filter(|&(of, _)| of == welded).unwrap_or((welded, copy)));
            mesh.copy_vertex(vertex, position, first)?;
            self.vertices[at] = copy;
        }
        self.clusters.iter_mut().for_each(|cluster| cluster.renumber(&self.vertices));
        Ok(self.clusters)
    }
}

pub(super) struct Simplifier {
    limits: Limits,
    /// For each position, whether it is on a seam that must stay.
    seams: Vec<bool>,
    /// With a locked border: the folded edges of the original.
    folds: Vec<[u32; 2]>,
    /// For each position, the group that uses it.
    users: Vec<u32>,
}

impl Simplifier {
    pub fn new(mesh: &Mesh, finest: &[Cluster], limits: Limits) -> Result<Self> {
        let locked = if mesh.lock_border { finest } else { &[] };
        let folds = sheets::folded_edges(mesh, &memory::collect(locked.iter().flat_map(|it| it.facets(mesh)))?)?;
        Ok(Self { limits, seams: Vec::new(), folds, users: Vec::new() })
    }

    /// Finds the positions that a level's groups share. The clusters must cover the whole mesh.
    pub fn begin_level<'c>(
        &mut self,
        mesh: &Mesh,
        clusters: impl Iterator<Item = (&'c Cluster, u32)> + Clone,
    ) -> Result<()> {
        let (welded, known) = (&mesh.welded, self.users.len());
        self.users.try_extend(std::iter::repeat_n(0, welded.len() - known))?;
        self.seams.try_extend(std::iter::repeat_n(false, welded.len() - known))?;
        for (&first, vertex) in welded[known..].iter().zip(known as u32..) {
            self.seams[first as usize] |= mesh.are_across_seam(vertex, first);
        }
        let uses = clusters.flat_map(|(it, group)| it.vertices.iter().map(move |&it| (welded[it as usize], group)));
        uses.clone().for_each(|(position, group)| self.users[position as usize] = group);
        for (position, group) in uses {
            if self.users[position as usize] != group {
                self.users[position as usize] = SHARED;
            }
        }
        self.folds.as_flattened().iter().for_each(|&end| self.users[end as usize] = SHARED);
        Ok(())
    }

    /// What replaces a group's meshlets, if it has enough fewer triangles.
    pub fn halve<'c>(
        &self,
        mesh: &Mesh,
        group: impl Iterator<Item = &'c Cluster> + Clone,
    ) -> Result<Option<Simplified>> {
        // The group becomes a mesh of its own, so that its cost does not depend on the size of the whole.
        let (vertices, mut triangles) = renumber(mesh, group)?;
        let (mut part, before) = (mesh.subset(&vertices)?, triangles.len());
        triangles.retain(|&triangle| !part.is_degenerate(triangle));
        if triangles.is_empty() {
            return Ok(None);
        }
        let mut flags = memory::collect(vertices.iter().map(|&vertex| self.flags(mesh.welded[vertex as usize])))?;
        if mesh.lock_border {
            lock_open_edges(&part, &triangles, &mut flags)?;
        }
        lock_seam_ends(&part, &triangles, &mut flags)?;
        // Locks were put on the first vertex at each position.
        (0..flags.len()).for_each(|vertex| flags[vertex] = flags[part.welded[vertex] as usize]);

        // Leaves are not simplified, so the rest must halve by itself.
        let (all, is_locked) = (triangles.len(), |it: u32| flags[it as usize].contains(SimplifyVertex::Lock));
        let leaves = if mesh.foliage { foliage::thin(&mut part, &mut triangles, is_locked)? } else { Vec::new() };
        let positions = memory::collect(part.positions.iter().copied())?;
        let (mut kept, estimate) = collapse(&mut part, &triangles, &flags, (before - (all - triangles.len())) / 2)?;
        kept.try_extend(leaves)?;
        let draws = |triangle: &Triangle| mesh::draws(&positions, *triangle);
        if !kept.iter().any(draws) || kept.len() as f64 > before as f64 * MOST_KEPT {
            return Ok(None);
        }
        let has_moved = |&(at, position): &(usize, _)| position != mesh.positions[vertices[at] as usize];
        let moved = memory::collect(positions.into_iter().enumerate().filter(has_moved))?;
        Ok(Some(Simplified {
            clusters: cluster::split(&part.positions, &kept, self.limits)?,
            vertices,
            moved,
            estimate,
        }))
    }

    fn flags(&self, position: u32) -> SimplifyVertex {
        let mut flags = SimplifyVertex::None;
        flags.set(SimplifyVertex::Lock, self.users[position as usize] == SHARED);
        flags.set(SimplifyVertex::Protect, self.seams[position as usize]);
        flags
    }
}

/// As few as `target` triangles, and an estimate of their error in attributes.
fn collapse(
    part: &mut Mesh,
    triangles: &[Triangle],
    flags: &[SimplifyVertex],
    target: usize,
) -> Result<(Vec<Triangle>, f64)> {
    if triangles.is_empty() {
        return Ok((Vec::new(), 0.0));
    }
    let mut options = SimplifyOptions::Sparse
        | SimplifyOptions::ErrorAbsolute
        | SimplifyOptions::ErrorClamped
        | SimplifyOptions::Permissive;
    if part.has_layers {
        part.part_layers()?;
        options |= SimplifyOptions::PreserveFolds;
    }
    let (kept, estimate) = meshoptimizer::simplify(part, triangles, flags, target, options)?;
    let weighted = part.weights.iter().any(|&weight| weight > 0.0);
    Ok((kept, if weighted { f64::from(estimate).min(MOST_ERROR) } else { 0.0 }))
}

/// The vertices that the clusters use, in the order of their positions, and their triangles as indices into those.
fn renumber<'c>(mesh: &Mesh, group: impl Iterator<Item = &'c Cluster> + Clone) -> Result<(Vec<u32>, Vec<Triangle>)> {
    let uses = group.clone().flat_map(|cluster| &cluster.vertices).zip(0u32..);
    let key = |vertex: u32| u64::from(mesh.welded[vertex as usize]) << 32 | u64::from(vertex);
    let mut uses = memory::collect(uses.map(|(&vertex, at)| (key(vertex), at)))?;
    uses.sort_unstable_by_key(|&(key, _)| key);
    let (mut vertices, mut numbers) = (Vec::new(), memory::filled(0, uses.len())?);
    for same in uses.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|&(_, at)| numbers[at as usize] = vertices.len() as u32);
        vertices.try_push(same[0].0 as u32)?;
    }
    let (mut triangles, mut numbers) = (Vec::new(), numbers.as_slice());
    for cluster in group {
        triangles.try_extend(cluster.corners.as_chunks().0.iter().map(|it| it.map(|at| numbers[at as usize])))?;
        numbers = &numbers[cluster.vertices.len()..];
    }
    Ok((vertices, triangles))
}

/// The ends of an open edge are shared with whatever the host joins there.
fn lock_open_edges(mesh: &Mesh, triangles: &[Triangle], flags: &mut [SimplifyVertex]) -> Result<()> {
    let welded = memory::collect(triangles.iter().map(|&triangle| mesh.weld(triangle)))?;
    let neighbours = adjacency::neighbours(&welded)?;
    adjacency::open_edges(&welded, &neighbours).flatten().for_each(|end| flags[end as usize] |= SimplifyVertex::Lock);
    Ok(())
}

/// Locks each vertex that has edges to both sides of a seam. It would otherwise take both to one side's vertex.
fn lock_seam_ends(mesh: &Mesh, triangles: &[Triangle], flags: &mut [SimplifyVertex]) -> Result<()> {
    let position = |vertex: u32| mesh.welded[vertex as usize];
    let is_on_seam = |vertex: u32| flags[vertex as usize].contains(SimplifyVertex::Protect);
    // The vertices at a position move as one, unless it is on a seam.
    let mover = |vertex| if is_on_seam(vertex) { vertex } else { position(vertex) };
    let touching = triangles.iter().filter(|triangle| triangle.iter().any(|&vertex| is_on_seam(vertex)));
    let edges = touching.flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a), (b, a), (c, b), (a, c)]);
    let edges = edges.filter(|&(_, to)| is_on_seam(to)).map(|(from, to)| ((mover(from), position(to)), to));
    let mut edges = memory::collect(edges)?;
    edges.sort_unstable();
    for &[(ends, a), (next_ends, b)] in edges.windows(2).filter_map(<[_]>::first_chunk) {
        if ends == next_ends && mesh.are_across_seam(a, b) {
            flags[position(ends.0) as usize] |= SimplifyVertex::Lock;
        }
    }
    Ok(())
}
