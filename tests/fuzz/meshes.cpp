#include "meshes.hpp"

#include "meshlet_arrays.hpp"
#include "transforms.hpp"

namespace {

std::vector<cullis_lod> any_lods(Input& in, uint32_t parts, bool by_size, Verdict& verdict) {
    std::vector<cullis_lod> lods;
    const auto add = [&](uint32_t count) {
        const float step = float(lods.size());
        lods.push_back({count, by_size ? 0.5f / (step + 1) : 0.05f * step});
    };
    for (uint32_t left = parts; left != 0; left -= lods.back().part_count) add(left > 1 && in.one_in(4) ? 2 : 1);
    if (in.one_in(4)) add(0);
    if (in.one_in(16)) in.among(lods).threshold = in.wild_float();
    if (in.one_in(32)) in.among(lods).part_count = in.wild_word();

    uint64_t shared = 0;
    for (size_t at = 0; at < lods.size(); at++) {
        const auto [count, threshold] = lods[at];
        const float finer = at > 1 ? lods[at - 1].threshold : by_size ? 1e12f : 0;
        const bool is_in_order =
            by_size ? threshold >= 1 / 1e12f && threshold <= finer : threshold >= finer && threshold <= 1e12f;
        verdict.fails_if((count == 0 && at + 1 != lods.size()) || (at != 0 && !is_in_order));
        shared += count;
    }
    verdict.fails_if(shared != parts).fails_if(lods.size() > CULLIS_MAX_LODS, CULLIS_LIMIT_EXCEEDED);
    return lods;
}

uint32_t meshlet_count(Input& in, bool is_for_meshlets) {
    if (in.one_in(is_for_meshlets ? 8 : 3)) return 0;
    // A tree gains a level past 32 meshlets, and another past 1,024.
    if (is_for_meshlets && in.one_in(64)) return 1000 + in.below(200);
    return 1 + in.below(in.one_in(4) ? (is_for_meshlets ? 140 : 40) : 8);
}

} // namespace

cullis_bounds wild_bounds(Input& in, Verdict& verdict) {
    cullis_bounds bounds = PLAIN_BOUNDS;
    const uint32_t axis = in.below(3);
    float& value = *in.pick({&bounds.min[axis], &bounds.max[axis], &bounds.radius});
    value = in.wild_float();
    verdict.fails_if(!is_valid(bounds));
    return bounds;
}

NewMesh::NewMesh(Input& in, bool is_for_meshlets, uint32_t variant) {
    model->recipe = in;
    cullis_mesh_desc it = CULLIS_INIT(cullis_mesh_desc);
    it.flags = in.bits(CULLIS_MESH_LINES_OR_POINTS | CULLIS_MESH_LODS_BY_SIZE, 4);
    it.bounds = PLAIN_BOUNDS;
    it.margin = in.one_in(4) ? 0.25f : 0;
    if (in.one_in(16)) {
        model->is_plain = false;
        if (in.one_in(2))
            it.bounds = wild_bounds(in, verdict);
        else
            it.margin = in.wild_float();
        verdict.fails_if(!(it.margin >= 0 && it.margin <= 1e12f));
    }

    const bool has_meshlets = is_for_meshlets || in.one_in(3);
    it.part_count = in.one_in(32) ? in.below(20) : in.one_in(12) ? 0 : 1 + in.below(3);
    std::vector<cullis_part> parts;
    std::vector<cullis_meshlets> meshlets;
    for (uint32_t index = 0; index < it.part_count; index++) {
        MeshletArrays arrays(in, has_meshlets ? meshlet_count(in, is_for_meshlets) : 0);
        for (int left = 6; has_meshlets && left != 0 && in.one_in(is_for_meshlets ? 3 : 32); left--) arrays.damage(in);
        Part part = {{1000 * index + in.byte(), arrays.count ? 0 : 3 + 3 * index, -int32_t(index), in.below(GROUPS)}};
        part.group = (part.group + variant + variant / GROUPS * index) % GROUPS;
        if (in.one_in(32)) *in.pick({&part.first_index, &part.index_count, &part.group}) = in.wild_word();
        verdict.fails_if(uint64_t(part.first_index) + part.index_count > ~0u)
            .fails_if(part.group >= CULLIS_MAX_GROUPS, CULLIS_LIMIT_EXCEEDED)
            .add(arrays.judge(part));
        if (!verdict.must_fail()) arrays.describe(part);
        if (has_meshlets) meshlets.push_back(arrays.lend(in, loans));
        parts.push_back(part);
        model->parts.push_back(part);
    }
    const cullis_array lent_parts = loans.array(in, parts);
    it.parts = static_cast<const cullis_part*>(lent_parts.data);
    it.part_stride = lent_parts.stride;
    it.meshlets = loans.all(meshlets);

    if (it.part_count != 0 && in.one_in(3)) {
        const std::vector<cullis_lod> lods = any_lods(in, it.part_count, it.flags & CULLIS_MESH_LODS_BY_SIZE, verdict);
        const cullis_array lent_lods = loans.array(in, lods);
        it.lods = static_cast<const cullis_lod*>(lent_lods.data);
        it.lod_stride = lent_lods.stride;
        it.lod_count = uint32_t(lods.size());
        model->has_lods = lods.size() > 1;
        for (uint32_t lod = 0, next = 0; lod < lods.size() && !verdict.must_fail(); lod++)
            for (uint32_t at = 0; at < lods[lod].part_count; at++) model->parts[next++].lod = lod;
    }
    desc = loans.one(it);
}
