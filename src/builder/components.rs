//! Connected components, by union-find with path halving.

use super::{failure::Result, memory};

/// For each of `count` vertices, the first that the edges or triangles connect it to.
pub(super) fn find<const N: usize>(count: usize, links: impl Iterator<Item = [u32; N]>) -> Result<Vec<u32>> {
    let mut parents = memory::collect(0..count as u32)?;
    for link in links {
        for &other in &link[1..] {
            let (first, second) = (root(&mut parents, link[0]), root(&mut parents, other));
            parents[first.max(second) as usize] = first.min(second);
        }
    }
    // A parent comes before its children, so it already names its root.
    (0..count).for_each(|vertex| parents[vertex] = parents[parents[vertex] as usize]);
    Ok(parents)
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}
