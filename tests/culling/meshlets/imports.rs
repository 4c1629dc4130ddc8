//! What an import accepts, computes and refuses.

use crate::support::{errors::refused, meshlet_viewer::whole, *};
use cullis::{ErrorKind::*, LodGroup, MeshDesc, Meshlets, NO_LOD_GROUP as NONE, Part, Strided};

#[test]
fn bounds_are_computed_alike_from_either_kind_of_meshlet() {
    each_rig(|rig| {
        let (mut world, ball) = (World::new(rig), Shape::ball(6, 0.05));
        let mut given = ball.clone();
        given.meshlets.spheres = vec![[0.0, 0.0, 0.0, 1.1]; 216];
        let mut coneless = ball.clone();
        coneless.meshlets.cones = vec![[0.0; 4]; 216];
        for shape in [ball.clone(), ball.with_own_vertices(), coneless, given] {
            let mesh = world.mesh(&shape);
            world.add(mesh, at(3.0, 0.3, -3.0));
        }
        let kept = Viewer::new(&world, camera(128, 128)).draw_parts(&world);
        let [ranges, own, coneless, given] = [0, 1, 2, 3].map(|slot| kept.of(slot));
        assert_eq!(ranges, own);
        let counts = [ranges.len(), coneless.len(), given.len()];
        assert!((25..80).contains(&counts[0]) && (108..160).contains(&counts[1]) && counts[2] > 120, "{counts:?}");
    });
}

#[test]
fn bounds_are_read_in_place_from_an_array_of_structs() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        // As `meshopt_Bounds`: a sphere, an apex, a cone, and the cone again in bytes.
        let bounds = [(0.0, 1.0), (0.0, -1.0), (50.0, 1.0), (1.0, 1.0)]
            .map(|(x, z)| [x, 0.0, -10.0, 1.0, f32::NAN, f32::NAN, f32::NAN, 0.0, 0.0, z, 0.1, f32::NAN]);
        let bytes = bytemuck::bytes_of(&bounds);
        let meshlets = Meshlets {
            count: 4,
            index_ranges: Strided::repeat(&[0, 3]),
            spheres: Strided::new(bytes, 48),
            cones: Strided::new(&bytes[28..], 48),
            ..Meshlets::default()
        };
        let bounds = cullis::Bounds::from_box([-60.0; 3], [60.0; 3]);
        let desc = MeshDesc { bounds, parts: &[Part::default()], meshlets: &[meshlets], ..MeshDesc::default() };
        world.add(world.scene.create_mesh(&desc).unwrap(), Mat4::IDENTITY);
        assert_eq!(Viewer::new(&world, camera(64, 64)).frame_parts(&world).of(0), [0, 3]);
    });
}

/// Eight meshlets. The first six are at full detail, and are simplified to meshlet 6, and that to meshlet 7.
fn graph() -> Shape {
    let mut shape = Shape::sheet(8, 1).with_own_vertices();
    let arrays = &mut shape.meshlets;
    arrays.lod_groups = [0.1, 0.2, f32::MAX].map(|error| LodGroup { center: [0.0; 3], radius: 2.0, error }).into();
    arrays.parents = vec![0, 0, 0, 0, 0, 0, 1, 2];
    arrays.sources = vec![NONE, NONE, NONE, NONE, NONE, NONE, 0, 1];
    (arrays.spheres, arrays.cones) = (vec![[0.0, 0.0, 0.0, 2.0]; 8], vec![[0.0, 0.0, 1.0, 0.0]; 8]);
    shape
}

fn as_ranges(shape: &mut Shape) -> &mut Shape {
    (shape.meshlets.meshlets, shape.meshlets.vertices, shape.meshlets.triangles) = Default::default();
    shape
}

fn without_bounds(shape: &mut Shape) -> &mut Shape {
    (shape.meshlets.spheres, shape.meshlets.cones) = (vec![], vec![]);
    shape
}

/// A way to spoil [`graph`], and what the message must name.
type Fault = (fn(&mut Shape), &'static str);

const FAULTS: &[Fault] = &[
    (|it| it.meshlets.meshlets[5].triangle_offset = 43, "meshlet 5"),
    (|it| it.meshlets.meshlets[5].triangle_offset = u32::MAX - 2, "meshlet 5"),
    (|it| it.meshlets.meshlets[5].triangle_count = 0, "meshlet 5"),
    (|it| it.meshlets.meshlets[5].triangle_count = 0x5555_5556, "meshlet 5"),
    (|it| it.meshlets.meshlets[5].vertex_count = 257, "meshlet 5"),
    (|it| it.meshlets.meshlets[5].vertex_offset = 29, "meshlet 5"),
    (|it| it.meshlets.meshlets[5].vertex_offset = u32::MAX, "meshlet 5"),
    (|it| it.meshlets.triangles[31] = 4, "meshlet 5"),
    (|it| without_bounds(it).meshlets.vertices[21] = 18, "meshlet 5"),
    (|it| as_ranges(it).meshlets.index_ranges[5] = [45, 6], "meshlet 5"),
    (|it| as_ranges(it).meshlets.index_ranges[5] = [u32::MAX - 2, 6], "meshlet 5"),
    (|it| as_ranges(it).meshlets.index_ranges[5] = [30, 5], "meshlet 5"),
    (|it| as_ranges(it).meshlets.index_ranges[5] = [30, 0], "meshlet 5"),
    (|it| without_bounds(as_ranges(it)).indices[31] = 18, "meshlet 5"),
    (|it| without_bounds(it).positions[8][1] = f32::NAN, "meshlet 7"),
    (|it| it.meshlets.spheres[5][0] = f32::NAN, "meshlet 5"),
    (|it| it.meshlets.spheres[5][3] = f32::INFINITY, "meshlet 5"),
    (|it| it.meshlets.spheres[5][3] = -1.0, "meshlet 5"),
    (|it| it.meshlets.spheres[5][2] = 1e13, "meshlet 5"),
    (|it| it.meshlets.cones[5][1] = f32::INFINITY, "meshlet 5"),
    (|it| it.meshlets.cones[5][3] = f32::NAN, "meshlet 5"),
    (|it| it.meshlets.parents[5] = 3, "meshlet 5"),
    (|it| it.meshlets.sources[5] = 3, "meshlet 5"),
    // A group that is made from itself, and two that are made from each other.
    (|it| it.meshlets.sources[5] = 0, "meshlet 5"),
    (|it| (it.meshlets.sources[5], it.meshlets.lod_groups[1].error) = (1, 0.1), "closes a cycle"),
    // Nothing would replace a group, or be replaced.
    (|it| it.meshlets.lod_groups[2].error = 0.3, "meshlet 7"),
    (|it| it.meshlets.lod_groups[1].error = f32::MAX, "meshlet 7"),
    (|it| it.meshlets.lod_groups[1].error = 0.05, "meshlet 6"),
    (|it| it.meshlets.lod_groups[1].error = f32::NAN, "meshlet 6"),
    (|it| it.meshlets.lod_groups[0].error = -1.0, "meshlet 0"),
    (|it| it.meshlets.lod_groups[1].center[2] = f32::INFINITY, "meshlet 6"),
    (|it| it.meshlets.lod_groups[1].radius = -1.0, "meshlet 6"),
    (|it| it.meshlets.spheres.truncate(7), "spheres"),
    (|it| it.meshlets.cones.truncate(7), "cones"),
    (|it| it.meshlets.meshlets.truncate(7), "meshlets"),
    (|it| it.meshlets.parents.truncate(7), "parents"),
    (|it| it.meshlets.sources.clear(), "sources"),
    (|it| without_bounds(it).positions.clear(), "positions"),
    (|it| it.meshlets.first_id = u32::MAX - 3, "first_id"),
];

#[test]
fn a_bad_import_names_the_meshlet_and_changes_nothing() {
    each_rig(|rig| {
        let (mut world, good) = (World::new(rig), graph());
        let mesh = world.mesh(&good);
        world.add(mesh, at(0.0, 0.0, -3.0));
        world.add(mesh, at(0.0, 0.0, 3.0));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.draw_parts(&world);
        let version = world.scene.layout(&Default::default()).unwrap().version();
        let parts = [Part { index_count: 48, ..Part::default() }; 2];
        let mut wrong = Vec::new();
        for (index, (spoil, words)) in FAULTS.iter().enumerate() {
            let mut bad = good.clone();
            spoil(&mut bad);
            // The good part before it must be given back too.
            let meshlets = [good.import(), bad.import()];
            let desc = MeshDesc { bounds: good.bounds, parts: &parts, meshlets: &meshlets, ..MeshDesc::default() };
            for result in [world.scene.create_mesh(&desc).map(drop), world.scene.replace_mesh(mesh, &desc)] {
                let message = result.map_or_else(|error| error.to_string(), |()| "accepted".into());
                if !message.contains("meshlets[1]") || !message.contains(words) {
                    wrong.push(format!("fault {index} should name {words}: {message}"));
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
        let kept = viewer.draw_parts(&world);
        assert_eq!((kept.all, kept.statistics.uploaded_bytes), (whole([0], 6), 0));
        assert_eq!(world.scene.layout(&Default::default()).unwrap().version(), version);
    });
}

/// A graph with one meshlet at each level.
fn chain(levels: u32) -> Shape {
    let mut shape = Shape::quads((0..levels).map(|_| Mat4::IDENTITY));
    let group = |level| LodGroup { center: [0.0; 3], radius: 2.0, error: level as f32 };
    shape.meshlets.lod_groups = (1..levels).map(group).collect();
    shape.meshlets.parents = (0..levels - 1).chain([NONE]).collect();
    shape.meshlets.sources = [NONE].into_iter().chain(0..levels - 1).collect();
    shape
}

#[test]
fn imports_past_a_limit_are_refused() {
    each_rig(|rig| {
        let world = World::new(rig);
        let create = |meshlets: &[Meshlets], parts: usize| {
            world.scene.create_mesh(&MeshDesc { parts: &vec![Part::default(); parts], meshlets, ..MeshDesc::default() })
        };
        let one = Meshlets {
            count: 1,
            index_ranges: Strided::repeat(&[0, 3 * 512]),
            spheres: Strided::repeat(&[0.0, 0.0, 0.0, 1.0]),
            ..Meshlets::default()
        };
        create(&[one], 1).unwrap();
        create(&[chain(64).import()], 1).unwrap();
        refused(create(&[one], 2), InvalidArgument, "meshlets");
        refused(create(&[Meshlets { index_ranges: Strided::default(), ..one }], 1), InvalidArgument, "index_ranges");
        refused(create(&[Meshlets { count: u32::MAX, ..one }], 1), Limit, "16777216");
        refused(create(&[Meshlets { count: 1 << 23, ..one }; 3], 3), Limit, "16777216");
        refused(create(&[chain(100_000).import()], 1), Limit, "64");
        let error =
            create(&[Meshlets { index_ranges: Strided::repeat(&[0, 3 * 513]), ..one }], 1).unwrap_err().to_string();
        assert!(error.contains("meshlet 0") && error.contains("512"), "{error}");
    });
}

#[test]
fn parts_that_share_a_huge_array_of_lod_groups_are_refused_by_their_size_in_all() {
    let mut shape = Shape::quad().split(2);
    (shape.meshlets.parents, shape.meshlets.sources) = (vec![0], vec![NONE]);
    shape.meshlets.lod_groups = vec![LodGroup { error: f32::MAX, ..LodGroup::default() }; 1 << 18];
    each_rig(|rig| {
        let (parts, meshlets) = (vec![Part::default(); 1 << 14], vec![shape.import(); 1 << 14]);
        let desc = MeshDesc { parts: &parts, meshlets: &meshlets, ..MeshDesc::default() };
        let bytes = 16 * (3 + (2u64 << 18)) * (1 << 14);
        refused(World::new(rig).scene.create_mesh(&desc), Limit, &format!("at least {bytes} bytes"));
    });
}
