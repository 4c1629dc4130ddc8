// The late phase's one test: a deferred instance against this frame's pyramid.

#include "cull.wgsl"

@group(0) @binding(auto) var<uniform> late_view: Projection;

fn is_visible_now(slot: u32, info: u32) -> bool {
    let instance = load_instance(slot, info);
    let area = footprint(to_clip(instance, late_view), late_view, instance.bounds.overhang);
    return !area.bounded || !is_hidden(area, late_view);
}
