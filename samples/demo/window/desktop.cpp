#include "window/desktop.h"

#include "text.h"

#include <algorithm>
#include <utility>

namespace {

/// A hand moves this many pixels in a click.
constexpr double click_slack = 4;

const char* last_error() {
    const char* message = nullptr;
    glfwGetError(&message);
    return message ? message : "GLFW gives no reason";
}

} // namespace

Desktop::Desktop(Size size, const std::string& title) {
    if (!glfwInit()) fail("--window needs a display, and none could be opened (", last_error(), ")");
    cleanup_.add(glfwTerminate);
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    constexpr uint32_t largest = 16384;
    if (std::max(size.width, size.height) > largest)
        fail("--size is ", size.width, "x", size.height, "; a window is at most ", largest, "x", largest);
    handle_ = glfwCreateWindow(int(size.width), int(size.height), printable(title).c_str(), nullptr, nullptr);
    if (!handle_) fail("cannot open a window: ", last_error());

    glfwSetWindowUserPointer(handle_, this);
    static constexpr auto stir = [](GLFWwindow* window) -> Desktop& {
        auto& desktop = *static_cast<Desktop*>(glfwGetWindowUserPointer(window));
        desktop.input_.stirred = true;
        return desktop;
    };
    using W = GLFWwindow*;
    glfwSetKeyCallback(handle_, [](W w, int key, int, int action, int mods) { stir(w).on_key(key, action, mods); });
    glfwSetMouseButtonCallback(handle_, [](W w, int, int action, int) { stir(w).on_button(action); });
    glfwSetCursorPosCallback(handle_, [](W w, double x, double y) { stir(w).on_move({x, y}); });
    glfwSetScrollCallback(handle_, [](W w, double, double turn) { stir(w).input_.wheel += turn; });
    glfwSetFramebufferSizeCallback(handle_, [](W w, int, int) { stir(w); });
    glfwSetWindowRefreshCallback(handle_, [](W w) { stir(w); });
    glfwSetWindowIconifyCallback(handle_, [](W w, int) { stir(w); });
    glfwGetCursorPos(handle_, &pointer_.x, &pointer_.y);
}

SurfaceSource Desktop::surface_source() const {
    uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (!extensions) fail("no Vulkan driver was found that can draw to this display; Mesa's lavapipe needs no GPU");
    return {{extensions, extensions + count}, [this](VkInstance instance) {
                VkSurfaceKHR surface{};
                check(glfwCreateWindowSurface(instance, handle_, nullptr, &surface), "glfwCreateWindowSurface");
                return surface;
            }};
}

void Desktop::poll(bool wait) {
    glfwPollEvents();
    while (wait && !input_.stirred && !closing()) glfwWaitEvents();
}

Input Desktop::take_input(bool on_scene) {
    Input input = std::exchange(input_, {});
    input.held.insert(down_.begin(), down_.end());
    input.stirred |= !input.held.empty();
    if (!on_scene) input.click.reset(), input.drag = {}, input.wheel = 0;
    return input;
}

Size Desktop::pixels() const {
    int width = 0, height = 0;
    glfwGetFramebufferSize(handle_, &width, &height);
    return {uint32_t(width), uint32_t(height)};
}

void Desktop::on_key(int key, int action, int modifiers) {
    if (action == GLFW_RELEASE) down_.erase(key);
    if (action != GLFW_PRESS) return;
    if (key == GLFW_KEY_Q && modifiers & GLFW_MOD_CONTROL) return glfwSetWindowShouldClose(handle_, GLFW_TRUE);
    down_.insert(key);
    input_.held.insert(key);
    input_.keys.push_back(key);
}

void Desktop::on_button(int action) {
    if (action == GLFW_RELEASE && pressed_at_ && !dragged_) input_.click = pressed_at_;
    pressed_at_ = action == GLFW_PRESS ? std::optional(pointer_) : std::nullopt;
    dragged_ = false;
}

void Desktop::on_move(glm::dvec2 to) {
    if (pressed_at_ && (dragged_ || glm::distance(to, *pressed_at_) > click_slack))
        input_.drag += to - (std::exchange(dragged_, true) ? pointer_ : *pressed_at_);
    pointer_ = to;
}
