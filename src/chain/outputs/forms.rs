//! The list of forms. A new one needs a line here and a file with its [`Spec`].

use super::{
    back_to_front, batches, compact_batches, compact_instances, meshlet_commands, meshlet_indices, meshlet_list,
    spec::{Source, Spec},
    visibility, visible_list,
};

macro_rules! forms {
    ($($(#[$attribute:meta])* $form:ident => $file:ident,)*) => {
        /// How the draws are written. Except in the meshlet list, a command is five words: an indexed indirect draw.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Form {
            $($(#[$attribute])* $form,)*
        }

        impl Form {
            pub(crate) fn spec(self) -> &'static Spec {
                match self {
                    $(Self::$form => &$file::SPEC,)*
                }
            }
        }
    };
}

forms! {
    /// A command for every batch, always in the same place.
    #[default]
    Batches => batches,
    /// A command for every batch with something to draw, packed at the start of its range.
    CompactBatches => compact_batches,
    /// A command for every part of every visible instance, packed at the start of its range.
    CompactInstances => compact_instances,
    /// An entry for every visible meshlet, and eight words for each range: a non-indexed draw with an instance an
    /// entry, three counts of mesh tasks, and the first entry.
    MeshletList => meshlet_list,
    /// The same entries, and a command for each, packed at the start of its range. It needs `counts`. Each range has
    /// room of its own, which [`Scene::layout`](crate::Scene::layout) describes.
    MeshletCommands => meshlet_commands,
    /// The same entries, their triangles in `indices`, and a command for each range. An index is an entry's number
    /// times 2^11, plus a vertex of that meshlet, or a corner's number if the meshlet was imported without triangles.
    MeshletIndices => meshlet_indices,
    /// Like [`Form::CompactInstances`], for the groups that are drawn back to front, which no other form has. The late
    /// stage writes it, for both phases, farthest first in each range.
    BackToFront => back_to_front,
    /// No draws: `instances` gets a bit for each slot, set if the instance is kept.
    Visibility => visibility,
    /// No draws: `instances` gets a word for each instance that is kept, with no gaps, by phase and then by slot.
    /// `commands` gets four words: the workgroups of a dispatch over those in three dimensions, and their count.
    VisibleList => visible_list,
}

impl Form {
    /// It draws the parts that have meshlets, and no others.
    pub fn is_meshlets(self) -> bool {
        self.spec().source == Source::Meshlets
    }
}
