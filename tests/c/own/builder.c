// The builder, and keeping what it builds.
#include "../support/ball.h"
#include "support/world.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static cullis_built_meshlets* built;

// The arrays last until the next build.
static cullis_meshlets build(const cullis_build_desc* desc) {
    cullis_meshlets meshlets = CULLIS_INIT(cullis_meshlets);
    cullis_built_meshlets_destroy(built), built = NULL;
    OK(cullis_meshlets_build(desc, &built));
    OK(cullis_built_meshlets_get(built, &meshlets));
    return meshlets;
}

// What is drawn of a ball 3 ahead, which is then taken away again.
static uint64_t drawn_of(const cullis_meshlets* meshlets) {
    cullis_instance ball = add_at(scene, mesh_of(meshlets), 0, 0, -3, 1);
    uint64_t bits = meshlets_drawn();
    OK(cullis_instances_destroy(scene, ball, 1));
    return bits;
}

static uint32_t triangles_in(const cullis_meshlets* meshlets, uint64_t bits) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < meshlets->count; i++)
        if (bits >> i & 1) sum += ((const cullis_meshlet*)meshlets->meshlets.data)[i].triangle_count;
    return sum;
}

static void built_arrays_agree_and_keep_the_limits(void) {
    cullis_build_desc desc = make_ball();
    desc.max_triangles = 40, desc.max_vertices = 30;
    cullis_meshlets made = build(&desc);
    CHECK(made.index_count == BALL_INDICES && made.triangle_bytes == BALL_INDICES && made.count >= BALL_INDICES / 120);
    CHECK(!made.lod_group_count && !made.lod_groups.data && !made.parents.data && !made.sources.data);
    for (uint32_t i = 0; i < made.count; i++) {
        cullis_meshlet it = ((const cullis_meshlet*)made.meshlets.data)[i];
        CHECK(it.triangle_count <= 40 && it.vertex_count <= 30 &&
              it.vertex_offset + it.vertex_count <= made.vertex_count);
        for (uint32_t at = it.triangle_offset; at < it.triangle_offset + 3 * it.triangle_count; at++)
            EQUAL(made.indices[at], made.vertices[it.vertex_offset + made.triangles[at]]);
    }
}

static void the_winding_says_which_side_is_culled(void) {
    cullis_build_desc desc = make_ball();
    desc.max_triangles = 32;
    float facing[2] = {0, 0};
    for (int clockwise = 0; clockwise < 2; clockwise++) {
        desc.flags = clockwise ? CULLIS_BUILD_CLOCKWISE : 0;
        cullis_meshlets made = build(&desc);
        uint64_t bits = drawn_of(&made);
        CHECK(bits && triangles_in(&made, bits) < BALL_INDICES / 3);
        for (uint32_t i = 0; i < made.count; i++)
            if (!(bits >> i & 1)) facing[clockwise] += ((const float*)made.spheres.data)[4 * i + 2];
    }
    CHECK(facing[0] < 0 && facing[1] > 0);
}

static void a_built_graph_draws_less_as_more_error_is_allowed(void) {
    cullis_build_desc desc = make_ball();
    desc.flags = CULLIS_BUILD_LOD | CULLIS_BUILD_WELD;
    cullis_meshlets made = build(&desc);
    CHECK(((const cullis_lod_group*)made.lod_groups.data)[made.lod_group_count - 1].error == FLT_MAX);
    cull.flags = CULLIS_CULL_KEEP_ALL;
    EQUAL(triangles_in(&made, drawn_of(&made)), BALL_INDICES / 3);
    cullis_detail detail = {sizeof detail, .pixels = 0.5f};
    cull.detail = &detail;
    uint32_t some = triangles_in(&made, drawn_of(&made));
    CHECK(64 < some && some < BALL_INDICES / 3 && statistics().meshlets_rejected_lod);
    detail.pixels = 1000;
    EQUAL(drawn_of(&made), (uint64_t)1 << (made.count - 1));
}

// Whether a triangle joins the two sides of the seam.
static int crosses_the_seam(const cullis_meshlets* made) {
    int crosses = 0;
    for (uint32_t at = 0; at < made->index_count; at++) {
        const ball_vertex *a = &ball_vertices[made->indices[at]], *b = &ball_vertices[made->indices[at - at % 3]];
        crosses |= fabsf(a->uv[0] - b->uv[0]) > 0.75f;
    }
    return crosses;
}

static void seams_attributes_and_borders_follow_the_flags(void) {
    cullis_build_desc desc = make_ball();
    cullis_build_attribute attributes[2] = {
        {sizeof attributes[0], .values = desc.positions, .components = 3},
        {sizeof attributes[1], .values = {ball_vertices[0].uv, .stride = sizeof(ball_vertex)}, .components = 2}};
    desc.flags = CULLIS_BUILD_LOD, desc.attributes = attributes, desc.attribute_count = 2;
    cullis_meshlets made = build(&desc);
    CHECK(made.lod_group_count > 1 && !crosses_the_seam(&made));
    desc.flags |= CULLIS_BUILD_WELD;
    made = build(&desc);
    float error = ((const cullis_lod_group*)made.lod_groups.data)[0].error;
    CHECK(crosses_the_seam(&made));
    attributes[1].flags = CULLIS_ATTRIBUTE_KEEP_SEAMS;
    made = build(&desc);
    CHECK(!crosses_the_seam(&made));
    attributes[0].weight = 100;
    CHECK(((const cullis_lod_group*)build(&desc).lod_groups.data)[0].error > 2 * error);

    // A band round the middle has no vertex that is not on its border.
    desc.indices += BALL_INDICES / 2, desc.index_count = 6 * SEGMENTS;
    CHECK(build(&desc).lod_group_count > 1);
    desc.flags |= CULLIS_BUILD_LOCK_BORDER;
    EQUAL(build(&desc).lod_group_count, 1);
}

typedef struct watch {
    uint32_t calls, cancel_at, falls;
    float fraction;
} watch;

static uint32_t note_progress(void* user_data, float fraction) {
    watch* seen = user_data;
    seen->falls += fraction < seen->fraction;
    seen->fraction = fraction;
    return ++seen->calls == seen->cancel_at;
}

static void progress_is_reported_and_can_cancel(void) {
    cullis_build_desc desc = make_ball();
    cullis_built_meshlets* none;
    watch seen = {0};
    desc.flags = CULLIS_BUILD_LOD, desc.progress = note_progress, desc.user_data = &seen;
    build(&desc);
    CHECK(seen.calls > 5 && !seen.falls && seen.fraction == 1);
    seen = (watch){.cancel_at = 3}, POISON(none);
    check_result(cullis_meshlets_build(&desc, &none), CULLIS_CANCELLED, "cancelled", "cullis_meshlets_build", __FILE__,
                 __LINE__);
    CHECK(seen.calls == 3 && seen.fraction < 1);
    UNWRITTEN(none);
}

typedef struct job_system {
    uint32_t calls, skipped, extra;
} job_system;

// It runs the jobs last first. `skipped` of them are left out, and `extra` is one more index, plus 1.
static void run_backwards(void* user_data, const cullis_build_jobs* jobs, uint32_t count) {
    job_system* system = user_data;
    system->calls++;
    while (count-- > system->skipped) OK(cullis_build_job_run(jobs, count));
    if (system->extra) OK(cullis_build_job_run(jobs, system->extra - 1));
}

static void a_job_system_changes_no_byte_and_its_faults_are_named(void) {
    cullis_build_desc desc = make_ball();
    cullis_built_meshlets *lent, *none;
    cullis_meshlets other = CULLIS_INIT(cullis_meshlets);
    job_system system = {0};
    desc.flags = CULLIS_BUILD_LOD, desc.max_triangles = 4, POISON(none);
    const cullis_meshlets made = build(&desc);
    desc.parallel_for = run_backwards, desc.job_system = &system;
    OK(cullis_meshlets_build(&desc, &lent));
    OK(cullis_built_meshlets_get(lent, &other));
    CHECK(system.calls > 1 && other.index_count == made.index_count && other.lod_group_count == made.lod_group_count);
    CHECK(!memcmp(other.indices, made.indices, sizeof(uint32_t) * made.index_count));
    CHECK(!memcmp(other.lod_groups.data, made.lod_groups.data, sizeof(cullis_lod_group) * made.lod_group_count));
    cullis_built_meshlets_destroy(lent);

    WITH(system, skipped = 1, cullis_meshlets_build(&desc, &none), INVALID_ARGUMENT, "parallel_for skipped job 0");
    WITH(system, extra = 1, cullis_meshlets_build(&desc, &none), INVALID_ARGUMENT, "parallel_for repeated");
    WITH(system, extra = UINT32_MAX, cullis_meshlets_build(&desc, &none), INVALID_ARGUMENT, "not below the count");
    UNWRITTEN(none);
}

static void foliage_adds_vertices_after_the_hosts(void) {
    enum { LEAVES = 100, CORNERS = 3 * LEAVES };
    float positions[CORNERS][3];
    uint32_t indices[CORNERS], count, greatest = 0;
    const cullis_added_vertex* added;
    for (uint32_t at = 0; at < CORNERS; at++) {
        positions[at][0] = 0.1f * (at / 3 % 10) - 0.5f + 0.02f * (at % 3 == 1);
        positions[at][1] = 0.1f * (at / 30) - 0.5f + 0.02f * (at % 3 == 2);
        positions[at][2] = 0, indices[at] = at;
    }
    cullis_build_desc desc = {sizeof desc, CULLIS_BUILD_LOD, {.data = positions}, indices, .position_count = CORNERS,
                              .index_count = CORNERS};
    build(&desc);
    OK(cullis_built_meshlets_added_vertices(built, &added, &count));
    CHECK(!added && !count);

    desc.flags |= CULLIS_BUILD_FOLIAGE;
    const cullis_meshlets made = build(&desc);
    OK(cullis_built_meshlets_added_vertices(built, &added, &count));
    for (uint32_t at = 0; at < made.index_count; at++)
        if (made.indices[at] > greatest) greatest = made.indices[at];
    CHECK(count > 0 && greatest == CORNERS + count - 1);
    for (uint32_t at = 0; at < count; at++) {
        CHECK(added[at].original < CORNERS);
        const float* from = positions[added[at].original];
        const float apart = hypotf(added[at].position[0] - from[0], added[at].position[1] - from[1]);
        CHECK(apart > 0 && apart < 0.05f);
    }
    cullis_detail detail = {sizeof detail, .pixels = 1000};
    cull.detail = &detail;
    EQUAL(drawn_of(&made), (uint64_t)1 << (made.count - 1));
}

static void bad_builds_are_named_and_make_nothing(void) {
    cullis_build_desc desc = make_ball();
    cullis_build_attribute uv = {sizeof uv, .values = {ball_vertices[0].uv, .stride = 20}, .components = 2};
    cullis_built_meshlets* none;
    desc.flags = CULLIS_BUILD_LOD, desc.attributes = &uv, desc.attribute_count = 1, POISON(none);
#define BAD_BUILD(value, change, result, words) WITH(value, change, cullis_meshlets_build(&desc, &none), result, words)
    BAD_BUILD(desc, flags = 32, INVALID_ARGUMENT, "desc.flags");
    BAD_BUILD(desc, positions.data = NULL, INVALID_ARGUMENT, "positions is null");
    BAD_BUILD(desc, positions.stride = 11, INVALID_ARGUMENT, "positions has the stride 11");
    BAD_BUILD(desc, positions.repeat = 1, INVALID_ARGUMENT, "positions.repeat");
    BAD_BUILD(desc, position_count = 100, INVALID_ARGUMENT, "there are 100 positions");
    BAD_BUILD(desc, indices = NULL, INVALID_ARGUMENT, "indices is null");
    BAD_BUILD(desc, index_count = 0, INVALID_ARGUMENT, "indices is empty");
    BAD_BUILD(desc, index_count = 4, INVALID_ARGUMENT, "multiple of 3");
    BAD_BUILD(desc, index_count = UINT32_MAX, LIMIT_EXCEEDED, "indices");
    BAD_BUILD(desc, max_triangles = CULLIS_MAX_MESHLET_TRIANGLES + 1, LIMIT_EXCEEDED, "max_triangles");
    BAD_BUILD(desc, max_vertices = 257, LIMIT_EXCEEDED, "max_vertices");
    BAD_BUILD(desc, attributes = NULL, INVALID_ARGUMENT, "attributes[0] is null");
    BAD_BUILD(desc, attribute_count = UINT32_MAX, LIMIT_EXCEEDED, "attribute_count");
    BAD_BUILD(uv, flags = 2, INVALID_ARGUMENT, "attributes[0].flags");
    BAD_BUILD(uv, values.data = NULL, INVALID_ARGUMENT, "attributes[0].values is null");
    BAD_BUILD(uv, values.stride = 7, INVALID_ARGUMENT, "attributes[0].values has the stride 7");
    BAD_BUILD(uv, components = 0, INVALID_ARGUMENT, "attributes[0].components");
    BAD_BUILD(uv, components = UINT32_MAX, LIMIT_EXCEEDED, "attributes[0].components");
    BAD_BUILD(uv, weight = -1, INVALID_ARGUMENT, "attributes[0].weight");
    BAD_BUILD(ball_vertices[50], position[1] = NAN, INVALID_ARGUMENT, "positions[50]");
    BAD_BUILD(ball_vertices[BALL_VERTICES - 1], uv[1] = NAN, INVALID_ARGUMENT, "attributes[0] holds NaN");
    UNWRITTEN(none);
}

static void* read_array(FILE* file, size_t bytes) {
    void* data = malloc(bytes);
    CHECK(data && fread(data, 1, bytes, file) == bytes);
    return data;
}

// The sizes are written out here, since hosts keep such files.
static void arrays_from_a_file_cull_as_the_built_ones_did(void) {
    cullis_build_desc desc = make_ball();
    cullis_detail detail = {sizeof detail, .pixels = 0.8f};
    desc.flags = CULLIS_BUILD_LOD, cull.detail = &detail;
    cullis_meshlets made = build(&desc);
    uint64_t before = drawn_of(&made);
    CHECK(before && statistics().meshlets_rejected_cone && statistics().meshlet_triangles <= BALL_INDICES / 6);

    size_t count = made.count;
    const size_t sizes[8] = {16 * count, 4 * made.vertex_count,     made.triangle_bytes, 16 * count,
                             16 * count, 20 * made.lod_group_count, 4 * count,           4 * count};
    const void* written[8] = {made.meshlets.data, made.vertices,        made.triangles,    made.spheres.data,
                              made.cones.data,    made.lod_groups.data, made.parents.data, made.sources.data};
    FILE* file = tmpfile();
    CHECK(file);
    for (int i = 0; i < 8; i++) EQUAL(fwrite(written[i], 1, sizes[i], file), sizes[i]);
    cullis_built_meshlets_destroy(built), built = NULL;

    void* arrays[8];
    rewind(file);
    for (int i = 0; i < 8; i++) arrays[i] = read_array(file, sizes[i]);
    fclose(file);
    cullis_meshlets loaded = {sizeof loaded, .count = made.count, .vertex_count = made.vertex_count,
                              .triangle_bytes = made.triangle_bytes, .lod_group_count = made.lod_group_count};
    loaded.meshlets.data = arrays[0], loaded.vertices = arrays[1], loaded.triangles = arrays[2];
    loaded.spheres.data = arrays[3], loaded.cones.data = arrays[4], loaded.lod_groups.data = arrays[5];
    loaded.parents.data = arrays[6], loaded.sources.data = arrays[7];
    EQUAL(drawn_of(&loaded), before);
    for (int i = 0; i < 8; i++) free(arrays[i]);
}

static void stored_structs_keep_their_layouts(void) {
    const cullis_meshlet meshlet = {.vertex_offset = 1, .triangle_offset = 2, .vertex_count = 3, .triangle_count = 4};
    const cullis_lod_group group = {.center = {1, 2, 3}, .radius = 4, .error = 5};
    CHECK(sizeof meshlet == 16 && !memcmp(&meshlet, (const uint32_t[]){1, 2, 3, 4}, 16));
    CHECK(sizeof group == 20 && !memcmp(&group, (const float[]){1, 2, 3, 4, 5}, 20));
    EQUAL(CULLIS_NO_LOD_GROUP, 0xffffffff);
}

void builder_tests(void) {
    RUN(built_arrays_agree_and_keep_the_limits);
    RUN(the_winding_says_which_side_is_culled);
    RUN(a_built_graph_draws_less_as_more_error_is_allowed);
    RUN(seams_attributes_and_borders_follow_the_flags);
    RUN(progress_is_reported_and_can_cancel);
    RUN(a_job_system_changes_no_byte_and_its_faults_are_named);
    RUN(foliage_adds_vertices_after_the_hosts);
    RUN(bad_builds_are_named_and_make_nothing);
    RUN(arrays_from_a_file_cull_as_the_built_ones_did);
    RUN(stored_structs_keep_their_layouts);
}
