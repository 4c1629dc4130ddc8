#include "report.h"

#include "text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iomanip>
#include <set>

namespace {

uint64_t count_of(const Report& report, Fate fate) {
    return std::count(report.fates.begin(), report.fates.end(), fate);
}

/// The median, since the first frame also compiles pipelines and has no history.
double typical(const Report& report, double FrameRecord::*time) {
    std::vector<double> times;
    for (const FrameRecord& frame : report.frames) times.push_back(frame.*time);
    std::sort(times.begin(), times.end());
    return times[(times.size() - 1) / 2];
}

} // namespace

uint64_t Report::pixels_wrong() const {
    uint64_t total = 0;
    for (const FrameRecord& frame : frames) total += frame.pixels_wrong;
    return total;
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
    label("instances") << with_commas(scene.instances.size()) << '\n';
    for (const FateStyle& style : fate_styles)
        share(join("  ", style.name), count_of(report, style.fate), scene.instances.size());
    label("triangles") << with_commas(scene.triangles()) << '\n';
    share("  drawn", last.drawn.triangles, scene.triangles());
    out << '\n';
    label("median frame, culled") << typical(report, &FrameRecord::culled_ms) << " ms\n";
    label("median frame, unculled") << typical(report, &FrameRecord::unculled_ms) << " ms\n";
    label("pixels wrong, all frames") << with_commas(report.pixels_wrong()) << "\n\n";
    out << "The counts are for the last frame, which these show:\n  " << report.frame_picture << "\n  "
        << report.above_picture << '\n';
}

void print_json(std::ostream& out, const Report& report, const Scene& scene) {
    std::set<uint32_t> drawn_nodes;
    for (size_t i = 0; i < scene.instances.size(); i++) {
        const bool drawn = report.fates[i] == Fate::DrawnEarly || report.fates[i] == Fate::DrawnLate;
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
    for (const FateStyle& style : fate_styles) object[style.json_key] = count_of(report, style.fate);
    object["drawn_by_frame"] = drawn_by_frame;
    object["device"] = report.device;
    out << object << '\n';
}
