// The late phase's test with the sphere first, which spares most hidden instances the read of their transform.

#include "late.wgsl"

@group(0) @binding(auto) var<storage, read> spheres: Vectors;

// The instance's bin, or NONE if it is hidden.
fn bin_if_visible(slot: u32) -> u32 {
    let camera = late_view[constants.view];
    let sphere = spheres.at[slot];
    if fit_of(sphere) != FIT_NONE {
        let around = sphere_footprint(sphere, center_in_clip(sphere, camera), camera);
        if around.bounded && is_hidden(around, camera) {
            return NONE;
        }
    }
    let info = attributes.at[slot * 2u];
    return select(NONE, info & SLOT_BIN, is_box_visible(slot, info));
}
