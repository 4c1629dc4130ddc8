#include "city/modeller.h"

Modeller& Modeller::with(Colour colour, Finish finish) {
    surface_ = colour | uint32_t(finish) << 24;
    return *this;
}

uint32_t Modeller::add_vertex(glm::vec3 position) {
    vertices_.push_back({position, surface_});
    return uint32_t(vertices_.size() - 1);
}

void Modeller::add_face(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    if (a != b) indices_.insert(indices_.end(), {a, b, c});
    if (c != d) indices_.insert(indices_.end(), {a, c, d});
}

Modeller& Modeller::box(glm::vec3 base, glm::vec3 size, glm::vec2 taper) {
    const auto first = uint32_t(vertices_.size());
    for (const glm::vec3 level : {glm::vec3(1, 0, 1), glm::vec3(taper.x, 1, taper.y)})
        for (const glm::vec2 corner : {glm::vec2(-1, 1), glm::vec2(1, 1), glm::vec2(1, -1), glm::vec2(-1, -1)})
            add_vertex(base + glm::vec3(corner.x / 2, 1, corner.y / 2) * level * size);
    for (uint32_t side = 0; side < 4; side++) {
        const uint32_t left = first + side, right = first + (side + 1) % 4;
        add_face(left, right, right + 4, left + 4);
    }
    add_face(first + 4, first + 5, first + 6, first + 7);
    return *this;
}

Modeller& Modeller::slab(glm::vec3 base, glm::vec3 size) {
    const auto first = uint32_t(vertices_.size());
    box(base, size);
    add_face(first + 3, first + 2, first + 1, first);
    return *this;
}

Modeller& Modeller::lathe(glm::vec3 base, uint32_t sides, std::initializer_list<glm::vec2> profile) {
    std::vector<uint32_t> below;
    for (const glm::vec2 point : profile) {
        std::vector<uint32_t> ring;
        for (uint32_t side = 0; side < sides; side++) {
            const float angle = glm::radians(360.0f) * float(side) / float(sides);
            const glm::vec3 offset(point.x * std::sin(angle), point.y, point.x * std::cos(angle));
            ring.push_back(point.x == 0 && side > 0 ? ring[0] : add_vertex(base + offset));
        }
        for (uint32_t side = 0; side < below.size(); side++)
            add_face(below[side], below[(side + 1) % sides], ring[(side + 1) % sides], ring[side]);
        below = ring;
    }
    return *this;
}

Modeller& Modeller::quad(const std::array<glm::vec3, 4>& corners) {
    const auto first = uint32_t(vertices_.size());
    for (const glm::vec3 corner : corners) add_vertex(corner);
    add_face(first, first + 1, first + 2, first + 3);
    return *this;
}

Modeller& Modeller::patch(glm::vec3 centre, glm::vec2 size) {
    const glm::vec3 x(size.x / 2, 0, 0), z(0, 0, size.y / 2);
    return quad({centre - x + z, centre + x + z, centre + x - z, centre - x - z});
}

Modeller& Modeller::panel(glm::vec3 centre, glm::vec2 size) {
    const glm::vec3 x(size.x / 2, 0, 0), y(0, size.y / 2, 0);
    return quad({centre - x - y, centre + x - y, centre + x + y, centre - x + y});
}

uint32_t Modeller::finish(Scene& scene, Group group) const { return scene.add_mesh(group, vertices_, indices_); }
