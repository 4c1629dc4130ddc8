// What a scene holds, as plainly as it can be kept. A commit is a copy.
#pragma once

#include "input.hpp"

#include <algorithm>
#include <array>
#include <cullis.h>
#include <map>
#include <memory>
#include <optional>
#include <vector>

struct Meshlet {
    uint32_t first_corner, corners;
    bool is_finest;
    // Of what CULLIS_FORM_MESHLET_INDICES writes for its corners.
    uint32_t digest;
};

inline uint32_t next_digest(uint32_t digest, uint32_t vertex) { return 31 * digest + vertex; }

struct Part : cullis_part {
    uint32_t lod = 0, first_id = 0;
    std::vector<Meshlet> meshlets = {};
    bool has_graph = false;
};

// Plain bounds hold the cube from -1 to 1, and little more.
constexpr cullis_bounds PLAIN_BOUNDS = {{-1, -1, -1}, {1, 1, 1}, 0};

struct Mesh {
    std::vector<Part> parts;
    bool has_lods = false, is_plain = true;
    // The choices that made it.
    Input recipe = {nullptr, 0};
};

// Plain cameras are at the origin and face ahead or behind. Each place is far inside or far outside their frusta.
enum class Place { ahead, behind, aside, unknown };
enum class Winding { usual, mirrored, unknown };
enum class Answer { no, maybe, yes };

using Rows = std::array<float, 12>;

using Point = std::array<double, 3>;

struct Source;

struct Instance {
    // Zero in a free slot.
    cullis_instance id = 0;
    cullis_mesh mesh = 0;
    Rows rows = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    std::array<float, 3> low = {};
    uint32_t layers = 1, flags = 0, value = 0;
    Place place = Place::unknown;
    Winding winding = Winding::usual;
    // It is neither shrunk nor stretched.
    bool is_rigid = true;
    // Whether it has bounds of its own, and they are plain.
    bool has_bounds = false, has_plain_bounds = false;
    std::array<float, 2> distances = {};
    std::optional<Point> distance_origin = {};
    int32_t vertex_offset = 0;
    // How often it has teleported or left a source. It has no motion in a frame that sees this change.
    uint32_t jumps = 0;
    // Its values are the source's of that index, in place of the ones above: see `as_uploaded`.
    std::shared_ptr<const Source> source = {};
    uint32_t source_index = 0;
};

// The arrays that a scene has only once they have been given.
struct Options {
    void add(const Options& more) {
        values |= more.values, doubles |= more.doubles, bounds |= more.bounds;
        distances |= more.distances, origins |= more.origins, vertex_offsets |= more.vertex_offsets;
    }

    uint32_t bytes_per_slot() const {
        return 4 * values + 12 * doubles + 28 * bounds + 8 * distances + 24 * origins + 4 * vertex_offsets;
    }

    bool values = false, doubles = false, bounds = false, distances = false, origins = false, vertex_offsets = false;
};

// Values by id, in the order of their creation. Ids are random, and a run must not depend on them.
template <class T>
struct ById : std::vector<std::pair<uint64_t, T>> {
    const T* find(uint64_t id) const {
        for (const auto& entry : *this)
            if (entry.first == id) return &entry.second;
        return nullptr;
    }

    void set(uint64_t id, T value) {
        for (auto& entry : *this)
            if (entry.first == id) return void(entry.second = value);
        this->emplace_back(id, value);
    }

    void remove(uint64_t id) {
        this->erase(std::find_if(this->begin(), this->end(), [&](const auto& entry) { return entry.first == id; }));
    }
};

// A scene with fewer slots never gives any back.
constexpr uint32_t LEAST_TRIMMED = 16384;

struct Model {
    ById<std::shared_ptr<const Mesh>> meshes;
    ById<std::vector<uint32_t>> maps;
    std::map<uint32_t, cullis_group_flags> groups;
    // By slot, up to the highest that has been used since the scene was last trimmed.
    std::vector<Instance> instances;
    // By its first slot, each range that has a source: its first id and its count. All of them may have gone.
    std::map<uint32_t, std::pair<cullis_instance, uint32_t>> sourced;
    // The most slots that a commit has had, and that have been reserved.
    uint32_t most_slots = 0, reserved = 0;
    Options options;

    const Mesh& mesh(cullis_mesh id) const { return **meshes.find(id); }

    bool holds(cullis_instance id) const {
        return id != 0 && CULLIS_SLOT(id) < instances.size() && instances[CULLIS_SLOT(id)].id == id;
    }

    uint32_t instance_count() const {
        return uint32_t(std::count_if(instances.begin(), instances.end(), [](const Instance& it) { return it.id; }));
    }

    uint32_t slot_end() const {
        const auto last = std::find_if(instances.rbegin(), instances.rend(), [](const Instance& it) { return it.id; });
        return uint32_t(instances.rend() - last);
    }

    // What a commit does besides the copy. Says whether it gave slots back.
    bool settle() {
        const bool trims = instances.size() >= LEAST_TRIMMED && std::max(slot_end(), reserved) <= instances.size() / 4;
        if (trims) instances.resize(std::max(slot_end(), 1u));
        most_slots = std::max(most_slots, uint32_t(instances.size()));
        return trims;
    }

    bool is_used(cullis_mesh id) const {
        return std::any_of(instances.begin(), instances.end(),
                           [&](const Instance& it) { return it.id && it.mesh == id; });
    }

    cullis_group_flags flags_of(uint32_t group) const { return groups.count(group) ? groups.at(group) : 0; }

    bool has_back_to_front() const {
        return std::any_of(groups.begin(), groups.end(),
                           [](auto it) { return it.second & CULLIS_GROUP_BACK_TO_FRONT; });
    }
};
