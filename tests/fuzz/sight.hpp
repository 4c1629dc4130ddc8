// What a cull must keep and must drop, where that is plain.
#pragma once

#include "draws.hpp"

// One at the origin, with a viewport that the depth images hold. `facing` is ahead or behind.
cullis_camera plain_camera(Input& in, Place facing);

// What the model knows of a cull.
struct Sight {
    // Where each camera faces: unknown unless it is plain.
    std::vector<Place> cameras;
    cullis_cull_flags flags = 0;
    uint32_t skip_layers = 0;
    bool is_shadow = false, has_detail = false;
    // Receivers, clip planes or a pixel threshold may drop what is in sight.
    bool drops_more = false;
    // It has no near plane, as with clamped depth and no perspective.
    bool sees_backwards = false;
    // The budget may be too small.
    bool loses_meshlets = false;

    Answer keeps(const Model& model, const Instance& instance) const;
};

// Requires that the draws are ones that the cull may make, none too often, and if `is_whole` all that it must make.
void check_draws(const Model& model, const Sight& sight, const Output& output, std::vector<Draw> draws, bool is_whole);
