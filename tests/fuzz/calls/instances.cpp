// Creating, patching and destroying instances.
#include "../transforms.hpp"
#include "world.hpp"

#include <set>

namespace {

template <size_t FLOATS>
cullis_array lend_as(Input& in, Loans& loans, const std::vector<Rows>& all, cullis_matrix matrix, bool is_affine) {
    std::vector<std::array<float, FLOATS>> matrices(all.size());
    for (size_t index = 0; index < all.size(); index++) {
        matrices[index].back() = is_affine;
        for (size_t at = 0; at < 12; at++) matrices[index][index_in(matrix, at)] = all[index][at];
    }
    return loans.array(in, matrices, true);
}

} // namespace

// Each array has a value for every instance, one for all, or none.
struct World::Change {
    void apply(Instance& it, size_t index) const {
        if (!meshes.empty()) it.mesh = nth(meshes, index);
        if (!transforms.empty()) set_rows(it, nth(transforms, index));
        for (size_t axis = 0; axis < 3 && !translations.empty(); axis++) {
            const double value = nth(translations, index)[axis];
            it.rows[4 * axis + 3] = float(value);
            it.low[axis] = float(value - float(value));
        }
        it.place = place_of(it.rows);
        if (!layers.empty()) it.layers = nth(layers, index);
        if (!flags.empty()) it.flags = nth(flags, index);
        if (!values.empty()) it.value = nth(values, index);
        if (!bounds.empty()) it.has_plain_bounds = is_plain(nth(bounds, index));
        it.has_bounds = (it.has_bounds || !bounds.empty()) && !(data.reset & CULLIS_RESET_BOUNDS);
        if (!distances.empty()) it.distances = nth(distances, index);
        if (!origins.empty()) it.distance_origin = nth(origins, index);
        if (data.reset & CULLIS_RESET_DISTANCE_ORIGIN) it.distance_origin.reset();
        if (!vertex_offsets.empty()) it.vertex_offset = nth(vertex_offsets, index);
        it.jumps += bool(data.reset & CULLIS_RESET_MOTION);
    }

    Options options() const {
        return {!values.empty(),    !translations.empty(), !bounds.empty(),
                !distances.empty(), !origins.empty(),      !vertex_offsets.empty()};
    }

    std::vector<cullis_mesh> meshes;
    std::vector<Rows> transforms;
    std::vector<Point> translations, origins;
    std::vector<uint32_t> layers, flags, values;
    std::vector<cullis_bounds> bounds;
    std::vector<std::array<float, 2>> distances;
    std::vector<int32_t> vertex_offsets;

    Loans loans;
    cullis_instance_data data = CULLIS_INIT(cullis_instance_data);
    Verdict verdict;
};

World::Change World::any_change(Scene& scene, uint32_t count, bool is_new) {
    Change it;
    Input forked = in.fork();
    Input& bulk = count > 2 ? forked : in;
    // `plain` makes the values, and `wild` sometimes changes one of them.
    const auto fill = [&](auto& values, bool is_given, auto plain, auto wild) {
        if (!is_given) return;
        values.resize(in.one_in(4) ? std::min(count, 1u) : count);
        for (auto& value : values) value = plain();
        if (count != 0 && in.one_in(16)) wild(in.among(values));
    };
    ById<std::shared_ptr<const Mesh>>& meshes = scene.draft.meshes;
    fill(
        it.meshes, is_new ? !in.one_in(64) : in.one_in(6),
        [&] { return meshes.empty() ? 0 : bulk.among(meshes).first; }, [&](cullis_mesh& mesh) { mesh = wrong_id(); });
    fill(
        it.transforms, !in.one_in(4), [&] { return plain_rows(bulk); }, [&](Rows& rows) { make_wild(in, rows); });
    fill(
        it.translations, in.one_in(8),
        [&] {
            Point point = plain_point(bulk);
            point[0] += 1e-9;
            return point;
        },
        [&](Point& point) { point[in.below(3)] = in.wild_float(); });
    fill(
        it.layers, in.one_in(8),
        [&] {
            return bulk.pick({1u, 2u, 3u, 0u, 1u << 31});
        },
        [&](uint32_t& word) { word = in.wild_word(); });
    fill(
        it.flags, in.one_in(6), [&] { return bulk.one_in(8) ? CULLIS_INSTANCE_NEVER_CULL : bulk.bits(127, 8); },
        [&](uint32_t& word) { word = in.wild_word(); });
    fill(
        it.values, in.one_in(8), [&] { return bulk.word(); }, [&](uint32_t& word) { word = in.wild_word(); });
    fill(
        it.bounds, in.one_in(12), [&] { return PLAIN_BOUNDS; },
        [&](cullis_bounds& bounds) { bounds = wild_bounds(in, it.verdict); });
    fill(
        it.distances, in.one_in(8),
        [&] {
            return bulk.pick<std::array<float, 2>>({{0, 0}, {1, 1000}, {500, 0}, {0, 2}});
        },
        [&](std::array<float, 2>& ends) {
            ends = {in.wild_float(), in.wild_float()};
        });
    // The two fixed points are each on the other side of some of those distances than the known places are.
    fill(
        it.origins, in.one_in(it.distances.empty() ? 12 : 2),
        [&] {
            return bulk.pick<Point>({plain_point(bulk), {0, 0, 5000.1}, {0, 0, 0}});
        },
        [&](Point& point) { point[in.below(3)] = in.wild_float(); });
    fill(
        it.vertex_offsets, in.one_in(8), [&] { return int8_t(bulk.byte()); },
        [&](int32_t& offset) { offset = int32_t(in.wild_word()); });
    it.data.reset = in.bits(CULLIS_RESET_BOUNDS | CULLIS_RESET_DISTANCE_ORIGIN, 16) | in.bits(CULLIS_RESET_MOTION, 6);
    if (in.one_in(128)) it.data.reset = in.wild_word();
    it.data.matrix = 1 + in.below(4);
    const bool is_4x4 = it.data.matrix >= CULLIS_MATRIX_ROWS_4X4, is_affine = !in.one_in(128);

    it.verdict.fails_if(is_new && it.meshes.empty())
        .fails_if(it.data.reset >= 2 * CULLIS_RESET_MOTION)
        .fails_if(it.data.reset & CULLIS_RESET_BOUNDS && !it.bounds.empty())
        .fails_if(it.data.reset & CULLIS_RESET_DISTANCE_ORIGIN && !it.origins.empty());
    it.verdict.fails_if(is_4x4 && !is_affine && !it.transforms.empty());
    for (cullis_mesh mesh : it.meshes) it.verdict.fails_if(!meshes.find(mesh), CULLIS_INVALID_ID);
    for (const Rows& rows : it.transforms) it.verdict.fails_if(!is_valid(rows));
    for (const std::vector<Point>* points : {&it.translations, &it.origins})
        for (const Point& point : *points)
            for (double value : point) it.verdict.fails_if(!(std::abs(value) <= 1e18f));
    for (uint32_t flags : it.flags) it.verdict.fails_if(flags > 127);
    for (const auto& [least, end] : it.distances) it.verdict.fails_if(!(least >= 0 && (end == 0 || end >= least)));
    it.verdict.add(scene.fits(is_new ? count : 0, it.options()));

    it.data.meshes = it.loans.array(in, it.meshes, true);
    it.data.transforms = (is_4x4 ? lend_as<16> : lend_as<12>)(in, it.loans, it.transforms, it.data.matrix, is_affine);
    it.data.translations = it.loans.array(bulk, it.translations, true);
    it.data.layers = it.loans.array(bulk, it.layers, true);
    it.data.flags = it.loans.array(bulk, it.flags, true);
    it.data.user_values = it.loans.array(bulk, it.values, true);
    it.data.bounds = it.loans.array(bulk, it.bounds, true);
    it.data.distances = it.loans.array(bulk, it.distances, true);
    it.data.distance_origins = it.loans.array(bulk, it.origins, true);
    it.data.vertex_offsets = it.loans.array(bulk, it.vertex_offsets, true);
    work += 8 * count;
    return it;
}

cullis_instance World::any_instance(Scene& scene) {
    const std::vector<Instance>& all = scene.draft.instances;
    if (all.empty() || in.one_in(32)) return wrong_id();
    for (size_t start = in.below(all.size()), at = 0; at < all.size(); at++)
        if (const cullis_instance id = all[(start + at) % all.size()].id) return id;
    return wrong_id();
}

World::Selection World::any_selection(Scene& scene, bool may_be_list) {
    Selection it = {may_be_list && in.one_in(2), any_instance(scene)};
    const uint32_t most = in.one_in(32) ? 0 : in.one_in(4) ? ~0u : 1 + in.below(8);
    if (it.is_list && most == ~0u) {
        Input bulk = in.fork();
        const uint32_t share = in.pick({2u, 1u, 16u});
        for (const Instance& instance : scene.draft.instances)
            if (instance.id && bulk.one_in(share)) it.ids.push_back(instance.id);
        if (in.one_in(2)) std::reverse(it.ids.begin(), it.ids.end());
    } else if (it.is_list) {
        while (it.ids.size() < most) it.ids.push_back(any_instance(scene));
    } else {
        while (it.ids.size() < most && scene.draft.holds(it.first + it.ids.size()))
            it.ids.push_back(it.first + it.ids.size());
        if (most != 0 && (it.ids.empty() || in.one_in(32))) it.ids.push_back(it.first + it.ids.size());
    }
    for (cullis_instance id : it.ids) it.verdict.fails_if(!scene.draft.holds(id), CULLIS_INVALID_ID);
    return it;
}

void World::create_instances(Scene& scene) {
    if (scene.draft.meshes.empty() || in.one_in(4)) create_mesh(scene);
    // Runs of 1,024 are uploaded in another way, and 8,192 slots are prefiltered for 32 views.
    const uint32_t count =
        in.one_in(64) ? in.pick({1023u, 1100u, 2176u, 8200u, 0u}) : 1 + in.below(in.one_in(3) ? 200 : 8);
    create_instances(scene, any_change(scene, count, true), count);
}

// With plain values, and all alike.
cullis_instance World::create_instances(Scene& scene, cullis_mesh mesh, uint32_t count) {
    Change it;
    it.meshes = {mesh};
    it.transforms = {plain_rows(in)};
    it.data.matrix = CULLIS_MATRIX_ROWS_3X4;
    it.data.meshes = it.loans.array(in, it.meshes, true);
    it.data.transforms = it.loans.array(in, it.transforms, true);
    it.verdict.fails_if(!scene.draft.meshes.find(mesh), CULLIS_INVALID_ID).add(scene.fits(count, {}));
    return create_instances(scene, std::move(it), count);
}

cullis_instance World::create_instances(Scene& scene, Change it, uint32_t count) {
    Model& model = scene.draft;
    const uint32_t most = scene.limits.max_instances;
    it.verdict.fails_if(count == 0)
        .fails_if(model.instance_count() + count > most, CULLIS_LIMIT_EXCEEDED)
        .may_fail_if(model.instances.size() + count > most, CULLIS_LIMIT_EXCEEDED);
    cullis_instance first = 0;
    if (!EXPECT(it.verdict, cullis_instances_create(scene.handle, count, it.loans.one(it.data), &first))) {
        REQUIRE(first == 0);
        return 0;
    }

    REQUIRE(first != 0 && CULLIS_SLOT(first) <= model.instances.size());
    model.instances.resize(std::max<size_t>(model.instances.size(), CULLIS_SLOT(first) + count));
    for (uint32_t index = 0; index < count; index++) {
        Instance& instance = model.instances[CULLIS_SLOT(first) + index];
        REQUIRE(instance.id == 0);
        instance = {first + index};
        instance.value = CULLIS_SLOT(instance.id);
        it.apply(instance, index);
    }
    model.options.add(it.options());
    REQUIRE(std::count(old_ids.begin(), old_ids.end(), first) == 0);
    return old_ids.emplace_back(first);
}

void World::patch_instances(Scene& scene) {
    const Selection which = any_selection(scene);
    const uint32_t count = uint32_t(which.ids.size());
    Change it = any_change(scene, count, false);
    const cullis_array ids = it.loans.array(in, which.ids);
    const auto* list = static_cast<const cullis_instance*>(ids.data);
    it.verdict.add(which.verdict);
    if (which.is_list
            ? !EXPECT(it.verdict, cullis_instances_patch_list(scene.handle, list, count, ids.stride, &it.data))
            : !EXPECT(it.verdict, cullis_instances_patch(scene.handle, which.first, count, &it.data)))
        return;
    for (uint32_t index = 0; index < count; index++)
        it.apply(scene.draft.instances[CULLIS_SLOT(which.ids[index])], index);
    if (count != 0) scene.draft.options.add(it.options());
}

void World::destroy_instances(Scene& scene) {
    Selection which = any_selection(scene);
    const uint32_t count = uint32_t(which.ids.size());
    Loans loans;
    const cullis_array ids = loans.array(in, which.ids);
    const auto* list = static_cast<const cullis_instance*>(ids.data);
    which.verdict.fails_if(std::set(which.ids.begin(), which.ids.end()).size() != count);
    if (which.is_list ? !EXPECT(which.verdict, cullis_instances_destroy_list(scene.handle, list, count, ids.stride))
                      : !EXPECT(which.verdict, cullis_instances_destroy(scene.handle, which.first, count)))
        return;
    for (cullis_instance id : which.ids) scene.draft.instances[CULLIS_SLOT(id)] = {};
    if (count != 0) old_ids.push_back(which.ids.back());
    work += count;
}
