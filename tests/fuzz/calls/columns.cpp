// What the scene's buffers must hold after an upload.
#include "world.hpp"

#include <string>

void World::check_columns(Scene& scene) {
    const bool is_there = scene.device && scene.device->is_open() && scene.uploaded_in == scene.device->newest;
    const bool asks_for_previous = scene.motion.is_kept || in.one_in(3);
    if (!is_there) {
        cullis_buffer_range range;
        EXPECT(Verdict().fails_if(true, CULLIS_INVALID_STATE),
               cullis_scene_buffer(scene.handle, in.below(CULLIS_COLUMN_VERTEX_OFFSETS + 1), &range));
        return;
    }
    const Model& model = *scene.seen;
    const std::vector<Motion::Slot>& slots = scene.motion.slots;
    const auto check = [&](cullis_column column, bool is_used, auto value_of) {
        constexpr size_t BYTES = sizeof value_of(0);
        const bool is_previous =
            column == CULLIS_COLUMN_PREVIOUS_TRANSFORMS || column == CULLIS_COLUMN_PREVIOUS_LOW_TRANSLATIONS;
        cullis_buffer_range range;
        MUST(cullis_scene_buffer(scene.handle, column, &range));
        REQUIRE(is_used == (range.size != 0));
        if (!is_used) return;
        // A scene that has been trimmed has given its buffers back too.
        REQUIRE(range.size <= BYTES * (2 * std::max<size_t>(slots.size(), model.reserved) + 128));
        const Words words = scene.device->read(range);
        for (size_t at = 0; at < slots.size(); at++) {
            if (!slots[at].id || (is_previous && slots[at].is_unsure)) continue;
            const auto wanted = value_of(at);
            REQUIRE((at + 1) * BYTES <= range.size);
            if (std::memcmp(&words[at * BYTES / 4], &wanted, BYTES) == 0) continue;
            fail(("column " + std::to_string(column) + " differs in slot " + std::to_string(at)).c_str());
        }
    };
    const Options& has = model.options;
    check(CULLIS_COLUMN_TRANSFORMS, true, [&](size_t at) { return slots[at].now.rows; });
    check(CULLIS_COLUMN_LOW_TRANSLATIONS, has.doubles, [&](size_t at) { return slots[at].now.low; });
    check(CULLIS_COLUMN_VERTEX_OFFSETS, has.vertex_offsets,
          [&](size_t at) { return model.instances[at].vertex_offset; });
    if (asks_for_previous) {
        check(CULLIS_COLUMN_PREVIOUS_TRANSFORMS, true, [&](size_t at) { return slots[at].previous.rows; });
        check(CULLIS_COLUMN_PREVIOUS_LOW_TRANSLATIONS, has.doubles, [&](size_t at) { return slots[at].previous.low; });
        scene.motion.is_kept = true;
    }
    for (size_t at = 0; at < slots.size(); at++) {
        if (!slots[at].id) continue;
        tally.transforms++;
        tally.moved += slots[at].now.rows != slots[at].previous.rows;
        if (model.instances[at].source) (slots[at].now.rows == Rows{} ? tally.absent : tally.sourced)++;
    }
    work += slots.size();
}
