// Fits the bounds of stale cells to the spheres of their members, and those of their blocks.
//
// DISJOINT `spheres`: it writes only bounds, and reads none that the dispatch writes.
// DISJOINT `cells`: it writes only the marks of what is stale, each in the thread that reads it.

import package::common::bindings::{cells, constants, spheres};
import package::common::layouts::{CELL, NARROW, NONE, PLACE_APART, SECTION_CELL_MEMBERS, SECTION_STALE_BLOCKS,
    SECTION_STALE_CELLS};
import package::common::maths::stride;
import package::common::scene::{FIT_NONE, Bound, bound_address, bound_of_block, fit_of, info_address, load_bound,
    section};
import super::refit::changes;

const FAR: f32 = 3.0e38;
const NOTHING: Bound = Bound(vec3(FAR), 0u, vec3(-FAR), 0u, false);
const TEAM: u32 = 8u;
const_assert TEAM * TEAM == CELL;

fn merged(a: Bound, b: Bound) -> Bound {
    return Bound(min(a.low, b.low), a.cell, max(a.high, b.high), a.count + b.count, a.is_apart | b.is_apart);
}

// Its corners are rounded to the nearest, which the tests of bounds allow for.
fn around(sphere: vec4<f32>) -> Bound {
    let is_drawn = sphere.w >= 0.0;
    return Bound(select(NOTHING.low, sphere.xyz - sphere.w, is_drawn), 0u,
        select(NOTHING.high, sphere.xyz + sphere.w, is_drawn), u32(is_drawn), is_drawn & (fit_of(sphere) == FIT_NONE));
}

fn around_four(place: u32) -> Bound {
    return merged(merged(around(spheres.at[place]), around(spheres.at[place + TEAM])),
        merged(around(spheres.at[place + 2u * TEAM]), around(spheres.at[place + 3u * TEAM])));
}

fn fit_part(cell: u32, member: u32) -> Bound {
    if cell == NONE {
        return NOTHING;
    }
    let first = cell * CELL + member;
    var bound = merged(around_four(first), around_four(first + 4u * TEAM));
    bound.cell = cell;
    // Only a sphere without a fit can be apart, and most cells have none.
    if bound.is_apart {
        var infos = 0u;
        for (var i = 0u; i < CELL; i += TEAM) {
            infos |= cells.at[info_address(first + i)];
        }
        bound.is_apart = (infos & PLACE_APART) != 0u;
    }
    return bound;
}

fn store_bound(index: u32, bound: Bound) {
    spheres.at[bound_address(index)] = vec4(bound.low, f32(bound.cell));
    spheres.at[bound_address(index) + 1u] = vec4(bound.high, select(1.0, -1.0, bound.is_apart) * f32(bound.count));
}

// A cell that changes is given some room, or an instance that walks out of it would have it fitted in every frame.
fn loosened(bound: Bound) -> Bound {
    let has_changed = changes().everything == 0u && bound.count != 0u;
    let room = select(vec3(0.0), (bound.high - bound.low) / 64.0, has_changed);
    return Bound(bound.low - room, bound.cell, bound.high + room, bound.count, bound.is_apart);
}

var<workgroup> is_stale: u32;
// The block's stale cells, and their places in it.
var<workgroup> stale: array<vec2<u32>, CELL>;
var<workgroup> stale_count: atomic<u32>;
var<workgroup> shared_count: u32;
// Each thread's part of a bound, and the bounds of the block's cells.
var<workgroup> parts: array<Bound, NARROW>;
var<workgroup> wholes: array<Bound, CELL>;

fn merged_parts(first: u32) -> Bound {
    var bound = parts[first];
    for (var i = 1u; i < TEAM; i++) {
        bound = merged(bound, parts[first + i]);
    }
    return bound;
}

fn list_stale_cells(block: u32, thread: u32) -> u32 {
    let place = block * CELL + thread;
    if thread < CELL {
        let cell = cells.at[section(SECTION_CELL_MEMBERS) + place] - 1u;
        if (changes().everything | cells.at[section(SECTION_STALE_CELLS) + place]) != 0u {
            stale[atomicAdd(&stale_count, 1u)] = vec2(cell, thread);
            cells.at[section(SECTION_STALE_CELLS) + place] = 0u;
        } else {
            wholes[thread] = load_bound(place);
        }
    }
    workgroupBarrier();
    if thread == 0u {
        shared_count = atomicLoad(&stale_count);
    }
    return workgroupUniformLoad(&shared_count);
}

fn fit_block(block: u32, thread: u32) {
    let count = list_stale_cells(block, thread);
    for (var start = 0u; start < count; start += NARROW / TEAM) {
        let team = start + thread / TEAM;
        if team < count {
            parts[thread] = fit_part(stale[team].x, thread % TEAM);
        }
        workgroupBarrier();

        if team < count && thread % TEAM == 0u {
            let bound = loosened(merged_parts(thread));
            wholes[stale[team].y] = bound;
            store_bound(block * CELL + stale[team].y, bound);
        }
        workgroupBarrier();
    }

    if thread < TEAM {
        var bound = NOTHING;
        for (var i = thread; i < CELL; i += TEAM) {
            bound = merged(bound, wholes[i]);
        }
        parts[thread] = bound;
    }
    workgroupBarrier();

    if thread == 0u {
        store_bound(bound_of_block(block), merged_parts(0u));
        cells.at[section(SECTION_STALE_BLOCKS) + block] = 0u;
    }
}

// A workgroup a block, and a team of threads a cell.
@if(!PLAIN) @compute @workgroup_size(NARROW)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    for (var block = workgroup_id.x; block < constants.cells.blocks; block += workgroups.x) {
        if thread == 0u {
            is_stale = changes().everything | cells.at[section(SECTION_STALE_BLOCKS) + block];
            atomicStore(&stale_count, 0u);
        }
        if workgroupUniformLoad(&is_stale) != 0u {
            fit_block(block, thread);
        }
    }
}

// The rest is the plain variant.

// Says whether it was stale.
fn refresh(address: u32) -> bool {
    let was_stale = (changes().everything | cells.at[address]) != 0u;
    cells.at[address] = 0u;
    return was_stale;
}

fn fit_cell(place: u32) {
    let cell = cells.at[section(SECTION_CELL_MEMBERS) + place] - 1u;
    var bound = fit_part(cell, 0u);
    for (var member = 1u; member < TEAM; member++) {
        bound = merged(bound, fit_part(cell, member));
    }
    store_bound(place, loosened(bound));
}

fn fit_block_alone(block: u32) {
    var bound = NOTHING;
    for (var i = 0u; i < CELL; i++) {
        bound = merged(bound, load_bound(block * CELL + i));
    }
    store_bound(bound_of_block(block), bound);
}

// A thread a cell, and in a second dispatch a thread a block.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let fits_blocks = constants.progress != 0u;
    for (var i = threads.first; i < constants.cells.blocks * select(CELL, 1u, fits_blocks); i += threads.step) {
        if !fits_blocks && refresh(section(SECTION_STALE_CELLS) + i) {
            fit_cell(i);
        } else if fits_blocks && refresh(section(SECTION_STALE_BLOCKS) + i) {
            fit_block_alone(i);
        }
    }
}
