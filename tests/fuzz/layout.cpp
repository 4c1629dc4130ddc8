#include "layout.hpp"

#include "loans.hpp"

#include <set>
#include <tuple>

namespace {

// The instances of each mesh and winding.
using Populations = std::map<std::pair<cullis_mesh, bool>, uint32_t>;

Populations populations(const Model& model) {
    Populations counts;
    for (const Instance& it : model.instances) {
        // One with a source may turn over in any frame.
        if (it.id && (it.source || it.winding == Winding::usual)) counts[{it.mesh, false}]++;
        if (it.id && (it.source || it.winding == Winding::mirrored)) counts[{it.mesh, true}]++;
    }
    return counts;
}

// Requires that no two of the ranges' regions overlap, and gives the end of the last.
uint64_t end_of(const Layout& layout, uint32_t cullis_draw_range::*first, uint32_t cullis_draw_range::*count) {
    std::vector<std::pair<uint64_t, uint64_t>> regions;
    for (const cullis_draw_range& range : layout.ranges) regions.emplace_back(range.*first, range.*count);
    std::sort(regions.begin(), regions.end());
    uint64_t end = 0;
    for (const auto& [start, size] : regions) {
        REQUIRE(start >= end);
        end = start + size;
    }
    return end;
}

void check_batches(const Model& model, const cullis_output& output, const Layout& layout) {
    const bool is_per_instance =
        output.form == CULLIS_FORM_COMPACT_INSTANCES || output.form == CULLIS_FORM_BACK_TO_FRONT;
    const uint64_t element = output.flags & CULLIS_OUTPUT_FADES ? 8 : 4;
    std::map<std::tuple<cullis_mesh, uint32_t, RangeKey>, int64_t> room;
    std::map<uint32_t, cullis_batch> regions;
    std::set<std::pair<uint32_t, uint32_t>> listed;
    std::vector<uint64_t> commands(layout.ranges.size());
    for (const cullis_batch& batch : layout.batches) {
        REQUIRE(model.meshes.find(batch.mesh) && batch.part < model.mesh(batch.mesh).parts.size());
        REQUIRE(batch.range < layout.ranges.size() && batch.index == &batch - layout.batches.data());
        const cullis_draw_range& range = layout.ranges[batch.range];
        REQUIRE(is_per_instance || batch.index - range.first_command < range.command_count);
        REQUIRE(listed.emplace(batch.first_instance, batch.part).second);
        const Part& part = model.mesh(batch.mesh).parts[batch.part];
        const RangeKey key = key_of(range);
        REQUIRE(batch.lod == part.lod && range_for(model, output, part, key.second) == key);
        REQUIRE(is_per_instance ||
                element * (batch.first_instance + batch.instance_capacity) <= layout.sizes.instances);
        room[{batch.mesh, batch.part, key}] += batch.instance_capacity;
        commands[batch.range] += is_per_instance ? batch.instance_capacity : 1;
        // Only the parts of one LOD share a region of the list.
        const cullis_batch& first = regions.emplace(batch.first_instance, batch).first->second;
        REQUIRE(first.mesh == batch.mesh && first.lod == batch.lod &&
                first.instance_capacity == batch.instance_capacity);
    }
    uint64_t end = 0;
    for (const auto& [start, batch] : regions) {
        REQUIRE(start >= end);
        end = start + batch.instance_capacity;
    }
    for (size_t at = 0; at < commands.size(); at++) REQUIRE(layout.ranges[at].command_count == commands[at]);

    for (const auto& [bin, count] : populations(model)) {
        const std::vector<Part>& parts = model.mesh(bin.first).parts;
        for (uint32_t index = 0; index < parts.size(); index++)
            if (const auto key = range_for(model, output, parts[index], bin.second))
                REQUIRE((room[{bin.first, index, *key}] -= count) >= 0);
    }
}

void check_entries(const Model& model, const cullis_output& output, const Layout& layout) {
    std::map<RangeKey, int64_t> room;
    for (const cullis_draw_range& range : layout.ranges) room[key_of(range)] = range.entry_capacity;
    // In the list and index forms, the ranges may all be in one pool.
    const auto is_first = [](const cullis_draw_range& range) { return range.first_entry == 0; };
    const bool is_pool = output.form != CULLIS_FORM_MESHLET_COMMANDS && layout.ranges.size() > 1 &&
                         std::all_of(layout.ranges.begin(), layout.ranges.end(), is_first);
    const uint64_t end = is_pool ? layout.ranges[0].entry_capacity
                                 : end_of(layout, &cullis_draw_range::first_entry, &cullis_draw_range::entry_capacity);
    REQUIRE(8 * end <= (output.instances.buffer ? output.instances.size : layout.sizes.instances));
    const bool is_whole = 8 * end == layout.sizes.instances;
    REQUIRE(is_whole || output.instances.buffer || output.form == CULLIS_FORM_MESHLET_INDICES);

    uint64_t corners = 0;
    for (const auto& [bin, count] : populations(model)) {
        for (const Part& part : model.mesh(bin.first).parts) {
            const auto key = range_for(model, output, part, bin.second);
            if (!key) continue;
            REQUIRE(room.count(*key));
            for (const Meshlet& meshlet : part.meshlets) {
                if (part.lod != 0 || !meshlet.is_finest) continue;
                room[*key] -= count;
                corners += uint64_t(count) * meshlet.corners;
            }
            REQUIRE(!is_whole || room[*key] >= 0);
        }
    }
    REQUIRE(output.form != CULLIS_FORM_MESHLET_INDICES || 4 * corners <= layout.sizes.indices);
}

} // namespace

std::optional<RangeKey> range_for(const Model& model, const cullis_output& output, const Part& part, bool is_mirrored) {
    const std::vector<uint32_t>* map = model.maps.find(output.group_map);
    const uint32_t group = map && part.group < map->size() ? (*map)[part.group] : part.group;
    if (group == CULLIS_SKIP_GROUP || is_meshlet_form(output.form) == part.meshlets.empty()) return {};
    if (is_meshlet_form(output.form)) return RangeKey(group, is_mirrored);
    const cullis_group_flags flags = model.flags_of(group);
    const bool is_sorted = flags & CULLIS_GROUP_BACK_TO_FRONT;
    if (is_sorted != (output.form == CULLIS_FORM_BACK_TO_FRONT)) return {};
    return RangeKey(group, is_mirrored && !(is_sorted && flags & CULLIS_GROUP_TWO_SIDED));
}

Verdict judge_layout(const Model& model, const cullis_output& output) {
    const bool can_fade = !is_meshlet_form(output.form) && !has_no_draws(output.form);
    return Verdict()
        .fails_if(output.form > CULLIS_FORM_VISIBLE_LIST || output.list > CULLIS_LIST_LATE)
        .fails_if(output.flags >= 2 * CULLIS_OUTPUT_PACKED)
        .fails_if((output.flags & CULLIS_OUTPUT_FADES && !can_fade) || output.payload_size % 4 ||
                  output.payload_size > 1024)
        .fails_if(output.group_map && !model.maps.find(output.group_map), CULLIS_INVALID_ID)
        .fails_if(output.form == CULLIS_FORM_BACK_TO_FRONT && !model.has_back_to_front(), CULLIS_INVALID_STATE);
}

std::optional<Layout> checked_layout(cullis_scene* scene, const Model& model, const cullis_output& output,
                                     Verdict verdict) {
    Layout layout = {CULLIS_INIT(cullis_layout), {}, {}};
    if (!EXPECT(verdict.add(judge_layout(model, output)), cullis_scene_layout(scene, Loans().one(output), &layout))) {
        REQUIRE(layout.version == 0);
        return {};
    }
    REQUIRE(layout.version != 0);
    layout.ranges.resize(layout.range_count);
    layout.batches.resize(layout.batch_count);
    MUST(cullis_scene_draw_ranges(scene, &output, layout.ranges.data(), layout.range_count, sizeof(cullis_draw_range)));
    MUST(cullis_scene_batches(scene, &output, layout.batches.data(), layout.batch_count, sizeof(cullis_batch)));

    for (size_t at = 1; at < layout.ranges.size(); at++)
        REQUIRE(key_of(layout.ranges[at - 1]) < key_of(layout.ranges[at]));
    const uint64_t end = end_of(layout, &cullis_draw_range::first_command, &cullis_draw_range::command_count);
    REQUIRE(end * (output.form == CULLIS_FORM_MESHLET_LIST ? 32 : 20) <= layout.sizes.commands);
    REQUIRE(!has_no_draws(output.form) || layout.range_count + layout.batch_count == 0);
    if (output.form == CULLIS_FORM_VISIBILITY)
        REQUIRE(8 * layout.sizes.instances >= model.most_slots);
    else if (output.form == CULLIS_FORM_VISIBLE_LIST)
        REQUIRE(layout.sizes.instances >= 4 * model.instance_count() &&
                layout.sizes.commands == sizeof(cullis_visible_dispatch));
    else if (is_meshlet_form(output.form))
        check_entries(model, output, layout);
    else
        check_batches(model, output, layout);
    return layout;
}
