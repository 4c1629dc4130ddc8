// The tests of a cell or a block, and which of them a phase opens. A verdict is as for an instance.

import package::common::bindings::{cameras, constants, is_on, lists, view};
import package::common::camera::{HAS_EXTRAS, ClipBox, Footprint, camera_count, extra_plane, footprint, select_camera,
    this_camera};
import package::common::layouts::{CELL, COUNT_BLOCKS, COUNT_DEFERRED, COUNT_TOGETHER, NONE, TEST_BLOCKS,
    TEST_CELL_OCCLUSION, TEST_HISTORY};
import package::common::lists::{add_to_counter, load_counter};
import package::common::maths::{ULP, floor_log2, largest};
import package::common::occlusion::was_hidden;
import package::common::scene::{Bound, bound_of_block, load_bound};
import super::tests::{PASSED, UNCOUNTED, verdict_if_hidden};

fn is_late() -> bool {
    return constants.phase != 0u;
}

// The word of the counters that says whether a bound was deferred. Its bit is `index % 32`.
fn deferred_word(index: u32) -> u32 {
    return view().cell_bits + index / 32u;
}

fn was_deferred(index: u32) -> bool {
    return any_was_deferred(index, 1u);
}

// Of up to 32 bounds in one word.
fn any_was_deferred(first: u32, count: u32) -> bool {
    return ((load_counter(deferred_word(first)) >> (first % 32u)) << (32u - count)) != 0u;
}

// A bound about the float of an eye.
struct Extent {
    center: vec3<f32>,
    half: vec3<f32>,
    // No less than a sphere in it would be given for its rounding.
    magnitude: f32,
}

fn extent_of(bound: Bound, eye: vec3<f32>) -> Extent {
    let low = bound.low - eye;
    let high = bound.high - eye;
    let reach = max(abs(low), abs(high));
    let rounding = ULP * (max(abs(bound.low), abs(bound.high)) + 2.0 * reach);
    return Extent(0.5 * (low + high), 0.5 * (high - low) + rounding, 2.0 * largest(reach));
}

fn inside_by(extent: Extent, plane: vec4<f32>) -> f32 {
    return dot(plane, vec4(extent.center, 1.0)) + dot(abs(plane.xyz), extent.half);
}

fn is_bound_outside(bound: Bound) -> bool {
    let camera = &cameras[this_camera()];
    let extent = extent_of(bound, camera.projection.eye);
    let planes = camera.planes;
    var least = min(min(inside_by(extent, planes[0]), inside_by(extent, planes[1])), inside_by(extent, planes[2]));
    least = min(min(least, inside_by(extent, planes[3])), inside_by(extent, planes[4]));
    least = min(least, inside_by(extent, planes[5]));
    for (var i = 0u; HAS_EXTRAS && i < camera.extra_count; i++) {
        least = min(least, inside_by(extent, extra_plane(i)));
    }
    return least < -camera.plane_error * extent.magnitude;
}

fn bound_footprint(bound: Bound) -> Footprint {
    let history = cameras[this_camera()].history;
    let extent = extent_of(bound, history.eye);
    // Past this, its corners could overflow in clip space.
    if extent.magnitude > 1.0e19 {
        return Footprint();
    }
    let box = ClipBox(history.to_clip * vec4(extent.center - history.eye_low, 1.0), history.to_clip[0] * extent.half.x,
        history.to_clip[1] * extent.half.y, history.to_clip[2] * extent.half.z,
        history.error_scale * extent.magnitude + history.error_floor);
    return footprint(box, history, 0.0);
}

fn test_bound(bound: Bound) -> u32 {
    let may_hide = is_on(TEST_HISTORY) && is_on(TEST_CELL_OCCLUSION) && !bound.is_apart;
    var best = UNCOUNTED;
    for (var i = 0u; bound.count != 0u && i < camera_count() && best != PASSED; i++) {
        select_camera(i);
        if !is_bound_outside(bound) {
            best = select(PASSED, verdict_if_hidden(), may_hide && was_hidden(bound_footprint(bound)));
        }
    }
    select_camera(0u);
    return best;
}

fn listed_block_address(index: u32) -> u32 {
    return deferred_word(bound_of_block(constants.cells.cell_room / CELL) + 31u) + index;
}

// The plain kernels list the open blocks in a dispatch of their own.
fn listed_cells() -> u32 {
    if is_on(TEST_BLOCKS) {
        return load_counter(COUNT_BLOCKS) * CELL;
    }
    return constants.cells.blocks * CELL;
}

fn listed_cell(index: u32) -> u32 {
    if is_on(TEST_BLOCKS) {
        return load_counter(listed_block_address(index / CELL)) * CELL + index % CELL;
    }
    return index;
}

// How many instances a bound's test opened and hid, and its cell.
struct Opening {
    opened: u32,
    hidden: u32,
    cell: u32,
}

// The late phase takes only those that the early one deferred, or that `waited` with their block.
fn try_to_open(index: u32, waited: bool) -> Opening {
    var bound = load_bound(index);
    if is_late() && !waited && !was_deferred(index) {
        bound.count = 0u;
    }
    let verdict = test_bound(bound);
    if verdict == COUNT_DEFERRED {
        atomicOr(&lists.at[view().counters + deferred_word(index)], 1u << (index % 32u));
    }
    let is_open = verdict == PASSED;
    return Opening(select(0u, bound.count, is_open), select(0u, bound.count, !is_open && verdict != UNCOUNTED),
        bound.cell);
}

fn add_to_total(which: u32, count: u32) {
    if count != 0u {
        add_to_counter(which, count);
    }
}

fn count_hidden(count: u32) {
    add_to_total(COUNT_TOGETHER + constants.phase, count);
}

// A piece of a block has 2 to this power cells. It is the least that makes no more pieces than there are threads.
fn piece_shift(blocks: u32, threads: u32) -> u32 {
    return floor_log2(CELL) - floor_log2(clamp(threads / max(blocks, 1u), 2u, CELL));
}

// With a cell: the early phase deferred its block.
const WAITED: u32 = 0x80000000u;

// Returns the piece's first cell if its cells are to be tested, or else NONE. The first piece counts for the block.
fn open_piece(first: u32, shift: u32) -> u32 {
    var found = NONE;
    if first != NONE {
        let opening = try_to_open(bound_of_block(first / CELL), false);
        count_hidden(select(0u, opening.hidden, first % CELL == 0u));
        if opening.opened != 0u {
            found = first | select(0u, WAITED, is_late());
        } else if is_late() && any_was_deferred(first, 1u << shift) {
            found = first;
        }
    }
    return found;
}
