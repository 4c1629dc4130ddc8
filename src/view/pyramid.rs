//! The size and layout of a pyramid. `shaders/common/occlusion.wesl` addresses it.

use crate::gpu::{PyramidShape, TEXEL_SHIFT, TILE_LEVEL};

const TILE: u32 = 1 << (TEXEL_SHIFT + TILE_LEVEL);
/// A tile's own levels, and its splits.
const TILE_WORDS: u32 = crate::gpu::TILE_WORDS + (1 << (2 * TILE_LEVEL));

/// The pixels that a viewport touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PixelRect {
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

impl PixelRect {
    pub fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    pub fn end(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.origin[axis] + self.size[axis])
    }

    /// The part inside an image that the origin is in.
    pub fn within(self, image: [u32; 2]) -> Self {
        Self { size: [0, 1].map(|axis| self.size[axis].min(image[axis] - self.origin[axis])), ..self }
    }

    pub fn texels(&self, level: u32) -> [u32; 2] {
        self.size.map(|pixels| pixels.div_ceil(1 << (TEXEL_SHIFT + level)))
    }

    /// The first level of at most 4 x 4 texels. The occlusion test reads that many, so it never goes higher.
    pub fn top_level(&self) -> u32 {
        let [across, down] = self.texels(0);
        across.max(down).div_ceil(4).next_power_of_two().ilog2()
    }
}

/// How large a viewport a pyramid has room for. Smaller ones use the same layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PyramidRoom {
    tiles: [u32; 2],
}

impl PyramidRoom {
    /// This room, or more if `size` needs it.
    pub fn holding(self, size: [u32; 2]) -> Self {
        Self { tiles: [0, 1].map(|axis| self.tiles[axis].max(size[axis].div_ceil(TILE))) }
    }

    fn tile_count(self) -> u32 {
        self.tiles[0] * self.tiles[1]
    }

    /// The words of one copy of the levels above a tile.
    pub fn upper_words(self) -> u32 {
        let top = PixelRect { origin: [0; 2], size: self.tiles.map(|tiles| tiles * TILE) }.top_level();
        top.saturating_sub(TILE_LEVEL) * self.tile_count()
    }

    pub fn words(self) -> u32 {
        TILE_WORDS * self.tile_count() + 2 * self.upper_words()
    }

    /// The shape with upper levels in `copy`, which is 0 or 1.
    pub fn shape(self, copy: u32) -> PyramidShape {
        let tiles = self.tile_count();
        PyramidShape {
            tiles_across: self.tiles[0],
            tiles,
            upper: TILE_WORDS * tiles + copy * self.upper_words(),
            padding: 0,
        }
    }
}
