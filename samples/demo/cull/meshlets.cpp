#include "cull/meshlets.h"

#include "progress.h"

#include <algorithm>
#include <array>
#include <utility>

namespace {

/// About one LOD group, so that even a small model has many pages.
constexpr uint32_t page_triangles = 1536;

template <typename Progress>
cullis::BuiltMeshlets build(const Scene& scene, const Mesh& mesh, bool lod, Progress go_on) {
    const cullis::Span<const Vertex> vertices(&scene.vertices[mesh.first_vertex], mesh.vertex_count);
    cullis::BuildDesc desc;
    // The demo has no textures, and many of its models are flat-shaded.
    desc.flags = when(lod, cullis::BuildFlags::Lod | cullis::BuildFlags::Weld);
    desc.page_triangles = scene.pool ? page_triangles : 0;
    desc.positions = members(vertices, &Vertex::position);
    desc.position_count = mesh.vertex_count;
    desc.set_indices({&scene.indices[mesh.first_index], mesh.index_count});
    cullis::set_progress(desc, go_on);
    return cullis::build_meshlets(desc).value();
}

/// Full detail is level 0, and simplifying a group makes meshlets one level above its highest.
std::vector<uint32_t> levels_of(const cullis::Meshlets& meshlets) {
    std::vector<uint32_t> levels(meshlets.count), group_levels(meshlets.lod_group_count);
    const auto &sources = meshlets.sources, &parents = meshlets.parents;
    for (bool rising = !group_levels.empty(); std::exchange(rising, false);) {
        for (uint32_t i = 0; i < meshlets.count; i++) {
            if (sources[i] != cullis::no_lod_group) levels[i] = group_levels[sources[i]] + 1;
            if (parents[i] == cullis::no_lod_group || group_levels[parents[i]] >= levels[i]) continue;
            group_levels[parents[i]] = levels[i];
            rising = true;
        }
    }
    return levels;
}

std::vector<std::array<uint32_t, 3>> sorted_triangles(const Scene& scene, const std::vector<IndexRange>& ranges) {
    std::vector<std::array<uint32_t, 3>> triangles;
    for (const IndexRange range : ranges)
        for (uint32_t i = range.first; i < range.first + range.count; i += 3)
            triangles.push_back({scene.indices[i], scene.indices[i + 1], scene.indices[i + 2]});
    std::sort(triangles.begin(), triangles.end());
    return triangles;
}

/// Counts the pages after the first, and gives the meshlets their numbers.
void add_pages(Scene& scene, const cullis::Meshlets& arrays) {
    for (uint32_t page = 1; page < arrays.page_count; page++) {
        const cullis::Meshlets own = cullis::meshlets_page(arrays, page).value();
        scene.pool->pages++;
        scene.pool->slot_indices = std::max(scene.pool->slot_indices, own.index_count);
        for (uint32_t i = 0; i < own.count; i++) scene.meshlets_by_id[own.first_id + i].page = scene.pool->pages;
    }
}

} // namespace

BuiltMeshlets build_meshlets(Scene& scene, bool lod, std::optional<float> stream) {
    if (stream) scene.pool.emplace();
    double all_triangles = 0, done_triangles = 0;
    for (const Mesh& mesh : scene.meshes) all_triangles += mesh.triangles();

    Progress progress("Building meshlets");
    BuiltMeshlets all;
    for (uint32_t index = 0; index < scene.meshes.size(); index++) {
        Mesh& mesh = scene.meshes[index];
        if (mesh.triangles() == 0) continue;
        auto built = build(scene, mesh, lod, [&](double fraction) {
            progress.show((done_triangles + fraction * mesh.triangles()) / all_triangles);
            return true;
        });
        done_triangles += mesh.triangles();

        cullis::Meshlets arrays = built.arrays().value();
        arrays.first_id = uint32_t(scene.meshlets_by_id.size());
        const std::vector<uint32_t> levels = levels_of(arrays);
        const uint32_t first_index = scene.add_indices({arrays.indices, arrays.indices + arrays.index_count});
        const auto& meshlets = arrays.meshlets;
        for (uint32_t i = 0; i < arrays.count; i++) {
            const IndexRange indices{first_index + meshlets[i].triangle_offset, 3 * meshlets[i].triangle_count};
            scene.meshlets_by_id.push_back({indices, mesh.first_vertex, levels[i], 0});
            if (levels[i] == 0) mesh.meshlets.push_back(indices);
        }
        // The reference draws these too, so it would not show a triangle that the builder lost.
        if (sorted_triangles(scene, mesh.meshlets) != sorted_triangles(scene, {{mesh.first_index, mesh.index_count}}))
            fail("the meshlets built for mesh ", index, " do not hold exactly its triangles");
        add_pages(scene, arrays);
        all[index] = {std::move(built), arrays, first_index};
    }
    if (std::optional<PagePool>& pool = scene.pool) {
        pool->slots = uint32_t(double(*stream) * pool->pages);
        pool->first_index = scene.add_indices(std::vector<uint32_t>(size_t(pool->slots) * pool->slot_indices));
    }
    return all;
}
