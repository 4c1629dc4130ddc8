#include "window/verdict.h"

namespace {

constexpr const char* plane_names[] = {"left", "right", "top", "bottom", "far", "near"};

/// How far ahead of the eye a depth is.
double distance_of(float depth, const Outlook& outlook) {
    const glm::dmat4 clip = outlook.camera.projection(outlook.size);
    return outlook.camera.lens.orthographic ? (clip[3][2] - depth) / clip[2][2] : clip[3][2] / (depth + clip[2][2]);
}

void show_tests(const cullis::Explanation& found, const Outlook& outlook) {
    const auto test = [&](const char* name, cullis::Fate rejection, cullis::ExplanationFlags numbers, const char* why) {
        ImGui::TableNextColumn();
        ImGui::TextColored(ImColor(to_imgui(found.fate == rejection ? 0xff8a70 : 0x98a1b0)), "%s", name);
        ImGui::TableNextColumn();
        if (!has(found.flags, numbers)) ImGui::TextDisabled("%s", why);
        return has(found.flags, numbers);
    };
    if (test("frustum", cullis::Fate::Frustum, cullis::ExplanationFlags::Plane, "not tested"))
        ImGui::Text(found.plane_distance < 0 ? "%.4g outside the %s plane" : "reaches %.4g inside the %s plane",
                    std::abs(found.plane_distance), found.plane < 6 ? plane_names[found.plane] : "clip");
    if (const auto& box = found.rectangle;
        test("size", cullis::Fate::Size, cullis::ExplanationFlags::Rectangle, "no rectangle"))
        ImGui::Text("%.2f x %.2f pixels at %.1f, %.1f", box[2] - box[0], box[3] - box[1], box[0], box[1]);
    if (!test("occlusion", cullis::Fate::Occlusion, cullis::ExplanationFlags::Depths, "not tested")) return;
    ImGui::Text("nearest depth %.4g (%.4g away)", found.nearest_depth, distance_of(found.nearest_depth, outlook));
    if (found.occluder_depth > 0)
        ImGui::Text("pyramid's %.4g (%.4g away)", found.occluder_depth, distance_of(found.occluder_depth, outlook));
    else
        ImGui::TextUnformatted("pyramid's 0 (the background shows)");
}

} // namespace

Verdict verdict_of(cullis::Fate fate) {
    const auto like = [](Fate same) { return Verdict{style_of(same).name, style_of(same).colour}; };
    switch (fate) {
    case cullis::Fate::DrawnEarly: return like(Fate::DrawnEarly);
    case cullis::Fate::DrawnLate: return like(Fate::DrawnLate);
    case cullis::Fate::Frustum: return like(Fate::OutsideFrustum);
    case cullis::Fate::Size: return like(Fate::TooSmall);
    case cullis::Fate::Occlusion: return like(Fate::Occluded);
    case cullis::Fate::Layers:
        return {style_of(Fate::Absent).name, white}; // The demo has one layer, and hides nothing.
    case cullis::Fate::Distance: return {"outside its draw distances", white};
    default: return {"no answer", white};
    }
}

void show_verdict(const Layout& layout, const Scene& scene, const Findings& findings, Controls& controls) {
    if (!controls.selected || !findings.explanation) return;
    const Instance& instance = scene.instances[*controls.selected];
    const Mesh& mesh = scene.meshes[instance.mesh];
    const Verdict verdict = verdict_of(findings.explanation->fate);
    const float line = ImGui::GetTextLineHeight();
    const ImVec2 corner = layout.point_in(layout.scene, {1, 0});
    ImGui::SetNextWindowPos({corner.x - line, corner.y + line}, ImGuiCond_Always, {1, 0});
    bool open = true;
    if (ImGui::Begin(join("Instance ", *controls.selected, "###verdict").c_str(), &open,
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove)) {
        ImGui::ColorButton("##fate", ImColor(to_imgui(verdict.colour)), ImGuiColorEditFlags_NoTooltip, {line, line});
        ImGui::SameLine();
        ImGui::TextUnformatted(verdict.name);
        ImGui::TextDisabled("%s", join(instance.node ? join("node ", *instance.node, ", ") : "", "mesh ", instance.mesh,
                                       ", ", with_commas(mesh.triangles()), " triangles")
                                      .c_str());
        ImGui::Separator();
        if (ImGui::BeginTable("tests", 2, ImGuiTableFlags_SizingFixedFit)) {
            ImGui::TableNextColumn();
            ImGui::TextDisabled("distance");
            ImGui::TableNextColumn();
            ImGui::Text("%.4g to its origin", findings.explanation->distance);
            show_tests(*findings.explanation, findings.culled);
            ImGui::EndTable();
        }
    }
    ImGui::End();
    if (!open) controls.selected.reset();
}
