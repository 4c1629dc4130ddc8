// One part's meshlets, as a host has them.
#pragma once

#include "check.hpp"
#include "loans.hpp"
#include "model.hpp"

struct MeshletArrays {
    // Valid ones, of either kind, with or without bounds and a graph.
    MeshletArrays(Input& in, uint32_t count);

    // Changes one thing, which may or may not make them invalid.
    void damage(Input& in);

    // Applies the header's rules, in meshlet_rules.cpp.
    Verdict judge(const cullis_part& part) const;

    cullis_meshlets lend(Input& in, Loans& loans) const;

    // Adds them to the model of their part.
    void describe(Part& part) const;

    uint32_t first_corner(size_t index) const {
        return meshlets.empty() ? nth(ranges, index)[0] : nth(meshlets, index).triangle_offset;
    }

    uint64_t corners(size_t index) const {
        return meshlets.empty() ? nth(ranges, index)[1] : 3 * uint64_t(nth(meshlets, index).triangle_count);
    }

    uint32_t count, first_id = 0, flags = 0;
    // These have `count` elements, one that repeats, or none.
    std::vector<cullis_meshlet> meshlets;
    std::vector<std::array<uint32_t, 2>> ranges;
    std::vector<std::array<float, 4>> spheres, cones;
    std::vector<uint32_t> parents, sources;

    std::vector<uint32_t> vertices, indices;
    std::vector<uint8_t> triangles;
    std::vector<std::array<float, 3>> positions;
    std::vector<cullis_lod_group> groups;

private:
    void add_geometry(Input& in, Input& bulk);
    void add_graph(Input& in, Input& bulk);
};
