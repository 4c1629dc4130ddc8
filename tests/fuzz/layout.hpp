// Asks where an output's draws go, and holds the answer to the model.
#pragma once

#include "check.hpp"
#include "model.hpp"

#include <optional>

struct Layout : cullis_layout {
    std::vector<cullis_draw_range> ranges;
    std::vector<cullis_batch> batches;
};

inline bool is_meshlet_form(cullis_form form) {
    return form >= CULLIS_FORM_MESHLET_LIST && form <= CULLIS_FORM_MESHLET_INDICES;
}

inline bool has_no_draws(cullis_form form) { return form >= CULLIS_FORM_VISIBILITY; }

// A draw range's group, and whether it is mirrored.
using RangeKey = std::pair<uint32_t, bool>;

inline RangeKey key_of(const cullis_draw_range& range) { return {range.group, range.flags & CULLIS_RANGE_MIRRORED}; }

// The range in which the output draws a part, if it does.
std::optional<RangeKey> range_for(const Model& model, const cullis_output& output, const Part& part, bool is_mirrored);

// What is wrong with an output, apart from its ranges.
Verdict judge_layout(const Model& model, const cullis_output& output);

// `model` is the commit that the call sees. `verdict` is what else may be wrong.
std::optional<Layout> checked_layout(cullis_scene* scene, const Model& model, const cullis_output& output,
                                     Verdict verdict = {});
