#pragma once

#include "cull/culler.h"
#include "cull/streamer.h"
#include "draw/reference.h"
#include "window/controls.h"
#include "window/pyramid.h"

/// A camera, and the size of its picture.
struct Outlook {
    Camera camera;
    Size size{};
};

/// All that is known of one frame.
struct Findings {
    /// The two differ while the culling is frozen.
    Outlook seen, culled;
    cullis::Statistics statistics;
    /// Culling, drawing and waiting for the GPU, by the CPU's clock.
    double frame_ms = 0;
    /// Of the selected instance.
    std::optional<cullis::Explanation> explanation;
    /// That instance, where it now stands.
    std::optional<Instance> selected;
    std::optional<PyramidLevel> pyramid;
    /// With streaming, and whether any came or went for this frame.
    PageCounts pages;
    bool pages_changed = false;
};

/// Draws frames as the controls say, and asks the library about them.
class Inspector {
public:
    Inspector(const Device& device, const Options& options, const Scene& scene, BuiltMeshlets meshlets);

    /// Sends the scene's movers to the GPU.
    void update_movers();
    const Findings& draw(const Controls& controls, const Outlook& outlook);
    /// The slot at a place in the last frame, given as shares of its width and height. Where that drew nothing, it is
    /// what was culled there.
    std::optional<uint32_t> pick(glm::dvec2 share);

    Image& picture() { return target_->colour; }
    const Findings& findings() const { return findings_; }

private:
    void draw_fates();

    const Scene& scene_;
    const Renderer renderer_;
    /// To pick with, if the other would blend samples or draw shadows.
    std::optional<Renderer> plain_renderer_;
    const Reference reference_;
    Library library_;
    Culler culler_;
    std::optional<Streamer> streamer_;
    std::optional<Target> target_;
    Findings findings_;
    bool shows_culled_ = false;
    /// What the view's pyramid was built from, once it has one.
    std::optional<Size> pyramid_size_;
};
