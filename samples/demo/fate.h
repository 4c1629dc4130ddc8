#pragma once

#include "scene.h"

#include <algorithm>
#include <array>

/// What became of an instance or a meshlet in one frame, in the order of the chain. An instance with meshlets shares
/// the fate of the one that got furthest.
enum class Fate : uint8_t { Absent, OutsideFrustum, FacingAway, TooSmall, Occluded, DrawnLate, DrawnEarly };

struct FateStyle {
    Fate fate;
    const char* name;
    const char* json_key;
    Colour colour;
};

/// From Okabe and Ito's palette, which stays distinct under colour blindness.
constexpr FateStyle fate_styles[] = {
    {Fate::Absent, "absent", "absent", 0x000000},
    {Fate::OutsideFrustum, "outside the frustum", "culled_by_frustum", 0x5c6470},
    {Fate::FacingAway, "facing away", "culled_by_cone", 0x009e73},
    {Fate::TooSmall, "too small", "culled_by_size", 0xcc79a7},
    {Fate::Occluded, "occluded", "culled_by_occlusion", 0x0072b2},
    {Fate::DrawnLate, "drawn late", "drawn_late", 0xd55e00},
    {Fate::DrawnEarly, "drawn early", "drawn_early", 0xf0e442},
};
constexpr const FateStyle& style_of(Fate fate) { return fate_styles[size_t(fate)]; }

struct Fates {
    /// By slot.
    std::vector<Fate> instances;
    /// Counts, by fate.
    std::array<uint64_t, std::size(fate_styles)> meshlets{};

    uint64_t instances_that(Fate fate) const { return std::count(instances.begin(), instances.end(), fate); }
    uint64_t meshlets_that(Fate fate) const { return meshlets[size_t(fate)]; }
    /// Only cars can be absent and only meshlets can face away, so without them tables and legends leave those out.
    bool worth_listing(Fate fate) const {
        if (fate == Fate::Absent) return instances_that(fate) > 0;
        return fate != Fate::FacingAway || meshlets_that(fate) > 0;
    }
};

/// What a frame's indirect buffers held.
struct Drawn {
    /// Distinct instances.
    uint64_t instances = 0;
    uint64_t meshlets = 0, triangles = 0;
};
