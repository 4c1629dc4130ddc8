#include "cull/culler.h"

#include <unordered_set>

namespace {

/// The cascades take the camera's detail and tests, in one phase. They are never frozen, since their maps move on.
ViewSettings for_cascades(const ViewSettings& camera) {
    ViewSettings settings = camera.without_occlusion(camera.flags & ~cullis::CullFlags::Freeze);
    settings.min_pixels = camera.min_pixels;
    return settings;
}

uint64_t count_distinct(const std::vector<uint32_t>& slots) {
    return std::unordered_set<uint32_t>(slots.begin(), slots.end()).size();
}

} // namespace

Culler::Culler(Library& library, const Renderer& renderer, const ViewSettings& settings)
    : library_(library), renderer_(renderer), view_(library, settings, renderer.samples) {
    if (!renderer.shadows) return;
    for (size_t i = 0; i < Cascades().size(); i++) cascade_views_.emplace_back(library, for_cascades(settings));
}

uint32_t Culler::draw_frame(Target& target, const Camera& camera, Cars cars, Shading shading) {
    for (View& view : cascade_views_) view.set_settings(for_cascades(view_.settings()));
    uploaded_bytes_ = 0;
    for (uint32_t overflows = 0;; overflows++) {
        library_.run_frame([&](VkCommandBuffer commands) {
            // Before the first early stage, which records the upload that reads the source.
            if (cars == Drive && overflows == 0) renderer_.traffic.record(commands);
            if (renderer_.shadows)
                cull_early_and_draw_shadows(commands, target, camera);
            else
                view_.cull_early(commands, camera, target.size);
            view_.draw(Pass(commands, renderer_, target, camera, Pass::Clear, shading), cullis::List::Early);
            if (view_.settings().occlusion == cullis::Occlusion::LastFrame) view_.build_pyramid(commands, target);
            if (view_.settings().occlusion != cullis::Occlusion::TwoPhase) return;
            view_.cull_late(commands, target);
            view_.draw(Pass(commands, renderer_, target, camera, Pass::Continue, shading), cullis::List::Late);
        });
        uploaded_bytes_ += view_.statistics().uploaded_bytes;
        // An engine would hear of an overflow some frames later, and grow its buffers for the next.
        bool again = view_.grow_if_overflowed();
        for (View& view : cascade_views_) again |= view.grow_if_overflowed();
        if (again) continue;
        view_.keep_history();
        return overflows;
    }
}

void Culler::cull_early_and_draw_shadows(VkCommandBuffer commands, Target& target, const Camera& camera) const {
    ShadowMap& map = target.shadow_map;
    const Cascades cascades = map.aim(commands, renderer_.bounds, camera, target.size);
    std::vector<Cull> culls{view_.describe(camera, target.size)};
    for (size_t i = 0; i < cascades.size(); i++)
        culls.push_back(cascade_views_[i].describe(cascades[i], map.size, target.size));
    std::vector<cullis::Cull> linked;
    for (Cull& cull : culls) linked.push_back(cull.linked());
    cullis::cull_early(linked, commands).value();

    for (size_t i = 0; i < cascades.size(); i++)
        cascade_views_[i].draw(Pass(commands, renderer_, map, cascades[i]), cullis::List::All);
}

void Culler::redraw(Target& target, const Camera& camera, Shading shading) const {
    renderer_.device.run([&](VkCommandBuffer commands) {
        view_.draw(Pass(commands, target.renderer, target, camera, Pass::Clear, shading), cullis::List::All);
    });
}

std::vector<cullis_view*> Culler::handles() const {
    std::vector<cullis_view*> all{view_.handle().get()};
    for (const View& view : cascade_views_) all.push_back(view.handle().get());
    return all;
}

Drawn Culler::read_drawn() const {
    const Listed listed = view_.read_back(cullis::List::All);
    return {count_distinct(listed.slots), listed.meshlets, listed.triangles};
}

uint64_t Culler::read_casters() const {
    std::vector<uint32_t> slots;
    for (const View& view : cascade_views_) {
        const Listed listed = view.read_back(cullis::List::All);
        slots.insert(slots.end(), listed.slots.begin(), listed.slots.end());
    }
    return count_distinct(slots);
}
