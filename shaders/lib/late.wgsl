// The late phase's one test: a deferred instance against this frame's pyramid.

#include "cull.wgsl"

@group(0) @binding(auto) var<uniform> late_view: array<Projection, 1>;

fn is_visible_now(slot: u32, info: u32) -> bool {
    let camera = late_view[constants.view];
    let sphere = spheres.at[slot];
    if fit_of(sphere) != FIT_NONE {
        let around = sphere_footprint(sphere, center_in_clip(sphere, camera), camera);
        if around.bounded && is_hidden(around, camera) {
            return false;
        }
    }
    let instance = load_instance(slot, info);
    let area = footprint(to_clip(instance, camera), camera, instance.bounds.overhang);
    return !area.bounded || !is_hidden(area, camera);
}
