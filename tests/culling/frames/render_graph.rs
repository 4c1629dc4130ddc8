//! A render graph's way: stages one by one, with the host's barriers derived from `stage_accesses` alone.

use crate::support::model::{cull, library_transforms};
use crate::support::street::{DOOR_PLACES, Street};
use crate::support::{host::*, scenes::assorted, target::Target, walls::paint_wall, *};
use cullis::{ContextOptions, Cull, Form, Frame, List, Output, Stage, StageResource, stage_accesses};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Schedule {
    /// In which synchronization validation sees every hazard.
    OneCommandBuffer,
    CommandBufferEach,
    /// As the last, where the device has no compute-only queue, and in replay.
    ComputeQueue,
    /// The control.
    NoBarriers,
}

struct Graph<'a, 'r> {
    rig: &'r Rig,
    schedule: Schedule,
    targets: &'a [Target<'r>; 2],
    recorder: Recorder<'r>,
    submitted: Vec<Submission>,
}

impl Graph<'_, '_> {
    fn stage(&mut self, stage: Stage, record: impl FnOnce(cullis::Commands) -> cullis::Result<()>) {
        self.barriers(stage, |stage| (Access::DRAW_READ, stage));
        self.next_command_buffer();
        let has_queue = self.rig.backend == Backend::Vulkan && self.rig.gpu.features().compute_queue;
        if self.schedule == Schedule::ComputeQueue && has_queue {
            self.submitted.clear();
            let commands = self.rig.gpu.commands_on(Queue::Compute);
            // SAFETY: it is recording, for a family that the context knows, and is submitted once.
            record(unsafe { cullis::Commands::vulkan(commands.raw()) }).unwrap();
            commands.submit().wait();
        } else {
            #[cfg(windows)]
            if self.schedule == Schedule::ComputeQueue {
                self.recorder.list_type = d3d12::D3D12_COMMAND_LIST_TYPE_COMPUTE;
            }
            record(self.recorder.library()).unwrap();
            self.next_command_buffer();
        }
        self.barriers(stage, |stage| (stage, Access::DRAW_READ));
    }

    /// For each thing that the stage writes and the host's draws read. Passes order the depth themselves.
    fn barriers(&mut self, stage: Stage, sides: impl Fn(Access) -> (Access, Access)) {
        let outputs = self.targets.each_ref().map(|target| target.output);
        for access in stage_accesses(stage, &outputs).filter(|it| it.writes && self.schedule != Schedule::NoBarriers) {
            let (compute, copy) = (Access::COMPUTE, Access::TRANSFER_WRITE);
            let (before, after) =
                sides(if access.copies { Access(compute.0 | copy.0, compute.1 | copy.1) } else { compute });
            match access.resource {
                StageResource::Scene => self.recorder.host().barrier(before, after),
                StageResource::Buffer(range) => {
                    let target = self.targets.iter().find(|target| target.buffer.all.buffer == range.buffer).unwrap();
                    self.recorder.host().buffer_barrier(
                        target.buffer.host.range(range.offset, range.size),
                        before,
                        after,
                    );
                }
                _ => {}
            }
        }
    }

    fn next_command_buffer(&mut self) {
        if matches!(self.schedule, Schedule::CommandBufferEach | Schedule::ComputeQueue) {
            self.submitted.extend(std::mem::replace(&mut self.recorder, self.rig.recorder()).submit());
        }
    }
}

/// Records a frame, and gives what has not been submitted.
fn record<'r>(rig: &'r Rig, street: &Street, targets: &[Target<'r>; 2], schedule: Schedule) -> Recorder<'r> {
    let mut graph = Graph { rig, schedule, targets, recorder: rig.recorder(), submitted: Vec::new() };
    let (view, outputs) = (&street.view, targets.each_ref().map(|target| target.output));
    graph.stage(Stage::Upload, |commands| street.scene.upload(commands));
    let transforms = library_transforms(rig, &street.scene);
    graph.stage(Stage::Early, |commands| view.cull_early(&cull(&outputs), commands));
    street.draw(graph.recorder.host(), &transforms, &targets[0], true);
    graph.stage(Stage::Pyramid, |commands| view.build_pyramid(&street.depth.depth, commands));
    graph.stage(Stage::Late, |commands| view.cull_late(None, commands));
    street.draw(graph.recorder.host(), &transforms, &targets[1], false);
    graph.recorder
}

fn targets<'r>(rig: &'r Rig, street: &Street, form: Form, lists: [List; 2]) -> [Target<'r>; 2] {
    lists.map(|list| {
        Target::sized(rig, &street.scene, Output { form, list, ..Output::default() }, 0, |it| it.counts = 0)
    })
}

/// Stale depth leaves half of the meshlets to the late stage.
fn draw_meshlets(rig: &Rig, schedule: Schedule, second: List) {
    let (world, mut viewer) = assorted(rig);
    let wanted = Output { form: Form::MeshletCommands, first_instance: true, ..Output::default() };
    let targets =
        [List::Early, second].map(|list| Target::sized(rig, &world.scene, Output { list, ..wanted }, 0, |_| {}));
    let (outputs, transforms) = (targets.each_ref().map(|target| target.output), world.transforms([0.0; 3]));
    viewer.cull.draws_back_faces = true;
    let whole = viewer.full_detail(&world);
    paint_wall(&viewer, 5.0, |x, _, _| x < 64);
    for draws in [false, true] {
        let number = rig.context.begin_frame(&Frame::default()).unwrap();
        let mut graph = Graph { rig, schedule, targets: &targets, recorder: rig.recorder(), submitted: Vec::new() };
        let draw = |graph: &mut Graph, at: usize| {
            if draws {
                graph.recorder.host().draw(&viewer.pass(&world, &transforms, at == 0), |draws| targets[at].draw(draws));
            }
        };
        graph.stage(Stage::Upload, |commands| world.scene.upload(commands));
        graph.stage(Stage::Early, |commands| {
            viewer.view.cull_early(&Cull { outputs: &outputs, ..viewer.cull }, commands)
        });
        draw(&mut graph, 0);
        graph.stage(Stage::Pyramid, |commands| viewer.view.build_pyramid(&viewer.depth.depth, commands));
        graph.stage(Stage::Late, |commands| viewer.view.cull_late(None, commands));
        draw(&mut graph, 1);
        graph.recorder.wait();
        drop(graph);
        rig.context.end_frame().unwrap();
        rig.finished(number);
    }
    let counted = viewer.view.statistics().unwrap().unwrap().meshlets;
    assert!(counted.drawn_early != 0 && counted.drawn_late != 0, "{counted:?}");
    viewer.drawn = viewer.depth.host.read();
    viewer.assert_drawn(&whole, (schedule, second));
}

#[test]
fn stages_run_one_by_one_between_the_hosts_barriers_and_trip_validation_without_them() {
    let options = ContextOptions { host_barriers: true, ..ContextOptions::default() };
    let features = Features { compute_queue: true, multi_draw: true, draw_count: true, ..Features::default() };
    each_rig_with(Setup { options, features, ..Setup::default() }, |rig| {
        for schedule in [Schedule::OneCommandBuffer, Schedule::CommandBufferEach, Schedule::ComputeQueue] {
            for (form, second) in
                [(Form::Batches, List::All), (Form::Batches, List::Late), (Form::CompactInstances, List::Late)]
            {
                let mut street = Street::new(rig);
                let targets = targets(rig, &street, form, [List::Early, second]);
                for (frame, x) in DOOR_PLACES.into_iter().enumerate() {
                    street.slide_door(x);
                    let number = rig.context.begin_frame(&Frame { timed: true, ..Frame::default() }).unwrap();
                    drop(record(rig, &street, &targets, schedule).submit());
                    rig.context.end_frame().unwrap();
                    rig.finished(number);
                    street.assert_whole((schedule, form, frame));
                    street.assert_culled(frame);
                }
            }
            if rig.gpu.features().multi_draw && rig.gpu.features().draw_count {
                [List::Late, List::All].into_iter().for_each(|second| draw_meshlets(rig, schedule, second));
            }
        }
        rig.gpu.assert_clean();

        if rig.gpu.validates() {
            let street = Street::new(rig);
            let targets = targets(rig, &street, Form::Batches, [List::Early, List::Late]);
            rig.context.begin_frame(&Frame::default()).unwrap();
            drop(record(rig, &street, &targets, Schedule::NoBarriers));
            rig.context.abandon_frame().unwrap();
            let messages = rig.gpu.take_messages();
            assert!(!messages.is_empty() && messages.iter().all(|it| it.starts_with("SYNC-HAZARD-")), "{messages:?}");
        }
    });
}
