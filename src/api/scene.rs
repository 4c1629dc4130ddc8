//! A scene's handle.

use super::{Context, engine::Engine, registration::Registration};
use crate::{
    backend::Commands,
    chain::{Output, OutputLayout, capacity},
    error::{Result, error},
    ids::{GroupMapId, InstanceId, MeshId},
    plan::{BufferId, BufferRange},
    scene::{Commit, Draft, Field, GroupFlags, InstanceData, MeshDesc, Selection},
};
use parking_lot::Mutex;
use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

/// Meshes and their instances.
///
/// Any thread may edit it at any time. Each call takes effect whole, at the next [`Scene::commit`].
pub struct Scene {
    pub(super) registration: Arc<Mutex<Registration>>,
    /// So that a mesh which is too large is refused before the work, and without a lock.
    max_meshlet_rows: AtomicU32,
    pub(super) draft: Arc<Mutex<Box<Draft>>>,
    newest: Arc<Mutex<Commit>>,
}

impl Scene {
    /// An empty scene.
    pub fn new(context: &Context) -> Result<Self> {
        let newest = Arc::default();
        let (registration, settings) = Registration::new(&context.engine, &newest)?;
        let most = capacity(&settings.device);
        Ok(Self {
            registration: Arc::new(Mutex::new(registration)),
            max_meshlet_rows: most.meshlet_rows.into(),
            draft: Arc::new(Mutex::new(Draft::boxed(most, settings.cell_threshold))),
            newest,
        })
    }

    /// Moves the scene and its views to another context, as after a lost device. The old one may have been dropped.
    ///
    /// It commits the edits so far, and the next upload sends the whole scene. Ids and slots stay as they are. The
    /// views lose their history and their statistics.
    pub fn attach(&self, context: &Context) -> Result<()> {
        self.registration.lock().move_to(&context.engine, &self.newest, |settings| {
            let (mut draft, most) = (self.draft.lock(), capacity(&settings.device));
            let mut whole = Commit::default();
            whole.absorb(draft.commit_whole(most, settings.cell_threshold)?)?;
            *self.newest.lock() = whole;
            self.max_meshlet_rows.store(most.meshlet_rows, Relaxed);
            Ok(())
        })
    }

    fn with_engine<T>(&self, call: impl FnOnce(&mut Engine, u64) -> Result<T>) -> Result<T> {
        let registration = self.registration.lock();
        registration.engine.with(|engine| call(engine, registration.scene))
    }

    /// Makes room on the CPU now, and on the GPU at the upload after the next commit.
    pub fn reserve(&self, instances: u32, meshes: u32) -> Result<()> {
        self.draft.lock().reserve(instances, meshes)
    }

    /// Adds a mesh. Other edits do not wait while its meshlets are checked and sorted.
    pub fn create_mesh(&self, desc: &MeshDesc<'_>) -> Result<MeshId> {
        let new = desc.prepare(self.max_meshlet_rows.load(Relaxed))?;
        self.draft.lock().create_mesh(new)
    }

    /// Changes a mesh, for all its instances.
    pub fn replace_mesh(&self, mesh: MeshId, desc: &MeshDesc<'_>) -> Result<()> {
        let new = desc.prepare(self.max_meshlet_rows.load(Relaxed))?;
        self.draft.lock().replace_mesh(mesh, new)
    }

    /// Removes a mesh that no instance uses.
    pub fn destroy_mesh(&self, mesh: MeshId) -> Result<()> {
        self.draft.lock().destroy_mesh(mesh)
    }

    /// Sets a group's flags. It has none at first.
    pub fn set_group(&self, group: u32, flags: GroupFlags) -> Result<()> {
        self.draft.lock().set_group(group, flags)
    }

    /// Gives a draw range at least so many commands in [`Form::MeshletCommands`](crate::Form::MeshletCommands), or all
    /// that it can fill. `group` is that after the output's group map. It has none set aside at first.
    pub fn reserve_commands(&self, group: u32, mirrored: bool, commands: u32) -> Result<()> {
        self.draft.lock().reserve_commands(group, mirrored, commands)
    }

    /// Adds a map under which an output draws group `g` as `groups[g]`, or not at all if that is
    /// [`SKIP_GROUP`](crate::SKIP_GROUP). Groups past its end keep their numbers.
    pub fn create_group_map(&self, groups: &[u32]) -> Result<GroupMapId> {
        self.draft.lock().create_group_map(groups)
    }

    /// Removes a group map.
    pub fn destroy_group_map(&self, map: GroupMapId) -> Result<()> {
        self.draft.lock().destroy_group_map(map)
    }

    /// Adds `count` instances in consecutive slots, and returns the first. [`InstanceId::nth`] gives the others.
    pub fn create_instances(&self, count: u32, data: &InstanceData<'_>) -> Result<InstanceId> {
        self.draft.lock().create_instances(count, data)
    }

    /// Sets what `data` gives. Where a list names an instance twice, its last values hold.
    pub fn patch_instances<'a>(&self, which: impl Into<Selection<'a>>, data: &InstanceData<'_>) -> Result<()> {
        self.draft.lock().patch_instances(&which.into(), data)
    }

    /// Removes instances. Their slots can be used again at once, and no other instance moves.
    pub fn destroy_instances<'a>(&self, which: impl Into<Selection<'a>>) -> Result<()> {
        self.draft.lock().destroy_instances(&which.into())
    }

    /// Makes the edits so far take effect together, in the first frame that has not yet used the scene.
    ///
    /// After a commit or a stage has run out of memory, it gives up the room of what has been destroyed.
    pub fn commit(&self) -> Result<()> {
        let mut draft = self.draft.lock();
        if std::mem::take(&mut self.newest.lock().stage_was_short) {
            draft.note_short_stage();
        }
        draft.commit(|commit| self.newest.lock().absorb(commit))
    }

    /// Where an output's draws go: in the open frame, or with no frame open, as of the newest commit.
    ///
    /// Its buffers do not matter, but in the meshlet forms the ranges depend on the sizes that it lends. Those of
    /// [`Form::MeshletCommands`](crate::Form::MeshletCommands) also follow what recent frames needed, for a host that
    /// asks in every open frame and has no stable order. They do not change within a frame.
    pub fn layout(&self, output: &Output) -> Result<OutputLayout> {
        self.with_engine(|engine, id| {
            if engine.frames.is_open() {
                let frame = engine.frames.newest;
                engine.with_commit(id, |engine| {
                    let scene = engine.scenes.get_mut(id)?;
                    OutputLayout::new(&scene.seen.summary, output, scene.shares.get_mut(), Some(frame))
                })
            } else {
                let shares = engine.scenes.get_mut(id)?.shares.get_mut();
                OutputLayout::new(&self.newest.lock().summary, output, shares, None)
            }
        })
    }

    /// Records the upload by itself. Otherwise the frame's first early stage does.
    pub fn upload<'a>(&self, commands: impl Into<Commands<'a>>) -> Result<()> {
        self.with_engine(|engine, id| engine.record(id, &[], commands.into(), |_| Ok(())))
    }

    /// The transforms on the GPU, for the host's shaders to read: three rows of four floats a slot.
    ///
    /// Ask once the open frame's upload is recorded. The buffer changes when the scene grows. A host that gives
    /// double translations must add [`Scene::low_translations`], or it draws elsewhere than the library culls.
    pub fn transforms(&self) -> Result<BufferRange> {
        self.column(Field::Transform)
    }

    /// What each double translation holds beyond its float: three floats a slot. Empty if none has been given.
    pub fn low_translations(&self) -> Result<BufferRange> {
        self.column(Field::LowTranslation)
    }

    fn column(&self, field: Field) -> Result<BufferRange> {
        self.with_engine(|engine, id| {
            let (frame, scene) = (engine.frames.open()?, engine.scenes.get(id)?);
            let buffers = scene.buffers.filter(|_| scene.uploaded_in == frame);
            let buffers =
                buffers.ok_or_else(|| error!(InvalidState, "the scene has not been uploaded in frame {frame}"))?;
            let range = buffers.column(field).and_then(|region| {
                let buffer = engine.backend.host_handle(BufferId::of(region)?);
                Some(BufferRange { buffer, offset: region.offset, size: region.size })
            });
            Ok(range.unwrap_or_default())
        })
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        self.registration.lock().remove_scene();
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Scene").finish_non_exhaustive()
    }
}
