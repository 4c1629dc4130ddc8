#include "scene.h"

#include "text.h"

#include <glm/gtc/color_space.hpp>

Colour colour_from_srgb(glm::dvec3 srgb) {
    Colour colour = 0;
    for (int i = 0; i < 3; i++) colour = colour << 8 | Colour(std::fmin(std::fmax(srgb[i], 0.0), 1.0) * 255 + 0.5);
    return colour;
}

Colour colour_from_linear(glm::dvec3 linear) { return colour_from_srgb(glm::convertLinearToSRGB(linear)); }

uint32_t Scene::add_mesh(Group group, const std::vector<Vertex>& mesh_vertices,
                         const std::vector<uint32_t>& mesh_indices) {
    // Vulkan's vertex offset is signed.
    if (vertices.size() + mesh_vertices.size() > INT32_MAX)
        fail("the scene has more vertices than a 32-bit draw can address");

    Box box;
    for (const Vertex& vertex : mesh_vertices) box.add(glm::dvec3(vertex.position));
    meshes.push_back({group, add_indices(mesh_indices), uint32_t(mesh_indices.size()), uint32_t(vertices.size()),
                      uint32_t(mesh_vertices.size()), box});
    vertices.insert(vertices.end(), mesh_vertices.begin(), mesh_vertices.end());
    return uint32_t(meshes.size() - 1);
}

uint32_t Scene::add_indices(const std::vector<uint32_t>& more) {
    if (indices.size() + more.size() > UINT32_MAX) fail("the scene has more indices than a 32-bit draw can address");
    indices.insert(indices.end(), more.begin(), more.end());
    return uint32_t(indices.size() - more.size());
}

void Scene::animate(double now) {
    time = now;
    for (const Mover& mover : movers) instances[mover.instance].translation = glm::mix(mover.from, mover.to, time);
}

Instance Scene::placed(uint32_t instance, const std::vector<Car>& cars) const {
    Instance found = instances[instance];
    if (traffic.includes(instance)) found.translation = cars.at(instance - traffic.first_instance).position;
    return found;
}

Box Scene::bounds_of(const Instance& instance) const {
    Box box;
    for (int i = 0; i < 8; i++) box.add(instance.to_world(meshes[instance.mesh].bounds.corner(i)));
    return box;
}

Box Scene::bounds() const {
    Box box;
    for (const Instance& instance : instances) box.add(bounds_of(instance));
    return box;
}

uint64_t Scene::triangles() const {
    uint64_t total = 0;
    for (const Instance& instance : instances) total += meshes[instance.mesh].triangles();
    return total;
}

uint64_t Scene::meshlets() const {
    uint64_t total = 0;
    for (const Instance& instance : instances) total += meshes[instance.mesh].meshlets.size();
    return total;
}
