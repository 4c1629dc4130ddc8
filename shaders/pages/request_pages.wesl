// One level of the trees, a thread a node. A page is needed if one of its nodes can be seen, and what stands in
// for it is too coarse. So the pages on the way to the cut are needed as well as those in it, and all are asked for at
// once.

import package::common::bindings::{constants, is_on, load_scratch, meshlets, view};
import package::common::layouts::{NARROW, SKIP_GROUPS};
import package::common::maths::stride;
import package::meshlets::cull_meshlets::is_group_skipped;
import package::meshlets::layouts::{LEADS_TO_PAGES, SPAN, SPAN_LENGTH};
import package::meshlets::tests::{is_accepted, load_scaled, test_cameras};
import package::meshlets::visits::{Visit, group_of, load_last_row, load_link, unpack_visit};
import super::layouts::REQUESTS_VISITS;
import super::requests::{priority_per_error, queue_visit, request, visit_address};

fn test_node(visit: Visit, index: u32) {
    let node = load_last_row(visit, index);
    if node.z == 0u {
        return;
    }
    let scaled = load_scaled(visit);
    let link = load_link(visit, index);
    if link.parent != 0u && is_accepted(scaled, visit.first + link.parent, 0.0) {
        return;
    }
    if test_cameras(scaled, visit, 1u << index).kept == 0u {
        return;
    }
    if node.z == LEADS_TO_PAGES {
        let child = Visit(visit.slot, visit.mirrored, visit.first + node.x, link.size & SPAN_LENGTH, 0u, 0u);
        queue_visit(constants.progress + 1u, child);
    } else if !is_on(SKIP_GROUPS) || !is_group_skipped(group_of(visit, index)) {
        let error = bitcast<f32>(meshlets.at[visit.first + link.parent + 1u].x);
        request(node.z - 1u, error * priority_per_error(scaled, bitcast<vec4<f32>>(meshlets.at[visit.first + index])));
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = min(load_scratch(REQUESTS_VISITS + constants.progress), view().page_visit_room);
    for (var i = threads.first; i < count * SPAN; i += threads.step) {
        let at = visit_address(constants.progress, i / SPAN);
        let visit = unpack_visit(vec4(load_scratch(at), load_scratch(at + 1u), 0u, 0u));
        if i % SPAN < visit.length {
            test_node(visit, i % SPAN);
        }
    }
}
