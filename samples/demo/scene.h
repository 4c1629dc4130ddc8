// What is drawn, as plain data: no Vulkan and no Cullis. Y is up, and front faces are counter-clockwise.
#pragma once

#include <glm/glm.hpp>

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

struct Box {
    glm::dvec3 min{INFINITY};
    glm::dvec3 max{-INFINITY};

    void add(glm::dvec3 point) { min = glm::min(min, point), max = glm::max(max, point); }
    void add(const Box& box) { min = glm::min(min, box.min), max = glm::max(max, box.max); }
    glm::dvec3 centre() const { return (min + max) / 2.0; }
    glm::dvec3 size() const { return max - min; }
    glm::dvec3 corner(int i) const { return {i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z}; }
    bool contains(glm::dvec3 point) const { return glm::clamp(point, min, max) == point; }
};

/// An sRGB colour, 0xRRGGBB.
using Colour = uint32_t;
constexpr Colour white = 0xffffff;
Colour colour_from_linear(glm::dvec3 linear);
Colour colour_from_srgb(glm::dvec3 srgb);

/// How shaders/scene.frag finishes a surface. All but Plain and Lamp take the instance's paint.
enum class Finish : uint8_t { Plain, Lamp, Painted, Windows, GlassWall, Paving };

struct Vertex {
    glm::vec3 position;
    /// A Colour, with the Finish in the top byte.
    uint32_t surface;
};

/// The renderer's pipelines, which are Cullis's groups.
enum class Group : uint32_t { OneSided, TwoSided, Lines, Points };
constexpr uint32_t group_count = 4;
constexpr bool has_triangles(Group group) { return group == Group::OneSided || group == Group::TwoSided; }

struct IndexRange {
    uint32_t first, count;
};

struct Mesh {
    Group group;
    uint32_t first_index, index_count;
    uint32_t first_vertex, vertex_count;
    Box bounds;
    /// At full detail, if they have been built: the same triangles, in other places among the scene's indices.
    std::vector<IndexRange> meshlets = {};

    uint32_t triangles() const { return has_triangles(group) ? index_count / 3 : 0; }
};

/// What shaders/scene.vert needs to draw one meshlet.
struct Meshlet {
    IndexRange indices;
    uint32_t first_vertex;
    /// How often it was simplified.
    uint32_t level;
    /// Among the pages of all meshes, counted from 1. It is 0 if the meshlet is always resident.
    uint32_t page;
};

/// A part of the scene's indices with equal slots, each for one page.
struct PagePool {
    /// All that can be loaded.
    uint32_t pages = 0;
    uint32_t first_index = 0, slots = 0, slot_indices = 0;
};

struct Instance {
    uint32_t mesh;
    /// The two parts of the transform. Only the translation needs doubles, far from the origin.
    glm::mat3 linear;
    glm::dvec3 translation;
    Colour paint = white;
    /// The glTF node that this came from.
    std::optional<uint32_t> node = {};

    glm::dvec3 to_world(glm::dvec3 point) const { return glm::dmat3(linear) * point + translation; }
    bool mirrored() const { return glm::determinant(glm::dmat3(linear)) < 0; }
};

/// An instance that goes from one place to another while the camera follows its path.
struct Mover {
    uint32_t instance;
    glm::dvec3 from, to;
};

/// How shaders/traffic.comp drives one car. Times are in cycles of the traffic lights.
struct Route {
    /// Where its lane enters the city, and how far along the lane it waits at first.
    glm::vec3 start;
    float first_stop;
    /// A level unit vector, and when in each cycle it pulls away.
    glm::vec3 heading;
    float departure;
    /// -1 if it is mirrored, and else 1.
    float handedness;
    /// The share of the time that it is absent, and where it starts in that rhythm, from 0 to 1.
    float absent_share, absent_phase;
    float padding = 0;
};

/// The instances that the GPU moves. They are consecutive, and the CPU has each at the start of its lane for good.
struct Traffic {
    uint32_t first_instance = 0;
    std::vector<Route> routes;
    float lane_length = 0, junction_pitch = 0;

    uint32_t count() const { return uint32_t(routes.size()); }
    bool includes(uint32_t instance) const { return instance - first_instance < count(); }
};

/// What the GPU last wrote for a car.
struct Car {
    uint32_t slot;
    glm::vec3 position;
    bool present, teleported;
};

struct Scene {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<Mesh> meshes;
    std::vector<Instance> instances;
    std::vector<Mover> movers;
    Traffic traffic;
    /// Those of every level of detail. Empty unless meshlets have been built.
    std::vector<Meshlet> meshlets_by_id;
    /// With streaming. The indices that `meshlets_by_id` names then stand for the files that pages are read from.
    std::optional<PagePool> pool;
    /// The share of light that the air scatters in one unit of distance.
    float haze = 0;
    /// Along the camera's path, from 0 to 1.
    double time = 0;

    /// `mesh_indices` is a list, never a strip, and indexes `mesh_vertices`. Returns the mesh's index.
    uint32_t add_mesh(Group group, const std::vector<Vertex>& mesh_vertices, const std::vector<uint32_t>& mesh_indices);
    /// Adds to the index buffer, and returns where.
    uint32_t add_indices(const std::vector<uint32_t>& more);
    /// Sets the time, and puts the movers where they are then.
    void animate(double now);

    /// An instance as it stands, given all the cars if it is one.
    Instance placed(uint32_t instance, const std::vector<Car>& cars) const;
    Box bounds_of(const Instance& instance) const;
    Box bounds() const;
    /// Over all instances, at full detail.
    uint64_t triangles() const;
    uint64_t meshlets() const;
};
