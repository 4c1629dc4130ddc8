// Outputs in every form, and the buffers that they are lent.
#pragma once

#include "device.hpp"
#include "layout.hpp"

struct Output : cullis_output {
    Layout layout = {};
    // The buffer that holds its ranges, with gaps around them.
    cullis_buffer_range whole = {};
    // Some range has less room than the layout asks for.
    bool is_short = false;
    // It holds the late survivors of the output before it.
    bool is_twin = false;
};

// A valid output in that form, with no ranges yet.
Output any_output(Input& in, const Device& device, const Model& model, cullis_form form);

// Gives an output whose layout can be had its ranges: mostly whole, sometimes short, and at odd offsets.
void lend_ranges(Input& in, Device& device, cullis_scene* scene, const Model& model, Output& output);
