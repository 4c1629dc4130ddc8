//! A job system that the host lends.

use crate::support::shapes::*;
use cullis::{BuildDesc, BuiltMeshlets, ErrorKind, Result, build_meshlets_in_parallel};
use glam::Vec3;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

type Job<'a> = &'a (dyn Fn(usize) + Sync);
/// Those that a job system runs, given the count.
type Indices = fn(usize) -> Vec<usize>;

fn lend(desc: &BuildDesc<'_>, parallel_for: impl FnMut(usize, Job<'_>)) -> Result<BuiltMeshlets> {
    build_meshlets_in_parallel(desc, |_| true, parallel_for)
}

fn on_threads(threads: usize, count: usize, job: Job<'_>) {
    let next = AtomicUsize::new(0);
    let work = || std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&it| it < count).for_each(job);
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
}

fn bytes(built: &BuiltMeshlets) -> Vec<u8> {
    use bytemuck::cast_slice as of;
    let BuiltMeshlets { meshlets, vertices, triangles, indices, spheres, cones, lod_groups, .. } = built;
    let links = [&built.parents, &built.sources, &built.pages].map(|it| of(it));
    let arrays = [of(meshlets), of(vertices), triangles, of(indices), of(spheres), of(cones), of(lod_groups)];
    [arrays.concat(), links.concat(), of(&built.added_vertices).to_vec()].concat()
}

#[test]
fn any_threads_in_any_order_give_the_same_bytes() {
    // The terrain is large enough for several jobs to share each coarse group.
    let shape = Shape::joined([Shape::terrain(100, 1), Shape::terrain(12, 2).doubled(), Shape::crown(600)]);
    for desc in [BuildDesc { foliage: true, page_triangles: 4096, ..shape.desc(true) }, shape.desc(false)] {
        let (expected, mut random, mut jobs) = (bytes(&build(&desc)), fastrand::Rng::with_seed(1), 0);
        let shuffled = lend(&desc, |count, job| {
            let mut order = Vec::from_iter(0..count);
            random.shuffle(&mut order);
            order.into_iter().for_each(job);
            jobs += count;
        });
        assert!(bytes(&shuffled.unwrap()) == expected && jobs >= if desc.lod { 80 } else { 4 }, "{jobs} jobs");
        for threads in [2, 7] {
            assert!(bytes(&lend(&desc, |count, job| on_threads(threads, count, job)).unwrap()) == expected);
        }
    }
}

#[test]
fn a_job_system_that_misbehaves_at_any_time_is_named() {
    let shape = Shape::terrain(40, 1);
    let mut calls = 0;
    let counting = |count, job: Job<'_>| {
        calls += 1;
        (0..count).for_each(job);
    };
    lend(&shape.desc(true), counting).unwrap();
    assert!(calls >= 4);
    let faults: [(Indices, &str); 4] = [
        (|_| Vec::new(), "skipped job 0 of"),
        (|count| (0..count).filter(|&it| it != 1).collect(), "skipped job 1 of"),
        (|count| (0..count).chain([1]).collect(), "repeated one of"),
        (|count| (0..=count).chain([usize::MAX]).collect(), "not below the count"),
    ];
    for ((fault, words), last) in faults.into_iter().flat_map(|fault| (1..=calls).map(move |last| (fault, last))) {
        let mut calls = 0;
        let outcome = lend(&shape.desc(true), |count, job| {
            calls += 1;
            (if calls == last { fault(count) } else { (0..count).collect() }).into_iter().for_each(job);
        });
        let error = outcome.unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(words), "{error}");
        assert_eq!(calls, last);
    }
}

#[test]
fn progress_is_told_between_calls_of_the_job_system_and_can_cancel() {
    // So many meshlets make more jobs than the job system gets at once.
    let shape = Shape::grid(130, |x, y| Vec3::new(x as f32, y as f32, 0.0));
    let desc = BuildDesc { max_triangles: 1, ..shape.desc(false) };
    let (mut seen, mut counts) = (Vec::new(), Vec::new());
    let record = |fraction| {
        seen.push(fraction);
        true
    };
    let built = build_meshlets_in_parallel(&desc, record, |count, job| {
        counts.push(count);
        on_threads(2, count, job);
    });
    assert!(built.unwrap() == build(&desc) && counts.iter().max() == Some(&256), "{counts:?}");
    assert!(seen.is_sorted() && seen.len() > counts.len() && seen.last() == Some(&1.0));

    let mut calls = 0;
    let cancelled = build_meshlets_in_parallel(
        &desc,
        |fraction| fraction == 0.0,
        |count, job| {
            calls += 1;
            on_threads(2, count, job);
        },
    );
    assert_eq!((cancelled.unwrap_err().kind(), calls), (ErrorKind::Cancelled, 1));
}
