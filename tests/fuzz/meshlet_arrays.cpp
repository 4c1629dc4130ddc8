#include "meshlet_arrays.hpp"

MeshletArrays::MeshletArrays(Input& in, uint32_t count) : count(count) {
    if (count == 0) return;
    Input bulk = in.fork();
    first_id = in.pick({0u, 1000u, 0u - count});
    flags = in.bits(CULLIS_MESHLETS_CLOCKWISE, 4);
    add_geometry(in, bulk);
    if (in.one_in(2)) add_graph(in, bulk);
}

void MeshletArrays::add_geometry(Input& in, Input& bulk) {
    const bool are_ranges = in.one_in(2), has_positions = in.one_in(2), has_corners = has_positions || in.one_in(2);
    const bool has_spheres = !has_positions || in.one_in(4), has_cones = in.one_in(2), is_flat = in.one_in(2);
    const uint32_t most_triangles = count <= 8 && in.one_in(8) ? 512 : in.pick({1u, 2u, 7u});
    const uint32_t position_count = 3 + in.below(30);
    const float scale = in.one_in(4) ? in.pick({0.0f, 1e-30f, 1e-6f, 1e12f}) : 1;
    const auto coordinate = [&] { return bulk.unit() * scale; };
    for (uint32_t at = 0; has_positions && at < position_count; at++)
        positions.push_back({coordinate(), coordinate(), is_flat ? 0 : coordinate()});

    for (uint32_t index = 0, corner = 0; index < count; index++) {
        const uint32_t triangle_count = most_triangles - bulk.below(most_triangles) * bulk.one_in(2);
        const uint32_t vertex_count = most_triangles == 512 ? 256 : 3 + bulk.below(4);
        if (are_ranges) {
            ranges.push_back({corner, 3 * triangle_count});
        } else {
            meshlets.push_back({uint32_t(vertices.size()), corner, vertex_count, triangle_count});
            for (uint32_t at = 0; has_corners && at < vertex_count; at++)
                vertices.push_back(bulk.below(position_count));
        }
        corner += 3 * triangle_count;
        for (uint32_t at = 0; has_corners && at < 3 * triangle_count; at++)
            are_ranges ? indices.push_back(bulk.below(position_count))
                       : triangles.push_back(uint8_t(bulk.below(vertex_count)));
        if (has_spheres) spheres.push_back({coordinate(), coordinate(), coordinate(), std::abs(coordinate())});
        if (has_cones)
            cones.push_back(
                {bulk.unit(), bulk.unit(), is_flat ? 8 : bulk.unit(), std::abs(bulk.unit()) * (is_flat ? 0.2f : 1.1f)});
    }
}

// Levels of groups, each made from the one below. The top one is either not simplified, or left out.
void MeshletArrays::add_graph(Input& in, Input& bulk) {
    const uint32_t levels = std::min(count, in.one_in(8) ? 63 + in.below(4) : 1 + in.below(6));
    const uint32_t width = std::min(count / levels, 1 + in.below(8));
    const bool has_top = in.one_in(2), is_reversed = in.one_in(2);
    const float step = in.pick({0.01f, 0.0f, 1e-40f, 1e10f}), reach = in.pick({1.0f, 0.0f, 1e12f});
    groups.resize(width * (levels - !has_top));
    const auto number = [&](uint32_t level, uint32_t column) {
        const uint32_t plain = level * width + column, last = uint32_t(groups.size()) - 1;
        return plain >= groups.size() ? CULLIS_NO_LOD_GROUP : is_reversed ? last - plain : plain;
    };
    for (uint32_t at = 0; at < groups.size(); at++) {
        const uint32_t level = at / width;
        const float error = level + 1 == levels ? bulk.pick({FLT_MAX, INFINITY}) : step * float(level + 1);
        groups[number(level, at % width)] = {
            {bulk.unit() * reach, bulk.unit() * reach, bulk.unit()}, std::abs(bulk.unit()) * reach, error};
    }
    for (uint32_t index = 0; index < count; index++) {
        // The first give every group a member and a use. Most of the rest are fine.
        const bool is_first = index < levels * width;
        const uint32_t level = is_first ? index / width : bulk.below(levels) * bulk.one_in(2);
        parents.push_back(number(level, is_first ? index % width : bulk.below(width)));
        sources.push_back(level == 0 ? CULLIS_NO_LOD_GROUP : number(level - 1, (index + 1) % width));
    }
}

void MeshletArrays::damage(Input& in) {
    const auto change = [&](auto& values, auto how) {
        if (!values.empty()) how(in.among(values));
    };
    const auto word = [&](uint32_t& value) { value = in.one_in(2) ? value + in.below(7) - 3 : in.wild_word(); };
    const auto link = [&](uint32_t& value) { value = in.one_in(8) ? in.wild_word() : in.below(groups.size() + 2) - 1; };
    const auto floats = [&](auto& values) { values[in.below(values.size())] = in.wild_float(); };
    const auto cut = [&](auto& values) {
        values.resize(in.one_in(4) ? 0 : values.size() - std::min<size_t>(values.size(), 1 + in.below(4)));
    };
    const auto repeat = [&](auto& values) { values.resize(in.below(2)); };
    switch (in.below(28)) {
    case 0: return change(parents, link);
    case 1: return change(sources, link);
    case 2: return change(groups, [&](auto& it) { it.error = in.wild_float(); });
    case 3: return change(groups, [&](auto& it) { it.radius = in.wild_float(); });
    case 4: return change(groups, [&](auto& it) { it.center[in.below(3)] = in.wild_float(); });
    case 5: return change(spheres, floats);
    case 6: return change(cones, floats);
    case 7: return change(positions, floats);
    case 8: return change(meshlets, [&](auto& it) { word(it.vertex_offset); });
    case 9: return change(meshlets, [&](auto& it) { word(it.triangle_offset); });
    case 10: return change(meshlets, [&](auto& it) { word(it.vertex_count); });
    case 11: return change(meshlets, [&](auto& it) { word(it.triangle_count); });
    case 12: return change(ranges, [&](auto& it) { word(it[in.below(2)]); });
    case 13: return change(vertices.empty() ? indices : vertices, word);
    case 14: return change(triangles, [&](uint8_t& it) { it = in.byte(); });
    case 15: return cut(in.one_in(2) ? vertices : indices);
    case 16: return cut(triangles);
    case 17: return cut(positions);
    case 18: return cut(groups);
    case 19: return repeat(meshlets);
    case 20: return repeat(ranges);
    case 21: return repeat(in.one_in(2) ? spheres : cones);
    case 22: return repeat(in.one_in(2) ? parents : sources);
    case 23: return groups.push_back({{}, 1, in.wild_float()});
    case 24: return (in.one_in(2) ? vertices : indices).push_back(in.byte());
    case 25: return positions.push_back({in.wild_float(), in.wild_float(), in.wild_float()});
    case 26: return word(first_id);
    default: flags = in.below(4);
    }
}

cullis_meshlets MeshletArrays::lend(Input& in, Loans& loans) const {
    cullis_meshlets lent = CULLIS_INIT(cullis_meshlets);
    lent.flags = flags;
    lent.count = count;
    lent.first_id = first_id;
    lent.meshlets = loans.array(in, meshlets, true);
    lent.vertices = loans.all(vertices);
    lent.triangles = loans.all(triangles);
    lent.vertex_count = uint32_t(vertices.size());
    lent.triangle_bytes = uint32_t(triangles.size());
    lent.index_ranges = loans.array(in, ranges, true);
    lent.indices = loans.all(indices);
    lent.index_count = uint32_t(indices.size());
    lent.position_count = uint32_t(positions.size());
    lent.positions = loans.array(in, positions);
    lent.spheres = loans.array(in, spheres, true);
    lent.cones = loans.array(in, cones, true);
    lent.lod_groups = loans.array(in, groups);
    lent.parents = loans.array(in, parents, true);
    lent.sources = loans.array(in, sources, true);
    lent.lod_group_count = uint32_t(groups.size());
    return lent;
}

void MeshletArrays::describe(Part& part) const {
    part.first_id = first_id;
    part.has_graph = !groups.empty();
    for (uint32_t index = 0; index < count; index++) {
        const bool is_finest = sources.empty() || nth(sources, index) == CULLIS_NO_LOD_GROUP;
        Meshlet it = {first_corner(index), uint32_t(corners(index)), is_finest, 0};
        for (uint32_t at = 0; at < it.corners; at++)
            it.digest = next_digest(it.digest, triangles.empty() ? at : triangles[it.first_corner + at]);
        part.meshlets.push_back(it);
    }
}
