#include "motion.hpp"

#include "source.hpp"

#include <utility>

static bool is_gathered_as(const Rows& found, const Motion::Pose& pose, const Point& origin) {
    for (size_t at = 0; at < 12; at++) {
        const double less = at % 4 == 3 ? origin[at / 4] : 0, wanted = pose.rows[at] - less;
        if (!(std::abs(found[at] - wanted) <= 1e-6 * (1 + std::abs(wanted) + std::abs(less)))) return false;
    }
    return true;
}

void Motion::upload(const Model& model) {
    settled = std::move(slots);
    was_kept = {is_kept, was_kept[0]};
    overwritten_before = std::exchange(overwritten, {});
    slots.assign(model.instances.size(), {});
    for (size_t at = 0; at < slots.size(); at++) {
        if (!model.instances[at].id) continue;
        const Instance it = as_uploaded(model.instances[at]);
        const Pose now = {it.rows, it.low};
        const bool was_there = at < settled.size() && settled[at].id == it.id && settled[at].jumps == it.jumps &&
                               !(it.source && settled[at].now.rows == Rows{});
        const bool has_motion = is_kept && was_there && !has_teleported(it);
        slots[at] = {
            it.id, it.value, it.jumps, now, has_motion ? settled[at].now : now, overwritten_before.count(at) != 0};
    }
}

void Motion::abandon(bool has_run) {
    overwritten = overwritten_before;
    for (size_t at = 0; has_run && at < std::min(slots.size(), settled.size()); at++)
        if (!was_kept[1] || std::memcmp(&slots[at].previous, &settled[at].now, sizeof(Pose)) != 0) overwritten.insert(at);
    was_kept[0] = was_kept[1];
    slots = settled;
}

void Motion::check_gathered(const std::vector<Draw>& draws, const Point& origin, const Point& previous_origin) const {
    if (draws.empty() || draws[0].gathered.empty()) return;
    std::multimap<uint32_t, const Slot*> by_value;
    for (const Slot& it : slots)
        if (it.id) by_value.emplace(it.value, &it);
    for (const Draw& draw : draws) {
        const auto [first, last] = by_value.equal_range(draw.value);
        REQUIRE(std::any_of(first, last, [&](const auto& entry) {
            const Slot& it = *entry.second;
            return is_gathered_as(draw.gathered[0], it.now, origin) &&
                   (draw.gathered.size() == 1 || it.is_unsure ||
                    is_gathered_as(draw.gathered[1], it.previous, previous_origin));
        }));
    }
    tally.gathered += draws.size();
}
