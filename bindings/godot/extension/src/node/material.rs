//! What Godot's stock materials do that culling must know of.

use crate::updates::Shape;
use cullis::InstanceFlags;
use godot::{
    classes::{
        BaseMaterial3D, Material,
        base_material_3d::{BillboardMode, DepthTest, Flags},
    },
    prelude::*,
};

/// These put vertices where no bounds can follow.
const UNBOUNDED: [Flags; 5] = [
    Flags::FIXED_SIZE,
    Flags::USE_POINT_SIZE,
    Flags::USE_Z_CLIP_SCALE,
    Flags::USE_FOV_OVERRIDE,
    Flags::PARTICLE_TRAILS_MODE,
];

/// Loosens the shape for the material and its further passes.
pub fn allow_for(material: Option<Gd<Material>>, shape: &mut Shape) {
    for pass in std::iter::successors(material, |pass| pass.get_next_pass()) {
        let Ok(stock) = pass.try_cast::<BaseMaterial3D>() else { continue };
        if stock.is_grow_enabled() {
            shape.margin = shape.margin.max(stock.get_grow().abs());
        }
        if stock.get_flag(Flags::DISABLE_DEPTH_TEST) || stock.get_depth_test() != DepthTest::DEFAULT {
            shape.flags |= InstanceFlags::NO_OCCLUSION;
        }
        if stock.get_billboard_mode() != BillboardMode::DISABLED || UNBOUNDED.iter().any(|&flag| stock.get_flag(flag)) {
            shape.flags |= InstanceFlags::NEVER_CULL;
        }
    }
}
