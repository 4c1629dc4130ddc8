#include "window/log.h"

#include "window/verdict.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iostream>

namespace {

using Json = nlohmann::ordered_json;

Json describe(uint32_t slot, const Findings& findings) {
    const cullis::Explanation& found = *findings.explanation;
    const glm::dvec3 at = findings.selected->translation;
    Json selected{{"slot", slot}, {"fate", verdict_of(found.fate).name}, {"distance", found.distance}};
    selected["position"] = {at.x, at.y, at.z};
    if (has(found.flags, cullis::ExplanationFlags::Plane))
        selected.update({{"plane", found.plane}, {"plane_distance", found.plane_distance}});
    if (has(found.flags, cullis::ExplanationFlags::Rectangle)) selected["rectangle"] = found.rectangle.values;
    if (has(found.flags, cullis::ExplanationFlags::Depths))
        selected.update({{"nearest_depth", found.nearest_depth}, {"occluder_depth", found.occluder_depth}});
    return selected;
}

Json describe(const PyramidLevel& pyramid) {
    return {{"level", pyramid.level},
            {"size", {pyramid.shape.width, pyramid.shape.height}},
            {"nearest_depth", *std::max_element(pyramid.depths.begin(), pyramid.depths.end())}};
}

} // namespace

void log_frame(uint64_t number, const Controls& controls, const Findings& findings) {
    const cullis::Statistics& found = findings.statistics;
    const glm::dvec3 eye = findings.seen.camera.eye, forward = -findings.seen.camera.axes[2];
    const Json frame{{"frame", number},
                     {"size", {findings.seen.size.width, findings.seen.size.height}},
                     {"eye", {eye.x, eye.y, eye.z}},
                     {"forward", {forward.x, forward.y, forward.z}},
                     {"frozen", controls.frozen},
                     {"colouring", colourings[controls.colouring].name},
                     {"occlusion", occlusion_names[controls.occlusion]},
                     {"drawn", found.drawn_early + found.drawn_late},
                     {"drawn_late", found.drawn_late},
                     {"absent", found.rejected_layers},
                     {"uploaded_bytes", found.uploaded_bytes},
                     {"culled_by_frustum", found.rejected_frustum},
                     {"culled_by_size", found.rejected_size},
                     {"culled_by_occlusion", found.rejected_occlusion},
                     {"meshlets_drawn", found.meshlets_drawn_early + found.meshlets_drawn_late},
                     {"meshlets_culled_by_cone", found.meshlets_rejected_cone},
                     {"triangles_occluded", found.triangles_occluded},
                     {"pages_resident", findings.pages.resident},
                     {"pages_wanted", findings.pages.wanted},
                     {"selected", findings.explanation ? describe(*controls.selected, findings) : Json()},
                     {"pyramid", findings.pyramid ? describe(*findings.pyramid) : Json()}};
    std::cout << frame << std::endl;
}

void log_minimised() { std::cout << Json{{"minimised", true}} << std::endl; }
