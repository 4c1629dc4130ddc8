// What fuzzing has found, kept as calls that no change to the targets can disturb.
#pragma once

#include "device.hpp"

struct Finding {
    const char* name;
    void (*test)(Device& own);
};

extern const std::vector<Finding> FINDINGS;
