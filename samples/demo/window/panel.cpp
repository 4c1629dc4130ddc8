#include "window/panel.h"

#include <algorithm>

namespace {

bool section(const char* name) { return ImGui::CollapsingHeader(name, ImGuiTreeNodeFlags_DefaultOpen); }

void tip(const char* text) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) ImGui::SetTooltip("%s", text);
}

void right_cell(const std::string& text) {
    ImGui::TableNextColumn();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                         ImGui::CalcTextSize(text.c_str()).x);
    ImGui::TextUnformatted(text.c_str());
}

std::string milliseconds(double value) {
    char text[32];
    std::snprintf(text, sizeof text, value < 10 ? "%.3f ms" : "%.1f ms", value);
    return text;
}

int show_camera(Controls& controls, Flight& flight) {
    int key = 0;
    ImGui::Checkbox("Freeze", &controls.frozen);
    tip("F: go on culling from here while the camera moves on");
    ImGui::SameLine();
    if (ImGui::Button("Step back")) key = GLFW_KEY_B;
    tip("B: freeze, and look at the frustum from above");
    ImGui::SameLine();
    if (ImGui::Button("Home")) key = GLFW_KEY_H;
    tip("H: go back to the demo's path");
    ImGui::SameLine();
    ImGui::Checkbox("Tour", &flight.touring);
    tip("T: follow the demo's path");
    return key;
}

void show_stages(Controls& controls) {
    constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp, wide = clamped | ImGuiSliderFlags_Logarithmic;
    ImGui::Checkbox("frustum", &controls.frustum);
    tip("1: cull what is outside the frustum");
    ImGui::SameLine();
    ImGui::Checkbox("size", &controls.size);
    tip("2: cull what covers no sample");
    ImGui::SameLine();
    ImGui::BeginDisabled(!controls.has_meshlets);
    ImGui::Checkbox("cones", &controls.cones);
    ImGui::EndDisabled();
    tip("3: cull meshlets that face away; needs --meshlets");
    ImGui::Checkbox("cull nothing", &controls.cull_nothing);
    tip("0: skip every test, but keep the choice of LOD");
    ImGui::Combo("occlusion", &controls.occlusion, occlusion_names, int(std::size(occlusion_names)));
    tip("4: two-phase is exact; with last frame's depth, what comes into sight is a frame late");
    ImGui::SliderFloat("least size", &controls.min_pixels, 0, 64, "%.1f pixels", wide);
    tip("Lossy: cull instances smaller than this");
    ImGui::BeginDisabled(!controls.has_lods);
    ImGui::SliderFloat("LOD error", &controls.lod_error, 0, Controls::most_lod_error, "%.2f pixels", wide);
    ImGui::EndDisabled();
    tip("- and =: 0 is full detail; needs --lod-error");
    if (controls.has_lods) ImGui::SliderFloat("cone bias", &controls.cone_bias, 0, 1, "%.2f", clamped);
}

void show_picture(Controls& controls, const Findings& findings) {
    const auto name = [](void*, int index, const char** text) { return *text = colourings[index].name, true; };
    ImGui::Combo("colour by", &controls.colouring, name, nullptr, controls.colouring_count());
    tip("C: by fate, what was culled is drawn too");
    ImGui::Checkbox("pyramid", &controls.pyramid);
    tip("P: the farthest depth under each texel");
    if (!controls.pyramid) return;
    ImGui::SameLine();
    if (!findings.pyramid) return ImGui::TextDisabled("there is none without occlusion");
    const int last = int(findings.pyramid->shape.levels) - 1;
    controls.pyramid_level = std::min(controls.pyramid_level, last);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x / 2);
    ImGui::SliderInt("##level", &controls.pyramid_level, 0, last, "level %d", ImGuiSliderFlags_AlwaysClamp);
    tip("[ and ]");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderFloat("##share", &controls.pyramid_share, 0.1f, 1, "size", ImGuiSliderFlags_NoInput);
}

void show_counts(const Controls& controls, const cullis::Statistics& found, const PageCounts& pages) {
    const std::tuple<Fate, std::optional<uint32_t>, uint32_t> rows[] = {
        {Fate::Absent, found.rejected_layers, 0},
        {Fate::OutsideFrustum, found.rejected_frustum, found.meshlets_rejected_frustum},
        {Fate::FacingAway, std::nullopt, found.meshlets_rejected_cone},
        {Fate::TooSmall, found.rejected_size, found.meshlets_rejected_size},
        {Fate::Occluded, found.rejected_occlusion,
         found.meshlets_rejected_occlusion + found.meshlets_occluded_together},
        {Fate::DrawnLate, found.drawn_late, found.meshlets_drawn_late},
        {Fate::DrawnEarly, found.drawn_early, found.meshlets_drawn_early}};
    const float line = ImGui::GetTextLineHeight(), width = ImGui::GetContentRegionAvail().x;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImVec2 at = ImGui::GetCursorScreenPos();
    for (const auto& [fate, instances, meshlets] : rows) {
        const float length = width * instances.value_or(0) / std::max(found.instances, 1u);
        list.AddRectFilled(at, {at.x + length, at.y + line / 2}, to_imgui(style_of(fate).colour));
        at.x += length;
    }
    ImGui::Dummy({width, line / 2});

    if (!ImGui::BeginTable("counts", controls.has_meshlets ? 3 : 2)) return;
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, 10 * line);
    const auto row = [&](const char* name, const std::string& instances, const std::string& meshlets) {
        ImGui::TextUnformatted(name);
        right_cell(instances);
        if (controls.has_meshlets) right_cell(meshlets);
    };
    ImGui::TableNextColumn();
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetColorU32(ImGuiCol_TextDisabled));
    row("", "instances", "meshlets");
    ImGui::PopStyleColor();
    if (controls.has_lods)
        ImGui::TableNextColumn(), row("of another LOD", "", with_commas(found.meshlets_rejected_lod));
    for (const auto& [fate, instances, meshlets] : rows) {
        if (!instances && !controls.has_meshlets) continue;
        if (fate == Fate::Absent && instances == 0u) continue;
        ImGui::TableNextColumn();
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        list.AddRectFilled({corner.x, corner.y + line * 0.15f}, {corner.x + line * 0.7f, corner.y + line * 0.85f},
                           to_imgui(style_of(fate).colour));
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + line);
        row(style_of(fate).name, instances ? with_commas(*instances) : "", with_commas(meshlets));
    }
    ImGui::TableNextColumn();
    row("triangles drawn", with_commas(found.triangles_drawn), with_commas(found.meshlet_triangles));
    ImGui::EndTable();
    if (controls.has_pages) ImGui::Text("pages: %u resident, %u wanted", pages.resident, pages.wanted);
}

} // namespace

void Panel::show_times(const Findings& findings) {
    const cullis::Statistics& found = findings.statistics;
    const uint64_t all = found.upload_ns + found.early_ns + found.pyramid_ns + found.late_ns + found.meshlets_ns;
    const std::pair<const char*, double> rows[] = {
        {"upload", found.upload_ns / 1e6},           {"early stage", found.early_ns / 1e6},
        {"pyramid", found.pyramid_ns / 1e6},         {"late stage", found.late_ns / 1e6},
        {"meshlet passes", found.meshlets_ns / 1e6}, {"all culling", all / 1e6},
        {"frame, with drawing", findings.frame_ms},  {"occlusion cost", found.occlusion_ns / 1e6}};
    const double weight = 1 - std::exp(-ImGui::GetIO().DeltaTime / 0.2);
    if (!ImGui::BeginTable("times", 2)) return;
    for (size_t i = 0; i < times_.size(); i++) {
        times_[i] = glm::mix(times_[i], rows[i].second, weight);
        ImGui::TableNextColumn();
        ImGui::TextUnformatted(rows[i].first);
        right_cell(milliseconds(times_[i]));
    }
    ImGui::TableNextColumn();
    ImGui::TextUnformatted("occlusion saved");
    tip("The triangles of the instances that two-phase occlusion hid, whole and at full detail");
    right_cell(with_commas(found.triangles_occluded) + " triangles");
    ImGui::EndTable();
    ImGui::TextDisabled("%s", device_name_);
}

int Panel::show(const Layout& layout, Controls& controls, Flight& flight, const Findings& findings) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(layout.point_in(layout.scene, {0, 1}));
    ImGui::Begin("Cullis", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    const int key = show_camera(controls, flight);
    if (section("Stages")) show_stages(controls);
    if (section("Picture")) show_picture(controls, findings);
    if (section("Counts")) show_counts(controls, findings.statistics, findings.pages);
    if (section("Times")) show_times(findings);
    ImGui::End();
    return key;
}
