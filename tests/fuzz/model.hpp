// What a scene holds, as plainly as it can be kept. A commit is a copy.
#pragma once

#include <algorithm>
#include <array>
#include <cullis.h>
#include <map>
#include <memory>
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
};

// Plain cameras are at the origin and face ahead or behind. Each place is far inside or far outside their frusta.
enum class Place { ahead, behind, aside, unknown };
enum class Winding { usual, mirrored, unknown };
enum class Answer { no, maybe, yes };

using Rows = std::array<float, 12>;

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
    // Whether its draw distances take in every known place, or none. With `has_distances`, other places may be out.
    Answer is_in_reach = Answer::yes;
    bool has_distances = false;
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

struct Model {
    ById<std::shared_ptr<const Mesh>> meshes;
    ById<std::vector<uint32_t>> maps;
    std::map<uint32_t, cullis_group_flags> groups;
    // By slot.
    std::vector<Instance> instances;
    bool has_doubles = false;

    const Mesh& mesh(cullis_mesh id) const { return **meshes.find(id); }

    bool holds(cullis_instance id) const {
        return id != 0 && CULLIS_SLOT(id) < instances.size() && instances[CULLIS_SLOT(id)].id == id;
    }

    uint32_t instance_count() const {
        return uint32_t(std::count_if(instances.begin(), instances.end(), [](const Instance& it) { return it.id; }));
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
