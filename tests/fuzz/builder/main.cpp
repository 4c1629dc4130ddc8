// The target that builds meshlets.
#include "../targets.hpp"
#include "heap.hpp"
#include "promises.hpp"

#include <algorithm>
#include <numeric>

namespace {

// Room for the arguments and a message.
constexpr size_t LEAST_HEAP = 4096;
// With this much, no build may run out.
constexpr size_t AMPLE_HEAP = 1 << 20, AMPLE_HEAP_PER_TRIANGLE = 6000;

void import_built(Device& device, const cullis_meshlets& made) {
    cullis_scene* scene;
    MUST(cullis_scene_create(device.context, &scene));
    cullis_part part = {};
    part.index_count = made.index_count;
    cullis_mesh_desc desc = CULLIS_INIT(cullis_mesh_desc);
    desc.bounds = {{-1e10f, -1e10f, -1e10f}, {1e10f, 1e10f, 1e10f}, 0};
    desc.parts = &part;
    desc.part_count = 1;
    desc.meshlets = &made;
    cullis_mesh mesh;
    MUST(cullis_mesh_create(scene, &desc, &mesh));
    cullis_scene_destroy(scene);
}

void run_jobs_backwards(void*, const cullis_build_jobs* jobs, uint32_t count) {
    while (count--) MUST(cullis_build_job_run(jobs, count));
}

// The soup as the host would draw it.
Soup with_added_vertices(Soup soup, const cullis_built_meshlets* built, std::vector<uint32_t>& originals) {
    const cullis_added_vertex* added;
    uint32_t count;
    MUST(cullis_built_meshlets_added_vertices(built, &added, &count));
    originals.resize(soup.points.size());
    std::iota(originals.begin(), originals.end(), 0);
    const size_t own = soup.points.size();
    for (; count--; added++) {
        REQUIRE(added->original < own);
        soup.points.push_back({added->position[0], added->position[1], added->position[2]});
        originals.push_back(added->original);
    }
    return soup;
}

} // namespace

void fuzz_builder(Input& in, const std::shared_ptr<Device>& own) {
    cullis_build_desc desc = CULLIS_INIT(cullis_build_desc);
    desc.flags = CULLIS_BUILD_LOD ^ in.bits(CULLIS_BUILD_LOD, 16);
    desc.flags |= in.bits(CULLIS_BUILD_CLOCKWISE | CULLIS_BUILD_LOCK_BORDER | CULLIS_BUILD_WELD, 3);
    desc.flags |= in.bits(CULLIS_BUILD_FOLIAGE, 3);
    if (in.one_in(2)) desc.parallel_for = run_jobs_backwards;
    desc.max_triangles = in.one_in(4) ? 1 + in.below(CULLIS_MAX_MESHLET_TRIANGLES) : in.pick({16, 64, 4, 1});
    desc.max_vertices = in.one_in(4) ? 3 + in.below(254) : 64;
    const uint32_t squeeze = in.one_in(2) ? 1 + in.below(65535) : 0;

    cullis_build_attribute attribute = CULLIS_INIT(cullis_build_attribute);
    attribute.flags = in.bits(CULLIS_ATTRIBUTE_KEEP_SEAMS, 2);
    attribute.components = in.pick({1, 3, 32});
    attribute.weight = in.pick<float>({0, 0.5f, 1e-20f, 1e12f});
    desc.attributes = &attribute;
    desc.attribute_count = in.one_in(4);
    Input noise = in.fork();

    const Soup soup = any_soup(in);
    std::vector<float> values(soup.points.size() * attribute.components);
    for (float& value : values) value = noise.one_in(8) ? noise.unit() / 2 : 0;
    attribute.values.data = values.data();
    desc.positions.data = soup.points.data();
    desc.position_count = uint32_t(soup.points.size());
    desc.indices = soup.faces[0].data();
    desc.index_count = uint32_t(3 * soup.faces.size());

    Verdict verdict;
    for (Face face : soup.faces)
        for (uint32_t index : face)
            for (float value : soup.points[index]) verdict.fails_if(!(std::abs(value) <= 1e10f));
    verdict.may_fail_if(squeeze != 0, CULLIS_OUT_OF_MEMORY);

    cullis_built_meshlets* built = nullptr;
    cap_heap(squeeze ? LEAST_HEAP + soup.faces.size() * squeeze / 32
                     : AMPLE_HEAP + soup.faces.size() * AMPLE_HEAP_PER_TRIANGLE);
    const cullis_result result = cullis_meshlets_build(&desc, &built);
    const size_t kept = lift_heap_cap();
    if (!expect("cullis_meshlets_build", result, verdict)) return REQUIRE(kept == 0 && !built);

    cullis_meshlets made = CULLIS_INIT(cullis_meshlets);
    MUST(cullis_built_meshlets_get(built, &made));
    std::vector<uint32_t> originals;
    const Soup drawn = with_added_vertices(soup, built, originals);
    check_promises(in, drawn, originals, desc, made);
    Input plainest(nullptr, 0);
    import_built(own ? *own : *replay_device(plainest), made);
    tally.meshlets += made.count;
    cullis_built_meshlets_destroy(built);
}
