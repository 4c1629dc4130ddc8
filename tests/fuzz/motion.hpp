// The transforms and previous transforms that a scene's uploads must leave on the GPU.
#pragma once

#include "draws.hpp"

#include <set>

class Motion {
public:
    struct Pose {
        Rows rows;
        std::array<float, 3> low;
    };

    struct Slot {
        // Zero if it is free.
        cullis_instance id;
        uint32_t value, jumps;
        Pose now, previous;
        // Its previous transform may be that of an abandoned frame.
        bool is_unsure;
    };

    // A frame has uploaded this commit, with what its sources hold now.
    void upload(const Model& model);
    // That frame has been abandoned. On the library's own device it has run nonetheless.
    void abandon(bool has_run);

    // Requires that what was gathered for each draw is that of an instance with its value, less those origins.
    void check_gathered(const std::vector<Draw>& draws, const Point& origin, const Point& previous_origin) const;

    // The host has asked for previous transforms.
    bool is_kept = false;
    std::vector<Slot> slots;

private:
    // As they were before the newest upload.
    std::vector<Slot> settled;
    // `is_kept` at the newest upload, and at the one before.
    std::array<bool, 2> was_kept = {};
    // The slots whose previous transforms abandoned frames have lost: since the newest upload, and just before it.
    std::set<size_t> overwritten, overwritten_before;
};
