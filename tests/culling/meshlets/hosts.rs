//! What meshlets and LODs cost a Vulkan host in memory and pipelines, and what a render graph is told of them.

use super::support::half_seen;
use crate::support::heap::allocations;
use crate::support::lods::ladder;
use crate::support::meshlet_target::MESHLET_FORMS;
use crate::support::meshlet_viewer::whole;
use crate::support::scenes::assorted;
use crate::support::target::{FORMS, Target};
use crate::support::walls::paint_wall;
use crate::support::watch::{each_watched, watch};
use crate::support::*;
use cullis::{Cull, Detail, Form, Frame, InstanceData, List, Output, Stage, StageResource, Strided};

fn after_prewarming_frames_make_no_pipeline_and_steady_ones_allocate_nothing(rig: &Rig) {
    let prewarm =
        cullis::Features::OCCLUSION | cullis::Features::COMPACT | cullis::Features::LODS | cullis::Features::MESHLETS;
    rig.context.prewarm(prewarm).unwrap();
    let pipelines = watch(|watch| watch.pipelines);
    let (mut world, mut viewer) = assorted(rig);
    let steps = world.compound(ladder(&[0.01, 0.1]));
    world.add(steps, at(0.0, 0.0, -6.0));
    viewer.cull.detail = Some(Detail { hysteresis: 0.1, ..Detail::default() });
    let kept = viewer.draw_parts_lossy(&world);
    paint_wall(&viewer, 1.0, |_, _, _| true);

    let forms = [MESHLET_FORMS, FORMS].concat();
    let targets = Vec::from_iter(forms.iter().map(|&form| Target::of_form(rig, &world.scene, form)));
    let (outputs, mut counts) = (Vec::from_iter(targets.iter().map(|target| target.output)), Vec::with_capacity(12));
    for _ in 0..12 {
        let mut recorder = rig.recorder();
        recorder.host();
        let before = (allocations(), watch(|watch| watch.requests));
        world.scene.commit().unwrap();
        rig.context.begin_frame(&Frame { latency: 3, timed: true, ..Frame::default() }).unwrap();
        assert_eq!(world.scene.layout(&outputs[1]).unwrap().ranges().count(), 6);
        viewer.view.cull_early(&Cull { outputs: &outputs, ..viewer.cull }, recorder.library()).unwrap();
        viewer.view.cull_late(Some(&viewer.depth.depth), recorder.library()).unwrap();
        rig.context.end_frame().unwrap();
        let uploaded = viewer.view.statistics().unwrap().unwrap().uploaded_bytes;
        counts.push((allocations() - before.0, watch(|watch| watch.requests) - before.1, uploaded));
        drop(recorder.submit());
    }
    assert_eq!((&counts[6..], watch(|watch| watch.pipelines)), (&[(0, 0, 0); 6][..], pipelines));
    assert_eq!(viewer.view.statistics().unwrap().unwrap().meshlets_ns != 0, rig.context.info().timestamps);
    targets[..3].iter().for_each(|target| assert_eq!(target.pairs(), kept.all));
}

/// The bytes that a view asks for to cull so many instances of 10,000 meshlets, of which one is in sight.
fn bytes_of_a_view(rig: &Rig, instances: u32, meshlet_budget: u32) -> u64 {
    let mut world = World::new(rig);
    let mesh = world.mesh(&half_seen(5000));
    world.add(mesh, Mat4::IDENTITY);
    let data = InstanceData {
        meshes: Some(Strided::repeat(&mesh)),
        translations: Some(Strided::repeat(&[0.0, 0.0, 50.0])),
        ..InstanceData::default()
    };
    world.scene.create_instances(instances - 1, &data).unwrap();
    world.scene.commit().unwrap();
    rig.frame(|recorder| world.scene.upload(recorder.library()).unwrap());
    let wanted = Output { form: Form::MeshletList, ..Output::default() };
    let target = Target::sized(rig, &world.scene, wanted, 0, |sizes| sizes.instances = 8 * 5000);
    let before = watch(|watch| watch.bytes);
    let mut viewer = Viewer::new(&world, camera(64, 64));
    (viewer.cull.meshlet_budget, viewer.cull.occlusion) = (meshlet_budget, cullis::Occlusion::Off);
    assert_eq!(viewer.stages(&[target.output], |_, _| {}).overflowed, 0);
    assert_eq!(target.pairs(), whole([0], 5000));
    watch(|watch| watch.bytes) - before
}

fn memory_follows_the_budget(rig: &Rig) {
    bytes_of_a_view(rig, 2, 1000);
    // The last has ten billion meshlets in all.
    for (instances, budget) in [(1000, 1000), (1000, 100_000), (1_000_000, 1000)] {
        let (bytes, most) =
            (bytes_of_a_view(rig, instances, budget), u64::from(70 * budget + 38 * 5000 + 32 * instances + 20_000));
        assert!(
            (u64::from(8 * budget)..most).contains(&bytes),
            "{bytes} bytes for {instances} and a budget of {budget}"
        );
    }
    let bytes = bytes_of_a_view(rig, 2, cullis::limits::MAX_MESHLET_BUDGET);
    assert!(bytes < 200_000, "{bytes} bytes are more than two instances can use");
}

fn the_memory_of_old_meshlets_is_reused(rig: &Rig) {
    let mut world = World::new(rig);
    let replaced = world.mesh(&half_seen(1));
    world.add(replaced, Mat4::IDENTITY);
    let mut viewer = Viewer::new(&world, camera(64, 64));
    (viewer.cull.meshlet_budget, viewer.cull.occlusion) = (100, cullis::Occlusion::Off);
    let requests = Vec::from_iter((0..40).map(|round| {
        let [seen, other] = [[500, 300], [100, 600], [400, 50], [30, 200]][round % 4];
        world.replace_mesh(replaced, &half_seen(seen).with_own_vertices());
        let passing = world.mesh(&half_seen(other));
        assert_eq!(viewer.frame_parts(&world).all, whole([0], seen));
        world.scene.destroy_mesh(passing).unwrap();
        watch(|watch| watch.requests)
    }));
    assert_eq!(requests[8], requests[39], "{requests:?}");
}

/// They share a test because a watched device compiles every pipeline anew.
#[test]
fn pipelines_and_memory_are_made_once_and_follow_the_budget() {
    each_watched(false, |rig, _| {
        after_prewarming_frames_make_no_pipeline_and_steady_ones_allocate_nothing(rig);
        rig.frame(|_| {});
        memory_follows_the_budget(rig);
        the_memory_of_old_meshlets_is_reused(rig);
    });
}

#[test]
fn each_stage_writes_only_the_ranges_that_it_declares() {
    each_rig(|rig| {
        let (world, viewer) = assorted(rig);
        for form in MESHLET_FORMS {
            let targets = [List::Early, List::Late, List::All]
                .map(|list| Target::new(rig, &world.scene, Output { form, list, ..Output::default() }));
            let outputs = targets.each_ref().map(|target| target.output);
            paint_wall(&viewer, 5.0, |x, _, _| x < 64);
            viewer.stages(&outputs, |_, _| {});
            paint_wall(&viewer, 5.0, |_, _, _| true);
            targets.iter().for_each(|target| target.buffer.host.fill(crate::support::target::GUARD));
            let mut before = targets.each_ref().map(Target::all_words).concat();
            viewer.stages(&outputs, |recorder, phase| {
                recorder.wait();
                let after = targets.each_ref().map(Target::all_words).concat();
                let ranges =
                    outputs.iter().flat_map(|it| [it.commands, it.instances, it.counts, it.draw_map, it.indices]);
                let changed = ranges.enumerate().filter(|&(at, _)| before[at] != after[at]).map(|(_, range)| range);
                let stage = if phase == List::Early { Stage::Early } else { Stage::Late };
                let declared = cullis::stage_accesses(stage, &outputs).filter_map(|access| match access.resource {
                    StageResource::Buffer(range) if access.writes => Some(range),
                    _ => None,
                });
                assert_eq!(Vec::from_iter(changed), Vec::from_iter(declared), "{form:?}, {stage:?}");
                before = after;
            });
        }
    });
}
