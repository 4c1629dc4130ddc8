//! Whole frames of scenes with meshlets and LODs. They are drawn with the back faces of one-sided groups culled.

use super::target::{Draw, Target, assert_same};
use super::*;
use cullis::{Cull, Form, List, Output, Part, Statistics, View, ViewDesc};

/// What a frame drew. Meshlets are sorted pairs of a slot and an id, each at most once.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    pub early: Vec<[u32; 2]>,
    pub late: Vec<[u32; 2]>,
    pub all: Vec<[u32; 2]>,
    /// The ordinary parts, each with its fade.
    pub parts: Vec<(Draw, f32)>,
    pub late_parts: Vec<(Draw, f32)>,
    pub statistics: Statistics,
}

impl Kept {
    pub fn of(&self, slot: u32) -> Vec<u32> {
        self.all.iter().filter(|pair| pair[0] == slot).map(|pair| pair[1]).collect()
    }

    pub fn keeps(&self, slot: u32, meshlet: u32) -> bool {
        self.all.binary_search(&[slot, meshlet]).is_ok()
    }

    /// Those with some meshlet.
    pub fn slots(&self) -> Vec<u32> {
        self.all.chunk_by(|a, b| a[0] == b[0]).map(|run| run[0][0]).collect()
    }
}

/// Every meshlet of `slots`, if each has `count`.
pub fn whole(slots: impl IntoIterator<Item = u32>, count: u32) -> Vec<[u32; 2]> {
    slots.into_iter().flat_map(|slot| (0..count).map(move |meshlet| [slot, meshlet])).collect()
}

impl<'r> Viewer<'r> {
    /// As [`Viewer::frame`].
    #[track_caller]
    pub fn frame_parts(&mut self, world: &World<'r>) -> Kept {
        self.run_parts(world, false)
    }

    /// As [`Viewer::draw`]. With a `detail`, the depth must be that of the same levels, unculled.
    #[track_caller]
    pub fn draw_parts(&mut self, world: &World<'r>) -> Kept {
        let kept = self.draw_parts_lossy(world);
        for (eye, whole) in self.unculled_parts(world).into_iter().enumerate() {
            self.each_eye().nth(eye).unwrap().assert_drawn(&whole, (eye, kept.statistics));
        }
        kept
    }

    #[track_caller]
    pub fn draw_parts_lossy(&mut self, world: &World<'r>) -> Kept {
        let kept = self.run_parts(world, true);
        self.read_drawn();
        kept
    }

    /// Each eye's depth with nothing culled.
    pub fn unculled_parts(&mut self, world: &World<'r>) -> Vec<Vec<f32>> {
        if self.cull.detail.is_some() {
            return self.same_levels(world);
        }
        self.each_eye().map(|eye| eye.full_detail(world)).collect()
    }

    /// Draws the finest level of everything without the library, over this view's depth, and reads that.
    pub fn full_detail(&self, world: &World) -> Vec<f32> {
        let mut shown = Vec::new();
        for (&slot, (_, instance)) in world.instances.iter().filter(|it| self.shows(&it.1.1)) {
            let (mesh, parts) = world.parts(instance.mesh);
            for (shape, part) in mesh.parts_of(0).map(|at| (&mesh.shapes[at], parts[at])) {
                let front = self.front_for(self, instance.is_mirrored(), world.two_sided.contains(&part.group));
                shown.extend(shape.finest_ranges().into_iter().map(|[first, index_count]| {
                    (Part { first_index: part.first_index + first, index_count, ..part }, front, slot)
                }));
            }
        }
        self.draw_directly(world, shown)
    }

    fn same_levels(&mut self, world: &World<'r>) -> Vec<Vec<f32>> {
        let view = std::mem::replace(&mut self.view, View::new(&world.scene, &ViewDesc::default()).unwrap());
        let cull = self.cull;
        self.cull = Cull { keep_all: true, meshlet_budget: 0, ..cull };
        self.run_parts(world, true);
        (self.view, self.cull) = (view, cull);
        self.each_eye().map(|eye| eye.depth.host.read()).collect()
    }

    fn front_for(&self, eye: &Self, mirrored: bool, two_sided: bool) -> Option<host::vk::FrontFace> {
        (!two_sided && !self.cull.draws_back_faces).then(|| eye.cull.camera.front_face(mirrored))
    }

    /// An output for each list that is lent, or none if the form would have nothing to draw.
    fn targets(&self, world: &World<'r>, wanted: Output) -> Vec<Target<'r>> {
        let Features { multi_draw, draw_count, .. } = world.rig.gpu.features();
        let wanted = Output { first_instance: multi_draw && draw_count, ..wanted };
        let target = |&list| {
            Target::sized(world.rig, &world.scene, Output { list, ..wanted }, 0, |sizes| {
                sizes.counts *= u64::from(wanted.first_instance || wanted.form == Form::MeshletCommands);
            })
        };
        let is_needed = world.scene.layout(&wanted).unwrap().ranges().len() != 0;
        self.lending.lists().iter().filter(|_| is_needed).map(target).collect()
    }

    #[track_caller]
    fn run_parts(&mut self, world: &World<'r>, draws: bool) -> Kept {
        world.scene.commit().unwrap();
        let ordinary = self.targets(world, self.wanted);
        let meshlets = self.targets(world, Output { form: Form::MeshletCommands, fades: false, ..self.wanted });
        let targets = Vec::from_iter(ordinary.iter().chain(&meshlets));
        let transforms = self.transforms(world);
        let statistics = self.stages(&Vec::from_iter(targets.iter().map(|it| it.output)), |recorder, phase| {
            if draws {
                // In one command buffer, Mesa applies the count of a draw to later ones that have none.
                let mixes = self.wanted.form == Form::Batches && !ordinary.is_empty() && !meshlets.is_empty();
                if mixes || targets.iter().any(|target| target.reads_back()) {
                    recorder.wait();
                }
                let list = if self.lending == Lending::Whole { List::All } else { phase };
                for (eye, transforms) in self.each_eye().zip(&transforms) {
                    recorder.host().draw(&eye.pass(world, transforms, phase == List::Early), |draws| {
                        for target in targets.iter().filter(|target| target.output.list == list) {
                            target.draw_culling(draws, |range| self.front_for(eye, range.mirrored, range.two_sided));
                        }
                    });
                }
            }
        });

        let [early, late, all] = read_lists(&meshlets, Target::pairs);
        let faded = |target: &Target| target.faded_draws().into_iter().map(|(it, fade)| (it, fade.to_bits())).collect();
        let [_, late_parts, parts] = read_lists(&ordinary, faded)
            .map(|list| list.into_iter().map(|(draw, fade)| (draw, f32::from_bits(fade))).collect());
        let counted = statistics.meshlets;
        let found = [statistics.overflowed, counted.drawn_early + counted.drawn_late];
        assert_eq!(found, [0, all.len() as u32], "{statistics:?}");
        assert!(self.lending == Lending::Whole || counted.drawn_late == late.len() as u32, "{statistics:?}");
        Kept { early, late, all, parts, late_parts, statistics }
    }
}

/// The early, late and whole lists. Those that were lent must agree.
#[track_caller]
fn read_lists<'r, T: Ord + Clone + std::fmt::Debug>(
    targets: &[Target<'r>],
    read: impl Fn(&Target<'r>) -> Vec<T>,
) -> [Vec<T>; 3] {
    let [early, late, all] =
        [List::Early, List::Late, List::All].map(|list| targets.iter().find(|it| it.output.list == list).map(&read));
    let (Some(early), Some(late)) = (early, late) else { return [vec![], vec![], all.unwrap_or_default()] };
    let mut union = [&early[..], &late[..]].concat();
    union.sort_unstable();
    assert_eq!(union.windows(2).find(|pair| pair[0] == pair[1]), None, "it is drawn twice");
    all.inspect(|all| assert_same(all, &union, "the whole list, against the early and late ones"));
    [early, late, union]
}
