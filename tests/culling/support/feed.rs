//! A buffer of the host's that is the source of some instances.

use super::{Instance, LentBuffer, Rig, rng::Draw};
use cullis::{BufferRange, InstanceFlags, Matrix, Source};
use fastrand::Rng;

pub const MATRICES: [Matrix; 4] = [Matrix::Rows3x4, Matrix::Columns3x4, Matrix::Rows4x4, Matrix::Columns4x4];
/// What the library must never use: a NaN.
const JUNK: u32 = 0x7fc0_0001;

/// An array of structs: a matrix, perhaps bounds, perhaps a word for its life, and padding. Sizes are in words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Packing {
    pub matrix: Matrix,
    /// Then every instance has bounds of its own.
    pub bounds: bool,
    /// Then this word hides an instance, and not its flag.
    pub alive: bool,
    pub padding: u32,
    /// Before the first.
    pub skew: u32,
}

impl Packing {
    pub fn alive() -> Self {
        Self { alive: true, ..Self::default() }
    }

    pub fn random(rng: &mut Rng) -> Self {
        let [padding, skew] = [6, 70].map(|most| if rng.one_in(2) { 0 } else { rng.u32(0..most) });
        Self { matrix: rng.choice(MATRICES).unwrap(), bounds: false, alive: rng.bool(), padding, skew }
    }

    fn sizes(&self) -> [u32; 3] {
        let matrix = if MATRICES[..2].contains(&self.matrix) { 12 } else { 16 };
        [matrix, 7 * u32::from(self.bounds), self.alive.into()]
    }

    pub fn stride(&self) -> u32 {
        self.sizes().iter().sum::<u32>() + self.padding
    }

    /// The struct of an instance.
    pub fn words(&self, instance: &Instance) -> Vec<u32> {
        let (rows, columns) = ([0, 1, 2], [0, 1, 2, 3]);
        let value = |row: usize, column: usize| instance.transform.col(column)[row].to_bits();
        let mut words = match self.matrix {
            Matrix::Rows3x4 | Matrix::Rows4x4 => rows.map(|row| columns.map(|column| value(row, column))).concat(),
            Matrix::Columns3x4 => columns.map(|column| rows.map(|row| value(row, column))).concat(),
            _ => columns.map(|column| [value(0, column), value(1, column), value(2, column), JUNK]).concat(),
        };
        words.resize(self.sizes()[0] as usize, JUNK);
        if self.bounds {
            let bounds = instance.bounds.unwrap();
            words.extend(bounds.min.into_iter().chain(bounds.max).chain([bounds.radius]).map(f32::to_bits));
        }
        words.extend(self.alive.then_some(u32::from(!instance.flags.contains(InstanceFlags::HIDDEN))));
        words.resize(self.stride() as usize, JUNK);
        words
    }

    /// What the scene is told on the CPU: a mirrored speck far away, with all that the source does not give.
    pub fn decoy(&self, instance: &Instance) -> Instance {
        let hidden = if self.alive { InstanceFlags::HIDDEN } else { InstanceFlags::empty() };
        Instance {
            transform: super::scaled(-1e-3, [1e5, 2e5, 3e5]),
            flags: instance.flags - hidden,
            bounds: instance.bounds.filter(|_| !self.bounds),
            ..*instance
        }
    }
}

pub struct Feed<'r> {
    pub buffer: LentBuffer<'r>,
    pub packing: Packing,
    pub source: Source,
}

impl<'r> Feed<'r> {
    pub fn new(rig: &'r Rig, packing: Packing, instances: &[Instance]) -> Self {
        let mut words = vec![JUNK; packing.skew as usize];
        words.extend(instances.iter().flat_map(|instance| packing.words(instance)));
        let buffer = rig.buffer(4 * words.len() as u64);
        buffer.host.write(0, &words);
        #[cfg(windows)]
        rig.bridge.iter().for_each(|bridge| bridge.note_source(buffer.all.buffer));
        let (mut start, stride) = (packing.skew, packing.stride());
        let [transforms, bounds, alive] = packing.sizes().map(|size| {
            // No byte more than is needed.
            let range = buffer.range(4 * u64::from(start), 4 * u64::from((instances.len() as u32 - 1) * stride + size));
            start += size;
            if size == 0 { BufferRange::default() } else { range }
        });
        let [transforms_stride, bounds_stride, alive_stride] =
            packing.sizes().map(|size| if size == stride || size == 0 { 0 } else { 4 * stride });
        let ranges = Source { matrix: packing.matrix, transforms, bounds, alive, ..Source::default() };
        Self { buffer, packing, source: Source { transforms_stride, bounds_stride, alive_stride, ..ranges } }
    }

    /// Sets words of a struct, from `word` on. Blocks.
    pub fn write(&self, index: u32, word: u32, words: &[u32]) {
        self.buffer.host.write(4 * u64::from(self.packing.skew + index * self.packing.stride() + word), words);
    }
}
