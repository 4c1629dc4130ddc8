#pragma once

#include "camera.h"
#include "census.h"
#include "difference.h"
#include "fate.h"
#include "page_counts.h"

#include <iosfwd>
#include <string>

struct FrameRecord {
    Drawn drawn;
    /// Between the culled and the unculled drawing.
    Difference difference;
    /// With LOD: covered at full detail, and further from anything drawn than the error explains.
    uint64_t pixels_in_holes;
    /// How often it was drawn again because its meshlets did not fit.
    uint32_t overflows;
    /// The scene data that the library sent to the GPU.
    uint64_t uploaded_bytes;
    /// Wall time from the start of recording until the GPU has finished.
    double culled_ms, unculled_ms;
    PageCounts pages;

    /// A frame that lacks pages is coarser than was asked, so its outline may be anywhere.
    uint64_t wrong_holes() const { return pages.wanted == 0 ? pixels_in_holes : 0; }
};

struct Report {
    std::string device;
    Size size;
    bool with_meshlets;
    std::vector<FrameRecord> frames;
    /// Of the last frame.
    Fates fates;
    /// With LOD: the last frame's whole cut, and how its picture differs from full detail.
    struct Lod {
        Drawn cut;
        Difference change;
        /// The mean difference of a colour channel over the covered pixels, out of 255.
        double colour_change;
    };
    std::optional<Lod> lod;
    /// With shadows: the distinct instances in the last frame's shadow lists.
    std::optional<uint64_t> casters;
    /// With traffic: what the cars did, and the pixels of the last frame that show one.
    Census cars;
    uint64_t pixels_of_cars = 0;
    /// The GPU memory that the library had from the host after the last frame.
    uint64_t library_bytes = 0;
    std::vector<std::string> pictures;

    uint64_t pixels_wrong() const;
    uint64_t wrong_holes() const;
    /// Those, and the last frame's even if it lacks pages.
    uint64_t pixels_in_holes() const;
};

void print_table(std::ostream& out, const Report& report, const Scene& scene);
void print_json(std::ostream& out, const Report& report, const Scene& scene);
