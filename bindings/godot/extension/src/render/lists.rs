//! Where a node's culls write, and the MultiMeshes that are filled from there.

use super::{
    drawable::Drawable,
    gather::{GatherKernel, NO_BATCH},
    gpu::Buffer,
    indirect::{self, Indirect},
    mirror::Mirror,
    store::Store,
};
use crate::{
    Result,
    updates::{Appearance, Extras, Level, NodeUpdate},
};
use cullis::{BufferRange, Output};
use godot::classes::rendering_server::ShadowCastingSetting as Cast;
use std::collections::{BTreeMap, HashMap};

/// What a list is for. One that the camera culled would lose shadows, so casters have their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListKind {
    Cameras,
    Shadows,
}

impl ListKind {
    /// How its MultiMeshes cast, unless the node has none for it.
    pub fn casting(self, appearance: &Appearance) -> Option<Cast> {
        match (self, appearance.shadows) {
            (Self::Cameras, Cast::SHADOWS_ONLY) | (Self::Shadows, Cast::OFF | Cast::DOUBLE_SIDED) => None,
            // Godot has no instance that is both two-sided and shadows-only.
            (Self::Cameras, Cast::DOUBLE_SIDED) => Some(Cast::DOUBLE_SIDED),
            (Self::Cameras, _) => Some(Cast::OFF),
            (Self::Shadows, _) => Some(Cast::SHADOWS_ONLY),
        }
    }
}

/// One level of one mesh.
#[derive(Default)]
struct MeshLevel {
    batches: [u32; 2],
    firsts: [u32; 2],
    capacity: u32,
    made_for: Option<(Level, u32, Extras)>,
    /// By kind.
    multimeshes: [Option<Indirect>; 2],
}

pub struct Lists {
    version: u64,
    commands: Buffer,
    list: Buffer,
    /// By mesh and level.
    mesh_levels: BTreeMap<(usize, usize), MeshLevel>,
}

impl Lists {
    pub fn new() -> Result<Self> {
        Ok(Self {
            version: 0,
            commands: Buffer::new(16, false)?,
            list: Buffer::new(16, false)?,
            mesh_levels: BTreeMap::new(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.mesh_levels.is_empty()
    }

    pub fn output(&self) -> Output {
        let whole = |buffer: &Buffer| BufferRange { buffer: buffer.rid().to_u64(), offset: 0, size: buffer.size };
        Output { commands: whole(&self.commands), instances: whole(&self.list), ..Output::default() }
    }

    pub fn update(&mut self, mirror: &Mirror, store: &Store, update: &NodeUpdate, has_motion: bool) -> Result<()> {
        self.lay_out(mirror)?;
        let mut needs_flush = false;
        for (&(mesh, level), mesh_level) in &mut self.mesh_levels {
            let (level, state) = (store.shapes[mesh].levels[level], store.mesh_states[mesh]);
            if mesh_level.made_for.replace((level, mesh_level.capacity, update.extras)) != mesh_level.made_for {
                mesh_level.multimeshes = [None, None];
            }
            for (kind, place) in [ListKind::Cameras, ListKind::Shadows].into_iter().zip(&mut mesh_level.multimeshes) {
                let Some(cast) = kind.casting(&update.appearance).filter(|_| level.surfaces != 0) else {
                    *place = None;
                    continue;
                };
                let is_new = place.is_none();
                let multimesh = match place {
                    Some(multimesh) => multimesh,
                    None => place.insert(Indirect::new(&level, mesh_level.capacity, update.extras)?),
                };
                if is_new || state.has_changed {
                    multimesh.drawable.set_bounds(state.bounds.unwrap_or_default());
                }
                multimesh.drawable.show(&update.appearance, cast);
                let is_moving = has_motion && state.has_moved && kind == ListKind::Cameras;
                multimesh.set_moving(is_moving);
                needs_flush |= is_moving;
            }
        }
        if needs_flush {
            indirect::flush();
        }
        Ok(())
    }

    fn lay_out(&mut self, mirror: &Mirror) -> Result<()> {
        let layout = mirror.scene.layout(&Output::default())?;
        if std::mem::replace(&mut self.version, layout.version()) == layout.version() {
            return Ok(());
        }
        let sizes = layout.sizes();
        for (buffer, size) in [(&mut self.commands, sizes.commands), (&mut self.list, sizes.instances)] {
            if buffer.size < size {
                *buffer = Buffer::new(size.next_multiple_of(16), false)?;
            }
        }
        let meshes: HashMap<_, _> = mirror.meshes.iter().map(|(id, _)| *id).zip(0..).collect();
        self.mesh_levels.values_mut().for_each(|mesh_level| mesh_level.capacity = 0);
        for (index, batch) in (0..).zip(layout.batches()).filter(|(_, batch)| batch.instance_capacity != 0) {
            let mesh_level = self.mesh_levels.entry((meshes[&batch.mesh], batch.lod as usize)).or_default();
            if mesh_level.capacity == 0 {
                (mesh_level.batches, mesh_level.firsts) = ([index, NO_BATCH], [batch.first_instance, 0]);
            } else {
                (mesh_level.batches[1], mesh_level.firsts[1]) = (index, batch.first_instance);
            }
            mesh_level.capacity += batch.instance_capacity;
        }
        self.mesh_levels.retain(|_, mesh_level| mesh_level.capacity != 0);
        Ok(())
    }

    /// Fills the MultiMeshes of one kind with what the newest cull kept.
    pub fn gather(&self, kind: ListKind, kernel: &mut GatherKernel, mirror: &Mirror) -> Result<()> {
        let sources = [self.commands.rid(), self.list.rid(), mirror.records.rid()];
        for mesh_level in self.mesh_levels.values() {
            if let Some(multimesh) = &mesh_level.multimeshes[kind as usize] {
                multimesh.fill(kernel, sources, mesh_level.batches, mesh_level.firsts)?;
            }
        }
        Ok(())
    }

    pub fn of(&self, kind: ListKind) -> impl Iterator<Item = &Indirect> {
        self.mesh_levels.values().filter_map(move |mesh_level| mesh_level.multimeshes[kind as usize].as_ref())
    }

    pub fn drawables(&mut self) -> impl Iterator<Item = &mut Drawable> {
        self.mesh_levels
            .values_mut()
            .flat_map(|mesh_level| &mut mesh_level.multimeshes)
            .flatten()
            .map(|it| &mut it.drawable)
    }
}
