#include "cull/explain.h"

#include <iostream>

namespace {

void compare_with_statistics(const cullis::Statistics& statistics, const Fates& fates, bool has_meshlets) {
    const auto compare = [](uint64_t counted, uint64_t more, uint64_t listed, const char* things, Fate fate) {
        if (listed < counted || listed > counted + more)
            std::cerr << "demo: the library's statistics count " << counted << ' ' << things << " as "
                      << style_of(fate).name << ", but its lists show " << listed << '\n';
    };
    compare(statistics.meshlets_drawn_early, 0, fates.meshlets_that(Fate::DrawnEarly), "meshlets", Fate::DrawnEarly);
    compare(statistics.meshlets_drawn_late, 0, fates.meshlets_that(Fate::DrawnLate), "meshlets", Fate::DrawnLate);
    // The library counts an instance as drawn before its meshlets are tested.
    if (has_meshlets) return;
    const auto instances = [&](Fate fate, uint64_t counted, uint64_t more) {
        compare(counted, more, fates.instances_that(fate), "instances", fate);
    };
    // Instances that were hidden with their cell took no test of their own, so any of three would have rejected them.
    const uint32_t together = statistics.occluded_together;
    // An absent car in a cell that was rejected counts as outside the frustum.
    const uint64_t absent = fates.instances_that(Fate::Absent);
    const uint64_t absent_in_cells = absent - std::min<uint64_t>(absent, statistics.rejected_layers);
    instances(Fate::Absent, statistics.rejected_layers, absent_in_cells);
    instances(Fate::OutsideFrustum, statistics.rejected_frustum - absent_in_cells, together);
    instances(Fate::TooSmall, statistics.rejected_size, together);
    instances(Fate::Occluded, statistics.rejected_occlusion - together, together);
    instances(Fate::DrawnEarly, statistics.drawn_early, 0);
    instances(Fate::DrawnLate, statistics.drawn_late, 0);
}

} // namespace

Fates explain_last_frame(Library& library, const View& view, const Scene& scene, const std::vector<Car>& cars,
                         uint64_t meshlets, const Camera& camera, Size image) {
    Fates fates{std::vector(scene.instances.size(), Fate::OutsideFrustum)};
    uint64_t& absent_meshlets = fates.meshlets[size_t(Fate::Absent)];
    for (const Car& car : cars) {
        if (car.present) continue;
        fates.instances[car.slot] = Fate::Absent;
        // A LOD cut has none of them.
        if (view.settings().lod_error == 0 && !scene.pool)
            absent_meshlets += scene.meshes[scene.instances[car.slot].mesh].meshlets.size();
    }
    fates.meshlets[size_t(Fate::OutsideFrustum)] = meshlets - absent_meshlets;
    // Each list is within the one before. What is in one and not in the next was rejected by the test between them.
    Fate previous = Fate::OutsideFrustum;
    const auto advance = [&](const Listed& listed, Fate fate) {
        for (const uint32_t slot : listed.slots) fates.instances.at(slot) = fate;
        fates.meshlets[size_t(previous)] -= listed.meshlets;
        fates.meshlets[size_t(fate)] = listed.meshlets;
        previous = fate;
    };
    // A view of its own leaves the main one's history and statistics alone.
    View spare(library, view.settings().without_occlusion({}), view.samples());
    const auto cull = [&](cullis::CullFlags flags, float min_pixels) {
        ViewSettings settings =
            view.settings().without_occlusion(flags | (view.settings().flags & ~cullis::CullFlags::Freeze));
        settings.min_pixels = min_pixels;
        spare.set_settings(settings);
        do library.run_frame([&](VkCommandBuffer commands) { spare.cull_early(commands, camera, image); });
        while (spare.grow_if_overflowed());
        return spare.read_back(cullis::List::All);
    };
    advance(cull(cullis::CullFlags::NoExactSize | cullis::CullFlags::DrawsBackFaces, 0), Fate::FacingAway);
    advance(cull(cullis::CullFlags::NoExactSize, 0), Fate::TooSmall);
    advance(cull({}, view.settings().min_pixels), Fate::Occluded);
    advance(view.read_back(cullis::List::All), Fate::DrawnLate);
    advance(view.read_back(cullis::List::Early), Fate::DrawnEarly);
    compare_with_statistics(view.statistics(), fates, meshlets > 0);
    return fates;
}
