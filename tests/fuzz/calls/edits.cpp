// Edits of meshes, groups and maps, and commits.
#include "world.hpp"

#include <utility>

// It may be null, stale, of another kind or another scene's. It may also happen to be right.
uint64_t World::wrong_id() { return in.among(old_ids) + in.one_in(8); }

cullis_mesh World::any_mesh(Scene& scene) {
    return scene.draft.meshes.empty() || in.one_in(32) ? wrong_id() : in.among(scene.draft.meshes).first;
}

// It may be a variant of one that the scene has, and so share that one's meshlets.
NewMesh World::any_new_mesh(Scene& scene) {
    if (scene.draft.meshes.empty() || !in.one_in(4)) return {in, false};
    Input recipe = in.among(scene.draft.meshes).second->recipe;
    return {recipe, false, in.below(GROUPS * GROUPS)};
}

// Gives null if it is refused.
cullis_mesh World::create_mesh(Scene& scene) {
    NewMesh it = any_new_mesh(scene);
    cullis_mesh mesh = 0;
    it.verdict.may_fail_if(scene.is_tight, CULLIS_LIMIT_EXCEEDED);
    // Enough copies outgrow the scene's first buffer of meshes.
    for (uint32_t copies = in.one_in(32) ? 70 : 1; copies != 0; copies--, work += 100) {
        const cullis_mesh last = mesh;
        if (!EXPECT(it.verdict, cullis_mesh_create(scene.handle, it.desc, &mesh))) {
            REQUIRE(mesh == last);
            return mesh;
        }
        REQUIRE(mesh != 0 && !scene.draft.meshes.find(mesh));
        scene.draft.meshes.set(mesh, it.model);
    }
    return old_ids.emplace_back(mesh);
}

void World::replace_mesh(Scene& scene) {
    const cullis_mesh mesh = any_mesh(scene);
    NewMesh it = any_new_mesh(scene);
    it.verdict.fails_if(!scene.draft.meshes.find(mesh), CULLIS_INVALID_ID)
        .may_fail_if(scene.is_tight, CULLIS_LIMIT_EXCEEDED);
    if (EXPECT(it.verdict, cullis_mesh_replace(scene.handle, mesh, it.desc))) scene.draft.meshes.set(mesh, it.model);
}

void World::destroy_mesh(Scene& scene) {
    const cullis_mesh mesh = any_mesh(scene);
    destroy_mesh(scene, mesh, !in.one_in(4));
}

void World::destroy_mesh(Scene& scene, cullis_mesh mesh, bool with_users) {
    if (with_users) {
        std::vector<cullis_instance> users;
        for (Instance& it : scene.draft.instances)
            if (it.id && it.mesh == mesh) users.push_back(std::exchange(it, {}).id);
        MUST(cullis_instances_destroy_list(scene.handle, Loans().all(users), uint32_t(users.size()), 0));
    }
    const Verdict verdict = Verdict()
                                .fails_if(!scene.draft.meshes.find(mesh), CULLIS_INVALID_ID)
                                .fails_if(scene.draft.is_used(mesh), CULLIS_INVALID_STATE);
    if (EXPECT(verdict, cullis_mesh_destroy(scene.handle, mesh))) scene.draft.meshes.remove(mesh);
}

void World::set_group(Scene& scene) {
    const uint32_t group = in.one_in(16) ? in.wild_word() : in.below(GROUPS);
    const cullis_group_flags flags = in.one_in(16) ? in.wild_word() : in.below(6);
    const Verdict verdict = Verdict()
                                .fails_if(group >= CULLIS_MAX_GROUPS, CULLIS_LIMIT_EXCEEDED)
                                .fails_if(flags >= (CULLIS_GROUP_FRONT_TO_BACK | CULLIS_GROUP_BACK_TO_FRONT));
    if (EXPECT(verdict, cullis_group_set(scene.handle, group, flags))) scene.draft.groups[group] = flags;
    if (in.one_in(4))
        EXPECT(Verdict().fails_if(group >= CULLIS_MAX_GROUPS, CULLIS_LIMIT_EXCEEDED),
               cullis_group_reserve_commands(scene.handle, group, in.below(4), in.one_in(8) ? in.wild_word() : 20));
}

void World::create_map(Scene& scene) {
    std::vector<uint32_t> groups(in.below(GROUPS + 2));
    Verdict verdict;
    for (uint32_t& group : groups) {
        group = in.one_in(32) ? in.wild_word() : in.one_in(4) ? CULLIS_SKIP_GROUP : in.below(GROUPS);
        verdict.fails_if(group >= CULLIS_MAX_GROUPS && group != CULLIS_SKIP_GROUP, CULLIS_LIMIT_EXCEEDED);
    }
    cullis_group_map map = 0;
    for (uint32_t copies = in.one_in(64) ? CULLIS_MAX_GROUP_MAPS + 1 : 1; copies != 0; copies--, work += 1000) {
        verdict.fails_if(scene.draft.maps.size() == CULLIS_MAX_GROUP_MAPS, CULLIS_LIMIT_EXCEEDED);
        if (!EXPECT(verdict, cullis_group_map_create(scene.handle, Loans().all(groups), uint32_t(groups.size()), &map)))
            return;
        REQUIRE(map != 0 && !scene.draft.maps.find(map));
        scene.draft.maps.set(map, groups);
    }
    old_ids.push_back(map);
}

void World::destroy_map(Scene& scene) {
    ById<std::vector<uint32_t>>& maps = scene.draft.maps;
    const cullis_group_map map = maps.empty() || in.one_in(8) ? wrong_id() : in.among(maps).first;
    if (EXPECT(Verdict().fails_if(!maps.find(map), CULLIS_INVALID_ID), cullis_group_map_destroy(scene.handle, map)))
        maps.remove(map);
}

void World::reserve(Scene& scene) {
    const auto count = [&](uint32_t most) {
        if (!in.one_in(4)) return uint32_t(in.byte());
        return in.one_in(2) ? most + 1 : std::min(most, 20u * in.byte());
    };
    const uint32_t instances = count(scene.limits.max_instances), meshes = count(scene.limits.max_meshes);
    const bool fits = instances <= scene.limits.max_instances && meshes <= scene.limits.max_meshes;
    const Verdict verdict = scene.fits(instances, {}).fails_if(!fits, CULLIS_LIMIT_EXCEEDED);
    if (EXPECT(verdict, cullis_scene_reserve(scene.handle, instances, meshes)))
        scene.draft.reserved = std::max(scene.draft.reserved, instances);
}

void World::commit(Scene& scene) {
    MUST(cullis_scene_commit(scene.handle));
    tally.trims += scene.draft.settle();
    scene.committed = std::make_shared<Model>(scene.draft);
    work += scene.draft.instances.size();
}
