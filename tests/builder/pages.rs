//! Pages for streaming.

use crate::support::shapes::{Shape, build, triangles_of};
use cullis::{BuildDesc, BuiltMeshlets, NO_LOD_GROUP};

fn page_of(built: &BuiltMeshlets, meshlet: usize) -> usize {
    built.pages.partition_point(|&first| first as usize <= meshlet) - 1
}

/// All that is said of each meshlet, wherever it is in the arrays.
fn contents(built: &BuiltMeshlets) -> Vec<String> {
    let describe = |at: usize| {
        let meshlet = built.meshlets[at];
        let vertices = &built.vertices[meshlet.vertex_offset as usize..][..meshlet.vertex_count as usize];
        let corners = &built.triangles[meshlet.triangle_offset as usize..][..3 * meshlet.triangle_count as usize];
        let links = (built.parents[at], built.sources[at]);
        format!("{:?}", (triangles_of(built, at), vertices, corners, built.spheres[at], built.cones[at], links))
    };
    let mut all = Vec::from_iter((0..built.meshlets.len()).map(describe));
    all.sort_unstable();
    all
}

#[test]
fn pages_are_whole_groups_of_about_the_size_and_need_only_earlier_pages() {
    let shape = Shape::ball(50);
    let plain = build(&shape.desc(true));
    assert!(plain.pages.is_empty());
    for page_triangles in [1, 4096, 10_000, u32::MAX] {
        let built = build(&BuildDesc { page_triangles, ..shape.desc(true) });
        assert!(contents(&built) == contents(&plain) && built.lod_groups == plain.lod_groups);
        assert!(built.pages[0] == 0 && built.pages.is_sorted_by(|a, b| a < b));
        assert!(built.meshlets.is_sorted_by_key(|it| it.triangle_offset));
        assert!(built.meshlets.is_sorted_by_key(|it| it.vertex_offset));

        let (mut homes, mut sizes) = (vec![None; built.lod_groups.len()], vec![0; built.pages.len()]);
        for (at, meshlet) in built.meshlets.iter().enumerate() {
            let page = page_of(&built, at);
            assert_eq!(*homes[built.parents[at] as usize].get_or_insert(page), page);
            sizes[page] += meshlet.triangle_count;
        }
        assert_eq!(homes.last(), Some(&Some(0)));
        for (at, &source) in built.sources.iter().enumerate().filter(|it| *it.1 != NO_LOD_GROUP) {
            assert!(homes[source as usize] >= Some(page_of(&built, at)));
        }
        for (page, &size) in sizes.iter().enumerate() {
            assert!(size <= page_triangles || homes.iter().filter(|&&it| it == Some(page)).count() == 1);
        }
        let mean = sizes.iter().sum::<u32>() / sizes.len() as u32;
        match page_triangles {
            1 => assert_eq!(sizes.len(), homes.len()),
            u32::MAX => assert_eq!(sizes.len(), 1),
            _ => assert!(mean > page_triangles * 2 / 3, "{mean} of {page_triangles}"),
        }
    }
}

#[test]
fn there_are_no_pages_without_lod() {
    assert!(build(&BuildDesc { page_triangles: 100, ..Shape::ball(10).desc(false) }).pages.is_empty());
}
