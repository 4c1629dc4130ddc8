#pragma once

#include "scene.h"

/// What became of an instance in one frame, in the order of the chain.
enum class Fate : uint8_t { OutsideFrustum, TooSmall, Occluded, DrawnLate, DrawnEarly };

struct FateStyle {
    Fate fate;
    const char* name;
    const char* json_key;
    Colour colour;
};

/// From Okabe and Ito's palette, which stays distinct under colour blindness.
constexpr FateStyle fate_styles[] = {
    {Fate::OutsideFrustum, "outside the frustum", "culled_by_frustum", 0x5c6470},
    {Fate::TooSmall, "too small", "culled_by_size", 0xcc79a7},
    {Fate::Occluded, "occluded", "culled_by_occlusion", 0x0072b2},
    {Fate::DrawnLate, "drawn late", "drawn_late", 0xd55e00},
    {Fate::DrawnEarly, "drawn early", "drawn_early", 0xf0e442},
};
constexpr const FateStyle& style_of(Fate fate) { return fate_styles[size_t(fate)]; }

/// What a frame's indirect buffers held.
struct Drawn {
    /// Distinct instances.
    uint64_t instances = 0;
    uint64_t triangles = 0;
};
