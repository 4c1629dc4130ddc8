#include "window/inspector.h"

#include "cull/explain.h"

#include <chrono>
#include <utility>

Inspector::Inspector(const Device& device, const Options& options, const Scene& scene, BuiltMeshlets meshlets)
    : scene_(scene), renderer_(device, scene, options.shadows, options.samples), reference_(renderer_, scene),
      library_(device, scene, meshlets, renderer_.buffers),
      culler_(library_, renderer_, Controls(options).view_settings()) {
    library_.set_timed(true);
    if (scene.pool) streamer_.emplace(library_, scene, renderer_.buffers, std::move(meshlets));
}

void Inspector::update_movers() {
    renderer_.buffers.update_movers(scene_);
    if (plain_renderer_) plain_renderer_->buffers.update_movers(scene_);
    library_.scene().update_movers(scene_);
}

const Findings& Inspector::draw(const Controls& controls, const Outlook& outlook) {
    View& view = culler_.view();
    ViewSettings settings = controls.view_settings();
    // Before the first frame there is nothing to freeze.
    const bool frozen = controls.frozen && target_;
    if (!frozen) settings.flags &= ~cullis::CullFlags::Freeze;
    view.set_settings(settings);
    if (!target_ || target_->size.width != outlook.size.width || target_->size.height != outlook.size.height)
        target_.emplace(renderer_, outlook.size);
    findings_.seen = outlook;
    if (!frozen) findings_.culled = outlook;

    // The first call asks, and the second hears the answer.
    const cullis::Instance asked =
        controls.selected ? library_.scene().instance_in(*controls.selected) : cullis::Instance{};
    view.handle().explain(asked).value();
    if (streamer_) streamer_->update(culler_.handles());
    const auto start = std::chrono::steady_clock::now();
    culler_.draw_frame(*target_, outlook.camera, Culler::Drive, controls.shading());
    findings_.frame_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    const cullis::Explanation explanation = view.handle().explain(asked).value();
    findings_.explanation = controls.selected ? std::optional(explanation) : std::nullopt;
    findings_.selected.reset();
    if (const auto slot = controls.selected)
        findings_.selected =
            scene_.placed(*slot, scene_.traffic.includes(*slot) ? renderer_.traffic.read_back() : std::vector<Car>());
    findings_.statistics = view.statistics();
    if (streamer_) {
        const PageCounts now = streamer_->count(culler_.handles()), before = std::exchange(findings_.pages, now);
        findings_.pages_changed = now.loaded != before.loaded || now.resident != before.resident;
    }

    const bool occludes = settings.occlusion != cullis::Occlusion::Off && !controls.cull_nothing;
    if (!frozen) pyramid_size_ = occludes ? std::optional(outlook.size) : std::nullopt;
    findings_.pyramid.reset();
    if (controls.pyramid && occludes && pyramid_size_)
        findings_.pyramid = PyramidLevel::read(library_, view, uint32_t(controls.pyramid_level), *pyramid_size_);

    shows_culled_ = controls.shading() == Shading::Marks;
    if (shows_culled_) draw_fates();
    return findings_;
}

void Inspector::draw_fates() {
    const auto& [camera, size] = findings_.culled;
    const std::vector<Car> cars = renderer_.traffic.read_back();
    const Fates fates = explain_last_frame(library_, culler_.view(), scene_, cars, scene_.meshlets(), camera, size);
    std::vector<Colour> marks;
    for (const Fate fate : fates.instances) marks.push_back(style_of(fate).colour);
    renderer_.buffers.set_marks(marks);
    reference_.draw(*target_, findings_.seen.camera, Shading::Marks);
}

std::optional<uint32_t> Inspector::pick(glm::dvec2 share) {
    if (!target_ || glm::clamp(share, 0.0, 1.0) != share) return std::nullopt;
    if (!plain_renderer_ && (renderer_.shadows || renderer_.samples > 1))
        plain_renderer_.emplace(renderer_.device, scene_);
    if (plain_renderer_)
        renderer_.device.run([&](VkCommandBuffer commands) { plain_renderer_->traffic.record(commands); });
    const Renderer& renderer = plain_renderer_ ? *plain_renderer_ : renderer_;
    const auto& [camera, size] = findings_.seen;
    const glm::uvec2 extent(size.width, size.height);
    const glm::uvec2 pixel = glm::min(glm::uvec2(share * glm::dvec2(extent)), extent - 1u);
    const size_t texel = size_t(pixel.y) * size.width + pixel.x;

    Target slots(renderer, size);
    if (!shows_culled_) {
        culler_.redraw(slots, camera, Shading::Slots);
        if (const auto slot = slot_in(slots.colour.download()[texel])) return slot;
    }
    Reference(renderer, scene_).draw(slots, camera, Shading::Slots);
    return slot_in(slots.colour.download()[texel]);
}
