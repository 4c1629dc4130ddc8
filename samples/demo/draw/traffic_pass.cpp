#include "draw/traffic_pass.h"

#include "gpu/shader.h"
#include "gpu/storage_set.h"

#include "traffic.comp.h"

#include <cullis.h>

namespace {

/// Mirrors Job in shaders/traffic.comp.
struct Job {
    uint32_t first_slot, count;
    float lane_length, junction_pitch, cycles;
};
static_assert(sizeof(Route) == 48, "must match Route in shaders/traffic.comp");
constexpr uint32_t workgroup_size = 64;

/// The cycles of the lights at the ends of the camera's path. At both, half of the cars are under way.
constexpr double first_cycle = 0.25, last_cycle = 1.75;

} // namespace

TrafficPass::TrafficPass(const Device& device, const Scene& scene, const SceneBuffers& buffers)
    : scene_(scene), buffers_(buffers) {
    if (scene.traffic.count() == 0) return;
    routes_.emplace(device, scene.traffic.routes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    set_ = make_storage_set(device, cleanup_, {&*routes_, &buffers.instances(), &buffers.alive()});
    layout_ = make_pipeline_layout(device, cleanup_, {make_storage_layout(device, cleanup_, 3)},
                                   {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Job)});
    pipeline_ = make_compute_pipeline(device, cleanup_, make_shader(device, cleanup_, traffic_comp), layout_);
}

void TrafficPass::record(VkCommandBuffer commands) const {
    if (!routes_) return;
    const Traffic& traffic = scene_.traffic;
    const Job job{traffic.first_instance, traffic.count(), traffic.lane_length, traffic.junction_pitch,
                  float(glm::mix(first_cycle, last_cycle, scene_.time))};
    // The last frame has finished. A host with frames in flight would first wait for their reads, with a barrier.
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof job, &job);
    vkCmdDispatch(commands, (job.count - 1) / workgroup_size + 1, 1, 1);
    // The library's upload reads the cars in a compute shader, and the draws in a vertex shader.
    memory_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                   VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT,
                   VK_ACCESS_SHADER_READ_BIT);
}

std::vector<Car> TrafficPass::read_back() const {
    if (!routes_) return {};
    const uint32_t first = scene_.traffic.first_instance, count = scene_.traffic.count();
    const auto instances = buffers_.instances().download<GpuInstance>(first, count);
    const auto alive = buffers_.alive().download<uint32_t>(first, count);
    std::vector<Car> cars;
    for (uint32_t i = 0; i < count; i++) {
        const auto& rows = instances[i].rows;
        const glm::vec3 position(rows[0].w, rows[1].w, rows[2].w);
        cars.push_back({first + i, position, alive[i] != 0, alive[i] == CULLIS_ALIVE_TELEPORTED});
    }
    return cars;
}
