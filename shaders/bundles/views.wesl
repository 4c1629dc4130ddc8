// The views of a bundle, and their counters. A thread takes one view at a time, and the tests see only that.

import package::common::bindings::{Rows, cameras, first_shared, lists, views};
import package::common::layouts::{COUNT_BINS, ViewRecord};
import package::common::lists::{List, bin_counter};
import package::common::scene::load_bin;
import package::outputs::layouts::OutputRecord;
import super::layouts::{NO_PLACE, VIEW_ROWS, VIEW_TOTALS, BundleRecord};

var<uniform> bundles: array<BundleRecord, 1>;
var<storage, read> records: Rows;

var<private> current_view: u32;

fn bundle() -> BundleRecord {
    return bundles[first_shared()];
}

fn view_row(row: u32) -> vec4<u32> {
    return records.at[current_view * VIEW_ROWS + row];
}

fn view_floats(row: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(view_row(row));
}

// It reads what the tests of spheres and bounds need. Those of an instance also need `load_projection`.
fn select_view(index: u32) {
    current_view = index;
    let camera = &cameras[0];
    camera.planes = array(view_floats(0u), view_floats(1u), view_floats(2u), view_floats(3u), view_floats(4u),
        view_floats(5u));
    camera.projection.eye = view_floats(12u).xyz;
    camera.projection.lowest = view_floats(12u).w;
    camera.sample_count = view_row(16u).x;
    camera.min_pixels = view_floats(16u).y;
    camera.plane_error = view_floats(16u).z;
    camera.extra_count = view_row(16u).w;
}

fn load_projection() {
    let camera = &cameras[0];
    camera.projection.to_clip = mat4x4(view_floats(6u), view_floats(7u), view_floats(8u), view_floats(9u));
    camera.projection.error_scale = view_floats(10u);
    camera.projection.error_floor = view_floats(11u);
    camera.projection.eye_low = view_floats(13u).xyz;
    camera.projection.margin = view_floats(13u).w;
    camera.projection.pixel_scale = view_floats(14u).xy;
    camera.projection.pixel_bias = view_floats(14u).zw;
    camera.sample_positions = view_row(15u);
    load_detail_view();
    camera.skip_flags = view_row(19u).y;
    camera.depth_planes = view_row(19u).z;
}

// Reading it again for the LODs is cheaper than holding it through the tests.
fn load_detail_view() {
    let detail = &cameras[0].detail;
    detail.eye.high = view_floats(17u).xyz;
    detail.per_distance = view_floats(17u).w;
    detail.eye.low = view_floats(18u).xyz;
    detail.constant = view_floats(18u).w;
    detail.size_scale = view_floats(19u).x;
}

fn own_extra_plane(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(records.at[view_row(19u).w + index]);
}

fn own_view(common_to_all: ViewRecord) -> ViewRecord {
    var own = common_to_all;
    own.flags = view_row(20u).x;
    own.skip_layers = view_row(20u).y;
    return own;
}

fn own_output(common_to_all: OutputRecord) -> OutputRecord {
    var own = common_to_all;
    own.instances_skip = view_row(20u).z;
    own.instances_room = view_row(20u).w;
    own.commands_skip = view_row(21u).x;
    own.commands_room = view_row(21u).y;
    own.counts_skip = view_row(21u).z;
    own.counts_room = view_row(21u).w;
    own.draw_map_skip = view_row(22u).x;
    own.draw_map_room = view_row(22u).y;
    own.blank_commands = view_row(22u).z;
    return own;
}

fn picks_lods() -> bool {
    return view_row(22u).w != 0u;
}

// To `claim_ranks`, each counter of each view is a bin of this list.
fn all_counters() -> List {
    return List(0u, 1u, 0u, 0u, 0u);
}

fn counter_of_view(which: u32) -> u32 {
    return current_view * bundle().stride + which;
}

fn counter_address(which: u32) -> u32 {
    return bin_counter(all_counters(), counter_of_view(which), 0u);
}

fn range_counter(range: u32) -> u32 {
    return counter_address(VIEW_TOTALS + views[first_shared()].bin_count + range);
}

// What a bin's counter starts at.
fn first_place(bin: u32) -> u32 {
    return select(min(load_bin(bin).list_offset, NO_PLACE), 0u, bundle().is_packed != 0u);
}

fn detail_address(word: u32) -> u32 {
    return COUNT_BINS + bundle().view_count * bundle().stride + word;
}

// The kernel that culls has no binding to spare for the table.
fn load_copied_detail(bin: u32) -> vec4<u32> {
    let at = detail_address(4u * bin);
    return vec4(0u, atomicLoad(&lists.at[at + 1u]), atomicLoad(&lists.at[at + 2u]), atomicLoad(&lists.at[at + 3u]));
}
