#pragma once

#include "cull/cullis_scene.h"
#include "cull/draw_list.h"
#include "fate.h"

/// Draws a scene through Cullis, in two phases.
class Culler {
public:
    /// `min_pixels` is the library's lossy size threshold; 0 is exact.
    Culler(const Renderer& renderer, const Scene& scene, float min_pixels);

    /// Clears `target`, draws, and waits for the GPU.
    void draw_frame(Target& target, const Camera& camera);

    /// What the last frame's buffers held.
    Drawn read_drawn() const;
    /// Each instance's fate in the last frame, whose camera and image size these must be.
    std::vector<Fate> explain_last_frame(const Camera& camera, Size image);

private:
    /// Runs `record` as one of the library's frames, and waits for the GPU.
    void run_frame(const std::function<void(VkCommandBuffer)>& record);
    /// The slots that pass the frustum test, and the size test too if asked.
    std::vector<uint32_t> survivors(const Camera& camera, Size image, bool test_size);
    void compare_with_statistics(const std::vector<Fate>& fates) const;

    const Renderer& renderer_;
    const Scene& scene_;
    float min_pixels_;
    uint64_t frame_number_ = 0;
    Owned<cullis_context> context_;
    CullisScene cullis_scene_;
    Owned<cullis_view> view_;
    DrawList early_, late_;
};
