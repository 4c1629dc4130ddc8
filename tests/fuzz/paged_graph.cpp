#include "paged_graph.hpp"

#include <algorithm>

PagedGraph::PagedGraph(Input& in) {
    const auto add_meshlets = [&](uint32_t parent) {
        for (uint32_t count = in.one_in(16) ? 40 : 1 + in.below(4); count != 0; count--) {
            ranges.push_back({3 * uint32_t(ranges.size()), 3});
            spheres.push_back({in.unit() / 2, in.unit() / 2, in.unit() / 2, 0.25f});
            parents.push_back(parent);
            sources.push_back(CULLIS_NO_LOD_GROUP);
        }
    };
    pages = {0};
    add_meshlets(CULLIS_NO_LOD_GROUP);
    for (uint32_t tries = in.one_in(8) ? 200 : in.below(24); tries != 0; tries--) {
        const uint32_t coarse = in.below(sources.size()), above = parents[coarse];
        if (sources[coarse] != CULLIS_NO_LOD_GROUP) continue;
        const float most = above == CULLIS_NO_LOD_GROUP ? 4 : groups[above].error;
        sources[coarse] = uint32_t(groups.size());
        groups.push_back({{in.unit(), in.unit(), in.unit()}, 1, most * in.pick({0.5f, 0.9f, 0.1f})});
        made.push_back(coarse);
        if (!in.one_in(3)) pages.push_back(uint32_t(sources.size()));
        add_meshlets(sources[coarse]);
    }
}

void PagedGraph::damage(Input& in) {
    if (in.one_in(4))
        in.among(spheres)[in.below(4)] = in.wild_float();
    else
        *in.pick({&in.among(pages), &in.among(parents), &in.among(sources), &in.among(ranges)[in.below(2)]}) =
            in.wild_word();
}

cullis_meshlets PagedGraph::arrays() const {
    cullis_meshlets it = CULLIS_INIT(cullis_meshlets);
    it.count = uint32_t(ranges.size());
    it.index_ranges.data = ranges.data();
    it.spheres.data = spheres.data();
    it.lod_groups.data = groups.data();
    it.lod_group_count = uint32_t(groups.size());
    it.parents.data = parents.data();
    it.sources.data = sources.data();
    it.pages = pages.data();
    it.page_count = uint32_t(pages.size());
    return it;
}

uint32_t PagedGraph::page_of(uint32_t meshlet) const {
    return uint32_t(std::upper_bound(pages.begin(), pages.end(), meshlet) - pages.begin() - 1);
}

bool PagedGraph::needs(uint32_t page, uint32_t other) const {
    const uint32_t end = page + 1 < pages.size() ? pages[page + 1] : uint32_t(parents.size());
    for (uint32_t at = pages[page]; at < end && other < page; at++)
        if (page_of(made[parents[at]]) == other) return true;
    return false;
}
