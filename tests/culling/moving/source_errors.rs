//! Sources that are refused.

use crate::support::{errors::refused, feed::Packing, walls::paint_wall, *};
use cullis::{BufferRange, Cull, ErrorKind, Source, limits::MAX_SOURCE_STRIDE};

#[test]
fn a_bad_source_is_refused_and_the_old_one_holds() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        world.insert_fed(Packing::default(), [-9.0, 9.0].map(|z| Instance::new(cube, at(0.0, 0.0, z))));
        let (good, first) = (world.feeds[0].source, world.id(0));
        let range = |offset, size| BufferRange { offset, size, ..good.transforms };
        for (source, count, kind, words) in [
            (Source::default(), 2, ErrorKind::InvalidArgument, "source.transforms.buffer is null"),
            (Source { transforms: range(0, 92), ..good }, 2, ErrorKind::InvalidArgument, "2 instances need 96"),
            (Source { transforms: range(2, 96), ..good }, 2, ErrorKind::InvalidArgument, "multiple of 4"),
            (Source { transforms_stride: 44, ..good }, 2, ErrorKind::InvalidArgument, "at least 48"),
            (Source { bounds: range(0, 28), ..good }, 2, ErrorKind::InvalidArgument, "source.bounds holds 28"),
            (Source { alive: range(0, 96), alive_stride: 6, ..good }, 2, ErrorKind::InvalidArgument, "alive_stride"),
            (Source { transforms_stride: MAX_SOURCE_STRIDE + 4, ..good }, 1, ErrorKind::Limit, "the limit"),
        ] {
            refused(world.scene.set_source(first, count, Some(&source)), kind, words);
        }
        assert!(world.scene.set_source(world.id(1), 2, Some(&good)).is_err(), "there is no third instance");
        let mut viewer = Viewer::new(&world, camera(64, 64));
        paint_wall(&viewer, 1.0, |_, _, _| true);
        assert_eq!(viewer.frame(&world).all, [0]);
    });
}

#[test]
fn an_output_may_not_overlap_a_source() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        world.insert_fed(Packing::default(), [Instance::new(cube, at(0.0, 0.0, -9.0)); 64]);
        let (viewer, mut target) = (Viewer::new(&world, camera(64, 64)), world.target(Default::default()));
        target.output.instances = world.feeds[0].buffer.all;
        rig.frame(|recorder| {
            let result = viewer.view.cull_early(&Cull { outputs: &[target.output], ..viewer.cull }, recorder.library());
            refused(result, ErrorKind::InvalidArgument, "a source overlaps outputs[0].instances");
        });
    });
}
