// The compacted index buffer. A team of threads copies one meshlet at a time, and several teams may share a leaf.

import package::common::bindings::{Words, load_scratch, meshlets, triangle_ranks, visits};
import package::common::layouts::NARROW;
import package::common::maths::{fitting, stride};
import package::meshlets::layouts::{OF_TRIANGLES, MeshletRow};
import package::meshlets::visits::{drawn_leaf_address, load_link, size_of, team_shift, unpack_visit};
import super::layouts::INDEX_SHIFT;
import super::meshlet_draws::{destination_of, drawn_leaves, load_meshlet, start_address};
import super::output::output;

var<storage, read_write> host_indices: Words;

const THREADS_PER_TEAM: u32 = 32u;

fn corner_of(sphere_row: u32, meshlet: MeshletRow, corner: u32) -> u32 {
    if meshlet.triangles == 0u {
        return corner;
    }
    return (meshlets.at[sphere_row + meshlet.triangles + corner / 16u][corner / 4u % 4u] >> (corner % 4u * 8u)) & 0xffu;
}

fn write_triangles(at: u32, phase: u32, member: u32, team: u32, teams: u32) {
    let leaf = unpack_visit(visits.at[at]);
    if leaf.mask == 0u {
        return;
    }
    let to = destination_of(leaf, phase);
    if to.region.room == 0u {
        return;
    }
    var first = load_scratch(start_address(to.bucket, OF_TRIANGLES + phase)) + triangle_ranks.at[at];
    var rank = to.first;
    for (var rest = leaf.mask; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let triangles = size_of(load_link(leaf, index));
        if (rank & (teams - 1u)) == team {
            let meshlet = load_meshlet(leaf, index);
            let corners = 3u * fitting(first, triangles, output().triangles_room);
            for (var corner = member; corner < corners; corner += THREADS_PER_TEAM) {
                // A meshlet without an entry still has its place among the triangles, which then have no area.
                var value = to.region.first << INDEX_SHIFT;
                if rank < to.region.room {
                    value += (rank << INDEX_SHIFT) + corner_of(leaf.first + index, meshlet, corner);
                }
                host_indices.at[output().indices_skip + 3u * first + corner] = value;
            }
        }
        first += triangles;
        rank++;
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let team = threads.first / THREADS_PER_TEAM;
    let member = threads.first % THREADS_PER_TEAM;
    let all_teams = threads.step / THREADS_PER_TEAM;
    // The ranges' triangles are packed, so late ones move the early ones.
    for (var phase = 0u; phase < 2u; phase++) {
        let count = drawn_leaves(phase, output().held);
        let shift = team_shift(all_teams, count, 1u);
        for (var i = team; i < (count << shift); i += all_teams) {
            let at = drawn_leaf_address(phase, i >> shift);
            write_triangles(at, phase, member, i & ((1u << shift) - 1u), 1u << shift);
        }
    }
}
