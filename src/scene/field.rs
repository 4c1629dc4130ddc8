//! The arrays of a scene.

use crate::gpu::MeshRecord;

/// Each is dirtied and uploaded apart from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Transform,
    /// Bin and flags, then layers.
    Info,
    UserValue,
    LowTranslation,
    OwnBounds,
    Distances,
    DistanceOrigin,
    VertexOffset,
    /// It has no values. A change says that the instance is new or has teleported, and so has no motion.
    Motion,
    /// By mesh, where those above are by slot.
    Mesh,
    /// By slot, its place in the cells; and by place, its slot.
    Places,
    Members,
    /// Likewise for the cells in the blocks.
    CellPlaces,
    CellMembers,
}

impl Field {
    pub const ALL: [Self; 14] = [
        Self::Transform,
        Self::Info,
        Self::UserValue,
        Self::LowTranslation,
        Self::OwnBounds,
        Self::Distances,
        Self::DistanceOrigin,
        Self::VertexOffset,
        Self::Motion,
        Self::Mesh,
        Self::Places,
        Self::Members,
        Self::CellPlaces,
        Self::CellMembers,
    ];
    /// These take no memory until they are first set. Zero is their default.
    pub const OPTIONAL: [Self; 6] = *Self::ALL.split_at(Self::UserValue as usize).1.first_chunk().unwrap();

    /// Words an element.
    pub const fn width(self) -> usize {
        match self {
            Self::Motion => 0,
            Self::UserValue | Self::VertexOffset => 1,
            Self::Places | Self::Members | Self::CellPlaces | Self::CellMembers => 1,
            Self::Info | Self::Distances => 2,
            Self::LowTranslation => 3,
            Self::DistanceOrigin => 6,
            Self::OwnBounds => 7,
            Self::Mesh => size_of::<MeshRecord>() / 4,
            Self::Transform => 12,
        }
    }
}

/// Which of [`Field::OPTIONAL`] are in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options(pub [bool; Field::OPTIONAL.len()]);

impl Options {
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] || other.0[at]))
    }

    /// What a slot takes in the buffer that they share with [`Field::Info`].
    pub fn bytes_per_slot(self) -> u64 {
        let used = Field::OPTIONAL.into_iter().zip(self.0).filter(|it| it.1);
        4 * (Field::Info.width() + used.map(|(field, _)| field.width()).sum::<usize>()) as u64
    }
}
