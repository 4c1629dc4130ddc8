//! What the library holds and sends follows the pages.

use crate::support::pager::{FINE, Pager, viewer};
use crate::support::watch::{device_bytes, each_watched};
use crate::support::{cuts::paged, heap::live_bytes, *};
use cullis::{MeshDesc, PageDesc, Part, Scene};
use std::{ops::Range, sync::LazyLock};

/// 76,800 triangles, as the builder cuts them by default.
static LARGE: LazyLock<Shape> = LazyLock::new(|| paged(&Shape::ball(40, 0.2), 0, 4096));

#[test]
fn the_librarys_memory_follows_what_is_resident() {
    let (all, parts, pages) = (LARGE.import(), &[Part::default()], LARGE.page_count());
    each_watched(false, |rig, _| {
        let scene = Scene::new(&rig.context).unwrap();
        let held = || {
            scene.commit().unwrap();
            (0..3).for_each(|_| rig.frame(|recorder| scene.upload(recorder.library()).unwrap()));
            // Idle staging memory is kept for a while.
            (0..130).for_each(|_| rig.frame(|_| ()));
            scene.released_pages(usize::MAX).unwrap();
            [device_bytes() as isize, live_bytes()]
        };
        let start = held();
        let held = || Vec::from_iter(held().into_iter().zip(start).map(|(now, before)| now - before));
        let desc = MeshDesc { bounds: LARGE.bounds, parts, meshlets: &[all], streamed: true, ..MeshDesc::default() };
        let meshes = [(); 48].map(|()| scene.create_mesh(&desc).unwrap());
        let each = |pages: Range<u32>| pages.flat_map(|page| meshes.map(|mesh| (mesh, page)));
        let load = |pages| {
            for (mesh, page) in each(pages) {
                let desc = PageDesc { parts, meshlets: &[all.page(page).unwrap()], ..PageDesc::default() };
                scene.load_page(mesh, page, &desc).unwrap();
            }
            held()
        };
        let [table, quarter, whole] = [held(), load(1..pages / 4), load(pages / 4..pages)];
        each(1..pages).rev().for_each(|(mesh, page)| scene.evict_page(mesh, page).unwrap());
        let after = held();
        let follows = |at: usize| table[at].max(after[at]) * 5 < whole[at] && quarter[at] * 2 < whole[at];
        assert!(follows(0) && follows(1), "{table:?}, {quarter:?}, {whole:?}, {after:?}");
    });
}

#[test]
fn a_load_or_an_eviction_sends_about_that_page() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let (mut pager, last) = (Pager::new(&mut world, &*LARGE), LARGE.page_count() - 1);
        world.add(pager.id, at(0.0, 0.0, -30.0));
        pager.load(&mut world, 1..=last);
        let mut viewer = viewer(&world, camera(200, 200), FINE);
        let all = viewer.frame_parts(&world).statistics.uploaded_bytes;
        let version = || world.scene.layout(&target::of_form(cullis::Form::MeshletList)).unwrap().version();
        let before = version();
        pager.evict(&world, last).unwrap();
        let evicted = viewer.frame_parts(&world).statistics.uploaded_bytes;
        assert_eq!(version(), before);
        world.scene.released_pages(1).unwrap();
        pager.load(&mut world, [last]);
        let loaded = viewer.frame_parts(&world).statistics.uploaded_bytes;
        assert!(evicted * 100 < all && loaded * 20 < all && evicted < loaded, "{evicted}, {loaded} of {all}");
    });
}
