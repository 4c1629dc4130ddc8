#include "draw/scene_buffers.h"

#include "gpu/storage_set.h"

#include <cullis.hpp>

#include <algorithm>

namespace {

GpuInstance pack(const Instance& instance) {
    const SplitPosition translation(instance.translation);
    const glm::mat3 rows = glm::transpose(instance.linear);
    return {{{rows[0], translation.high.x}, {rows[1], translation.high.y}, {rows[2], translation.high.z}},
            translation.low,
            instance.paint};
}

std::vector<GpuInstance> pack_all(const Scene& scene) {
    std::vector<GpuInstance> packed;
    for (const Instance& instance : scene.instances) packed.push_back(pack(instance));
    return packed;
}

/// A draw of meshlets takes its vertices from storage buffers. It also fetches an attribute for each corner, unused.
std::vector<Vertex> padded_vertices(const Scene& scene) {
    std::vector<Vertex> vertices = scene.vertices;
    vertices.resize(std::max<size_t>(vertices.size(), 3 * cullis::max_meshlet_triangles));
    return vertices;
}

} // namespace

SplitPosition::SplitPosition(glm::dvec3 position) {
    for (int axis = 0; axis < 3; axis++) {
        // Without volatile, GCC 12 at -O2 drops the rounding, and the low half comes out as 0.
        const volatile float rounded = float(position[axis]);
        high[axis] = rounded;
        low[axis] = float(position[axis] - rounded);
    }
}

SceneBuffers::SceneBuffers(const Device& device, const Scene& scene)
    : device_(device),
      vertices_(device, padded_vertices(scene), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      indices_(device, scene.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      instances_(device, pack_all(scene), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      alive_(device, std::vector<uint32_t>(scene.instances.size(), 1), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      marks_(device, std::vector<Colour>(scene.instances.size(), white), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      // A buffer cannot be empty.
      meshlets_(device, scene.meshlets_by_id.empty() ? std::vector<Meshlet>(1) : scene.meshlets_by_id,
                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) {
    // Without meshlets the geometry may be larger than a storage buffer can be.
    const bool pulls = !scene.meshlets_by_id.empty();
    set_ = make_storage_set(
        device, cleanup_,
        {&instances_, &marks_, &meshlets_, pulls ? &indices_ : &meshlets_, pulls ? &vertices_ : &meshlets_, &alive_});
}

void SceneBuffers::update_movers(const Scene& scene) const {
    if (scene.movers.empty()) return;
    device_.run([&](VkCommandBuffer commands) {
        for (const Mover& mover : scene.movers) {
            const GpuInstance packed = pack(scene.instances[mover.instance]);
            vkCmdUpdateBuffer(commands, instances_.handle(), mover.instance * sizeof packed, sizeof packed, &packed);
        }
    });
}

void SceneBuffers::bind(VkCommandBuffer commands, VkPipelineLayout layout) const {
    const VkBuffer vertices = vertices_.handle();
    const VkDeviceSize offset = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &offset);
    vkCmdBindIndexBuffer(commands, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set_, 0, nullptr);
}
