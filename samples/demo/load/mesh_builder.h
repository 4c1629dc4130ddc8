#pragma once

#include "scene.h"

#include <unordered_map>

/// Gathers one mesh out of a larger pool of vertices, so that its bounds cover only those that it uses.
class MeshBuilder {
public:
    /// Appends an index. `make_vertex` is called the first time that `key` is seen.
    template <typename MakeVertex>
    void add(uint64_t key, MakeVertex make_vertex) {
        const auto [entry, is_new] = index_of_key_.try_emplace(key, uint32_t(vertices_.size()));
        if (is_new) vertices_.push_back(make_vertex());
        indices_.push_back(entry->second);
    }

    /// Returns the mesh's index in `scene`, or nothing if it would be empty.
    std::optional<uint32_t> finish(Scene& scene, Group group) const {
        if (indices_.empty()) return std::nullopt;
        return scene.add_mesh(group, vertices_, indices_);
    }

private:
    std::unordered_map<uint64_t, uint32_t> index_of_key_;
    std::vector<Vertex> vertices_;
    std::vector<uint32_t> indices_;
};
