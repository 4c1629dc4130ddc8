//! Which context a scene and its views are on.

use super::{
    context::Shared,
    engine::{Engine, ViewEntry},
    scene_entry::SceneEntry,
};
use crate::{
    chain::{Settings, ViewState},
    error::Result,
    ids::Table,
    limits::MAX_HANDLES,
    scene::Mailbox,
};
use std::sync::Arc;

#[derive(Clone, Copy)]
struct RegisteredView {
    /// In the engine.
    id: u64,
    /// The size of viewport that its pyramid has room for at first.
    room: [u32; 2],
    /// Its index in the last call that named it.
    index: usize,
}

/// A scene and its views share one, and hold its lock for as long as they use the engine.
pub(super) struct Registration {
    pub engine: Shared,
    /// In the engine. Zero once the scene has been destroyed.
    pub scene: u64,
    /// By the keys that the views hold, which stay as they are when the scene moves.
    views: Table<RegisteredView>,
    /// The ids in the engine of the views of a call.
    pub call: Vec<u64>,
}

impl Registration {
    pub fn new(engine: &Shared, mailbox: &Arc<Mailbox>) -> Result<(Self, Settings)> {
        engine.with(|inner| {
            let registration = Self {
                engine: engine.clone(),
                scene: add_scene(inner, mailbox)?,
                views: Table::new("view"),
                call: Vec::new(),
            };
            Ok((registration, inner.settings))
        })
    }

    pub fn add_view(&mut self, room: [u32; 2]) -> Result<u64> {
        self.views.next_index(MAX_HANDLES)?;
        let id = self.engine.with(|engine| add_view(engine, self.scene, room))?;
        Ok(self.views.insert(RegisteredView { id, room, index: 0 }))
    }

    /// Adds a view to `call`, unless it is there. It then returns where.
    pub fn add_to_call(&mut self, key: u64) -> Result<Option<usize>> {
        let view = self.views.get_mut(key)?;
        if self.call.get(view.index) == Some(&view.id) {
            return Ok(Some(view.index));
        }
        view.index = self.call.len();
        crate::heap::push(&mut self.call, view.id).map(|()| None)
    }

    pub fn remove_view(&mut self, key: u64) {
        if let Ok(view) = self.views.remove(key) {
            self.engine.if_alive(|engine| engine.remove_view(view.id));
        }
    }

    pub fn remove_scene(&mut self) {
        self.engine.if_alive(|engine| engine.remove_scene(std::mem::take(&mut self.scene)));
    }

    /// Moves to another engine if that has room and `resend` succeeds, and otherwise stays.
    pub fn move_to(
        &mut self,
        to: &Shared,
        mailbox: &Arc<Mailbox>,
        resend: impl FnOnce(&Settings) -> Result<()>,
    ) -> Result<()> {
        let (mut scene, mut views) = (0, Vec::new());
        let arrived = to.with(|engine| {
            scene = add_scene(engine, mailbox)?;
            for (_, view) in self.views.iter() {
                views.try_reserve(1)?;
                views.push(add_view(engine, scene, view.room)?);
            }
            Ok(engine.settings)
        });
        let moved = arrived.and_then(|settings| resend(&settings));
        let mut left = to.clone();
        if moved.is_ok() {
            std::mem::swap(&mut self.engine, &mut left);
            std::mem::swap(&mut self.scene, &mut scene);
            self.views.values_mut().zip(&mut views).for_each(|(view, id)| std::mem::swap(&mut view.id, id));
        }
        left.if_alive(|engine| {
            engine.remove_scene(scene);
            views.into_iter().for_each(|view| engine.remove_view(view));
        });
        moved
    }
}

fn add_scene(engine: &mut Engine, mailbox: &Arc<Mailbox>) -> Result<u64> {
    engine.scenes.next_index(MAX_HANDLES)?;
    Ok(engine.scenes.insert(SceneEntry::boxed(mailbox.clone())))
}

fn add_view(engine: &mut Engine, scene: u64, room: [u32; 2]) -> Result<u64> {
    engine.views.next_index(MAX_HANDLES)?;
    Ok(engine.views.insert(Box::new(ViewEntry { scene, state: ViewState::new(room), ..ViewEntry::default() })))
}
