//! Changes that would break the cut, and arrays that are not pages.

use crate::support::lods::ladder;
use crate::support::pager::{BALL, FINE, Pager, numbers, resident, viewer};
use crate::support::{errors::refused, *};
use cullis::{
    ContextOptions, ErrorKind::*, MeshDesc, Meshlets, NO_LOD_GROUP, PageDesc, PageList, Part, Scene, Strided, View,
};

#[test]
fn a_refused_change_leaves_the_cut_as_it_was() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let (mut pager, plain) = (Pager::new(&mut world, &*BALL), world.mesh(&BALL));
        let lods = Pager::new(&mut world, ladder(&[0.1])).id;
        world.add(pager.id, at(0.0, 0.0, -2.0));
        pager.load(&mut world, 1..9);
        let mut viewer = viewer(&world, camera(200, 200), FINE);
        let before = (viewer.frame_parts(&world).all, numbers(&resident(&viewer.view)));

        let (all, scene, id, count) = (BALL.import(), &world.scene, pager.id, BALL.page_count());
        let (ninth, part) = (all.page(9).unwrap(), Part::default());
        let load = |mesh, page, parts: &[Part], meshlets: &[Meshlets]| {
            scene.load_page(mesh, page, &PageDesc { parts, meshlets, ..PageDesc::default() })
        };
        refused(load(plain, 9, &[part], &[ninth]), InvalidArgument, "mesh has no pages");
        refused(load(id, count, &[part], &[ninth]), InvalidArgument, &format!("the mesh has {count}"));
        refused(load(id, 0, &[part], &[all.page(0).unwrap()]), InvalidState, "has the coarsest detail");
        refused(load(id, 8, &[part], &[all.page(8).unwrap()]), InvalidState, "resident already");
        refused(load(id, 9, &[], &[]), InvalidArgument, "parts holds 0");
        refused(load(id, 9, &[part], &[]), InvalidArgument, "meshlets holds 0");
        refused(load(id, 9, &[part], &[all]), InvalidArgument, "meshlets[0].count is");
        let far = Part { first_index: u32::MAX - 5, ..part };
        assert!(load(id, 9, &[far], &[ninth]).is_err());
        let cut_short = Meshlets { triangles: &ninth.triangles[..9], ..ninth };
        assert!(load(id, 9, &[part], &[cut_short]).is_err());
        let (wild, sphere) = (Strided::repeat(&(NO_LOD_GROUP - 1)), Strided::repeat(&[0.0, 0.0, 0.0, 9.0]));
        for wrong in [
            Meshlets { parents: wild, ..ninth },
            Meshlets { sources: wild, ..ninth },
            Meshlets { spheres: sphere, ..ninth },
        ] {
            refused(load(id, 9, &[part], &[wrong]), InvalidArgument, "is not page 9");
        }
        refused(load(lods, 0, &[part; 2], &[]), InvalidArgument, "LOD 0 has 1");
        refused(load(lods, 2, &[part], &[]), InvalidArgument, "the mesh has 2");
        refused(scene.evict_page(id, 0), InvalidState, "has the coarsest detail");
        refused(scene.evict_page(id, 9), InvalidState, "is not resident");
        refused(scene.evict_page(id, 1), InvalidState, "is needed by the finer page");
        refused(all.page(count), InvalidArgument, &format!("meshlets has {count}"));
        refused(View::pages(&[], PageList::Wanted, 1), InvalidArgument, "views is empty");
        let other = View::new(&World::new(rig).scene, &Default::default()).unwrap();
        assert!(View::pages(&[&viewer.view, &other], PageList::Wanted, 1).is_err());

        viewer = self::viewer(&world, camera(200, 200), FINE);
        let after = viewer.frame_parts(&world);
        assert_eq!(after.statistics.uploaded_bytes, 0);
        assert_eq!((after.all, numbers(&resident(&viewer.view))), before);
    });
}

#[test]
fn pages_that_cannot_give_a_closed_cut_are_refused() {
    let scene = Scene::new(&without_a_device(ContextOptions::default())).unwrap();
    let (parts, arrays) = (&[Part::default()], &BALL.meshlets);
    let create = |meshlets: Meshlets, streamed| {
        scene.create_mesh(&MeshDesc {
            bounds: BALL.bounds,
            parts,
            meshlets: &[meshlets],
            streamed,
            ..MeshDesc::default()
        })
    };
    let with_pages = |pages: &[u32]| create(Meshlets { pages: pages.into(), ..BALL.import() }, true);
    refused(with_pages(&[1]), InvalidArgument, "pages[0] is 1");
    refused(with_pages(&[0, arrays.pages[2], arrays.pages[1]]), InvalidArgument, "it must hold some");
    refused(with_pages(&[0, BALL.meshlet_count()]), InvalidArgument, "it must hold some");
    refused(with_pages(&[0, BALL.meshlet_count() - 1]), InvalidArgument, "in both page 0 and page 1");
    with_pages(&[0]).unwrap();
    with_pages(&arrays.pages[..3]).unwrap();

    let mut quads = Shape::quads([Mat4::IDENTITY; 3]);
    quads.meshlets.pages = vec![0, 2];
    refused(create(quads.import(), true), InvalidArgument, "nothing coarser stands in for it");
    let group = |error| cullis::LodGroup { center: [0.0; 3], radius: 2.0, error };
    quads.meshlets.lod_groups = vec![group(1.0), group(2.0), group(f32::MAX)];
    (quads.meshlets.parents, quads.meshlets.sources) = (vec![2, 0, 1], vec![1, NO_LOD_GROUP, 0]);
    refused(create(quads.import(), true), InvalidArgument, "coarser pages come first");
    // Unless the mesh is streamed, its pages mean nothing.
    create(quads.import(), false).unwrap();
}
