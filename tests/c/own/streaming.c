// Meshes and instances that come and go: the batches that change, and the memory that is shared or given back.
#include "support/world.h"

// So many that one mesh is under a quarter of them, and the layout is changed in place.
enum { MESHES = 10, ROOM = 16 };

static cullis_mesh meshes[MESHES];
static cullis_batch copy[ROOM];
static uint64_t version;

// It lasts until the next call.
static cullis_mesh_desc in_group(uint32_t group) {
    static cullis_part part;
    cullis_mesh_desc desc = cube_desc();
    part = (cullis_part){.index_count = 36, .group = group}, desc.parts = &part;
    return desc;
}

// Commits, brings the copy up to date, and gives how many batches that took.
static uint32_t follow(void) {
    cullis_batch found[ROOM];
    uint32_t count, alone;
    OK(cullis_scene_commit(scene));
    OK(cullis_scene_changed_batches(scene, NULL, version, NULL, 0, 0, &alone));
    OK(cullis_scene_changed_batches(scene, NULL, version, found, ROOM, sizeof found[0], &count));
    EQUAL(alone, count);
    for (uint32_t i = 0; i < count; i++) CHECK(found[i].index < ROOM), copy[found[i].index] = found[i];
    OK(cullis_scene_batches(scene, NULL, found, ROOM, sizeof found[0]));
    CHECK(memcmp(copy, found, layout_of(NULL).batch_count * sizeof found[0]) == 0);
    version = layout_of(NULL).version;
    return count;
}

// Each has an instance behind the eye. The first half are in group 0 with the cube, and the rest in group 1.
static void add_meshes(void) {
    for (uint32_t i = 0; i < MESHES; i++) {
        const cullis_mesh_desc desc = in_group(i >= MESHES / 2);
        OK(cullis_mesh_create(scene, &desc, &meshes[i]));
        add_at(scene, meshes[i], 0, 0, 10, 1);
    }
    version = 0;
    EQUAL(follow(), 1 + MESHES);
}

static void a_mesh_changes_its_own_batch_and_one_in_each_later_range(void) {
    cullis_mesh mesh;
    add_meshes();
    const cullis_mesh_desc desc = in_group(0);
    EQUAL(follow(), 0);
    OK(cullis_mesh_create(scene, &desc, &mesh));
    const cullis_instance user = add_at(scene, mesh, 0, 0, -3, 1);
    EQUAL(follow(), 2);
    EQUAL(settled(), SEEN | 1 << CULLIS_SLOT(user));
    OK(cullis_instances_destroy(scene, user, 1));
    OK(cullis_mesh_destroy(scene, mesh));
    EQUAL(follow(), 1);
    EQUAL(settled(), SEEN);
}

static void a_new_range_or_an_unknown_version_gives_every_batch(void) {
    cullis_batch found[ROOM];
    uint32_t count;
    add_meshes();
    const cullis_mesh_desc desc = in_group(7);
    OK(cullis_mesh_replace(scene, meshes[0], &desc));
    EQUAL(follow(), 1 + MESHES);
    version = UINT64_MAX;
    EQUAL(follow(), 1 + MESHES);
    POISON(found), POISON(count);
    FAILS(cullis_scene_changed_batches(scene, NULL, 0, found, MESHES, sizeof found[0], &count), INVALID_ARGUMENT,
          "capacity is 10");
    FAILS(cullis_scene_changed_batches(scene, NULL, 0, found, ROOM, 6, &count), INVALID_ARGUMENT, "stride is 6");
    WITH(outputs[0], group_map = 1, cullis_scene_changed_batches(scene, outputs, 0, NULL, 0, 0, &count), INVALID_ID,
         "group_map");
    UNWRITTEN(found), UNWRITTEN(count);
}

static void a_batch_that_changes_only_its_range_has_changed(void) {
    add_meshes();
    const cullis_batch before = copy[MESHES / 2 + 1];
    const cullis_mesh_desc desc = in_group(0);
    // The first of group 1 becomes the last of group 0, which is the same place.
    OK(cullis_mesh_replace(scene, before.mesh, &desc));
    CHECK(follow() != 0);
    CHECK(before.range == 1 && copy[before.index].range == 0 && copy[before.index].mesh == before.mesh);
}

static void many_commits_wait_for_one_frame(void) {
    uint64_t expected = SEEN;
    for (int i = 0; i < 20; i++) {
        const cullis_instance id = add_at(scene, cube, 0, 0, i % 3 ? 10 : -3, 1);
        expected |= (uint64_t)(i % 3 == 0) << CULLIS_SLOT(id);
        OK(cullis_scene_commit(scene));
    }
    EQUAL(settled(), expected);
}

static void meshes_that_differ_only_in_groups_share_their_meshlets(void) {
    const uint32_t triangle[2] = {0, 3};
    const float sphere[4] = {0, 0, 0, 1};
    cullis_meshlets meshlets = {sizeof meshlets, .count = 1000, .index_ranges = {triangle, .repeat = 1},
                                .spheres = {sphere, .repeat = 1}};
    uint64_t bytes[2];
    frame();
    for (uint32_t group = 0; group < 2; group++) {
        cullis_mesh_desc desc = in_group(group);
        desc.meshlets = &meshlets;
        OK(cullis_mesh_create(scene, &desc, &meshes[group]));
        EQUAL(frame(), SEEN);
        bytes[group] = statistics().uploaded_bytes;
    }
    CHECK(bytes[0] > 16 * meshlets.count && bytes[1] < meshlets.count);
}

static void a_scene_gives_its_room_back_unless_that_was_reserved(void) {
    enum { MANY = 16384 };
    cullis_instance_data data = {sizeof data, .meshes = {&cube, .repeat = 1}};
    cullis_instance first;
    for (int is_reserved = 0; is_reserved < 2; is_reserved++) {
        OK(cullis_scene_reserve(scene, is_reserved * MANY, 0));
        OK(cullis_instances_create(scene, MANY, &data, &first));
        CHECK(column(CULLIS_COLUMN_TRANSFORMS, NULL, 0) > 48 * MANY);
        OK(cullis_instances_destroy(scene, first, MANY));
        const uint64_t slots = column(CULLIS_COLUMN_TRANSFORMS, NULL, 0) / 48;
        CHECK(is_reserved ? slots >= MANY : slots <= 64);
        EQUAL(settled(), SEEN);
    }
}

void streaming_tests(void) {
    RUN(a_mesh_changes_its_own_batch_and_one_in_each_later_range);
    RUN(a_new_range_or_an_unknown_version_gives_every_batch);
    RUN(a_batch_that_changes_only_its_range_has_changed);
    RUN(many_commits_wait_for_one_frame);
    RUN(meshes_that_differ_only_in_groups_share_their_meshlets);
    RUN(a_scene_gives_its_room_back_unless_that_was_reserved);
}
