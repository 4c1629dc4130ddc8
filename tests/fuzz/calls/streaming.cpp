// Long runs of edits, as a host makes them that streams a world in and out. Their choices are forked, since spelling
// them out would use up the bytes.
#include "world.hpp"

// Most are about one mesh.
void World::edit(Scene& scene) {
    switch (in.below(10)) {
    case 0:
    case 1:
    case 2: return void(create_instances(scene, create_mesh(scene), 1 + in.below(3)));
    case 3:
    case 4: return destroy_mesh(scene, any_mesh(scene), true);
    case 5: return replace_mesh(scene);
    case 6: return void(create_instances(scene, any_mesh(scene), 1 + in.below(12)));
    case 7: return set_source(scene);
    case 8: return patch_instances(scene);
    default: return in.one_in(4) ? set_group(scene) : destroy_instances(scene);
    }
}

void World::plain_frame(Scene& scene) {
    if (!scene.device) return;
    Device& device = *scene.device;
    if (device.is_open()) end_frame(device);
    if (device.is_open()) abandon_frame(device);
    rewrite_sources(scene);
    upload(scene);
    if (device.is_open()) in.one_in(4) ? abandon_frame(device) : end_frame(device);
}

void World::stream(Scene& scene) {
    // A layout is changed in place if under a quarter of its bins change. With over 256 it also keeps its holes.
    const uint32_t meshes = in.one_in(16) ? 300 : in.pick({12u, 0u, 30u}), commits = in.pick({4u, 2u, 10u, 20u});
    // Asking for a layout takes the commits that wait, as a frame does.
    const bool asks = !in.one_in(3), has_frames = asks && in.one_in(2);
    Input forked = in.fork();
    std::swap(in, forked);
    for (size_t count = scene.draft.meshes.size(); count < meshes; count++)
        create_instances(scene, create_mesh(scene), 1 + in.below(3));
    for (uint32_t round = 0; round < commits && !is_done(); round++, work += 500 + 10 * scene.draft.meshes.size()) {
        do edit(scene);
        while (in.one_in(3));
        commit(scene);
        if (has_frames && in.one_in(2)) plain_frame(scene);
        if (!asks || !scene.device || in.one_in(3)) continue;
        Output output = any_output(in, *scene.device, *scene.visible(), CULLIS_FORM_BATCHES);
        output.layout = *checked_layout(scene.handle, *scene.visible(), output);
        scene.pin();
        follow_batches(scene, output);
    }
    if (in.one_in(2)) whole_frames(scene);
    std::swap(in, forked);
}

// Enough slots, meshes or meshlets that the scene gives memory back when they go. The meshes have no instances, so the
// model need not know of them.
void World::load_and_unload(Scene& scene) {
    const uint32_t what = in.pick({1u, 1u, 2u, 4u, 7u});
    Input forked = in.fork();
    std::swap(in, forked);
    const uint64_t work_before = work;
    const cullis_instance first = what & 1 ? create_instances(scene, any_mesh(scene), LEAST_TRIMMED) : 0;

    std::vector<cullis_mesh> meshes;
    cullis_mesh_desc desc = CULLIS_INIT(cullis_mesh_desc);
    const cullis_part part = {};
    desc.parts = &part;
    desc.part_count = 1;
    const auto add_mesh = [&] {
        const Verdict verdict = Verdict().may_fail_if(scene.is_tight, CULLIS_LIMIT_EXCEEDED);
        if (!EXPECT(verdict, cullis_mesh_create(scene.handle, &desc, &meshes.emplace_back()))) meshes.pop_back();
    };
    for (uint32_t left = what & 2 ? 4096 : 0; left != 0; left--) add_mesh();
    const uint32_t triangle[2] = {0, 3};
    const float sphere[4] = {0, 0, 0, 1};
    cullis_meshlets meshlets = CULLIS_INIT(cullis_meshlets);
    meshlets.count = 24000;
    meshlets.index_ranges = {triangle, 0, 1};
    meshlets.spheres = {sphere, 0, 1};
    desc.meshlets = &meshlets;
    if (what & 4) add_mesh();

    const auto perhaps_go_on = [&] {
        if (in.one_in(3)) patch_instances(scene);
        if (in.one_in(3)) set_source(scene);
        if (!in.one_in(4)) commit(scene);
        if (in.one_in(2)) plain_frame(scene);
    };
    perhaps_go_on();
    for (cullis_mesh mesh : meshes) MUST(cullis_mesh_destroy(scene.handle, mesh));
    if (first) {
        const uint32_t kept = in.pick({0u, 1u, 100u});
        MUST(cullis_instances_destroy(scene.handle, first + kept, LEAST_TRIMMED - kept));
        std::fill_n(&scene.draft.instances[CULLIS_SLOT(first) + kept], LEAST_TRIMMED - kept, Instance());
    }
    perhaps_go_on();
    commit(scene);
    // It counts for less than it took, so that the sequence goes on with the trimmed scene.
    work = work_before + 60000;
    if (in.one_in(2)) create_instances(scene);
    whole_frames(scene);
    std::swap(in, forked);
}
