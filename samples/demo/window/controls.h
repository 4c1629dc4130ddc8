#pragma once

#include "cull/view.h"
#include "options.h"

struct Colouring {
    const char* name;
    Shading shading;
};
/// By fate, what was culled is drawn as well. The last needs streaming.
constexpr Colouring colourings[] = {{"material", Shading::Lit},
                                    {"meshlet", Shading::Meshlets},
                                    {"LOD", Shading::Lods},
                                    {"phase", Shading::Phases},
                                    {"fate", Shading::Marks},
                                    {"page", Shading::Pages}};
/// By cullis::Occlusion.
constexpr const char* occlusion_names[] = {"two-phase", "off", "last frame"};

/// What the panel and the keys set.
struct Controls {
    explicit Controls(const Options& options);

    /// Does what the key does here, if anything.
    void press(int key);
    ViewSettings view_settings() const;
    Shading shading() const { return colourings[colouring].shading; }
    int colouring_count() const { return int(std::size(colourings)) - !has_pages; }

    /// What the scene was built with.
    bool has_meshlets, has_lods, has_pages;

    bool frozen = false;
    bool frustum = true, size = true, cones = true, cull_nothing = false;
    int occlusion = int(cullis::Occlusion::TwoPhase);
    float min_pixels, lod_error, cone_bias;

    int colouring = 0;
    bool pyramid = false;
    int pyramid_level = 1;
    /// Of the scene's width.
    float pyramid_share = 0.36f;
    std::optional<uint32_t> selected;

    static constexpr float least_lod_error = 1.0f / 8, most_lod_error = 64;
};
