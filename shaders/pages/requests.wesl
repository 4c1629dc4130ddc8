// Notes that a page is needed, and queues the spans that lead to pages.

import package::common::bindings::{cameras, first_record, load_scratch, scratch, store_scratch, view};
import package::common::camera::camera_count;
import package::common::maths::bounded_length;
import package::common::scene::offset_from;
import package::meshlets::cones::ScaledInstance;
import package::meshlets::visits::{Visit, pack_visit};
import super::layouts::{REQUESTS_COUNT, REQUESTS_PRIORITIES, REQUESTS_VISITS, WORDS_PER_PAGE_VISIT};

// A sphere counts as at least this share of its radius away, so that the pages around the eye still have an order.
const LEAST_DISTANCE: f32 = 0.0625;

fn listed_address(index: u32) -> u32 {
    return REQUESTS_PRIORITIES + view().page_count + index;
}

fn visit_address(level: u32, index: u32) -> u32 {
    return listed_address(view().page_room) + WORDS_PER_PAGE_VISIT * ((level & 1u) * view().page_visit_room + index);
}

// What finds no room is dropped. The counter shows that, and later frames get more.
fn queue_visit(level: u32, visit: Visit) {
    let index = atomicAdd(&scratch.at[REQUESTS_VISITS + level], 1u);
    if index < view().page_visit_room {
        let row = pack_visit(visit);
        store_scratch(visit_address(level, index), row.x);
        store_scratch(visit_address(level, index) + 1u, row.y);
    }
}

// The priority of one unit of error in the mesh, at the nearest point of a sphere. It is that of the nearest camera.
fn priority_per_error(scaled: ScaledInstance, sphere: vec4<f32>) -> f32 {
    var least = 3.0e38;
    for (var i = 0u; i < camera_count(); i++) {
        let camera = &cameras[first_record() + i];
        let detail = camera.detail;
        let offset = offset_from(scaled.instance, detail.eye.high, detail.eye.low, camera.projection.lowest);
        let radius = sphere.w * scaled.scale;
        let distance = bounded_length(offset + scaled.instance.linear * sphere.xyz) - radius;
        let units = select(1.0, max(distance, LEAST_DISTANCE * radius), detail.eye.is_point != 0.0);
        least = min(least, detail.unit_error * units);
    }
    return scaled.scale / max(least, 1.0e-20);
}

// Positive floats are in the order of their bits. Most instances ask for what another has, and so only read.
fn request(page: u32, priority: f32) {
    let bits = bitcast<u32>(clamp(priority, 1.0e-20, 1.0e20));
    if load_scratch(REQUESTS_PRIORITIES + page) < bits {
        if atomicMax(&scratch.at[REQUESTS_PRIORITIES + page], bits) == 0u {
            let index = atomicAdd(&scratch.at[REQUESTS_COUNT], 1u);
            if index < view().page_room {
                store_scratch(listed_address(index), page);
            }
        }
    }
}
