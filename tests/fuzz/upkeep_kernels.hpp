// What two kernels of shaders/upload do to the transforms, so that replay can tell whether the library plans them
// rightly. The kernels themselves are held to the model on the library's own device.
#pragma once

#include "check.hpp"

#include <functional>

// A buffer as a kernel sees it. Every word that is used must be in the range that its step declares.
struct Bound {
    uint32_t& operator[](uint64_t index) const {
        REQUIRE(4 * (start + index) - range.offset < range.bytes);
        return words[start + index];
    }

    uint32_t* words;
    uint64_t start;
    cullis_step_resource range;
};

// By the binding's name, and the words of one of its elements.
using Bindings = std::function<Bound(const char*, uint32_t)>;

void read_source(const uint32_t* constants, const Bindings& bound);
void keep_previous(const uint32_t* constants, const Bindings& bound);
