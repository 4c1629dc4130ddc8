#include "window/overlay.h"

#include <algorithm>

namespace {

constexpr ImU32 shade = IM_COL32(12, 14, 18, 190);
using Corners = std::array<glm::dvec3, 8>;

/// Draws lines in the world, over whatever would hide them.
struct Pen {
    void line(glm::dvec3 from, glm::dvec3 to, ImU32 colour, float width) const {
        const glm::dmat4 clip = outlook.camera.clip_from_relative(outlook.size);
        glm::dvec4 a = clip * glm::dvec4(from - outlook.camera.eye, 1),
                   b = clip * glm::dvec4(to - outlook.camera.eye, 1);
        for (const glm::dvec4 plane :
             {glm::dvec4(0, 0, -1, 1), {1, 0, 0, 1}, {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}}) {
            const double inside_a = glm::dot(plane, a), inside_b = glm::dot(plane, b);
            if (inside_a <= 0 && inside_b <= 0) return;
            if (inside_a < 0 || inside_b < 0) (inside_a < 0 ? a : b) = glm::mix(a, b, inside_a / (inside_a - inside_b));
        }
        const auto place = [&](glm::dvec4 end) {
            return layout.point_in(layout.scene, glm::dvec2(end) / end.w / 2.0 + 0.5);
        };
        // Above the inset, and beside it.
        ImDrawList& list = *ImGui::GetBackgroundDrawList();
        const ImVec2 start = layout.point_in(layout.scene, {0, 0}), end = layout.point_in(layout.scene, {1, 1});
        const ImVec2 corner = inset.size.pixels() > 0 ? layout.point_in(inset, {0, 0}) : end;
        for (const auto& [low, high] :
             {std::pair(start, ImVec2(end.x, corner.y)), {{start.x, corner.y}, {corner.x, end.y}}}) {
            list.PushClipRect(low, high);
            list.AddLine(place(a), place(b), colour, width);
            list.PopClipRect();
        }
    }

    /// Corners that differ in one bit of their index share an edge.
    void box(const Corners& corners, Colour colour) const {
        for (const auto& [ink, width] : {std::pair(shade, 4.0f), std::pair(to_imgui(colour), 2.0f)})
            for (int corner = 0; corner < 8; corner++)
                for (const int bit : {1, 2, 4})
                    if (!(corner & bit)) line(corners[corner], corners[corner | bit], ink, width);
    }

    const Layout& layout;
    const Outlook& outlook;
    const Viewport inset;
};

/// `pivot` is the share of the label's size that lies before `at`.
void label(ImVec2 at, ImVec2 pivot, const std::string& text) {
    const float pad = ImGui::GetTextLineHeight() / 4;
    const ImVec2 extent = ImGui::CalcTextSize(text.c_str()), size{extent.x + 2 * pad, extent.y + 2 * pad};
    const ImVec2 corner{std::floor(at.x - pivot.x * size.x), std::floor(at.y - pivot.y * size.y)};
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, shade);
    list.AddText({corner.x + pad, corner.y + pad}, IM_COL32_WHITE, text.c_str());
}

} // namespace

void show_overlay(const Layout& layout, const Scene& scene, const Controls& controls, const Findings& findings,
                  double reach, Viewport inset) {
    const Pen pen{layout, findings.seen, inset};
    if (controls.frozen) {
        pen.box(findings.culled.camera.corners(findings.culled.size, reach), white);
        label(layout.point_in(layout.scene, {0, 0}), {0, 0}, "The culling is frozen. F lets it go.");
    }
    if (controls.selected && findings.selected) {
        const Instance& instance = *findings.selected;
        Corners corners;
        for (int i = 0; i < 8; i++) corners[i] = instance.to_world(scene.meshes[instance.mesh].bounds.corner(i));
        pen.box(corners, 0x40ffd0);
    }
    label(layout.point_in(layout.scene, {0, 1}), {0, 1},
          "Drag to look, WASD and QE to fly, click an object for its fate");
}

Viewport show_pyramid_frame(const Layout& layout, const Controls& controls, const Findings& findings) {
    const PyramidLevel& pyramid = *findings.pyramid;
    const Size room = layout.scene.size, built = pyramid.viewport;
    const double zoom =
        controls.pyramid_share * std::min(double(room.width) / built.width, double(room.height) / built.height);
    const Size size{std::clamp(uint32_t(built.width * zoom), 1u, room.width),
                    std::clamp(uint32_t(built.height * zoom), 1u, room.height)};
    const Viewport area{layout.scene.x + room.width - size.width, room.height - size.height, size};
    const ImVec2 low = layout.point_in(area, {0, 0}), high = layout.point_in(area, {1, 1});

    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRect(low, high, IM_COL32_WHITE);
    label(low, {0, 0},
          join("Level ", pyramid.level, ": ", pyramid.shape.width, " x ", pyramid.shape.height, " texels of ",
               pyramid.shape.texel_size, " pixels"));
    if (findings.explanation && has(findings.explanation->flags, cullis::ExplanationFlags::Rectangle)) {
        const auto& box = findings.explanation->rectangle;
        const auto place = [&](float x, float y) {
            return layout.point_in(area, glm::clamp(glm::dvec2(x / built.width, y / built.height), 0.0, 1.0));
        };
        list.AddRect(place(box[0] - 1, box[1] - 1), place(box[2] + 1, box[3] + 1), to_imgui(0xff5070), 0, 0, 2);
    }
    if (const ImGuiIO& io = ImGui::GetIO(); !io.WantCaptureMouse && ImGui::IsMouseHoveringRect(low, high, false)) {
        const glm::dvec2 share((io.MousePos.x - low.x) / (high.x - low.x), (io.MousePos.y - low.y) / (high.y - low.y));
        ImGui::SetTooltip("depth %.5g", pyramid.depths[pyramid.texel_at(share)]);
    }
    return area;
}
