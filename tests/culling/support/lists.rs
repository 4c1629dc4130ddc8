//! The early, late and whole lists of a cull, as batches: lending, drawing and reading them.

use super::{LentBuffer, Rig, host::Draws};
use cullis::{List, Output, OutputLayout, Scene, Statistics};

const LISTS: [List; 3] = [List::Early, List::Late, List::All];

/// Which lists a cull is given. A stage with only one to write may run a fused kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lending {
    Every,
    /// The early and late lists.
    Phases,
    /// Only the whole list, so [`Culled::early`] and [`Culled::late`] are left empty.
    Whole,
}

impl Lending {
    pub fn lists(self) -> &'static [List] {
        match self {
            Self::Every => &LISTS,
            Self::Phases => &LISTS[..2],
            Self::Whole => &LISTS[2..],
        }
    }
}

/// Sorted slots, each at most once.
#[derive(Clone, Debug)]
pub struct Culled {
    pub early: Vec<u32>,
    pub late: Vec<u32>,
    pub all: Vec<u32>,
    pub statistics: Statistics,
}

impl Culled {
    pub fn keeps(&self, slot: u32) -> bool {
        self.all.binary_search(&slot).is_ok()
    }
}

pub struct Lists<'r> {
    pub layout: OutputLayout,
    /// The early, late and whole lists, in that order.
    pub outputs: [Output; 3],
    buffer: LentBuffer<'r>,
}

impl<'r> Lists<'r> {
    /// With room for the scene's layout as it is now.
    pub fn new(rig: &'r Rig, scene: &Scene) -> Self {
        let layout = scene.layout(&Default::default()).unwrap();
        let sizes = layout.sizes();
        let [commands, instances] = [sizes.commands, sizes.instances].map(|size| size.max(1).next_multiple_of(256));
        let buffer = rig.buffer(3 * (commands + instances));
        let outputs = [0, 1, 2].map(|index| Output {
            list: LISTS[index as usize],
            commands: buffer.range(index * (commands + instances), sizes.commands),
            instances: buffer.range(index * (commands + instances) + commands, sizes.instances),
            ..Output::default()
        });
        Self { layout, outputs, buffer }
    }

    pub fn lent(&self, lending: Lending) -> &[Output] {
        let first = LISTS.iter().position(|list| *list == lending.lists()[0]).unwrap();
        &self.outputs[first..][..lending.lists().len()]
    }

    /// An indirect draw for each batch.
    pub fn draw(&self, list: List, draws: &mut Draws) {
        let Output { commands, instances, .. } = self.output(list);
        draws.use_list(self.buffer.host.range(instances.offset, instances.size.max(4)));
        for (batch, index) in self.layout.batches().iter().zip(0..) {
            draws.indirect(&self.buffer.host, commands.offset + 20 * index, batch.first_instance);
        }
    }

    /// One list, sorted. Blocks.
    pub fn slots(&self, list: List) -> Vec<u32> {
        self.slots_in(&self.buffer.host.read(), list)
    }

    /// Those that were lent, after a late stage, which must agree with each other and with the statistics. Blocks.
    pub fn read(&self, lending: Lending, statistics: Statistics) -> Culled {
        let words = self.buffer.host.read();
        let is_lent = |list| self.lent(lending).iter().any(|output| output.list == list);
        let [early, late, all] = LISTS.map(|list| is_lent(list).then(|| self.slots_in(&words, list)));
        let [early, late] = [early, late].map(Option::unwrap_or_default);
        let mut union = [&early[..], &late[..]].concat();
        union.sort_unstable();
        assert!(union.is_sorted_by(|a, b| a < b), "a slot is drawn in both phases: {early:?}, {late:?}");
        let all = all.unwrap_or_else(|| union.clone());

        let Statistics { rejected_layers, rejected_frustum, rejected_size, rejected_occlusion, .. } = statistics;
        let rejected =
            [rejected_layers, rejected_frustum, rejected_size, rejected_occlusion, statistics.rejected_distance]
                .map(u64::from);
        let Statistics { instances, drawn_early, drawn_late, deferred, overflowed, .. } = statistics;
        assert_eq!([drawn_early + drawn_late, overflowed], [all.len() as u32, 0], "{statistics:?}");
        if lending != Lending::Whole {
            assert_eq!(all, union, "the whole list is not the early one and the late one");
            assert_eq!(drawn_early as usize, early.len(), "{statistics:?}");
        }
        assert_eq!(rejected.iter().sum::<u64>() + all.len() as u64, instances.into(), "{statistics:?}");
        assert!(deferred == drawn_late + rejected_occlusion || deferred + drawn_late == 0, "{statistics:?}");
        Culled { early, late, all, statistics }
    }

    fn output(&self, list: List) -> Output {
        *self.outputs.iter().find(|output| output.list == list).unwrap()
    }

    fn slots_in(&self, words: &[u32], list: List) -> Vec<u32> {
        let Output { commands, instances, .. } = self.output(list);
        let [commands, instances] = [commands, instances].map(|range| &words[range.offset as usize / 4..]);
        let mut slots = Vec::new();
        for (batch, command) in self.layout.batches().iter().zip(commands.chunks(5)) {
            assert!(command[1] <= batch.instance_capacity && command[4] == 0, "{list:?}: {batch:?} has {command:?}");
            if batch.part == 0 {
                slots.extend(&instances[batch.first_instance as usize..][..command[1] as usize]);
            }
        }
        slots.sort_unstable();
        assert!(slots.is_sorted_by(|a, b| a < b), "{list:?} holds a slot twice: {slots:?}");
        slots
    }
}
