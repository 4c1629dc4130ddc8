#include "report.h"

#include "text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iomanip>
#include <set>

namespace {

/// The median, since the first frame also compiles pipelines and has no history.
double typical(const Report& report, double FrameRecord::*time) {
    std::vector<double> times;
    for (const FrameRecord& frame : report.frames) times.push_back(frame.*time);
    std::sort(times.begin(), times.end());
    return times[(times.size() - 1) / 2];
}

bool has_key(Fate fate, const Scene& scene) { return fate != Fate::Absent || scene.traffic.count() > 0; }

uint64_t cars_drawn(const Report& report, const Scene& scene, bool only_mirrored = false) {
    uint64_t drawn = 0;
    for (uint32_t slot = scene.traffic.first_instance; scene.traffic.includes(slot); slot++)
        drawn +=
            report.fates.instances[slot] >= Fate::DrawnLate && (!only_mirrored || scene.instances[slot].mirrored());
    return drawn;
}

void add_traffic(nlohmann::ordered_json& object, const Report& report, const Scene& scene) {
    object["cars_drawn"] = cars_drawn(report, scene);
    object["cars_drawn_mirrored"] = cars_drawn(report, scene, true);
    object["pixels_of_cars"] = report.pixels_of_cars;
    object["cars_moved"] = report.cars.moved;
    object["cars_appeared"] = report.cars.appeared;
    object["cars_vanished"] = report.cars.vanished;
    object["cars_teleported"] = report.cars.teleported;
}

void add_meshlets(nlohmann::ordered_json& object, const Report& report, const Scene& scene) {
    uint64_t overflows = 0;
    for (const FrameRecord& frame : report.frames) overflows += frame.overflows;
    object["meshlets"] = scene.meshlets();
    object["meshlets_drawn"] = report.frames.back().drawn.meshlets;
    for (const FateStyle& style : fate_styles)
        if (has_key(style.fate, scene))
            object[join("meshlets_", style.json_key)] = report.fates.meshlets_that(style.fate);
    object["overflows"] = overflows;
    if (!report.lod) return;
    object["meshlets_in_cut"] = report.lod->cut.meshlets;
    object["triangles_in_cut"] = report.lod->cut.triangles;
    object["pixels_in_holes"] = report.pixels_in_holes();
    object["pixels_covered"] = report.lod->change.covered;
    object["lod_outline_pixels"] = report.lod->change.outline;
    object["lod_colour_change"] = report.lod->colour_change;
    if (!scene.pool) return;
    const PageCounts& pages = report.frames.back().pages;
    object["pages"] = scene.pool->pages;
    object["pages_resident"] = pages.resident;
    object["pages_loaded"] = pages.loaded;
    object["pages_wanted"] = pages.wanted;
}

} // namespace

uint64_t Report::pixels_wrong() const {
    uint64_t total = 0;
    for (const FrameRecord& frame : frames) total += frame.difference.wrong();
    return total;
}

uint64_t Report::wrong_holes() const {
    uint64_t total = 0;
    for (const FrameRecord& frame : frames) total += frame.wrong_holes();
    return total;
}

uint64_t Report::pixels_in_holes() const {
    return wrong_holes() - frames.back().wrong_holes() + frames.back().pixels_in_holes;
}

void print_table(std::ostream& out, const Report& report, const Scene& scene) {
    const auto label = [&](const std::string& text) -> std::ostream& {
        return out << std::left << std::setw(24) << text << std::right << std::setw(12);
    };
    const auto share = [&](const std::string& text, uint64_t part, uint64_t whole) {
        label(text) << with_commas(part) << std::setw(8) << 100.0 * double(part) / double(std::max<uint64_t>(whole, 1))
                    << "%\n";
    };
    const FrameRecord& last = report.frames.back();

    out << std::fixed << std::setprecision(1) << report.frames.size()
        << (report.frames.size() == 1 ? " frame" : " frames") << " of " << report.size.width << "x"
        << report.size.height << " on " << report.device << "\n\n";
    const auto list_fates = [&](const char* things, uint64_t total, uint64_t (Fates::*count)(Fate) const) {
        label(things) << with_commas(total) << '\n';
        for (const FateStyle& style : fate_styles)
            if (report.fates.worth_listing(style.fate))
                share(join("  ", style.name), (report.fates.*count)(style.fate), total);
    };
    list_fates("instances", scene.instances.size(), &Fates::instances_that);
    if (report.casters) share("drawn as shadow casters", *report.casters, scene.instances.size());
    if (const uint32_t cars = scene.traffic.count()) {
        label("cars driven by the GPU") << with_commas(cars) << '\n';
        share("  drawn", cars_drawn(report, scene), cars);
    }
    if (report.lod)
        list_fates("meshlets in the LOD cut", report.lod->cut.meshlets, &Fates::meshlets_that);
    else if (report.with_meshlets)
        list_fates("meshlets", scene.meshlets(), &Fates::meshlets_that);
    label("triangles") << with_commas(scene.triangles()) << '\n';
    if (report.lod) share("  in the LOD cut", report.lod->cut.triangles, scene.triangles());
    share("  drawn", last.drawn.triangles, scene.triangles());
    if (report.lod) {
        label("pixels covered") << with_commas(report.lod->change.covered) << '\n';
        share("  outline moved by LOD", report.lod->change.outline, report.lod->change.covered);
    }
    if (scene.pool) {
        label("pages") << with_commas(scene.pool->pages) << '\n';
        share("  resident", last.pages.resident, scene.pool->pages);
        share("  wanted", last.pages.wanted, scene.pool->pages);
        label("  loaded, all frames") << with_commas(last.pages.loaded) << '\n';
    }
    label("uploaded") << with_commas(last.uploaded_bytes) << " bytes\n";
    out << '\n';
    label("median frame, culled") << typical(report, &FrameRecord::culled_ms) << " ms\n";
    label("median frame, unculled") << typical(report, &FrameRecord::unculled_ms) << " ms\n";
    const char* const holes = scene.pool ? "LOD holes" : "LOD holes, all frames";
    if (report.lod) label(holes) << with_commas(report.pixels_in_holes()) << " pixels\n";
    label("pixels wrong, all frames") << with_commas(report.pixels_wrong()) << "\n\n";
    out << "The counts are for the last frame, which these show:\n";
    for (const std::string& picture : report.pictures) out << "  " << printable(picture) << '\n';
}

void print_json(std::ostream& out, const Report& report, const Scene& scene) {
    std::set<uint32_t> drawn_nodes;
    for (size_t i = 0; i < scene.instances.size(); i++) {
        const bool drawn = report.fates.instances[i] >= Fate::DrawnLate;
        if (drawn && scene.instances[i].node) drawn_nodes.insert(*scene.instances[i].node);
    }
    std::vector<uint64_t> drawn_by_frame;
    for (const FrameRecord& frame : report.frames) drawn_by_frame.push_back(frame.drawn.instances);

    nlohmann::ordered_json object;
    object["instances"] = scene.instances.size();
    object["triangles"] = scene.triangles();
    object["pixels_wrong"] = report.pixels_wrong();
    object["drawn"] = report.frames.back().drawn.instances;
    object["triangles_drawn"] = report.frames.back().drawn.triangles;
    object["drawn_nodes"] = drawn_nodes;
    for (const FateStyle& style : fate_styles)
        if (has_key(style.fate, scene)) object[style.json_key] = report.fates.instances_that(style.fate);
    object["drawn_by_frame"] = drawn_by_frame;
    object["gpu_instances"] = scene.traffic.count();
    object["uploaded_bytes"] = report.frames.back().uploaded_bytes;
    if (scene.traffic.count() > 0) add_traffic(object, report, scene);
    if (report.casters) {
        object["casters_drawn"] = *report.casters;
        object["pixels_shadowed"] = report.frames.back().difference.shadowed;
    }
    if (report.with_meshlets) add_meshlets(object, report, scene);
    object["library_bytes"] = report.library_bytes;
    object["device"] = report.device;
    out << object << '\n';
}
