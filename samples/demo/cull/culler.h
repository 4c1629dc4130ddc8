#pragma once

#include "cull/view.h"
#include "fate.h"

/// Draws a scene through Cullis: in two phases, or in one if its settings leave occlusion out. If the renderer has
/// shadows, it culls and draws those too.
class Culler {
public:
    Culler(Library& library, const Renderer& renderer, const ViewSettings& settings);

    /// Whether a frame starts by driving the cars, or takes them as another left them.
    enum Cars { Drive, Keep };

    /// Clears `target`, draws, and waits for the GPU. Returns how often it had to start again with more room.
    uint32_t draw_frame(Target& target, const Camera& camera, Cars cars, Shading shading = Shading::Lit);
    /// Draws the last frame's lists once more.
    void redraw(Target& target, const Camera& camera, Shading shading) const;

    /// What the last frame's buffers held.
    Drawn read_drawn() const;
    /// The distinct instances in its shadow lists.
    uint64_t read_casters() const;
    /// The scene data that the library sent to the GPU for it, in all attempts.
    uint64_t uploaded_bytes() const { return uploaded_bytes_; }
    const View& view() const { return view_; }
    View& view() { return view_; }
    /// The camera's and the cascades'.
    std::vector<cullis_view*> handles() const;

private:
    void cull_early_and_draw_shadows(VkCommandBuffer commands, Target& target, const Camera& camera) const;

    Library& library_;
    const Renderer& renderer_;
    View view_;
    std::vector<View> cascade_views_;
    uint64_t uploaded_bytes_ = 0;
};
