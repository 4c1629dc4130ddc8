// The late phase's one test: a deferred instance against this frame's pyramid.

#include "cull.wgsl"

@group(0) @binding(auto) var<uniform> late_view: array<Projection, 1>;

fn is_box_visible(slot: u32, info: u32) -> bool {
    let camera = late_view[constants.view];
    let instance = load_instance(slot, info);
    let area = footprint(to_clip(instance, camera), camera, instance.bounds.overhang);
    return !area.bounded || !is_hidden(area, camera);
}
