#include "draw/reference.h"

#include "gpu/storage_set.h"

#include <map>

Reference::Reference(const Renderer& renderer, const Scene& scene)
    : renderer_(renderer),
      slots_(renderer.device, scene.instances.size() * sizeof(uint32_t), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      slot_set_(make_storage_set(renderer.device, cleanup_, {&slots_})) {
    std::map<std::tuple<Group, bool, uint32_t>, std::vector<uint32_t>> batches;
    for (uint32_t slot = 0; slot < scene.instances.size(); slot++) {
        const Instance& instance = scene.instances[slot];
        batches[{scene.meshes[instance.mesh].group, instance.mirrored(), instance.mesh}].push_back(slot);
    }

    std::vector<uint32_t> slots;
    for (const auto& [key, members] : batches) {
        const auto [group, mirrored, index] = key;
        const Mesh& mesh = scene.meshes[index];
        // A draw for each meshlet, as in the culled frame. Mesa's software Vulkan decides which way a sliver faces
        // before snapping it if another triangle of its draw needs clipping, and else after.
        const std::vector<IndexRange> whole{{mesh.first_index, mesh.index_count}};
        for (const IndexRange indices : mesh.meshlets.empty() ? whole : mesh.meshlets)
            draws_.push_back(
                {group, mirrored, indices, mesh.first_vertex, uint32_t(slots.size()), uint32_t(members.size())});
        slots.insert(slots.end(), members.begin(), members.end());
    }
    slots_.upload(slots);
}

void Reference::draw(Target& target, const Camera& camera, Shading shading) const {
    renderer_.device.run([&](VkCommandBuffer commands) {
        if (renderer_.shadows && shading == Shading::Lit)
            for (const Cascade& cascade : target.shadow_map.aim(commands, renderer_.bounds, camera, target.size))
                draw(Pass(commands, renderer_, target.shadow_map, cascade));
        draw(Pass(commands, renderer_, target, camera, Pass::Clear, shading));
    });
}

void Reference::draw(const Pass& pass) const {
    pass.use_list(slot_set_, Entries::AllSlots);
    const Draw* previous = nullptr;
    for (const Draw& draw : draws_) {
        if (!previous || previous->group != draw.group || previous->mirrored != draw.mirrored)
            pass.use_pipeline(draw.group, draw.mirrored);
        vkCmdDrawIndexed(pass.commands, draw.indices.count, draw.instance_count, draw.indices.first,
                         int32_t(draw.first_vertex), draw.first_instance);
        previous = &draw;
    }
}
