#include "draw/probe.h"

#include "gpu/shader.h"
#include "gpu/storage_set.h"

#include "probe.comp.h"
#include "probe_ms.comp.h"

namespace {

/// Mirrors Job in shaders/probe.glsl.
struct Job {
    glm::mat4 relative_from_clip;
    Viewport viewport;
    uint32_t width, first_row, rows;
};
constexpr uint32_t workgroup_side = 8;

} // namespace

Probe::Probe(const Renderer& renderer) : renderer_(renderer) {
    const Device& device = renderer.device;
    const VkDescriptorSetLayout set = make_image_layout(device, cleanup_);
    layout_ = make_pipeline_layout(device, cleanup_, {set, set}, {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Job)});

    const VkBool32 shadows = renderer.shadows;
    const VkSpecializationMapEntry entry{1, 0, sizeof shadows};
    const VkSpecializationInfo specialization{1, &entry, sizeof shadows, &shadows};
    const VkShaderModule shader =
        renderer.samples > 1 ? make_shader(device, cleanup_, probe_ms_comp) : make_shader(device, cleanup_, probe_comp);
    pipeline_ = make_compute_pipeline(device, cleanup_, shader, layout_, specialization);
}

std::vector<Sample> Probe::read(Target& target, ShadowMap& map, const Camera& camera, uint32_t first_row,
                                uint32_t rows) const {
    const Device& device = renderer_.device;
    const Size size = target.size;
    const Buffer samples(device, sizeof(Sample) * renderer_.samples * size.width * rows,
                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    const Job job{glm::dmat4(camera.axes) * glm::inverse(camera.projection(size)), camera.viewport(size), size.width,
                  first_row, rows};
    Cleanup cleanup;
    device.run([&](VkCommandBuffer commands) {
        target.depth.prepare_for(commands, Image::depth_read_by_compute);
        const VkDescriptorSet sets[] = {make_image_set(device, cleanup, target.depth, samples), map.lend(commands)};
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 2, sets, 0, nullptr);
        vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof job, &job);
        vkCmdDispatch(commands, (size.width - 1) / workgroup_side + 1, (rows - 1) / workgroup_side + 1, 1);
    });
    return samples.download<Sample>();
}
