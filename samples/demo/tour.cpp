#include "tour.h"

#include <algorithm>

namespace {

constexpr glm::dvec3 up{0, 1, 0};

/// The direction from the scene to the eye. It ends at the front (+Z in glTF), a little above and to the right.
glm::dvec3 direction_at(double time) {
    const double yaw = glm::radians(28 - 300 * (1 - time));
    const double pitch = glm::radians(4 + 22 * time);
    return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

/// Visits points whose hull holds the scene: its vertices, or its boxes' corners where those would take too long.
template <typename Visit>
void for_each_extreme(const Scene& scene, Visit visit) {
    uint64_t vertex_total = 0;
    for (const Instance& instance : scene.instances) vertex_total += scene.meshes[instance.mesh].vertex_count;

    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        if (vertex_total > 20'000'000) {
            for (int i = 0; i < 8; i++) visit(instance.to_world(mesh.bounds.corner(i)));
        } else {
            for (uint32_t i = 0; i < mesh.vertex_count; i++)
                visit(instance.to_world(scene.vertices[mesh.first_vertex + i].position));
        }
    }
}

/// The nearest eye that sees the whole scene within `tangents`: each side plane is pushed in until it touches.
glm::dvec3 tightest_eye(const Scene& scene, glm::dvec3 centre, const glm::dmat3& axes, glm::dvec2 tangents) {
    glm::dvec2 high(-INFINITY), low(-INFINITY);
    for_each_extreme(scene, [&](glm::dvec3 world) {
        const glm::dvec3 point = (world - centre) * axes;
        high = glm::max(high, tangents * point.z + glm::dvec2(point));
        low = glm::max(low, tangents * point.z - glm::dvec2(point));
    });
    const glm::dvec2 distance = (high + low) / (2.0 * tangents);
    return centre + axes * glm::dvec3((high - low) / 2.0, std::max(distance.x, distance.y));
}

} // namespace

CameraPath tour_of(const Scene& scene, Size image) {
    const Box bounds = scene.bounds();
    const glm::dvec3 centre = bounds.centre();
    const double diagonal = bounds.min == bounds.max ? 1 : glm::length(bounds.size()); // a lone point has no size

    Lens lens;
    lens.half_height = std::tan(glm::radians(45.0) / 2);
    lens.z_near = diagonal / 2000;

    constexpr double share_of_view = 0.92;
    const glm::dvec3 back = direction_at(1);
    const glm::dmat3 axes = Camera::looking(centre, -back, up, lens).axes;
    glm::dvec3 end =
        tightest_eye(scene, centre, axes, glm::dvec2(image.aspect(), 1) * lens.half_height * share_of_view);
    // The tightest eye can touch a spike that points at it, or lie in an empty corner of the bounds.
    do end += back * diagonal / 100.0;
    while (bounds.contains(end) && end + back * diagonal / 100.0 != end);

    const glm::dvec3 offset = (end - centre) * axes;
    return [=](double time) {
        Camera camera = Camera::looking(centre, -direction_at(time), up, lens);
        camera.eye += camera.axes * offset * glm::mix(0.05, 1.0, time * time);
        return camera;
    };
}
