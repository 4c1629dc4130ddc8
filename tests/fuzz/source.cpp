#include "source.hpp"

#include "meshes.hpp"
#include "transforms.hpp"

static uint32_t matrix_bytes(cullis_matrix matrix) { return matrix >= CULLIS_MATRIX_ROWS_4X4 ? 64 : 48; }

Source::Source(Input& in, Device* on, uint32_t count) : values(count) {
    desc.matrix = 1 + in.below(4);
    const bool has_bounds = in.one_in(3), has_alive = in.one_in(2), is_interleaved = in.one_in(3);
    const uint32_t padding = in.pick({0u, 0u, 4u, 16u, 260u}), slack = in.pick({0u, 0u, 4u, 100u});
    const uint32_t record = count <= 4 && in.one_in(8) ? CULLIS_MAX_SOURCE_STRIDE : 96 + padding;

    std::vector<cullis_buffer_range*> ranges;
    uint64_t next = in.pick({0u, 4u, 252u, 256u});
    const auto add = [&](cullis_buffer_range& range, uint32_t& given_stride, uint32_t size) {
        given_stride = is_interleaved ? record : padding == 0 && slack == 0 ? 0 : size + padding;
        range = {1, next, (count == 0 ? 0 : uint64_t(count - 1) * std::max(given_stride, size) + size) + slack};
        next += is_interleaved ? size : range.size;
        bytes = std::max(bytes, range.offset + range.size + 4);
        ranges.push_back(&range);
    };
    if (has_alive) add(desc.alive, desc.alive_stride, 4);
    add(desc.transforms, desc.transforms_stride, matrix_bytes(desc.matrix));
    if (has_bounds) add(desc.bounds, desc.bounds_stride, sizeof(cullis_bounds));
    if (on) {
        device = on->weak_from_this();
        on->keep(bytes, ranges);
    }
    rewrite(in, true);
}

Source::~Source() {
    if (const std::shared_ptr<Device> on = device.lock()) on->drop(desc.transforms.buffer);
}

void Source::rewrite(Input& in, bool all) {
    Input bulk = in.fork();
    // What is not a value is a NaN, the last row of a 4 x 4 matrix too.
    Words words(bytes / 4, ~0u);
    for (uint32_t index = 0; index < values.size(); index++) {
        Value& it = values[index];
        if (all || bulk.one_in(2)) {
            Verdict unused;
            it = {plain_rows(bulk)};
            if (bulk.one_in(8)) make_wild(bulk, it.rows);
            if (desc.bounds.buffer && bulk.one_in(8)) it.bounds = wild_bounds(bulk, unused);
            if (desc.alive.buffer) it.alive = bulk.pick<uint32_t>({1, 1, 1, 0, CULLIS_ALIVE_TELEPORTED});
        }
        const std::vector<cullis_buffer_range> ranges = ranges_of(index);
        for (size_t at = 0; at < 12; at++)
            std::memcpy(&words[ranges[0].offset / 4 + index_in(desc.matrix, at)], &it.rows[at], 4);
        if (desc.bounds.buffer) std::memcpy(&words[ranges[1].offset / 4], &it.bounds, sizeof it.bounds);
        if (desc.alive.buffer) words[ranges.back().offset / 4] = it.alive;
    }
    if (const std::shared_ptr<Device> on = device.lock()) on->write(desc.transforms.buffer, words);
}

std::vector<cullis_buffer_range> Source::ranges_of(uint32_t index) const {
    std::vector<cullis_buffer_range> ranges;
    const auto add = [&](const cullis_buffer_range& it, uint64_t stride, uint64_t size) {
        if (it.buffer) ranges.push_back({it.buffer, it.offset + index * std::max(stride, size), size});
    };
    add(desc.transforms, desc.transforms_stride, matrix_bytes(desc.matrix));
    add(desc.bounds, desc.bounds_stride, sizeof(cullis_bounds));
    add(desc.alive, desc.alive_stride, 4);
    return ranges;
}

Instance as_uploaded(const Instance& given) {
    Instance it = given;
    if (!it.source) return it;
    const Source::Value* value = it.source->values.empty() ? nullptr : &it.source->values[it.source_index];
    const bool is_there = value && value->alive && is_valid(value->rows) && is_valid(value->bounds);
    set_rows(it, is_there ? value->rows : Rows{});
    it.place = place_of(it.rows);
    if (!is_there) it.flags |= CULLIS_INSTANCE_HIDDEN;
    if (it.source->desc.bounds.buffer) {
        it.has_bounds = true;
        it.has_plain_bounds = is_plain(value->bounds);
    }
    return it;
}

bool has_teleported(const Instance& it) {
    return it.source && it.source->desc.alive.buffer &&
           it.source->values[it.source_index].alive == CULLIS_ALIVE_TELEPORTED;
}
