#pragma once

#include "camera.h"
#include "fate.h"

#include <iosfwd>
#include <string>

struct FrameRecord {
    Drawn drawn;
    uint64_t pixels_wrong;
    /// Wall time from the start of recording until the GPU has finished.
    double culled_ms, unculled_ms;
};

struct Report {
    std::string device;
    Size size;
    std::vector<FrameRecord> frames;
    /// Each instance's fate in the last frame.
    std::vector<Fate> fates;
    std::string frame_picture, above_picture;

    uint64_t pixels_wrong() const;
};

void print_table(std::ostream& out, const Report& report, const Scene& scene);
void print_json(std::ostream& out, const Report& report, const Scene& scene);
