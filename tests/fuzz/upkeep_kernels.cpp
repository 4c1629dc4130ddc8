#include "upkeep_kernels.hpp"

#include "transforms.hpp"

namespace {

// These are as in the layouts.wesl of shaders/common and shaders/upload.
constexpr uint32_t SLOT_SOURCED = 1 << 21, RUN_SHIFT = 28, LOW_TRANSLATIONS_SECTION = 1;

struct SourceRecord {
    uint32_t first_slot, count, row_step, column_step, transforms_skip, transforms_stride, bounds_skip, bounds_stride,
        alive_skip, alive_stride;
};

struct MotionConstants {
    uint32_t count, team_shift, first_slot, slot_count, low_translations, alive_skip, alive_stride;
};

template <class T>
T load(const Bound& from, uint64_t first) {
    T value;
    (void)from[first + sizeof value / 4 - 1];
    std::memcpy(static_cast<void*>(&value), &from[first], sizeof value);
    return value;
}

} // namespace

void read_source(const uint32_t* constants, const Bindings& bound) {
    const auto it = load<SourceRecord>(bound("sources", 12), 0);
    const Bound from = bound("source_transforms", 1), bounds = bound("source_bounds", 1),
                alive = bound("source_alive", 1), attributes = bound("attributes", 1), to = bound("transforms", 4);
    const uint32_t lows = constants[LOW_TRANSLATIONS_SECTION];
    for (uint32_t index = 0, slot = it.first_slot; index < it.count; index++, slot++) {
        if (!(attributes[2 * slot] & SLOT_SOURCED)) continue;
        Rows rows;
        const uint32_t first = it.transforms_skip + index * it.transforms_stride;
        for (uint32_t at = 0; at < 12; at++)
            rows[at] = load<float>(from, first + at / 4 * it.row_step + at % 4 * it.column_step);
        const bool is_there =
            (it.alive_stride ? alive[it.alive_skip + index * it.alive_stride] : it.transforms_stride) &&
            is_valid(rows) &&
            (!it.bounds_stride || is_valid(load<cullis_bounds>(bounds, it.bounds_skip + index * it.bounds_stride)));
        if (!is_there) rows = {};
        for (uint32_t at = 0; at < 12; at++) std::memcpy(&to[12 * slot + at], &rows[at], 4);
        for (uint32_t at = 0; at < 3 && lows != 0; at++) attributes[lows + 3 * slot + at] = 0;
    }
}

void keep_previous(const uint32_t* constants, const Bindings& bound) {
    MotionConstants it;
    std::memcpy(&it, constants, sizeof it);
    const Bound rows = bound("transforms", 4), attributes = bound("attributes", 1), runs = bound("indices", 1),
                previous = bound("previous_transforms", 4), lows = bound("previous_lows", 1),
                alive = bound("source_alive", 1);
    const auto keep = [&](uint32_t slot) {
        if (slot >= it.slot_count) return;
        for (uint32_t at = 12 * slot; at < 12 * slot + 12; at++) previous[at] = rows[at];
        for (uint32_t at = 3 * slot; at < 3 * slot + 3 && it.low_translations != 0; at++)
            lows[at] = attributes[it.low_translations + at];
    };
    for (uint32_t index = 0; index < it.count; index++) {
        if (it.first_slot == ~0u) {
            const uint32_t first = runs[index] % (1 << RUN_SHIFT), more = runs[index] >> RUN_SHIFT;
            for (uint32_t at = 0; at <= more && at < 1u << it.team_shift; at++) keep(first + at);
            continue;
        }
        const uint32_t slot = it.first_slot + index;
        const bool has_teleported =
            it.alive_stride != 0 && alive[it.alive_skip + index * it.alive_stride] == CULLIS_ALIVE_TELEPORTED;
        if (attributes[2 * slot] & SLOT_SOURCED && (has_teleported || load<Rows>(previous, 12 * slot) == Rows{}))
            keep(slot);
    }
}
