// Goes over the instances that are drawn. It asks for the discrete LODs that each needs, and queues its tree if that
// has pages and the instance is near enough to need any. What is resident makes no difference.

import package::common::bindings::{cameras, constants, first_record, meshlets, tables, view};
import package::common::layouts::{DETAIL_BY_SIZE, DETAIL_STREAMS_LODS, NARROW, NONE, SLOT_BIN};
import package::common::lists::{drawn, drawn_bin, entry_address, entry_count, entry_slot};
import package::common::maths::stride;
import package::common::scene::{greatest_scale, load_detail, load_info, load_instance};
import package::instances::pick_lods::accepted_threshold;
import package::meshlets::cones::ScaledInstance;
import package::meshlets::layouts::{HAS_PAGES, HAS_SHORTCUT, SPAN_LENGTH};
import package::meshlets::tests::{is_accepted, load_scaled};
import package::meshlets::visits::Visit;
import super::requests::{priority_per_error, queue_visit, request};

// The pass that picks LODs may round another way.
const SLACK: f32 = 1.0001;

// `finest` is the DetailRow of the instance's own bin.
fn request_lods(slot: u32, info: u32, finest: vec4<u32>) {
    let detail = cameras[first_record()].detail;
    let by_size = (finest.y & DETAIL_BY_SIZE) != 0u;
    // Hysteresis and fades draw an LOD for longer than its error asks.
    let accepted = accepted_threshold(slot, info, by_size) / (SLACK + max(detail.hysteresis, detail.fade));
    let instance = load_instance(slot, info);
    let sphere = vec4(instance.bounds.center, select(instance.bounds.radius, 0.0, by_size));
    let per_error = priority_per_error(ScaledInstance(instance, info, greatest_scale(instance.linear)), sphere);
    let per_threshold = per_error / select(1.0, max(detail.size_scale, 1.0e-20), by_size);
    var is_done = false;
    for (var at = finest.z; !is_done; at++) {
        let row = meshlets.at[at];
        let threshold = bitcast<f32>(row.x);
        let is_needed = !(threshold < accepted);
        if is_needed {
            request(row.y, threshold * per_threshold);
        }
        is_done = !is_needed || row.z != 0u;
    }
}

fn find_pages(at: u32, slot: u32) {
    let info = load_info(slot);
    let finest = tables.at[view().detail_rows + (info & SLOT_BIN)];
    if (finest.y & DETAIL_STREAMS_LODS) != 0u {
        request_lods(slot, info, finest);
    }
    let tree = load_detail(drawn_bin(at, info));
    if (tree.shape & HAS_PAGES) != 0u && view().page_visit_room != 0u {
        let visit = Visit(slot, info & 1u, tree.root, tree.shape & SPAN_LENGTH, 0u, 0u);
        let above = select(0u, meshlets.at[max(tree.root, 1u) - 1u].z, (tree.shape & HAS_SHORTCUT) != 0u);
        if above == 0u || !is_accepted(load_scaled(visit), tree.root + above, 0.0) {
            queue_visit(0u, visit);
        }
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let early = entry_count(drawn(), 0u);
    let count = early + constants.phase * entry_count(drawn(), 1u);
    for (var i = threads.first; i < count; i += threads.step) {
        let of_phase = u32(i >= early);
        let at = entry_address(drawn(), of_phase, i - of_phase * early);
        let slot = entry_slot(at);
        if slot != NONE {
            find_pages(at, slot);
        }
    }
}
