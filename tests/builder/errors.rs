//! Bad input is refused, by name, before meshoptimizer can abort on it.

use crate::support::shapes::Shape;
use cullis::{
    BuildAttribute, BuildDesc,
    ErrorKind::{self, InvalidArgument, Limit},
    Strided, build_meshlets,
};

#[track_caller]
fn refused(desc: BuildDesc<'_>, kind: ErrorKind, words: &str) {
    let error = build_meshlets(&desc, |_| panic!("the build began")).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[test]
fn bad_limits_and_indices() {
    let shape = Shape::terrain(2, 1);
    for desc in [shape.desc(false), shape.desc(true)] {
        refused(BuildDesc { max_triangles: 513, ..desc }, Limit, "max_triangles is 513");
        refused(BuildDesc { max_vertices: 257, ..desc }, Limit, "max_vertices is 257");
        refused(BuildDesc { max_vertices: 2, ..desc }, InvalidArgument, "max_vertices is 2");
        refused(BuildDesc { indices: Strided::default(), ..desc }, InvalidArgument, "indices is empty");
        refused(BuildDesc { indices: (&[0, 1, 2, 3]).into(), ..desc }, InvalidArgument, "not a multiple of 3");
        refused(BuildDesc { indices: (&[0, 1, 9]).into(), ..desc }, InvalidArgument, "indices[2] is 9; there are 9");
        refused(BuildDesc { indices: Strided::repeat(&0), ..desc }, Limit, "the limit is 67108864");
        refused(BuildDesc { indices: Strided::repeat(&0), max_triangles: 1, ..desc }, Limit, "the limit is 16777216");
        refused(BuildDesc { positions: Strided::default(), ..desc }, InvalidArgument, "there are 0 positions");
        let endless = Strided::repeat(&[0.0; 3]);
        refused(BuildDesc { positions: endless, foliage: true, ..desc }, Limit, "with foliage the limit is 2147483647");
    }
}

#[test]
fn bad_positions() {
    for value in [f32::NAN, f32::INFINITY, -2e10] {
        let mut shape = Shape::terrain(2, 1);
        shape.positions[7][1] = value;
        refused(shape.desc(false), InvalidArgument, "positions[7]");
    }
}

#[test]
fn bad_attributes() {
    let (shape, mut values) = (Shape::terrain(2, 1), [0.0f32; 18]);
    let with = |values: &[f32], change: fn(&mut BuildAttribute<'_>), kind, words| {
        let good = BuildAttribute { values: &[0; 72], components: 2, weight: 1.0, ..BuildAttribute::default() };
        let mut bad = BuildAttribute { values: bytemuck::cast_slice(values), ..good };
        change(&mut bad);
        refused(BuildDesc { attributes: &[good, bad], ..shape.desc(true) }, kind, words);
    };
    with(&values, |it| it.components = 0, InvalidArgument, "attributes[1].components is 0");
    with(&values, |it| it.components = 31, Limit, "33 components");
    with(&values, |it| it.components = u32::MAX, Limit, "components");
    with(&values, |it| it.stride = 7, InvalidArgument, "attributes[1].values has the stride 7");
    with(&values, |it| it.stride = usize::MAX, InvalidArgument, "attributes[1] ends before vertex 1");
    with(&values, |it| it.weight = -1.0, InvalidArgument, "attributes[1].weight is -1");
    with(&values, |it| it.weight = f32::NAN, InvalidArgument, "attributes[1].weight is NaN");
    with(&values[..17], |_| (), InvalidArgument, "attributes[1] ends before vertex 8");
    values[9] = f32::INFINITY;
    with(&values, |it| it.weight = 0.0, InvalidArgument, "attributes[1] holds inf at vertex 4");
}
