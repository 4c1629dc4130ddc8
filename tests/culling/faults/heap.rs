//! The CPU's memory runs out at each allocation that the input sizes. One that cannot fail aborts this test.

use crate::support::model::{Place, cube, cull};
use crate::support::target::{Target, of_form};
use crate::support::{heap::starved, *};
use cullis::{
    Cull, ErrorKind, Form, GroupFlags, InstanceData, LodGroup, MeshDesc, Meshlets, NO_LOD_GROUP, Output, PageDesc,
    Part, Result, Scene, Selection, Strided, Transforms, View,
};
use std::cell::Cell;

const INSTANCES: u32 = 150_000;
const MESHES: u32 = 20_000;
const MESHLETS: u32 = 100_000;

/// Tries until there is memory, and counts the failures.
fn persist<T>(failures: &Cell<u32>, mut call: impl FnMut() -> Result<T>) -> T {
    starved(|| {
        loop {
            match call() {
                Ok(value) => return value,
                Err(error) => assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}"),
            }
            failures.set(failures.get() + 1);
        }
    })
}

#[test]
fn every_call_that_runs_out_of_memory_can_be_tried_again() {
    for backend in [Backend::Vulkan, Backend::Replay] {
        let rig = &Rig::open(backend, Setup::default());
        rig.context
            .prewarm(cullis::Features::CELLS | cullis::Features::MESHLETS | cullis::Features::VISIBILITY)
            .unwrap();
        let (scene, failures) = (Scene::new(&rig.context).unwrap(), &Cell::new(0));
        let part = |group| Part { index_count: 3, group, ..Part::default() };
        let meshes = Vec::from_iter((0..MESHES).map(|at| persist(failures, || scene.create_mesh(&cube(&[part(at)])))));
        let groups = Vec::from_iter((0..60_000).map(|group| group / 2));
        persist(failures, || scene.create_group_map(&groups));
        scene.set_group(0, GroupFlags::TWO_SIDED).unwrap();

        // One mesh has very many meshlets, and another a meshlet in each of very many groups.
        let (ranges, sphere) = (Vec::from_iter((0..MESHLETS).map(|at| [3 * at, 3])), [0.0, 0.0, 0.0, 1.0]);
        let meshlets = |count| Meshlets {
            count,
            index_ranges: (&ranges).into(),
            spheres: Strided::repeat(&sphere),
            ..Meshlets::default()
        };
        let (parts, each) = (Vec::from_iter((0..MESHES).map(part)), vec![meshlets(1); MESHES as usize]);
        let whole = (&[Part::default()][..], &[meshlets(MESHLETS)][..]);
        let dense = [whole, (&parts, &each)]
            .map(|(parts, meshlets)| persist(failures, || scene.create_mesh(&MeshDesc { meshlets, ..cube(parts) })));

        let is_seen = |slot: u32| slot % 1000 == 2;
        let places = (0..INSTANCES).map(|slot| if is_seen(slot) { Place::Seen } else { Place::Outside });
        let rows = Vec::from_iter((0..).zip(places).map(|(slot, place)| place.rows(slot as f32 / 1e6, false)));
        let ids = Vec::from_iter(dense.into_iter().chain(meshes.into_iter().cycle()).take(INSTANCES as usize));
        let transforms = Some(Transforms::Rows3x4((&rows).into()));
        let data = InstanceData { meshes: Some((&ids).into()), transforms, ..InstanceData::default() };
        let first = persist(failures, || scene.create_instances(INSTANCES, &data));
        let view = View::new(&scene, &Default::default()).unwrap();
        let frame = || {
            persist(failures, || scene.commit());
            let target = Target::new(rig, &scene, of_form(Form::Batches));
            let bits = Output { read_back: true, ..of_form(Form::Visibility) };
            let outputs = [target.output, bits];
            rig.frame(|recorder| {
                // Its command buffer is made now, and its steps are run afterwards.
                recorder.host();
                let cull = Cull { occlusion: cullis::Occlusion::Off, ..cull(&outputs) };
                persist(failures, || view.cull_early(&cull, recorder.library()));
            });
            target.values()
        };
        assert_eq!(frame(), Vec::from_iter((0..INSTANCES).filter(|&slot| is_seen(slot))));

        // Scattered changes in two commits, a new column, and a list of removals.
        let thirds = [0, 1].map(|at| Vec::from_iter((at..INSTANCES).step_by(3).map(|slot| first.nth(slot))));
        let named = InstanceData { user_values: Some(Strided::repeat(&9)), ..InstanceData::default() };
        persist(failures, || scene.patch_instances(&thirds[0][..], &named));
        persist(failures, || scene.commit());
        persist(failures, || {
            scene.patch_instances(Selection::Range(first, 50_000), &InstanceData { meshes: None, ..data })
        });
        persist(failures, || scene.destroy_instances(&thirds[1][..]));
        let kept = (0..INSTANCES).filter(|&slot| is_seen(slot) && slot % 3 != 1);
        let mut right = Vec::from_iter(kept.map(|slot| if slot % 3 == 0 { 9 } else { slot }));
        right.sort_unstable();
        assert_eq!(frame(), right);

        persist(failures, || scene.attach(&rig.context));
        assert_eq!(frame(), right);
        persist(failures, || scene.reserve(4 * INSTANCES, 4 * MESHES));
        assert_eq!(frame(), right);
        println!("{} failures", failures.get());
        assert!(failures.get() > 50, "{failures:?}");
        rig.gpu.assert_clean();
    }
}

#[test]
fn streaming_that_runs_out_of_memory_can_be_tried_again() {
    // Each meshlet of the first page stands in for one other.
    let (half, context) = (MESHLETS / 2, without_a_device(Default::default()));
    let (scene, failures, parts) = (Scene::new(&context).unwrap(), &Cell::new(0), &[Part::default()]);
    let (ranges, sphere) = (Vec::from_iter((0..MESHLETS).map(|at| [3 * at, 3])), [0.0, 0.0, 0.0, 1.0]);
    let groups = vec![LodGroup { center: [0.0; 3], radius: 1.0, error: 1.0 }; half as usize];
    let none = || std::iter::repeat_n(NO_LOD_GROUP, half as usize);
    let (parents, sources) = (Vec::from_iter(none().chain(0..half)), Vec::from_iter((0..half).chain(none())));
    for pages in [vec![0, half], [0].into_iter().chain(half..MESHLETS).collect()] {
        let all = Meshlets {
            count: MESHLETS,
            index_ranges: (&ranges).into(),
            spheres: Strided::repeat(&sphere),
            lod_groups: (&groups).into(),
            parents: (&parents).into(),
            sources: (&sources).into(),
            pages: (&pages).into(),
            ..Meshlets::default()
        };
        let mesh =
            persist(failures, || scene.create_mesh(&MeshDesc { meshlets: &[all], streamed: true, ..cube(parts) }));
        for page in 1..pages.len() as u32 {
            let desc = PageDesc { parts, meshlets: &[all.page(page).unwrap()], ..PageDesc::default() };
            persist(failures, || scene.load_page(mesh, page, &desc));
        }
        persist(failures, || scene.attach(&context));
        starved(|| scene.destroy_mesh(mesh)).unwrap();
        persist(failures, || scene.commit());
        assert_eq!(persist(failures, || scene.released_pages(usize::MAX)).len(), pages.len() - 1);
    }
    assert!(failures.get() > 20, "{failures:?}");
}
