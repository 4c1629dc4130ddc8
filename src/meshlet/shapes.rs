//! Spheres and cones, and the ones that hold several. Each is exactly what the GPU will read.

use glam::{DVec3, DVec4, Vec4Swizzles};

/// Relative room for rounding, in a builder's floats and in the kernels'.
pub(super) const SLACK: f64 = 1e-5;
/// Radians by which a cone is widened, for the rounding of a host's own cones and of the kernels' angles.
const CONE_MARGIN: f64 = 1.0 / 128.0;
const CENTER_STEPS: u32 = 12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sphere {
    pub center: DVec3,
    pub radius: f64,
}

impl Sphere {
    pub fn point(center: DVec3) -> Self {
        Self { center, radius: 0.0 }
    }

    pub fn from_floats(values: [f32; 4]) -> Self {
        let values = DVec4::from(values.map(f64::from));
        Self { center: values.xyz(), radius: values.w }
    }

    /// Nearly the least that holds them all. There is at least one.
    ///
    /// From the middle of their box, it takes ever shorter steps towards the farthest (Badoiu and Clarkson).
    pub fn around(spheres: impl Iterator<Item = Self> + Clone) -> Self {
        let (low, high) = spheres.clone().fold((DVec3::MAX, DVec3::MIN), |(low, high), sphere| {
            (low.min(sphere.center - sphere.radius), high.max(sphere.center + sphere.radius))
        });
        let (mut center, mut best) = ((low + high) / 2.0, Self { center: low, radius: f64::MAX });
        for step in 0..CENTER_STEPS {
            center = center.as_vec3().as_dvec3();
            let reaches = spheres.clone().map(|sphere| (sphere.reach_from(center), sphere.center));
            let (radius, farthest) = reaches.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            if radius < best.radius {
                best = Self { center, radius };
            }
            center = center.lerp(farthest, 1.0 / f64::from(8 + 2 * step));
        }
        best
    }

    pub fn reach_from(&self, point: DVec3) -> f64 {
        self.center.distance(point) + self.radius
    }

    /// The rounding of a distance to this sphere is well under this.
    pub fn slack(&self) -> f64 {
        SLACK * (self.radius.abs() + self.center.length())
    }

    pub fn grown(self, by: f64) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    pub fn to_row(self) -> [u32; 4] {
        self.center.extend(self.radius).as_vec4().to_array().map(f32::to_bits)
    }
}

/// Holds the normals of some triangles: an axis and the sine of the half angle, in 127ths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cone([i8; 4]);

impl Cone {
    pub const NONE: Self = Self([0, 0, 127, 127]);

    /// A host's cone, widened to hold any normals that are known. It says which side of them is the front.
    pub fn from_floats([x, y, z, sine]: [f32; 4], normals: &[DVec3]) -> Self {
        match DVec3::from([x, y, z].map(f64::from)).try_normalize() {
            Some(axis) if sine < 1.0 => {
                let front = normals.iter().sum::<DVec3>().dot(axis).signum();
                let normals = normals.iter().map(|&normal| (normal * front, 0.0));
                Self::holding(axis, normals.chain([(axis, f64::from(sine).asin())]))
            }
            _ => Self::NONE,
        }
    }

    pub fn of_normals(normals: &[DVec3]) -> Self {
        Self::of_spreads(normals.iter().map(|&normal| (normal, 0.0)))
    }

    pub fn around(cones: impl Iterator<Item = Self> + Clone) -> Self {
        if cones.clone().any(|cone| cone == Self::NONE) {
            return Self::NONE;
        }
        let spreads: Vec<_> = cones.map(|cone| (cone.axis(), (f64::from(cone.0[3]) / 127.0).asin())).collect();
        Self::of_spreads(spreads.iter().copied())
    }

    /// Their mean axis, and the mean angle from it to theirs. It need not hold any of them.
    pub fn usual(cones: impl Iterator<Item = Self> + Clone) -> Self {
        let axes = cones.map(|cone| (cone != Self::NONE).then(|| cone.axis()));
        let Some(mean) = axes.clone().flatten().sum::<DVec3>().try_normalize() else { return Self::NONE };
        let angles = axes.map(|axis| axis.map_or(std::f64::consts::FRAC_PI_2, |axis| axis.angle_between(mean)));
        let (sum, count) = angles.fold((0.0, 0.0), |(sum, count), angle| (sum + angle, count + 1.0));
        Self::holding(mean, std::iter::once((mean, sum / count)))
    }

    /// From unit axes, each with a half angle.
    fn of_spreads(spreads: impl Iterator<Item = (DVec3, f64)> + Clone) -> Self {
        if spreads.clone().next().is_none() {
            return Self::NONE;
        }
        let middle = Sphere::around(spreads.clone().map(|(center, radius)| Sphere { center, radius })).center;
        middle.try_normalize().map_or(Self::NONE, |axis| Self::holding(axis, spreads))
    }

    fn holding(axis: DVec3, spreads: impl Iterator<Item = (DVec3, f64)>) -> Self {
        let [x, y, z] = (axis * 127.0 / axis.abs().max_element()).round().to_array().map(|value| value as i8);
        let axis = Self([x, y, z, 0]).axis();
        let angles = spreads.map(|(other, angle)| axis.dot(other).clamp(-1.0, 1.0).acos() + angle);
        let angle = angles.fold(0.0, f64::max) + CONE_MARGIN;
        match (angle.min(std::f64::consts::FRAC_PI_2).sin() * 127.0).ceil() as i8 {
            127 => Self::NONE,
            sine => Self([x, y, z, sine]),
        }
    }

    fn axis(self) -> DVec3 {
        DVec3::new(self.0[0].into(), self.0[1].into(), self.0[2].into()).normalize()
    }

    pub fn to_declared_word(self) -> u32 {
        let [x, y, z, sine] = self.0;
        Self([x, y, z, -sine]).to_word()
    }

    pub fn to_word(self) -> u32 {
        u32::from_le_bytes(self.0.map(i8::cast_unsigned))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_around_holds_its_members_and_little_more() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut unit = || DVec3::from([0; 3].map(|_| random.f64() - 0.5)).normalize();
        for _ in 0..200 {
            let (middle, axis) = (unit() * 100.0, unit());
            let points: Vec<_> = (0..50).map(|_| middle + unit()).collect();
            let sphere = Sphere::around(points.iter().copied().map(Sphere::point));
            assert!(sphere.radius < 1.1 && points.iter().all(|point| point.distance(sphere.center) <= sphere.radius));

            let normals: Vec<_> = (0..50).map(|_| (axis + unit() * 0.5).normalize()).collect();
            let cone = Cone::around(normals.chunks(10).map(Cone::of_normals));
            let half_angle = (f64::from(cone.0[3]) / 127.0).asin();
            assert!(half_angle < 0.9 && normals.iter().all(|normal| normal.angle_between(cone.axis()) < half_angle));
        }
        assert_eq!(Cone::of_normals(&[DVec3::X, -DVec3::X]), Cone::NONE);
    }
}
