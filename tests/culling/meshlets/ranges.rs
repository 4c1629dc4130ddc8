//! How the draw ranges of a meshlet output share less room than they could fill.

use super::support::{in_two_phases, target};
use crate::support::target::{Target, assert_same};
use crate::support::{errors::refused, meshlet_viewer::whole, walls::paint_wall, *};
use cullis::{Cull, Form, Occlusion, Statistics};

const GROUPS: u32 = 200;
const EACH: u32 = 50;
/// Meshlets of an instance, and those that the camera sees in all.
const SHEET: u32 = 4;
const VISIBLE: u32 = SHEET * (EACH + 2 * (GROUPS - 1));

/// A camera sees two instances of each group, and all of the first or, when it turns round, all of the last.
fn materials(rig: &Rig) -> (World<'_>, Viewer<'_>) {
    let mut world = World::new(rig);
    for group in 0..GROUPS {
        let mesh = world.mesh(&Shape { group, ..Shape::sheet(2, 2) });
        for index in 0..EACH {
            let place = at((index % 2 * 10) as f32 - 5.0, 0.0, -10.0);
            let degrees: f32 = match (group, index) {
                (0, _) | (_, 0..2) => 0.0,
                (_, 2..4) => 180.0,
                _ => {
                    if group == GROUPS - 1 {
                        180.0
                    } else {
                        90.0
                    }
                }
            };
            world.add(mesh, Mat4::from_rotation_y(degrees.to_radians()) * place);
        }
    }
    world.scene.commit().unwrap();
    let viewer = Viewer::new(&world, camera(128, 128));
    (world, viewer)
}

fn ahead() -> Vec<[u32; 2]> {
    whole((0..GROUPS * EACH).filter(|slot| *slot < EACH || slot % EACH < 2), SHEET)
}

fn with_room<'r>(world: &World<'r>, form: Form, entries: u32) -> Target<'r> {
    target(world, form, |sizes| sizes.instances = 8 * u64::from(entries))
}

fn sizes(target: &Target) -> Vec<u32> {
    target.layout.ranges().map(|range| range.command_count).collect()
}

#[test]
fn the_ranges_share_one_pool_so_that_what_fits_is_drawn() {
    each_rig(|rig| {
        let (world, _) = materials(rig);
        for (form, stable_order) in
            [Form::MeshletList, Form::MeshletIndices].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let mut viewer = Viewer::new(&world, camera(128, 128));
            viewer.cull.stable_order = stable_order;
            paint_wall(&viewer, 5.0, |_, _, _| true);
            let [exact, short] = [VISIBLE, VISIBLE - 1].map(|room| with_room(&world, form, room));
            let check = |statistics: Statistics, when| {
                assert_same(&exact.pairs(), &ahead(), (form, stable_order, when));
                assert_eq!((statistics.overflowed, short.pairs().len() as u32), (0b10, VISIBLE - 1), "{form:?} {when}");
                assert_eq!([0, 1].map(|at| statistics.needed[at].instances), [8 * u64::from(VISIBLE); 2]);
            };
            check(viewer.fill([&exact, &short]), "in the first frame");
            let statistics = in_two_phases(&mut viewer, &[exact.output, short.output]);
            assert_eq!([statistics.meshlets.drawn_early, statistics.meshlets.drawn_late], [VISIBLE / 2; 2]);
            check(statistics, "in two phases");

            let first = exact.all_words();
            in_two_phases(&mut viewer, &[exact.output, short.output]);
            assert!(!stable_order || exact.all_words() == first, "{form:?} differs from one frame to the next");
        }
    });
}

/// When a host asks for the ranges that it draws a frame with.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Asks {
    BeforeCull,
    AfterCull,
    BetweenFrames,
    Once,
}

fn frame(world: &World, viewer: &Viewer, target: &mut Target, asks: Asks) -> Statistics {
    let (outputs, before) = (&[target.output], target.layout.clone());
    let mut ask = |when| {
        if asks == when {
            target.layout = world.scene.layout(&outputs[0]).unwrap();
        }
    };
    ask(Asks::BetweenFrames);
    world.rig.frame(|recorder| {
        ask(Asks::BeforeCull);
        viewer
            .view
            .cull_early(&Cull { outputs, occlusion: Occlusion::Off, ..viewer.cull }, recorder.library())
            .unwrap();
        ask(Asks::AfterCull);
    });
    assert_eq!(before.version() == target.layout.version(), before.ranges().eq(target.layout.ranges()));
    let statistics = viewer.view.statistics().unwrap().unwrap();
    let drawn = target.entries();
    assert!(drawn.iter().all(|entry| entry.group == entry.value / EACH), "{asks:?}: a range has another's commands");
    assert_eq!(statistics.overflowed == 0, drawn.len() as u32 == statistics.meshlets.drawn_early, "{asks:?}");
    statistics
}

#[test]
fn commands_follow_what_recent_frames_needed() {
    each_rig(|rig| {
        for asks in [Asks::BeforeCull, Asks::AfterCull] {
            let (world, mut viewer) = materials(rig);
            let mut commands = with_room(&world, Form::MeshletCommands, 2 * VISIBLE);
            let overflows = |viewer: &Viewer, commands: &mut Target| {
                [(); 4].map(|()| frame(&world, viewer, commands, asks).overflowed)
            };
            let expected = if asks == Asks::AfterCull { [[1; 4], [0; 4]] } else { [[1, 0, 0, 0], [0; 4]] };
            assert_eq!([(); 2].map(|()| overflows(&viewer, &mut commands)), expected, "{asks:?}");
            assert_same(&commands.pairs(), &ahead(), asks);
            let (version, statistics) = (commands.layout.version(), frame(&world, &viewer, &mut commands, asks));
            assert_eq!((commands.layout.version(), statistics.needed[0].commands), (version, 20 * u64::from(VISIBLE)));

            viewer.cull.camera = camera(128, 128).looking(Vec3::ZERO, Vec3::Z);
            assert_eq!(overflows(&viewer, &mut commands), [1, 0, 0, 0], "{asks:?}, once it has turned round");
            if asks == Asks::BeforeCull {
                let mut larger = with_room(&world, Form::MeshletCommands, 3 * VISIBLE);
                assert_eq!(overflows(&viewer, &mut larger), [0; 4], "a new size starts from what the old one needed");
            }
        }
    });
}

#[test]
fn commands_stay_where_they_are_with_stable_order_and_for_a_host_that_keeps_its_ranges() {
    each_rig(|rig| {
        for (asks, stable_order) in [(Asks::Once, false), (Asks::BetweenFrames, false), (Asks::BeforeCull, true)] {
            let (world, mut viewer) = materials(rig);
            viewer.cull.stable_order = stable_order;
            let mut commands = with_room(&world, Form::MeshletCommands, 20 * GROUPS);
            let needed = [(); 4].map(|()| frame(&world, &viewer, &mut commands, asks).needed[0].instances / 8);
            assert_eq!((sizes(&commands), needed), (vec![20; GROUPS as usize], [(GROUPS * EACH * SHEET).into(); 4]));
            let mut enough = with_room(&world, Form::MeshletCommands, needed[3] as u32);
            assert_eq!(frame(&world, &viewer, &mut enough, asks).overflowed, 0);
        }
    });
}

#[test]
fn one_question_after_a_cull_does_not_move_the_commands() {
    each_rig(|rig| {
        let (world, viewer) = materials(rig);
        let mut commands = with_room(&world, Form::MeshletCommands, 20 * GROUPS);
        for asks in [Asks::Once, Asks::Once, Asks::AfterCull, Asks::Once, Asks::Once] {
            assert_eq!(frame(&world, &viewer, &mut commands, asks).overflowed, 1);
        }
        assert_eq!(world.scene.layout(&commands.output).unwrap().version(), commands.layout.version());
    });
}

#[test]
fn a_host_can_size_each_range_of_commands() {
    each_rig(|rig| {
        let (world, mut viewer) = materials(rig);
        viewer.cull.stable_order = true;
        world.scene.reserve_commands(0, false, EACH * SHEET).unwrap();
        world.scene.reserve_commands(1, true, 1000).unwrap();
        world.scene.commit().unwrap();
        let mut commands = with_room(&world, Form::MeshletCommands, VISIBLE);
        assert_eq!(sizes(&commands)[..3], [EACH * SHEET, 2 * SHEET, 2 * SHEET]);
        let statistics = frame(&world, &viewer, &mut commands, Asks::Once);
        assert_eq!((statistics.overflowed, statistics.needed[0].commands), (0, 20 * u64::from(VISIBLE)));
        assert_same(&commands.pairs(), &ahead(), "in the first frame");

        world.scene.reserve_commands(0, false, 0).unwrap();
        world.scene.commit().unwrap();
        assert_eq!(sizes(&with_room(&world, Form::MeshletCommands, VISIBLE))[..2], [VISIBLE / GROUPS; 2]);
        refused(world.scene.reserve_commands(1 << 16, false, 1), cullis::ErrorKind::Limit, "group is 65536");
    });
}
