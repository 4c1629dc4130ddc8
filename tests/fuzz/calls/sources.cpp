// Giving instances a source, writing to it, and asking what the upload reads.
#include "world.hpp"

#include <utility>

namespace {

void spoil(Input& in, cullis_source& it, uint32_t count, Verdict& verdict) {
    const uint32_t array = in.below(3);
    cullis_buffer_range& range = array == 0 ? it.transforms : array == 1 ? it.bounds : it.alive;
    uint32_t& stride = array == 0 ? it.transforms_stride : array == 1 ? it.bounds_stride : it.alive_stride;
    const uint32_t choice = in.below(9);
    switch (choice) {
    case 0: it.matrix = in.pick({0u, 5u, ~0u}); break;
    case 1: it.reserved = 1; break;
    case 2: it.transforms = {}; break;
    case 3: range = {0, 0, 64}; break;
    case 4: range.offset += 2; break;
    case 5: range.offset = ~0ull - 3; break;
    case 6: stride = array == 2 || in.one_in(2) ? stride + 1002 : 24; break;
    case 7:
        // No array of any instance fits.
        range = {it.transforms.buffer, 0, count == 0 ? ~0ull : 4ull * count - 1};
        break;
    default: stride = CULLIS_MAX_SOURCE_STRIDE + 4;
    }
    verdict.fails_if(true, stride > CULLIS_MAX_SOURCE_STRIDE ? CULLIS_LIMIT_EXCEEDED : CULLIS_INVALID_ARGUMENT);
}

bool holds(const cullis_buffer_range& outer, const cullis_buffer_range& inner) {
    return outer.buffer == inner.buffer && outer.offset <= inner.offset &&
           inner.offset + inner.size <= outer.offset + outer.size;
}

// Cuts those slots out of the ranges that have a source, and makes them one if `has_source`.
void note_range(Model& model, cullis_instance first, uint32_t count, bool has_source) {
    const uint32_t start = CULLIS_SLOT(first), end = start + count;
    for (const auto& [slot, range] : std::exchange(model.sourced, {})) {
        const auto [id, size] = range;
        const uint32_t resumes = std::max(slot, end);
        if (slot < start) model.sourced[slot] = {id, std::min(size, start - slot)};
        if (resumes < slot + size) model.sourced[resumes] = {id + (resumes - slot), slot + size - resumes};
    }
    if (has_source) model.sourced[start] = {first, count};
}

} // namespace

void World::set_source(Scene& scene) {
    std::vector<Instance>& all = scene.draft.instances;
    Selection which = any_selection(scene, false);
    if (scene.draft.holds(which.first) && all[CULLIS_SLOT(which.first)].source && in.one_in(2)) {
        // Just those that its source was given for, even if some have gone or have another by now.
        const Instance& member = all[CULLIS_SLOT(which.first)];
        which = {false, member.id - member.source_index};
        bool are_all_there = true;
        while (which.ids.size() < member.source->values.size()) {
            which.ids.push_back(which.first + which.ids.size());
            are_all_there &= scene.draft.holds(which.ids.back());
        }
        which.verdict.fails_if(!are_all_there, CULLIS_INVALID_ID);
    }
    const uint32_t count = uint32_t(which.ids.size());
    const auto is_there = [&](cullis_instance id) { return scene.draft.holds(id); };
    const auto same = scene.draft.sourced.find(CULLIS_SLOT(which.first));
    if (same != scene.draft.sourced.end() && same->second == std::pair(which.first, count) &&
        std::any_of(which.ids.begin(), which.ids.end(), is_there))
        which.verdict = {};
    const auto source = in.one_in(5) ? nullptr : std::make_shared<Source>(in, scene.device, count);
    cullis_source desc = source ? source->desc : cullis_source{};
    Options options;
    options.bounds = desc.bounds.buffer && count != 0;
    which.verdict.add(scene.fits(0, options));
    if (source && in.one_in(12)) spoil(in, desc, count, which.verdict);
    work += 8 * count;
    if (!EXPECT(which.verdict,
                cullis_instances_set_source(scene.handle, which.first, count, source ? Loans().one(desc) : nullptr)))
        return;
    for (uint32_t index = 0; index < count; index++) {
        if (!is_there(which.ids[index])) continue;
        Instance& it = all[CULLIS_SLOT(which.ids[index])];
        it.jumps += it.source && !source;
        it.source = source;
        it.source_index = index;
    }
    scene.draft.options.add(options);
    if (count != 0) note_range(scene.draft, which.first, count, source != nullptr);
    if (source) scene.sources.push_back(source);
}

void World::rewrite_sources(Scene& scene) {
    // The model of a frame's culls reads the values as they are.
    if (scene.device && scene.device->is_open() && scene.uploaded_in == scene.device->newest) return;
    for (const std::weak_ptr<Source>& it : scene.sources) {
        const std::shared_ptr<Source> source = it.lock();
        if (!source || in.one_in(4)) continue;
        source->rewrite(in, false);
        work += 2 * source->values.size();
    }
}

void World::ask_accesses(Scene& scene) {
    const std::shared_ptr<const Model> model = scene.visible();
    const Verdict verdict = Verdict().fails_if(!scene.device, CULLIS_INVALID_STATE);
    uint32_t count = 0, written = 0;
    if (!EXPECT(verdict, cullis_scene_accesses(scene.handle, nullptr, 0, 0, &count))) return;
    scene.pin();
    std::vector<cullis_access> found(count);
    MUST(cullis_scene_accesses(scene.handle, found.data(), count, sizeof(cullis_access), &written));
    REQUIRE(count != 0 && written == count && found[0].resource == CULLIS_RESOURCE_SCENE);

    // Each value is in some range, and each range has some value and is within what the host gave.
    std::vector<char> is_needed(count);
    for (const Instance& it : model->instances) {
        if (!it.source) continue;
        for (const cullis_buffer_range& value : it.source->ranges_of(it.source_index)) {
            const cullis_source& given = it.source->desc;
            bool is_told = false;
            for (uint32_t at = 1; at < count; at++) {
                const cullis_buffer_range& range = found[at].range;
                if (!holds(range, value)) continue;
                REQUIRE(holds(given.transforms, range) || holds(given.bounds, range) || holds(given.alive, range));
                is_needed[at] = is_told = true;
            }
            REQUIRE(is_told);
        }
    }
    for (uint32_t at = 1; at < count; at++)
        REQUIRE(is_needed[at] && found[at].resource == CULLIS_RESOURCE_BUFFER && found[at].flags == CULLIS_ACCESS_READ);
    work += model->instances.size();
}
