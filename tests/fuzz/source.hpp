// A source's buffer, and the values that the host has written to it.
#pragma once

#include "device.hpp"
#include "model.hpp"

struct Source {
    // One that has lost its buffers to a change of context.
    Source() = default;
    // A valid one. Its arrays are apart or interleaved, in one buffer. With no device that buffer is only a number.
    Source(Input& in, Device* device, uint32_t count);
    Source(const Source&) = delete;
    ~Source();

    // Gives some or all of the instances other values, a few of them not valid.
    void rewrite(Input& in, bool all);

    // The bytes that hold one instance's values, in each array that there is.
    std::vector<cullis_buffer_range> ranges_of(uint32_t index) const;

    struct Value {
        Rows rows;
        cullis_bounds bounds = PLAIN_BOUNDS;
        uint32_t alive = 1;
    };

    cullis_source desc = CULLIS_INIT(cullis_source);
    std::vector<Value> values;

private:
    std::weak_ptr<Device> device;
    uint64_t bytes = 0;
};

// The instance with its source's values. One that is absent is hidden, and has rows of zeros.
Instance as_uploaded(const Instance& instance);

// Whether its source says so.
bool has_teleported(const Instance& instance);
