#include "promises.hpp"

#include "../check.hpp"

#include <algorithm>
#include <map>

namespace {

template <class T>
const T& element_of(const cullis_array& array, uint32_t index) {
    return static_cast<const T*>(array.data)[index];
}

// The faces that are drawn when errors up to `threshold` are accepted.
std::vector<Face> faces_of_cut(const cullis_meshlets& made, float threshold) {
    const auto accepts = [&](uint32_t group) {
        return group == CULLIS_NO_LOD_GROUP || element_of<cullis_lod_group>(made.lod_groups, group).error <= threshold;
    };
    std::vector<Face> faces;
    for (uint32_t at = 0; at < made.count; at++) {
        if (made.lod_group_count &&
            (!accepts(element_of<uint32_t>(made.sources, at)) || accepts(element_of<uint32_t>(made.parents, at))))
            continue;
        const cullis_meshlet& meshlet = element_of<cullis_meshlet>(made.meshlets, at);
        const uint32_t* index = made.indices + meshlet.triangle_offset;
        for (uint32_t count = meshlet.triangle_count; count--; index += 3)
            faces.push_back({index[0], index[1], index[2]});
    }
    return faces;
}

std::vector<Face> canonical_faces(std::vector<Face> faces) {
    for (Face& it : faces) it = std::min({it, Face{it[1], it[2], it[0]}, Face{it[2], it[0], it[1]}});
    std::sort(faces.begin(), faces.end());
    return faces;
}

// By position, how much more often each edge is run along one way than the other.
std::map<std::pair<Position, Position>, int> open_edges(const Soup& soup, const std::vector<Face>& faces) {
    std::map<std::pair<Position, Position>, int> edges;
    for (Face face : faces) {
        for (int corner = 0; corner < 3; corner++) {
            const Position from = soup.points[face[corner]], to = soup.points[face[(corner + 1) % 3]];
            if ((edges[std::minmax(from, to)] += (from < to) - (to < from)) == 0) edges.erase(std::minmax(from, to));
        }
    }
    return edges;
}

// A chart is the faces that are connected by their indices.
void require_no_face_between_charts(const Soup& soup, const std::vector<uint32_t>& originals,
                                    const cullis_meshlets& made) {
    std::vector<uint32_t> charts = originals;
    const auto chart = [&](uint32_t index) {
        while (charts[index] != index) index = charts[index] = charts[charts[index]];
        return index;
    };
    for (Face face : soup.faces)
        for (uint32_t index : face) charts[chart(index)] = chart(face[0]);
    for (uint32_t at = 0; at < made.index_count; at++)
        REQUIRE(chart(made.indices[at]) == chart(made.indices[at / 3 * 3]));
}

// The builder scales the points to about 1, so it cannot tell apart coordinates that then underflow.
Soup as_the_builder_sees(Soup soup) {
    float largest = FLT_MIN;
    for (Face face : soup.faces)
        for (uint32_t index : face)
            for (float value : soup.points[index]) largest = std::max(largest, std::abs(value));
    const float unit = std::ldexp(1.0f, std::ilogb(largest));
    for (Position& point : soup.points)
        for (float& value : point) value = value / unit * unit;
    return soup;
}

// How far the faces that draw anything reach in a direction. That cannot change by more than the error.
double reach_of(const Soup& soup, const std::vector<Face>& faces, Position direction) {
    const double x = direction[0], y = direction[1], z = direction[2], length = std::sqrt(x * x + y * y + z * z);
    double most = -HUGE_VAL;
    for (Face face : faces) {
        const Position a = soup.points[face[0]], b = soup.points[face[1]], c = soup.points[face[2]];
        if (a == b || b == c || c == a) continue;
        for (Position it : {a, b, c}) most = std::max(most, (it[0] * x + it[1] * y + it[2] * z) / length);
    }
    return most;
}

} // namespace

void check_promises(Input& in, const Soup& soup, const std::vector<uint32_t>& originals, const cullis_build_desc& desc,
                    const cullis_meshlets& made) {
    REQUIRE(canonical_faces(faces_of_cut(made, 0)) == canonical_faces(soup.faces));
    REQUIRE(made.index_count <= 7 * desc.index_count);
    for (uint32_t at = 0; at < made.count; at++) {
        const cullis_meshlet& meshlet = element_of<cullis_meshlet>(made.meshlets, at);
        REQUIRE(meshlet.triangle_count >= 1 && meshlet.triangle_count <= desc.max_triangles);
        REQUIRE(meshlet.vertex_count <= desc.max_vertices);
        const auto& sphere = element_of<std::array<float, 4>>(made.spheres, at);
        for (uint32_t vertex = 0; vertex < meshlet.vertex_count; vertex++) {
            const Position it = soup.points[made.vertices[meshlet.vertex_offset + vertex]];
            const auto apart = [&](int axis) { return double(it[axis]) - sphere[axis]; };
            REQUIRE(std::hypot(apart(0), apart(1), apart(2)) <= sphere[3]);
        }
    }
    if (!(desc.flags & CULLIS_BUILD_WELD)) require_no_face_between_charts(soup, originals, made);
    if (made.lod_group_count < 2) return;

    const float threshold = element_of<cullis_lod_group>(made.lod_groups, in.below(made.lod_group_count - 1)).error;
    const std::vector<Face> cut = faces_of_cut(made, threshold);
    const Soup seen = as_the_builder_sees(soup);
    const auto border = open_edges(seen, soup.faces);
    if (border.empty() || desc.flags & CULLIS_BUILD_LOCK_BORDER) REQUIRE(open_edges(seen, cut) == border);
    for (Position direction : {Position{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {-1, 2, -3}})
        REQUIRE(!(std::abs(reach_of(seen, cut, direction) - reach_of(seen, soup.faces, direction)) > threshold));
    tally.culled += soup.faces.size() - cut.size();
}
