//! The streamed meshes of a scene: their pages come and go, and their rows follow.

use super::{
    lists::Page,
    paging::{Content, LodContent, NewStream, Paging},
    residency::{Residency, State},
};
use crate::{
    error::{Result, ensure, error},
    gpu::LodPageRow,
    heap,
    ids::MeshId,
    limits::MAX_PAGES,
    meshlet::{RowsMut, Workload},
    scene::{
        mesh::{Level, Mesh},
        meshlet_pool::{Held, MeshletPool},
        ranges::Ranges,
    },
};
use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Range,
    sync::Arc,
};

/// What the library holds of a page that is resident.
#[derive(Debug, Default)]
enum Holding {
    #[default]
    Nothing,
    Meshlets {
        rows: Range<u32>,
        leaves: Vec<u32>,
    },
    Lod(Box<(LodContent, Option<Held>)>),
}

#[derive(Debug, Default)]
pub(super) struct Record {
    holding: Holding,
    pub user_value: u64,
    /// The last frame in which a view is known to have needed it.
    pub needed_in: u64,
    /// Zero but while a list is being made.
    pub priority: f32,
}

#[derive(Debug)]
pub(super) struct Stream {
    pub mesh: MeshId,
    /// The first version of the scene that has it. In earlier ones, its numbers may be those of another mesh's pages.
    pub created_in: u64,
    pub paging: Arc<Paging>,
    pub residency: Residency,
    pub records: Vec<Record>,
    table: Range<u32>,
    /// No other stream of the scene has had it.
    pub serial: u64,
}

/// A page whose memory the host must keep while a frame that saw an earlier version is unfinished.
#[derive(Clone, Copy, Debug)]
pub(super) struct Departure {
    pub version: u64,
    pub stream: u32,
    pub serial: u64,
    pub page: Page,
}

/// The kernels number the pages of all meshes together. A stream goes by the first of its numbers.
#[derive(Debug, Default)]
pub(in crate::scene) struct Streams {
    pub(super) all: BTreeMap<u32, Stream>,
    numbers: Ranges,
    /// Each page that can be evicted, after its stream.
    pub(super) resident: BTreeSet<(u32, u32)>,
    /// It has room for every resident page too, so that a mesh can go when there is no memory.
    pub(super) departures: VecDeque<Departure>,
    serial: u64,
}

impl Streams {
    /// One past the highest number in use.
    pub fn end(&self) -> u32 {
        self.numbers.end()
    }

    /// Whether some page can be released only once that version has been made.
    pub fn awaits(&self, version: u64) -> bool {
        self.departures.back().is_some_and(|it| it.version >= version)
    }

    /// Returns the stream, and the first row of its table. It changes nothing if it fails.
    pub fn insert(&mut self, new: NewStream, version: u64, pool: &mut MeshletPool, limit: u32) -> Result<(u32, u32)> {
        let NewStream { paging, residency, table } = new;
        let (count, first) = (residency.len(), self.numbers.find_room(residency.len()));
        ensure!(
            first + count <= MAX_PAGES,
            Limit,
            "the mesh has {count} pages and {first} are in use; a scene holds {MAX_PAGES}"
        );
        let records = heap::collect((0..count).map(|_| Record::default()))?;
        let table = pool.hold_chunks(table, limit)?;
        self.numbers.take(first..first + count);
        let (start, rows) = (table.start, &mut pool.rows_from(table.start));
        for page in 1..count {
            match &*paging {
                Paging::Meshlets(pages) => pages.set_number(page, first + page, rows),
                Paging::Lods(_) => bytemuck::cast_mut::<_, LodPageRow>(rows.row(page - 1)).page = first + page,
            }
        }
        self.serial += 1;
        let (mesh, serial) = (MeshId::default(), self.serial);
        self.all.insert(first, Stream { mesh, created_in: version, paging, residency, records, table, serial });
        Ok((first, start))
    }

    pub fn set_mesh(&mut self, stream: Option<u32>, mesh: MeshId) {
        stream.and_then(|it| self.all.get_mut(&it)).into_iter().for_each(|stream| stream.mesh = mesh);
    }

    /// `version` is the first that will lack it.
    pub fn remove(&mut self, first: Option<u32>, version: u64, pool: &mut MeshletPool) {
        let Some((first, mut stream)) = first.and_then(|first| self.all.remove_entry(&first)) else { return };
        self.numbers.release(first..first + stream.residency.len());
        for page in (0..stream.residency.len()).filter(|&page| self.resident.remove(&(first, page))) {
            self.departures.push_back(stream.depart((first, page), version, pool));
        }
        pool.release_alone(stream.table);
    }

    /// The stream of a mesh, and our number for one of its pages.
    fn find(&self, mesh: &Mesh, page: u32) -> Result<(u32, &Stream, u32)> {
        let found = mesh.stream.and_then(|first| self.all.get_key_value(&first));
        let (&first, stream) = found.ok_or_else(|| error!(InvalidArgument, "mesh has no pages that are streamed"))?;
        let count = match *stream.paging {
            Paging::Meshlets(_) => stream.residency.len(),
            Paging::Lods(_) => mesh.first_lod + mesh.levels.len() as u32,
        };
        ensure!(page < count, InvalidArgument, "page is {page}; the mesh has {count}");
        let ours = stream.paging.renumber(page);
        ensure!(
            stream.residency.state(ours) != State::Fixed,
            InvalidState,
            "page {page} has the coarsest detail, which is resident for as long as the mesh is there"
        );
        Ok((first, stream, ours))
    }

    /// Checks that a page can be loaded, and gives what its content is checked against.
    pub fn paging_for(&self, mesh: &Mesh, page: u32) -> Result<&Arc<Paging>> {
        let (_, stream, ours) = self.find(mesh, page)?;
        let state = stream.residency.state(ours);
        ensure!(
            state != State::Leaving,
            InvalidState,
            "page {page} was evicted, and frames in flight may still draw it; wait until it is listed as released"
        );
        ensure!(state == State::Absent, InvalidState, "page {page} is resident already; to move it, evict it first");
        Ok(&stream.paging)
    }

    /// Follows `paging_for`. Gives the kernels' numbers of the pages that are now drawn. A failure changes nothing.
    pub fn load(
        &mut self,
        (mesh, page): (&mut Arc<Mesh>, u32),
        (content, user_value): (Content, u64),
        pool: &mut MeshletPool,
        limit: u32,
    ) -> Result<Vec<u32>> {
        self.departures.try_reserve(self.resident.len() + 1)?;
        let (first, stream, page) = self.find(mesh, page)?;
        let mut drawn = stream.residency.drawn_with(page)?;
        let holding = match content {
            Content::Meshlets(content) => {
                let rows = pool.take_alone(content.count(), limit)?;
                let (words, leaves) = content.place(stream.table.start.wrapping_sub(rows.start));
                pool.write_alone(rows.start, words);
                Holding::Meshlets { rows, leaves }
            }
            Content::Lod(mut content, rows) => {
                let (held, _) = pool.replace(None, rows.as_ref(), limit)?;
                content.level.tree.root += held.map_or(0, |held| held.start);
                let lods = drawn.iter().map(|&it| stream.records[it as usize].holding.lod().unwrap_or(&content));
                if !drawn.is_empty() {
                    *mesh = Arc::new(with_finer(mesh, lods).inspect_err(|_| drop(pool.release(held)))?);
                }
                Holding::Lod(Box::new((content, held)))
            }
        };
        self.resident.insert((first, page));
        let stream = self.all.get_mut(&first).expect("it has just been found");
        let record = &mut stream.records[page as usize];
        (record.holding, record.user_value) = (holding, user_value);
        stream.residency.set(page, State::Waiting);
        drawn.iter().for_each(|&page| stream.set_state(page, State::Drawn, pool));
        drawn.iter_mut().for_each(|page| *page += first);
        Ok(drawn)
    }

    /// `version` is the first that will lack it. Gives its number if it was drawn, and changes nothing if it fails.
    pub fn evict(
        &mut self,
        (mesh, page): (&mut Arc<Mesh>, u32),
        version: u64,
        pool: &mut MeshletPool,
    ) -> Result<Option<u32>> {
        let (first, stream, ours) = self.find(mesh, page)?;
        let state = stream.residency.state(ours);
        ensure!(matches!(state, State::Drawn | State::Waiting), InvalidState, "page {page} is not resident");
        if let Some(other) = stream.residency.dependent(ours).map(|it| stream.paging.renumber(it)) {
            return Err(error!(InvalidState, "page {page} is needed by the finer page {other}; evict that first"));
        }
        if let (State::Drawn, Paging::Lods(_)) = (state, &*stream.paging) {
            *mesh = Arc::new(without_finest(mesh)?);
        }
        self.resident.remove(&(first, ours));
        let stream = self.all.get_mut(&first).expect("it has just been found");
        stream.set_state(ours, State::Leaving, pool);
        self.departures.push_back(stream.depart((first, ours), version, pool));
        Ok((state == State::Drawn).then_some(first + ours))
    }
}

impl Stream {
    fn set_state(&mut self, page: u32, state: State, pool: &mut MeshletPool) {
        let was_drawn = self.residency.state(page) == State::Drawn;
        self.residency.set(page, state);
        let (Paging::Meshlets(pages), rows) = (&*self.paging, &mut pool.rows_from(self.table.start)) else { return };
        match &self.records[page as usize].holding {
            Holding::Meshlets { leaves, .. } if state == State::Drawn => pages.show(page, leaves, rows),
            _ if was_drawn => pages.hide(page, rows),
            _ => return,
        }
        // Only a page that has just become refined, or just stopped, has rows to change.
        let has_turned = |&&needed: &&u32| self.residency.undrawn_above(needed) == u32::from(was_drawn);
        for &needed in self.residency.needs(page).iter().filter(has_turned) {
            pages.set_refined(needed, !was_drawn, rows);
        }
    }

    /// Gives back what the library holds of a page.
    fn depart(&mut self, (stream, page): (u32, u32), version: u64, pool: &mut MeshletPool) -> Departure {
        let departure = Departure { version, stream, serial: self.serial, page: self.describe(page) };
        let record = &mut self.records[page as usize];
        record.user_value = 0;
        std::mem::take(&mut record.holding).release(pool);
        departure
    }
}

impl Holding {
    fn lod(&self) -> Option<&LodContent> {
        if let Self::Lod(held) = self { Some(&held.0) } else { None }
    }

    fn release(self, pool: &mut MeshletPool) {
        match self {
            Self::Nothing => {}
            Self::Meshlets { rows, .. } => pool.release_alone(rows),
            Self::Lod(held) => drop(pool.release(held.1)),
        }
    }
}

/// `lods` go from the coarsest to the finest.
fn with_finer<'a>(mesh: &Mesh, lods: impl DoubleEndedIterator<Item = &'a LodContent> + Clone) -> Result<Mesh> {
    let levels = Box::from_iter(lods.clone().rev().map(|lod| &lod.level).chain(&mesh.levels).cloned());
    let mut finer = with_levels(mesh, mesh.first_lod + mesh.levels.len() as u32 - levels.len() as u32, levels)?;
    for LodContent { level, parts, workloads } in lods {
        finer.parts[level.parts.clone()].copy_from_slice(parts);
        finer.workloads[level.parts.start..][..workloads.len()].copy_from_slice(workloads);
    }
    Ok(finer)
}

fn without_finest(mesh: &Mesh) -> Result<Mesh> {
    let mut coarser = with_levels(mesh, mesh.first_lod + 1, mesh.levels[1..].into())?;
    coarser.workloads[mesh.levels[0].parts.clone()].fill(Workload::default());
    Ok(coarser)
}

fn with_levels(mesh: &Mesh, first_lod: u32, levels: Box<[Level]>) -> Result<Mesh> {
    let workloads = (0..mesh.parts.len()).map(|part| mesh.workloads.get(part).copied().unwrap_or_default());
    let (parts, workloads) = (heap::collect(mesh.parts.iter().copied())?.into(), heap::collect(workloads)?.into());
    Ok(Mesh { parts, workloads, levels, first_lod, ..*mesh })
}
