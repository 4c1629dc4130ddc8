// The viewer's loop: take the input, draw through Cullis, and show the picture under the panels.
#include "window/window.h"

#include "window/log.h"
#include "window/overlay.h"
#include "window/panel.h"
#include "window/swapchain.h"
#include "window/verdict.h"

#include <utility>

namespace {

/// After the last input: for a panel's change to be drawn, and for the late stage to have nothing left to draw.
constexpr int frames_to_settle = 4;
/// A slow frame moves the camera no further than this would.
constexpr double longest_step = 0.25;
constexpr VkImageSubresourceLayers colour_layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

class Viewer {
public:
    Viewer(const Options& options, Scene& scene, const CameraPath& path, BuiltMeshlets meshlets)
        : options_(options), scene_(scene), desktop_(options.size, "Cullis: " + options.file.value_or("the city")),
          device_(desktop_.surface_source()), swapchain_(device_), gui_(desktop_, device_, swapchain_.pass()),
          inspector_(device_, options, scene, std::move(meshlets)), controls_(options), flight_(scene, path),
          panel_(device_.properties.deviceName) {}

    void run() {
        // A GPU goes on drawing, so that its times are those of a busy one. Software would only take the CPU.
        const bool rests = device_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
        bool shown = true;
        for (desktop_.poll(false); !desktop_.closing(); desktop_.poll(!shown || (rests && unsettled_ == 0))) {
            const std::optional<Size> size = desktop_.minimised() ? std::nullopt : swapchain_.fit(desktop_.pixels());
            if (size) {
                draw_frame(*size);
            } else {
                desktop_.take_input(false);
                if (shown && options_.json) log_minimised();
            }
            shown = size.has_value();
        }
    }

private:
    void press(int key) {
        controls_.press(key);
        if (key == GLFW_KEY_T) flight_.touring = !flight_.touring;
        if (key == GLFW_KEY_H) flight_.go_home();
        if (key == GLFW_KEY_B && frames_ > 0) flight_.overlook(inspector_.findings().culled.camera);
    }

    void obey(const Input& input, const Layout& layout) {
        const ImGuiIO& io = ImGui::GetIO();
        const glm::dvec2 corner(layout.scene.x, layout.scene.y),
            size(layout.scene.size.width, layout.scene.size.height);
        if (input.click) controls_.selected = inspector_.pick((*input.click * layout.density + 0.5 - corner) / size);
        if (io.WantTextInput) return;
        for (const int key : input.keys) press(key);
        // The time since the last frame says nothing of a key that went down during a rest.
        const double seconds = unsettled_ == 0 ? 1 / 60.0 : io.DeltaTime;
        flight_.advance(input, std::min(seconds, longest_step), size.y / layout.density);
    }

    void draw_frame(Size size) {
        const Layout layout = gui_.begin_frame(size);
        const Input input = desktop_.take_input(!ImGui::GetIO().WantCaptureMouse);
        obey(input, layout);
        if (std::exchange(animated_time_, flight_.time) != flight_.time) {
            scene_.animate(flight_.time);
            inspector_.update_movers();
        }
        const Controls drawn_with = controls_;
        const Findings& findings = inspector_.draw(controls_, {flight_.camera, layout.scene.size});

        const Viewport inset = findings.pyramid ? show_pyramid_frame(layout, controls_, findings) : Viewport{};
        show_overlay(layout, scene_, controls_, findings, flight_.reach, inset);
        press(panel_.show(layout, controls_, flight_, findings));
        show_verdict(layout, scene_, findings, controls_);
        gui_.end_frame();

        const bool presented = present(layout.scene, findings, inset);
        const bool stirred = input.stirred || flight_.touring || findings.pages_changed;
        unsettled_ = stirred || !presented ? frames_to_settle : std::max(unsettled_ - 1, 0);
        frames_++;
        if (options_.json) log_frame(frames_, drawn_with, findings);
    }

    bool present(Viewport scene, const Findings& findings, Viewport inset) {
        std::optional<Buffer> pyramid;
        if (findings.pyramid) pyramid.emplace(device_, findings.pyramid->paint(inset.size), 0);
        const auto offset_of = [](Viewport area) { return VkOffset3D{int32_t(area.x), int32_t(area.y), 0}; };
        const auto extent_of = [](Viewport area) { return VkExtent3D{area.size.width, area.size.height, 1}; };
        const auto copy = [&](VkCommandBuffer commands, VkImage screen) {
            constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
            Image& picture = inspector_.picture();
            picture.prepare_for(commands, Image::copy_source);
            const VkImageCopy whole{colour_layer, {}, colour_layer, offset_of(scene), extent_of(scene)};
            vkCmdCopyImage(commands, picture.handle(), Image::copy_source.layout, screen, written, 1, &whole);
            if (!pyramid) return;
            memory_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                           VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
            const VkBufferImageCopy region{0, 0, 0, colour_layer, offset_of(inset), extent_of(inset)};
            vkCmdCopyBufferToImage(commands, pyramid->handle(), screen, written, 1, &region);
        };
        return swapchain_.present(copy, Gui::draw);
    }

    const Options& options_;
    Scene& scene_;
    Desktop desktop_;
    const Device device_;
    Swapchain swapchain_;
    Gui gui_;
    Inspector inspector_;
    Controls controls_;
    Flight flight_;
    Panel panel_;
    uint64_t frames_ = 0;
    int unsettled_ = frames_to_settle;
    std::optional<double> animated_time_;
};

} // namespace

void run_window(const Options& options, Scene& scene, const CameraPath& path, BuiltMeshlets meshlets) {
    Viewer(options, scene, path, std::move(meshlets)).run();
}
