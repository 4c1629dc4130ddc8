// Ear clipping. tinyobjloader's own covers the notches of concave polygons, and drops parts of others.
#include "load/polygon.h"

#include <algorithm>

namespace {

/// Positive if the path turns counter-clockwise at `b`.
double turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// The corners as seen along the axis that is nearest to the polygon's normal, from the front.
std::vector<glm::dvec2> flatten(const std::vector<glm::vec3>& positions, const std::vector<uint32_t>& corners) {
    const auto offset = [&](size_t i) { return glm::dvec3(positions[corners[i]]) - glm::dvec3(positions[corners[0]]); };
    glm::dvec3 normal(0);
    for (size_t i = 2; i < corners.size(); i++) normal += glm::cross(offset(i - 1), offset(i));
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;

    std::vector<glm::dvec2> points;
    for (size_t i = 0; i < corners.size(); i++)
        points.emplace_back(offset(i)[(axis + 1) % 3], offset(i)[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1));
    return points;
}

} // namespace

std::vector<uint32_t> triangulate(const std::vector<glm::vec3>& positions, const std::vector<uint32_t>& corners) {
    const size_t count = corners.size();
    if (count == 3) return corners;
    const std::vector<glm::dvec2> points = flatten(positions, corners);

    // If any corner lies in a would-be ear, then one that is not convex does.
    std::vector<size_t> before(count), after(count), dents;
    for (size_t i = 0; i < count; i++) {
        before[i] = (i + count - 1) % count;
        after[i] = (i + 1) % count;
        if (turn(points[before[i]], points[i], points[after[i]]) <= 0) dents.push_back(i);
    }
    const auto is_ear = [&](size_t tip) {
        const glm::dvec2 a = points[before[tip]], b = points[tip], c = points[after[tip]];
        if (a == b || b == c || a == c) return true;
        return turn(a, b, c) > 0 && std::none_of(dents.begin(), dents.end(), [&](size_t dent) {
                   const glm::dvec2 p = points[dent];
                   return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
               });
    };

    // A quad need not be flat, and bends least along its shorter diagonal.
    const auto span = [&](size_t i, size_t j) { return glm::distance(positions[corners[i]], positions[corners[j]]); };
    size_t tip = span(0, 2) < span(1, 3) ? 1 : 0;
    std::vector<uint32_t> triangles;
    for (size_t left = count; left >= 3; left--) {
        // A polygon that crosses itself or has no area can lack an ear. It then loses the corner where the search ends.
        for (size_t tried = 0; tried < left && !is_ear(tip); tried++) tip = after[tip];
        triangles.insert(triangles.end(), {corners[before[tip]], corners[tip], corners[after[tip]]});
        after[before[tip]] = after[tip];
        before[after[tip]] = before[tip];
        dents.erase(std::remove(dents.begin(), dents.end(), tip), dents.end());
        tip = after[tip];
    }
    return triangles;
}
