//! One output of any form, with guard words around each range: lending, reading and drawing it.

use super::{host::Draws, walls::paint_wall, *};
use cullis::{BufferRange, DrawRange, Form, List, Output, OutputLayout, OutputSizes, Scene, Statistics};

pub const FORMS: [Form; 3] = [Form::Batches, Form::CompactBatches, Form::CompactInstances];
pub const GUARD: u32 = 0xdead_beef;

/// One part of one instance, as a host would draw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Draw {
    /// The slot, or the user value.
    pub value: u32,
    /// The index count, the first index and the vertex offset.
    pub part: [u32; 3],
    pub group: u32,
    pub mirrored: bool,
}

pub struct Target<'r> {
    pub output: Output,
    pub layout: OutputLayout,
    pub buffer: LentBuffer<'r>,
}

impl<'r> Target<'r> {
    /// With all the room that the layout asks for. `wanted` gives everything but the ranges.
    pub fn new(rig: &'r Rig, scene: &Scene, wanted: Output) -> Self {
        Self::sized(rig, scene, wanted, 4, |_| {})
    }

    /// Each range starts `skew` bytes past a multiple of 256, or 8 for meshlets. An optional one of no size is left out.
    pub fn sized(rig: &'r Rig, scene: &Scene, wanted: Output, skew: u64, resize: impl Fn(&mut OutputSizes)) -> Self {
        let mut sizes = scene.layout(&wanted).unwrap().sizes();
        resize(&mut sizes);
        let (mut end, skew) = (256, skew.next_multiple_of(if wanted.form.is_meshlets() { 8 } else { 1 }));
        let places = [sizes.commands, sizes.instances, sizes.counts, sizes.draw_map, sizes.indices].map(|size| {
            let offset = end + skew;
            end = (offset + size + 64).next_multiple_of(256);
            (offset, size)
        });
        let buffer = rig.buffer(end);
        let [commands, instances, counts, draw_map, indices] = places.map(|(offset, size)| buffer.range(offset, size));
        let [counts, draw_map] = [counts, draw_map].map(|it| if it.size == 0 { BufferRange::default() } else { it });
        let indices = if wanted.form == Form::MeshletIndices { indices } else { BufferRange::default() };
        let commands = if wanted.form == Form::Visibility { BufferRange::default() } else { commands };
        let output = Output { commands, instances, counts, draw_map, indices, ..wanted };
        Self { output, layout: scene.layout(&output).unwrap(), buffer }
    }

    pub fn of_form(rig: &'r Rig, scene: &Scene, form: Form) -> Self {
        Self::new(rig, scene, Output { form, ..Output::default() })
    }

    /// The words of the commands, the list, the counts and the draw map. Asserts that no other was written. Blocks.
    pub fn words(&self) -> [Vec<u32>; 4] {
        let [commands, list, counts, draw_map, _] = self.all_words();
        [commands, list, counts, draw_map]
    }

    /// The same, and the indices.
    pub fn all_words(&self) -> [Vec<u32>; 5] {
        let mut words = self.buffer.host.read::<u32>();
        let Output { commands, instances, counts, draw_map, indices, .. } = self.output;
        let ranges = [commands, instances, counts, draw_map, indices].map(|range| {
            let range = &mut words[range.offset as usize / 4..][..range.size as usize / 4];
            range.iter_mut().map(|word| std::mem::replace(word, GUARD)).collect()
        });
        assert_eq!(words.iter().position(|&word| word != GUARD), None, "a word outside {:?} changed", self.output);
        ranges
    }

    /// All that the commands draw, sorted. Blocks.
    pub fn draws(&self) -> Vec<Draw> {
        self.faded_draws().into_iter().map(|(draw, _)| draw).collect()
    }

    /// The same, each with its fade, which is 1 in a list that has none.
    pub fn faded_draws(&self) -> Vec<(Draw, f32)> {
        let mut draws = self.draws_in_order();
        draws.sort_unstable_by_key(|&(draw, _)| draw);
        draws
    }

    /// The same, in the order in which they are drawn.
    pub fn draws_in_order(&self) -> Vec<(Draw, f32)> {
        let [commands, list, counts, draw_map] = self.words();
        let (form, batches, stride) = (self.output.form, self.layout.batches(), self.stride() as usize);
        let mut draws = Vec::new();
        for (at, range) in self.layout.ranges().enumerate() {
            let count = counts.get(at).copied();
            let count = count
                .unwrap_or(range.command_count.min((commands.len() as u32 / 5).saturating_sub(range.first_command)));
            assert!(count <= range.command_count, "{range:?} has the count {count}");
            for index in range.first_command as usize..(range.first_command + count) as usize {
                let [index_count, instances, first_index, vertex_offset, first] = commands.as_chunks().0[index];
                if instances == 0 {
                    continue;
                }
                let mapped = draw_map.as_chunks::<2>().0.get(index);
                let start = match form {
                    Form::Batches if !self.output.packed => batches[index].first_instance,
                    Form::Batches | Form::CompactBatches => mapped.map_or(first, |[start, _]| *start),
                    _ => index as u32,
                };
                assert_eq!(first, if self.output.first_instance { start } else { 0 }, "command {index}");
                if let Some(&[offset, batch]) = mapped {
                    let batch = batches[batch as usize];
                    assert_eq!((offset, batch.range), (start, at as u32), "the draw map of command {index}");
                    let has_fixed_place = form == Form::CompactBatches && !self.output.packed;
                    assert!(!has_fixed_place || batch.first_instance == start, "{batch:?}");
                }
                let (part, group, mirrored) = ([index_count, first_index, vertex_offset], range.group, range.mirrored);
                let entries = &list[stride * start as usize..][..stride * instances as usize];
                draws.extend(entries.chunks(stride).map(|entry| {
                    (
                        Draw { value: entry[0], part, group, mirrored },
                        entry.get(1).map_or(1.0, |&fade| f32::from_bits(fade)),
                    )
                }));
            }
        }
        draws
    }

    /// The value of each draw, sorted. Blocks.
    pub fn values(&self) -> Vec<u32> {
        self.draws().iter().map(|draw| draw.value).collect()
    }

    /// The rasteriser cannot read a draw map, so here [`Target::draw`] reads it back: submit the cull first.
    pub fn draws_by_map(&self) -> bool {
        self.output.form == Form::CompactBatches && !self.output.first_instance
    }

    /// As [`Target::draws_by_map`], or meshlet commands without `firstInstance`, whose counts are read back.
    pub fn reads_back(&self) -> bool {
        self.draws_by_map() || self.output.form == Form::MeshletCommands && !self.output.first_instance
    }

    /// The words of an element of the list.
    fn stride(&self) -> u32 {
        if self.output.fades || self.output.form.is_meshlets() { 2 } else { 1 }
    }

    /// A multi-draw for each range with `firstInstance`, and else a draw for each command.
    pub fn draw(&self, draws: &mut Draws) {
        self.draw_culling(draws, |_| None);
    }

    /// The same, with the back faces culled of each range for which `front` gives a front face.
    pub fn draw_culling(&self, draws: &mut Draws, front: impl Fn(DrawRange) -> Option<host::vk::FrontFace>) {
        let Output { form, first_instance, commands, instances, counts, .. } = self.output;
        let (buffer, skew) = (&self.buffer.host, instances.offset % 256);
        let (base, words) = (skew as u32 / 4, self.reads_back().then(|| self.words()));
        for (range, at) in self.layout.ranges().zip(0..) {
            draws.cull_back_faces(front(range));
            draws.use_entries(buffer.range(instances.offset - skew, instances.size + skew), self.stride());
            let offset = |command: u32| commands.offset + 20 * u64::from(command);
            let all = buffer.range(offset(range.first_command), 20 * u64::from(range.command_count));
            if first_instance && counts.size != 0 {
                draws.indirect_count(all, 20, buffer.range(counts.offset + 4 * at, 4), base);
            } else if first_instance {
                draws.multi_indirect(all, 20, base);
            } else {
                let count = words.as_ref().and_then(|[_, _, counts, _]| counts.get(at as usize).copied());
                for index in range.first_command..range.first_command + count.unwrap_or(range.command_count) {
                    let start = match (form, &words) {
                        (Form::CompactBatches, Some([.., draw_map])) => draw_map[2 * index as usize],
                        (Form::Batches, _) => self.layout.batches()[index as usize].first_instance,
                        _ => index,
                    };
                    draws.indirect(buffer, offset(index), base + self.stride() * start);
                }
            }
        }
    }
}

impl<'r> World<'r> {
    /// Commits, and makes a target with all the room that it can need.
    pub fn target(&self, wanted: Output) -> Target<'r> {
        self.scene.commit().unwrap();
        Target::new(self.rig, &self.scene, wanted)
    }

    /// One for each of the early, late and whole lists.
    pub fn targets(&self, wanted: Output) -> [Target<'r>; 3] {
        [List::Early, List::Late, List::All].map(|list| self.target(Output { list, ..wanted }))
    }
}

impl Viewer<'_> {
    /// A frame into these targets that draws nothing, with no commit.
    pub fn fill<'a, 'r: 'a>(&self, targets: impl IntoIterator<Item = &'a Target<'r>>) -> Statistics {
        self.stages(&Vec::from_iter(targets.into_iter().map(|target| target.output)), |_, _| {})
    }

    /// The same, after a frame with a wall over the left half, so that what is there is late. Unused words are guards.
    pub fn fill_both_phases(&self, targets: &[Target]) -> Statistics {
        paint_wall(self, 1.0, |x, _, _| x >= self.depth.host.size()[0] / 2);
        self.fill(targets);
        paint_wall(self, 1.0, |_, _, _| true);
        targets.iter().for_each(|target| target.buffer.host.fill(GUARD));
        let statistics = self.fill(targets);
        assert!(statistics.drawn_early != 0 && statistics.drawn_late != 0, "{statistics:?}");
        statistics
    }
}

pub fn of_form(form: Form) -> Output {
    Output { form, ..Output::default() }
}

/// As `assert_eq`, without printing long lists.
#[track_caller]
pub fn assert_same<T: PartialEq + std::fmt::Debug>(found: &[T], expected: &[T], what: impl std::fmt::Debug) {
    if let Some(at) = (0..found.len().max(expected.len())).find(|&at| found.get(at) != expected.get(at)) {
        let (lengths, values) = ((found.len(), expected.len()), (found.get(at), expected.get(at)));
        panic!("{what:?}: (found, expected) have the lengths {lengths:?}, and at {at} hold {values:?}");
    }
}
