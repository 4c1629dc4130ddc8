//! Really draws every form of output, through the includes in GLSL, HLSL and WGSL, and compares the depth with that of
//! a plain unculled draw. It needs a device with mesh shaders.

mod support;

use cullis::{Detail, Form, InstanceData, InstanceFlags, Output, Selection, Strided, View, ViewDesc};
use glam::{DVec3, Mat4, Vec3, dvec3, vec3, vec4};

use support::frame::{self, Way};
use support::rig::{LANGUAGES, Rig, SIZE, Shaders};
use support::shapes::{Shape, pairs};
use support::world::{Import, TWO_SIDED_GROUP, World};

/// Floats are up to 8 m apart here.
const FAR_AWAY: DVec3 = dvec3(100_000_003.25, -30_000_000.5, 70_000_001.0);

fn at(position: [f32; 3], scale: [f32; 3]) -> Mat4 {
    Mat4::from_translation(position.into()) * Mat4::from_scale(scale.into())
}

/// Slot 0 is a wall, and the last two are out of sight.
fn yard(rig: &Rig, import: Import, origin: DVec3) -> World<'_> {
    let shapes = [(Shape::torus(), 0), (Shape::wave(), TWO_SIDED_GROUP), (Shape::wave(), 0), (Shape::torus(), 1)];
    let tipped = Mat4::from_cols(
        vec4(1.0, 0.25, 0.0, 0.0),
        vec4(0.0, 0.5, -0.75, 0.0),
        vec4(0.0, 0.75, 0.5, 0.0),
        vec4(0.0, 0.0, 0.0, 1.0),
    );
    let placed = [
        (2, Mat4::IDENTITY),
        (0, at([0.0, 0.0, -12.0], [1.0; 3])),
        (0, at([-7.0, 3.0, -7.0], [1.5; 3]) * tipped),
        (0, at([7.0, 3.0, -7.0], [-1.5, 1.5, 1.5]) * tipped),
        (3, at([4.5, -2.0, -10.0], [2.0; 3])),
        (3, at([-12.0, -3.0, -6.0], [1.5, -1.0, 1.0])),
        // From behind, which only a two-sided group shows.
        (1, at([-6.0, -4.0, -8.0], [-2.0, 2.0, -2.0])),
        (1, at([11.0, -4.0, -8.0], [2.0, 2.0, -2.0])),
        (0, at([0.0, 0.0, 9.0], [1.0; 3])),
        (3, at([40.0, 0.0, -6.0], [1.0; 3])),
    ];
    World::new(rig, import, origin, &shapes, &placed)
}

#[track_caller]
fn assert_same(drawn: &[f32], unculled: &[f32], way: Way) {
    assert!(unculled.iter().any(|&depth| depth > 0.0), "nothing is in sight");
    let wrong = drawn.iter().zip(unculled).filter(|(a, b)| a != b).count();
    assert_eq!(wrong, 0, "pixels differ from the unculled depth with {way:?}");
}

/// Draws the yard with its wall in the middle, and then with it gone, which leaves work for the late list.
fn check_yard(import: Import, origin: DVec3, ways: impl IntoIterator<Item = Way>) {
    let rig = Rig::take();
    let mut world = yard(&rig, import, origin);
    for way in ways {
        let view = View::new(&world.scene, &ViewDesc::default()).unwrap();
        let [_, opened] = [0.0, 5.0].map(|height| {
            world.place(0, at([0.0, height, -5.0], [2.0; 3]));
            let drawn = frame::draw(&world, &view, way);
            assert_same(&drawn.depth, &world.unculled(), way);
            drawn.statistics
        });
        assert!(opened.rejected_frustum == 2 && opened.drawn_early > 0 && opened.drawn_late > 0, "{opened:?}");
        let meshlets = opened.meshlets;
        let counts = [meshlets.drawn_early, meshlets.drawn_late, meshlets.rejected_cone];
        assert!(import == Import::Ordinary || !counts.contains(&0), "{meshlets:?}");
    }
}

/// In each language, with and without `firstInstance`.
fn every_way(form: Form) -> impl Iterator<Item = Way> {
    let way = move |shaders, first_instance| Way::new(shaders, Output { form, first_instance, ..Output::default() });
    LANGUAGES.into_iter().flat_map(move |shaders| [false, true].map(|first_instance| way(shaders, first_instance)))
}

fn by_tasks(shaders: Shaders, entries_per_task: u32) -> Way {
    Way::new(shaders, Output { form: Form::MeshletList, entries_per_task, ..Output::default() })
}

#[test]
fn instance_forms() {
    let forms = [Form::Batches, Form::CompactBatches, Form::CompactInstances];
    check_yard(Import::Ordinary, DVec3::ZERO, forms.into_iter().flat_map(every_way));
}

#[test]
fn gathered_instances() {
    for (form, origin) in [(Form::Batches, DVec3::ZERO), (Form::CompactBatches, FAR_AWAY)] {
        // An element is then 52 bytes, so most are not aligned to 16.
        let output = Output { form, first_instance: true, payload_size: 4, ..Output::default() };
        check_yard(Import::Ordinary, origin, LANGUAGES.map(|shaders| Way::new(shaders, output)));
    }
}

#[test]
fn visibility_bits() {
    let rig = Rig::take();
    let world_of = |placed: &[_]| World::new(&rig, Import::Ordinary, DVec3::ZERO, &[(Shape::tiles(1), 0)], placed);
    let placed = Vec::from_iter(pairs([10, 7]).map(|[x, y]| (0, at([x as f32 - 5.0, y as f32 - 3.0, -8.0], [0.5; 3]))));
    // All are in sight, so a wrong bit shows either way. No two words are alike.
    let is_hidden = |slot: &usize| slot.is_multiple_of(3);
    let shown = Vec::from_iter((0..placed.len()).filter(|slot| !is_hidden(slot)).map(|slot| placed[slot]));
    let (world, expected) = (world_of(&placed), world_of(&shown).unculled());
    let flags = InstanceFlags::HIDDEN;
    let hide = InstanceData { flags: Some(Strided::repeat(&flags)), ..InstanceData::default() };
    for slot in (0..placed.len()).filter(is_hidden) {
        world.scene.patch_instances(Selection::Range(world.instances[slot].0, 1), &hide).unwrap();
    }
    world.scene.commit().unwrap();
    assert!(world.unculled() != expected);
    for shaders in LANGUAGES {
        let way = Way::new(shaders, Output { form: Form::Visibility, ..Output::default() });
        let drawn = frame::draw(&world, &View::new(&world.scene, &ViewDesc::default()).unwrap(), way);
        assert_same(&drawn.depth, &expected, way);
    }
}

#[test]
fn meshlet_list_by_vertex_pulling() {
    check_yard(Import::Triangles, DVec3::ZERO, every_way(Form::MeshletList));
}

#[test]
fn meshlet_list_by_mesh_shaders() {
    check_yard(Import::Triangles, DVec3::ZERO, [by_tasks(Shaders::Mesh, 0)]);
}

#[test]
fn meshlet_list_by_task_shaders() {
    let shaders = [Shaders::TaskAndMesh, Shaders::Hlsl, Shaders::Wgsl];
    check_yard(
        Import::Triangles,
        DVec3::ZERO,
        shaders.into_iter().flat_map(|it| [7, 32].map(|count| by_tasks(it, count))),
    );
}

#[test]
fn meshlet_commands() {
    for import in [Import::Triangles, Import::IndexRanges] {
        check_yard(import, DVec3::ZERO, every_way(Form::MeshletCommands));
    }
}

#[test]
fn compacted_indices() {
    for import in [Import::Triangles, Import::IndexRanges] {
        check_yard(import, DVec3::ZERO, every_way(Form::MeshletIndices));
    }
}

#[test]
fn double_translations() {
    check_yard(Import::Triangles, FAR_AWAY, every_way(Form::MeshletList));
}

#[test]
fn more_meshlets_than_a_row_of_workgroups() {
    // Each meshlet is one pixel, so none can go missing unseen.
    let tiles = pairs([9, 8]).map(|[x, y]| vec3(x as f32 - 4.0, y as f32 - 4.0, -4.0) * 32.0);
    let mut placed = Vec::from_iter(tiles.chain([Vec3::Z]).map(|position| (0, Mat4::from_translation(position))));
    // One more, so that the entries do not fill the last row.
    placed.push((1, at([-200.0, 0.0, -128.0], [1.0; 3])));
    let rig = Rig::take();
    let world =
        World::new(&rig, Import::Triangles, DVec3::ZERO, &[(Shape::tiles(32), 0), (Shape::tiles(1), 0)], &placed);
    let unculled = world.unculled();
    let check = |way| {
        let drawn = frame::draw(&world, &View::new(&world.scene, &ViewDesc::default()).unwrap(), way);
        assert_same(&drawn.depth, &unculled, way);
        assert_eq!(drawn.statistics.rejected_frustum, 1);
        drawn
    };
    for shaders in [Shaders::Mesh, Shaders::TaskAndMesh, Shaders::Hlsl, Shaders::Wgsl] {
        let [_, entries, _, _, columns, rows, ..] = check(by_tasks(shaders, 1)).early.commands.read::<[u32; 8]>()[0];
        assert!(rows > 1 && columns <= 65_535 && columns * rows > entries, "{entries} in {columns} x {rows}");
    }
    // These indices need more than 24 bits.
    check(Way::new(Shaders::Glsl, Output { form: Form::MeshletIndices, ..Output::default() }));
}

#[test]
fn a_cross_fade_gives_each_pixel_to_one_lod() {
    let rig = Rig::take();
    let placed = [(0, Mat4::IDENTITY), (0, at([0.0, 0.0, 9.0], [1.0; 3]))];
    let mut world = World::new(&rig, Import::TwoLods, DVec3::ZERO, &[(Shape::tiles(4), 0)], &placed);
    let detail = Some(Detail { pixels: 1.0, fade: 1.0, ..Detail::default() });
    for (shaders, form) in LANGUAGES.into_iter().zip([Form::Batches, Form::CompactBatches, Form::CompactInstances]) {
        let way = Way { detail, ..Way::new(shaders, Output { form, fades: true, ..Output::default() }) };
        let view = View::new(&world.scene, &ViewDesc::default()).unwrap();
        let shares = [12.0, 22.0, 26.0, 30.0, 64.0].map(|distance| {
            world.place(0, at([-2.0, -2.0, -distance], [1.0; 3]));
            let [fine, coarse] = [0, 1].map(|group| frame::draw(&world, &view, Way { only_group: Some(group), ..way }));
            assert_eq!(fine.statistics.rejected_frustum, 1);
            // A pixel that both drew would have twice the depth.
            let sum = Vec::from_iter(fine.depth.iter().zip(&coarse.depth).map(|(a, b)| a + b));
            assert_same(&sum, &world.unculled(), way);
            share_drawn_in_the_middle(&coarse.depth)
        });
        assert!(shares[0] == 0.0 && shares[4] == 1.0 && shares.is_sorted_by(|a, b| a < b), "{shares:?} with {way:?}");
    }
}

/// Over one period of the dither.
fn share_drawn_in_the_middle(depth: &[f32]) -> f32 {
    let pixels = pairs([4, 4]).map(|[x, y]| (SIZE[1] / 2 + y) * SIZE[0] + SIZE[0] / 2 + x);
    pixels.filter(|&pixel| depth[pixel as usize] > 0.0).count() as f32 / 16.0
}
