//! Copies of the pyramid.

use crate::support::target::{GUARD, assert_same};
use crate::support::{errors::refused, *};
use cullis::{BufferRange, Camera, CameraFlags, ErrorKind, Viewport};

#[test]
fn each_texel_of_each_level_and_camera_is_the_farthest_depth_under_it() {
    each_rig(|rig| {
        let world = World::new(rig);
        let eye = |flags, [x, y, width, height]: [u32; 4], samples| {
            let viewport = Viewport { x: x as f32, y: y as f32, ..Viewport::new(width, height) };
            let eye =
                Viewer::new(&world, Camera { viewport, samples, ..Optics { flags, ..Optics::default() }.camera(1, 1) });
            eye.paint(|x, y, sample| fastrand::Rng::with_seed(u64::from(x + 999 * y + 77_777 * sample)).f32());
            eye
        };
        let mut viewer = eye(CameraFlags::empty(), [3, 2, 301, 70], 1);
        viewer.eyes.push(eye(CameraFlags::REVERSED_DEPTH, [0, 5, 37, 21], 4));
        let copy = |viewer: &Viewer, camera, level, to| {
            rig.frame(|it| viewer.view.copy_pyramid(camera, level, to, it.library()))
        };
        refused(copy(&viewer, 0, 0, BufferRange::default()), ErrorKind::InvalidState, "pyramid");
        // The upper levels alternate between two copies.
        for _ in 0..2 {
            viewer.frame(&world);
            for (eye, camera) in viewer.each_eye().zip(0..) {
                let (Viewport { x, y, width, height, .. }, host) = (eye.cull.camera.viewport, &eye.depth.host);
                let ([left, top, width, height], depth) = ([x, y, width, height].map(|it| it as u32), host.read());
                let farther = if camera == 0 { f32::max } else { f32::min };
                let levels = copy(&viewer, camera, 0, BufferRange::default()).unwrap().levels;
                for level in 0..levels {
                    let image = copy(&viewer, camera, level, BufferRange::default()).unwrap();
                    let (side, size) = (image.texel_size, 4 * u64::from(image.width * image.height));
                    assert_eq!([image.width, image.height], [width, height].map(|it| it.div_ceil(side)));
                    assert!(level + 1 < levels || image.width.max(image.height) <= 4);
                    let mut expected = vec![1.0 - eye.cull.camera.far_depth(); size as usize / 4];
                    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                        let texel = &mut expected[(y / side * image.width + x / side) as usize];
                        let samples = &depth[host.index(left + x, top + y, 0)..][..host.samples() as usize];
                        *texel = samples.iter().copied().fold(*texel, farther);
                    }
                    let room = rig.buffer(size + 8);
                    copy(&viewer, camera, level, room.range(4, size)).unwrap();
                    let guarded = [GUARD].into_iter().chain(expected.into_iter().map(f32::to_bits)).chain([GUARD]);
                    assert_same(&room.host.read(), &Vec::from_iter(guarded), (camera, level));
                }
                refused(copy(&viewer, camera, levels, BufferRange::default()), ErrorKind::InvalidArgument, "level");
            }
        }
        refused(copy(&viewer, 0, 0, rig.buffer(16).all), ErrorKind::InvalidArgument, "range");
        assert!(copy(&viewer, 2, 0, BufferRange::default()).is_err_and(|error| error.to_string().contains("camera")));
    });
}
