//! The order in which instances share cells: by kind and size, and then along a Morton curve.
//!
//! Each size has a grid of its own, about as fine as its instances are large. So no bounds of the world are needed, and
//! a mountain does not swell the cell of the pebbles at its foot.

use crate::{
    gpu::{MeshRecord, SLOT_BIN, SLOT_NO_FRUSTUM, SLOT_NO_OCCLUSION, SLOT_OWN_BOUNDS, SLOT_SOURCED},
    scene::{instances::Instances, meshes::Meshes},
};
use glam::{Vec3, Vec3A, Vec4};

/// A class, then 30 bits of each axis interleaved, then the item. The item makes every key differ from the rest.
pub(super) type Key = u128;

const ITEM_BITS: u32 = 30;
const CLASS_SHIFT: u32 = 120;
/// In a class: occlusion may not hide the instance with its cell.
const APART: u32 = 64;
const EVERYWHERE: u32 = 127;
/// In place of a size: only the GPU knows where the instance is, so it goes with the slots next to its own.
const BY_SLOT: u32 = 1;
/// The grid's coordinates start here. Its alternating bits keep the planes through the origin, along which scenes
/// tend to lie, away from the curve's long jumps.
const ORIGIN: i32 = 0x1555_5555;

/// Ten bits, moved three apart.
static SPREAD: [u32; 1024] = {
    let (mut table, mut index) = ([0; 1024], 1);
    while index < 1024 {
        table[index] = table[index / 2] << 3 | index as u32 & 1;
        index += 1;
    }
    table
};

pub(super) fn item_of(key: Key) -> u32 {
    key as u32 & ((1 << ITEM_BITS) - 1)
}

pub(super) fn with_item(key: Key, item: u32) -> Key {
    key >> ITEM_BITS << ITEM_BITS | Key::from(item)
}

/// A key after all the others, for an item that has to wait somewhere.
pub(super) fn waiting(item: u32) -> Key {
    with_item(Key::MAX << CLASS_SHIFT, item)
}

#[inline]
pub(super) fn of_instance(instances: &Instances, meshes: &Meshes, slot: u32) -> Key {
    let info = instances.infos.get(slot)[0];
    let MeshRecord { mut center, mut radius, overhang, .. } = bytemuck::cast(meshes.records.get((info & SLOT_BIN) / 2));
    if info & SLOT_OWN_BOUNDS != 0 {
        let [x, y, z, .., own]: [f32; 7] = bytemuck::cast(instances.own_bounds.get(slot));
        (center, radius) = ([x, y, z], own);
    }
    let [x, y, z]: [Vec4; 3] = bytemuck::cast(instances.transforms.get(slot));
    let center = Vec3::from(center).extend(1.0);
    let squares = Vec3A::from_vec4(x * x + y * y + z * z);
    let kind = match info {
        _ if info & SLOT_NO_FRUSTUM != 0 => EVERYWHERE,
        _ if info & SLOT_NO_OCCLUSION != 0 || overhang != 0.0 => APART,
        _ => 0,
    };
    if info & SLOT_SOURCED != 0 {
        return Key::from(kind | BY_SLOT) << CLASS_SHIFT | Key::from(slot) << ITEM_BITS | Key::from(slot);
    }
    of_sphere(Vec3A::new(x.dot(center), y.dot(center), z.dot(center)), radius * squares.max_element().sqrt(), kind)
        | Key::from(slot)
}

/// Sizes go by factors of 16, with radii from 1/4 to 4 in one. Far from the origin a small thing counts as larger, but
/// only once floats are coarser than its grid.
#[inline]
fn of_sphere(center: Vec3A, radius: f32, kind: u32) -> Key {
    let exponent = |value: f32| value.to_bits() >> 23 & 0xff;
    let size = ((exponent(radius) + 3).max(exponent(center.abs().max_element()).saturating_sub(24)) / 4).clamp(2, 62);
    let squares = center * f32::from_bits((254 - 4 * size) << 23);
    let interleave = |shift: u32| {
        let spread = |at: f32| SPREAD[((at as i32).wrapping_add(ORIGIN) >> shift) as usize % 1024];
        Key::from(spread(squares.x) | spread(squares.y) << 1 | spread(squares.z) << 2) << (3 * shift + ITEM_BITS)
    };
    Key::from(kind | size) << CLASS_SHIFT | interleave(0) | interleave(10) | interleave(20)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_share_more_bits_than_strangers_at_any_scale() {
        for scale in [1e-9, 1e-3, 1.0, 1e4, 1e11] {
            let key = |x: f32, radius: f32| of_sphere(Vec3A::new(x, 0.0, -7.0) * scale, radius * scale, 0);
            let apart = |a: Key, b: Key| (a ^ b).checked_ilog2();
            assert!(apart(key(1000.0, 1.0), key(1010.0, 1.0)) < apart(key(1000.0, 1.0), key(90_000.0, 1.0)));
            assert!(apart(key(1000.0, 1.0), key(90_000.0, 1.0)) < apart(key(1000.0, 1.0), key(1000.0, 300.0)));
        }
    }
}
