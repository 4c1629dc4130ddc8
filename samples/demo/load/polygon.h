#pragma once

#include <glm/glm.hpp>

#include <vector>

/// Splits a polygon of n corners into n - 2 triangles that face as it does. It may be concave, and may touch itself.
/// `corners` and the result, three for each triangle, index `positions`.
std::vector<uint32_t> triangulate(const std::vector<glm::vec3>& positions, const std::vector<uint32_t>& corners);
