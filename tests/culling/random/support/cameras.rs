//! Random cameras, in every convention, near to and far from the origin.

use crate::support::{rng::Draw, *};
use cullis::{Camera, CameraFlags, Viewport};
use fastrand::Rng;
use glam::{DMat4, DVec4};

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// At the origin, and right-handed.
    pub lens: Camera,
    pub near: f32,
    pub turn: Mat4,
    pub eye: DVec3,
    /// The host draws relative to the eye, and gives translations as doubles.
    pub relative: bool,
    left_handed: bool,
    image: [u32; 2],
}

impl Shot {
    pub fn random(rng: &mut Rng) -> Self {
        let relative = rng.one_in(3);
        let reach = rng.magnitude(if relative { 1e3..1e9 } else { 0.1..4e4 });
        let turn = if rng.one_in(4) { Mat4::IDENTITY } else { rng.rotation() };
        let eye = rng.vector(reach).as_dvec3() + rng.vector(1.0).as_dvec3();
        Self { lens: Camera::default(), near: 0.0, turn, eye, relative, left_handed: false, image: [0; 2] }
            .other_lens(rng)
    }

    /// Another projection, viewport and image from the same place.
    pub fn other_lens(self, rng: &mut Rng) -> Self {
        let image =
            if rng.one_in(5) { [rng.u32(257..600), rng.u32(8..70)] } else { [rng.u32(8..180), rng.u32(8..180)] };
        // Software Vulkan would compile the pyramid kernels again for each format at such sizes.
        let image = image.map(|size| size + u32::from(size.is_power_of_two()));
        let image = if rng.bool() { image } else { [image[1], image[0]] };
        let (near, viewport) = (rng.magnitude(0.01..2.0), viewport(rng, image));
        let mut flags = CameraFlags::from_bits_retain(rng.u32(0..8));
        let projection = projection(rng, near.into(), flags).as_mat4().to_cols_array();
        if viewport.min_depth > viewport.max_depth {
            flags.toggle(CameraFlags::REVERSED_DEPTH);
        }
        let samples = if rng.one_in(4) { 4 } else { 1 };
        let lens = Camera { projection, viewport, flags, samples, ..camera(1, 1) };
        Self { lens, near, left_handed: rng.bool(), image, ..self }
    }

    pub fn wander(&mut self, rng: &mut Rng) {
        let pace = rng.magnitude(0.001..0.5);
        self.turn *= Mat4::from_quat(Quat::from_scaled_axis(rng.vector(pace / 2.0)));
        self.eye += rng.vector(5.0 * pace).as_dvec3();
    }

    pub fn camera(&self) -> Camera {
        let origin = if self.relative { self.eye } else { DVec3::ZERO };
        let view = (DMat4::from_translation(self.eye - origin) * self.turn.as_dmat4()).inverse();
        let camera = Camera { view: view.as_mat4().to_cols_array(), origin: origin.into(), ..self.lens };
        if self.left_handed { left_handed(camera) } else { camera }
    }

    pub fn viewer<'r>(&self, world: &World<'r>, rng: &mut Rng) -> Viewer<'r> {
        let format = rng.choice([Format::D16, Format::D24, Format::D32, Format::D32, Format::R32F]).unwrap();
        let format = if world.rig.gpu.supports_depth(format, self.lens.samples) { format } else { Format::D32 };
        let mut viewer = Viewer::with_depth(world, self.camera(), format, self.image);
        (viewer.rebuilds, viewer.lending) = (rng.bool(), lending(rng));
        viewer.cull.skip_layers = if rng.one_in(3) { rng.u32(0..4) << 1 } else { 0 };
        viewer
    }
}

pub fn lending(rng: &mut Rng) -> Lending {
    rng.choice([Lending::Every, Lending::Phases, Lending::Whole]).unwrap()
}

fn viewport(rng: &mut Rng, image: [u32; 2]) -> Viewport {
    let kind = rng.u32(0..4);
    let [(x, width), (y, height)] = image.map(|size| {
        let [before, after] = [(); 2].map(|()| match kind {
            0 => rng.u32(0..size / 3) as f32,
            1 => rng.within(0.0..size as f32 / 3.0),
            _ => 0.0,
        });
        (before, size as f32 - before - after)
    });
    let (y, height) = if rng.one_in(3) { (y + height, -height) } else { (y, height) };
    let (low, high) = if rng.one_in(4) { (rng.within(0.0..0.4), rng.within(0.6..1.0)) } else { (0.0, 1.0) };
    let (min_depth, max_depth) = if rng.one_in(6) { (high, low) } else { (low, high) };
    Viewport { x, y, width, height, min_depth, max_depth }
}

fn projection(rng: &mut Rng, near: f64, flags: CameraFlags) -> DMat4 {
    let orthographic = rng.one_in(4);
    let reach = rng.magnitude(if orthographic { 2.0..200.0 } else { 0.03..4.0 });
    let off_centre = if rng.one_in(3) { 1.5 } else { 0.01 };
    let [x, y] = [(); 2].map(|()| {
        let (half, centre) = (reach * rng.within(0.6..1.4), rng.within(-off_centre..off_centre));
        [centre - 1.0, centre + 1.0].map(|edge| f64::from(edge * half))
    });
    let far = if !orthographic && rng.one_in(3) { f64::INFINITY } else { rng.magnitude(60.0..1e5).into() };
    let mut matrix = Optics { x, y, near, far, orthographic, flags: CameraFlags::empty() }.matrix();
    if !orthographic && rng.one_in(6) {
        let tilt = rng.vector(0.2 / reach.max(1.0)).as_dvec3();
        matrix = oblique(matrix, DVec4::new(tilt.x, tilt.y, -1.0, -near));
    }
    let (mut z, w) = (matrix.row(2), matrix.row(3));
    if flags.contains(CameraFlags::REVERSED_DEPTH) {
        z = w - z;
    }
    if flags.contains(CameraFlags::DEPTH_MINUS_ONE_TO_ONE) {
        z = 2.0 * z - w;
    }
    DMat4::from_rows(matrix.row(0), matrix.row(1), z, w)
}
