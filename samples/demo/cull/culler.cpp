#include "cull/culler.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <iostream>

namespace {

Owned<cullis_context> make_context(const Device& device) {
    cullis_vulkan vulkan = CULLIS_INIT(cullis_vulkan);
    vulkan.enabled = CULLIS_VULKAN_FIRST_INSTANCE | (device.has_debug_utils ? CULLIS_VULKAN_DEBUG_UTILS : 0);
    vulkan.instance = device.instance;
    vulkan.physical_device = device.physical;
    vulkan.device = device.handle;
    vulkan.get_instance_proc_addr = reinterpret_cast<cullis_function>(vkGetInstanceProcAddr);
    vulkan.queue_families = &device.queue_family;
    vulkan.queue_family_count = 1;
    cullis_context_desc desc = CULLIS_INIT(cullis_context_desc);
    desc.vulkan = &vulkan;
    return make_owned<cullis_context>(cullis_context_create, &desc);
}

cullis_camera describe(const Camera& camera, Size image) {
    const glm::mat4 view(glm::transpose(camera.axes)), projection(camera.projection(image));
    const Viewport area = camera.viewport(image);
    cullis_camera described = CULLIS_INIT(cullis_camera);
    described.flags = CULLIS_CAMERA_REVERSED_DEPTH;
    std::copy_n(glm::value_ptr(view), 16, described.view);
    std::copy_n(glm::value_ptr(projection), 16, described.projection);
    std::copy_n(glm::value_ptr(camera.eye), 3, described.origin);
    described.viewport = {float(area.x), float(area.y), float(area.size.width), float(area.size.height)};
    return described;
}

} // namespace

Culler::Culler(const Renderer& renderer, const Scene& scene, float min_pixels)
    : renderer_(renderer), scene_(scene), min_pixels_(min_pixels), context_(make_context(renderer.device)),
      cullis_scene_(context_.get(), scene),
      view_(make_owned<cullis_view>(cullis_view_create, cullis_scene_.handle(), nullptr)),
      early_(renderer.device, cullis_scene_.handle(), CULLIS_LIST_EARLY),
      late_(renderer.device, cullis_scene_.handle(), CULLIS_LIST_LATE) {}

void Culler::draw_frame(Target& target, const Camera& camera) {
    const cullis_camera described = describe(camera, target.size);
    const cullis_output outputs[] = {early_.output(), late_.output()};
    cullis_cull cull = CULLIS_INIT(cullis_cull);
    cull.camera = &described;
    cull.outputs = outputs;
    cull.output_count = std::size(outputs);
    cull.min_pixels = min_pixels_;

    cullis_depth depth = CULLIS_INIT(cullis_depth);
    depth.format = CULLIS_FORMAT_D32;
    depth.image = uint64_t(target.depth.view());
    depth.width = target.size.width;
    depth.height = target.size.height;

    cullis_scene_.update_movers(scene_);
    run_frame([&](VkCommandBuffer commands) {
        // The library places the barriers around its outputs. The depth image's are the host's.
        require(cullis_cull_early(view_.get(), &cull, commands));
        early_.draw(Pass(commands, renderer_, target, camera, Pass::Clear));
        target.depth.prepare_for(commands, Image::depth_read_by_compute);
        require(cullis_cull_late(view_.get(), &depth, commands));
        late_.draw(Pass(commands, renderer_, target, camera, Pass::Continue));
    });
}

void Culler::run_frame(const std::function<void(VkCommandBuffer)>& record) {
    cullis_frame frame = CULLIS_INIT(cullis_frame);
    frame.number = ++frame_number_;
    require(cullis_frame_begin(context_.get(), &frame));
    renderer_.device.run([&](VkCommandBuffer commands) {
        record(commands);
        require(cullis_frame_end(context_.get()));
    });
    // The demo waits so that it can compare depth. An engine would set `frame.latency` and go on.
    require(cullis_frames_finished(context_.get(), frame.number));
}

Drawn Culler::read_drawn() const {
    std::vector<bool> drawn(scene_.instances.size());
    uint64_t triangles = 0;
    for (const DrawList::Contents& list : {early_.read_back(), late_.read_back()}) {
        for (const uint32_t slot : list.slots) drawn.at(slot) = true;
        triangles += list.triangles;
    }
    return {uint64_t(std::count(drawn.begin(), drawn.end(), true)), triangles};
}

std::vector<Fate> Culler::explain_last_frame(const Camera& camera, Size image) {
    // An instance that is in one list and not in the next was rejected by the test between them.
    std::vector<Fate> fates(scene_.instances.size(), Fate::OutsideFrustum);
    for (const uint32_t slot : survivors(camera, image, false)) fates.at(slot) = Fate::TooSmall;
    for (const uint32_t slot : survivors(camera, image, true)) fates.at(slot) = Fate::Occluded;
    for (const uint32_t slot : early_.read_back().slots) fates.at(slot) = Fate::DrawnEarly;
    for (const uint32_t slot : late_.read_back().slots) fates.at(slot) = Fate::DrawnLate;
    compare_with_statistics(fates);
    return fates;
}

std::vector<uint32_t> Culler::survivors(const Camera& camera, Size image, bool test_size) {
    // A view of its own leaves the main one's history and statistics alone.
    const auto view = make_owned<cullis_view>(cullis_view_create, cullis_scene_.handle(), nullptr);
    const DrawList list(renderer_.device, cullis_scene_.handle(), CULLIS_LIST_ALL);
    const cullis_camera described = describe(camera, image);
    const cullis_output output = list.output();
    cullis_cull cull = CULLIS_INIT(cullis_cull);
    cull.flags = test_size ? 0 : CULLIS_CULL_NO_EXACT_SIZE;
    cull.camera = &described;
    cull.outputs = &output;
    cull.output_count = 1;
    cull.occlusion = CULLIS_OCCLUSION_OFF;
    cull.min_pixels = test_size ? min_pixels_ : 0;
    run_frame([&](VkCommandBuffer commands) { require(cullis_cull_early(view.get(), &cull, commands)); });
    return list.read_back().slots;
}

void Culler::compare_with_statistics(const std::vector<Fate>& fates) const {
    cullis_statistics statistics = CULLIS_INIT(cullis_statistics);
    require(cullis_view_statistics(view_.get(), &statistics));
    const std::pair<Fate, uint32_t> counted[] = {{Fate::OutsideFrustum, statistics.rejected_frustum},
                                                 {Fate::TooSmall, statistics.rejected_size},
                                                 {Fate::Occluded, statistics.rejected_occlusion},
                                                 {Fate::DrawnEarly, statistics.drawn_early},
                                                 {Fate::DrawnLate, statistics.drawn_late}};
    for (const auto& [fate, count] : counted)
        if (const auto listed = std::count(fates.begin(), fates.end(), fate); listed != count)
            std::cerr << "demo: the library's statistics count " << count << " instances as " << style_of(fate).name
                      << ", but its lists show " << listed << '\n';
}
