//! Reading an output in a meshlet form, whose commands must agree with its entries.

use super::target::Target;
use cullis::{DrawRange, Form};

pub const MESHLET_FORMS: [Form; 3] = [Form::MeshletList, Form::MeshletCommands, Form::MeshletIndices];
const INDEX_SHIFT: u32 = 11;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The slot, or the user value.
    pub value: u32,
    pub meshlet: u32,
    pub group: u32,
    pub mirrored: bool,
    pub geometry: Geometry,
}

/// What a form says of an entry's triangles.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Geometry {
    /// The corners that each entry of the range is drawn with.
    Pulled(u32),
    /// The index count, the first index and the vertex offset.
    Command([u32; 3]),
    /// The low bits of its indices, sorted by triangle.
    Triangles(Vec<[u32; 3]>),
}

impl Entry {
    /// None but in the form of indices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        if let Geometry::Triangles(triangles) = &self.geometry { triangles } else { &[] }
    }
}

impl Target<'_> {
    /// All that the commands draw, sorted, each at most once. Blocks.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = self.entries_in_order();
        entries.sort_unstable();
        let twice =
            entries.windows(2).find(|pair| (pair[0].value, pair[0].meshlet) == (pair[1].value, pair[1].meshlet));
        assert_eq!(twice, None, "{:?} holds a meshlet twice", self.output);
        entries
    }

    /// The same, range by range in the order of the list. Blocks.
    pub fn entries_in_order(&self) -> Vec<Entry> {
        let [commands, list, counts, _, indices] = self.all_words();
        let mut entries = Vec::new();
        for (at, range) in self.layout.ranges().enumerate() {
            let drawn = match self.output.form {
                Form::MeshletList => self.listed(range, commands.as_chunks().0[range.first_command as usize]),
                Form::MeshletCommands => self.commanded(range, commands.as_chunks().0, counts[at]),
                _ => indexed(commands.as_chunks().0[range.first_command as usize], &indices),
            };
            for (number, geometry) in drawn {
                assert!(
                    number.wrapping_sub(range.first_entry) < range.entry_capacity,
                    "{range:?} draws entry {number}"
                );
                let [value, meshlet] = list.as_chunks().0[number as usize];
                entries.push(Entry { value, meshlet, group: range.group, mirrored: range.mirrored, geometry });
            }
        }
        entries
    }

    /// The value and the meshlet of each entry, sorted. Blocks.
    pub fn pairs(&self) -> Vec<[u32; 2]> {
        self.entries().iter().map(|entry| [entry.value, entry.meshlet]).collect()
    }

    fn listed(&self, range: DrawRange, draw: [u32; 8]) -> Vec<(u32, Geometry)> {
        let [corners, count, first_vertex, first_instance, x, y, z, first] = draw;
        let offset = if self.output.first_instance { first } else { 0 };
        assert_eq!([first_vertex, first_instance], [0, offset], "{range:?}: {draw:?}");
        let tasks = count.div_ceil(self.output.entries_per_task.max(1));
        let spare = (x * y * z).checked_sub(tasks).expect("too few tasks");
        assert!(x.max(y) <= 65_535 && z <= 1 && spare < if tasks > 65_535 { x } else { 1 }, "{range:?}: {draw:?}");
        (first..first + count).map(|number| (number, Geometry::Pulled(corners))).collect()
    }

    fn commanded(&self, range: DrawRange, commands: &[[u32; 5]], count: u32) -> Vec<(u32, Geometry)> {
        assert!(count <= range.command_count && range.first_command == range.first_entry, "{range:?} counts {count}");
        let command = |number: u32| {
            let [index_count, instances, first_index, vertex_offset, first] = commands[number as usize];
            assert_eq!(
                [instances, first],
                [1, if self.output.first_instance { number } else { 0 }],
                "command {number}"
            );
            (number, Geometry::Command([index_count, first_index, vertex_offset]))
        };
        (range.first_command..range.first_command + count).map(command).collect()
    }
}

fn indexed(command: [u32; 5], indices: &[u32]) -> Vec<(u32, Geometry)> {
    let [count, instances, first, vertex_offset, first_instance] = command;
    assert!(count == 0 || count % 3 == 0 && [instances, vertex_offset, first_instance] == [1, 0, 0], "{command:?}");
    let mut triangles =
        if count == 0 { vec![] } else { indices[first as usize..][..count as usize].as_chunks().0.to_vec() };
    triangles.sort_unstable();
    let entry = |triangles: &[[u32; 3]]| {
        let number = triangles[0][0] >> INDEX_SHIFT;
        assert!(triangles.as_flattened().iter().all(|index| index >> INDEX_SHIFT == number), "{triangles:?}");
        let own = triangles.iter().map(|triangle| triangle.map(|index| index % (1 << INDEX_SHIFT)));
        (number, Geometry::Triangles(own.collect()))
    };
    triangles.chunk_by(|a, b| a[0] >> INDEX_SHIFT == b[0] >> INDEX_SHIFT).map(entry).collect()
}
