#pragma once

#include "scene.h"

#include <array>

/// Builds a low-poly mesh from a few solids. They stand on something, so they have no underside unless asked.
class Modeller {
public:
    /// Sets the surface of the solids that follow.
    Modeller& with(Colour colour, Finish finish = Finish::Plain);

    /// `base` is the middle of the underside. The top is `taper` times as wide, in X and Z.
    Modeller& box(glm::vec3 base, glm::vec3 size, glm::vec2 taper = {1, 1});
    /// A box that hangs, and so is seen from below.
    Modeller& slab(glm::vec3 base, glm::vec3 size);
    /// Turns a profile of (radius, height) points about the vertical through `base`. A radius of 0 closes an end.
    Modeller& lathe(glm::vec3 base, uint32_t sides, std::initializer_list<glm::vec2> profile);
    /// Counter-clockwise from the front.
    Modeller& quad(const std::array<glm::vec3, 4>& corners);
    /// A level rectangle that faces up.
    Modeller& patch(glm::vec3 centre, glm::vec2 size);
    /// An upright rectangle that faces +Z, or -Z for a negative width.
    Modeller& panel(glm::vec3 centre, glm::vec2 size);

    uint32_t finish(Scene& scene, Group group = Group::OneSided) const;

private:
    uint32_t add_vertex(glm::vec3 position);
    void add_face(uint32_t a, uint32_t b, uint32_t c, uint32_t d);

    uint32_t surface_ = white;
    std::vector<Vertex> vertices_;
    std::vector<uint32_t> indices_;
};
