#pragma once

#include <cstdint>

/// Where streaming stands after a frame.
struct PageCounts {
    uint32_t resident = 0;
    /// The frame needed them, and they are absent.
    uint32_t wanted = 0;
    /// In all frames so far.
    uint64_t loaded = 0;
};
