// A random cluster LOD graph with pages. It is a tree, so a cut is whole if it has one meshlet over each leaf.
#pragma once

#include "input.hpp"

#include <cullis.h>

#include <array>

struct PagedGraph {
    explicit PagedGraph(Input& in);

    // Sets one of its numbers to a wild value.
    void damage(Input& in);
    // They point into this.
    cullis_meshlets arrays() const;

    uint32_t page_of(uint32_t meshlet) const;
    bool needs(uint32_t page, uint32_t other) const;

    std::vector<std::array<uint32_t, 2>> ranges;
    std::vector<std::array<float, 4>> spheres;
    std::vector<cullis_lod_group> groups;
    std::vector<uint32_t> parents, sources, pages;
    // For each group, the meshlet that was made from it.
    std::vector<uint32_t> made;
};
