//! The cluster LOD graph: group, simplify and split again, until one meshlet is left.
//!
//! meshoptimizer's `clodBuild` has the same loop, but it cannot be cancelled, and once a group is stuck it lets that
//! group's neighbours move their common border. Here a stuck group's meshlets stay, and are grouped again.

use super::{
    cluster::{self, Cluster, Limits},
    failure::Result,
    jobs::Jobs,
    memory::{self, TryGrow},
    mesh::Mesh,
    simplify::{Simplified, Simplifier},
};
use crate::{NO_LOD_GROUP, limits::MAX_LOD_DEPTH};
use std::ops::Range;

/// A level that keeps more of its triangles than this is the last.
const MOST_KEPT: f64 = 0.95;

#[derive(Default)]
pub(super) struct Graph {
    /// The meshlets of one group follow each other.
    pub clusters: Vec<Cluster>,
    /// For each of them, the group whose simplification made it.
    pub sources: Vec<u32>,
    /// Finer groups first. The last is not simplified, and is in no level.
    pub groups: Vec<Group>,
    /// The groups that were simplified together. None is made from another of its level.
    pub levels: Vec<Range<usize>>,
}

pub(super) struct Group {
    pub members: Range<usize>,
    /// The meshlets that replace them.
    pub made: Vec<usize>,
    /// The error that its attributes give it.
    pub estimate: f64,
}

/// A meshlet of the coarsest cut so far.
struct Node {
    cluster: Cluster,
    source: u32,
}

/// Meanwhile the progress rises towards `end`.
pub(super) fn build(
    mesh: &mut Mesh,
    finest: Vec<Cluster>,
    limits: Limits,
    jobs: &mut Jobs<'_>,
    end: f32,
) -> Result<Graph> {
    let (mut graph, mut simplifier) = (Graph::default(), Simplifier::new(mesh, &finest, limits)?);
    let mut nodes = memory::collect(finest.into_iter().map(|cluster| Node { cluster, source: NO_LOD_GROUP }))?;
    let mut aliases = Vec::new();
    for _ in 1..MAX_LOD_DEPTH {
        if nodes.len() == 1 {
            break;
        }
        let before = triangle_count(&nodes);
        let groups = gather(mesh, nodes, &mut simplifier, &mut aliases)?;
        let halve = |group: usize| simplifier.halve(mesh, groups[group].iter().map(|node| &node.cluster));
        let simplified = jobs.map(groups.len(), jobs.towards(end, 0.5), halve)?;
        nodes = graph.add_level(mesh, groups, simplified)?;
        if triangle_count(&nodes) as f64 > before as f64 * MOST_KEPT {
            break;
        }
    }
    graph.add_group(nodes, 0.0)?;
    Ok(graph)
}

fn triangle_count(nodes: &[Node]) -> usize {
    nodes.iter().map(|node| node.cluster.triangles().len()).sum()
}

/// Puts the meshlets in groups, and tells the simplifier what those share.
fn gather(
    mesh: &Mesh,
    nodes: Vec<Node>,
    simplifier: &mut Simplifier,
    aliases: &mut Vec<(u32, u32)>,
) -> Result<Vec<Vec<Node>>> {
    let clusters = nodes.iter().map(|node| &node.cluster);
    let (numbers, count) = cluster::partition(mesh, clusters.clone(), aliases)?;
    simplifier.begin_level(mesh, clusters.zip(numbers.iter().copied()))?;
    let mut groups: Vec<Vec<Node>> = memory::collect(std::iter::repeat_with(Vec::new).take(count))?;
    nodes.into_iter().zip(numbers).try_for_each(|(node, number)| groups[number as usize].try_push(node))?;
    Ok(groups)
}

impl Graph {
    /// Returns the meshlets that replace the groups', and the same ones for a group that is stuck.
    fn add_level(
        &mut self,
        mesh: &mut Mesh,
        groups: Vec<Vec<Node>>,
        simplified: Vec<Option<Simplified>>,
    ) -> Result<Vec<Node>> {
        let (first, mut coarser) = (self.groups.len(), Vec::new());
        for (group, simplified) in groups.into_iter().zip(simplified) {
            let Some(simplified) = simplified else {
                coarser.try_extend(group)?;
                continue;
            };
            let source = self.add_group(group, simplified.estimate)?;
            coarser.try_extend(simplified.add_to(mesh)?.into_iter().map(|cluster| Node { cluster, source }))?;
        }
        self.levels.try_push(first..self.groups.len())?;
        Ok(coarser)
    }

    fn add_group(&mut self, nodes: Vec<Node>, estimate: f64) -> Result<u32> {
        let first = self.clusters.len();
        for Node { cluster, source } in nodes {
            if let Some(source) = self.groups.get_mut(source as usize) {
                source.made.try_push(self.clusters.len())?;
            }
            self.clusters.try_push(cluster)?;
            self.sources.try_push(source)?;
        }
        self.groups.try_push(Group { members: first..self.clusters.len(), made: Vec::new(), estimate })?;
        Ok(self.groups.len() as u32 - 1)
    }
}
