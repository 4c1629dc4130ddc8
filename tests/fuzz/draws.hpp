// Reads an output back from the real kernels as the draws that a host would make.
#pragma once

#include "outputs.hpp"

#include <tuple>

// One part or meshlet of one instance, or one instance that is kept.
struct Draw {
    uint32_t value;
    RangeKey range = {};
    // A part's first index, index count and vertex offset. Or a meshlet's id, then its first index or its digest, and
    // its corners and vertex offset, in the forms that show them.
    std::array<uint32_t, 4> what = {};
    // Its transform and its previous transform, as far as they were gathered.
    std::vector<Rows> gathered = {};

    bool operator<(const Draw& other) const {
        return std::tie(value, range, what) < std::tie(other.value, other.range, other.what);
    }
};

// It requires that nothing outside the ranges was written. It gives nothing if the output does not say what was drawn.
std::optional<std::vector<Draw>> read_draws(Device& device, const Output& output);
