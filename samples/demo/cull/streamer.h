#pragma once

#include "cull/library.h"
#include "page_counts.h"

#include <set>

/// Keeps the pages that the views need in the scene's pool. The meshlets of any other page draw nothing.
class Streamer {
public:
    /// The scene must have a pool. The first three must outlive this.
    Streamer(const Library& library, const Scene& scene, const SceneBuffers& buffers, BuiltMeshlets meshlets);

    /// Loads and evicts a few pages, and commits.
    void update(const std::vector<cullis_view*>& views);
    PageCounts count(const std::vector<cullis_view*>& views) const;

private:
    static constexpr uint32_t loads_per_frame = 32;

    void load(const cullis::Page& page);
    void free_slot(const cullis::Page& page);
    /// A page's arrays, as they would be read from a file.
    cullis::Meshlets read(const cullis::Page& page) const;

    const cullis::Scene& scene_;
    const std::vector<Meshlet>& meshlets_by_id_;
    const PagePool pool_;
    const SceneBuffers& buffers_;
    std::map<cullis::Mesh, MeshMeshlets> files_;
    std::vector<uint32_t> free_slots_;
    /// The slots of the pages that have been evicted and not released.
    std::set<uint64_t> leaving_;
    uint64_t loaded_ = 0;
};
