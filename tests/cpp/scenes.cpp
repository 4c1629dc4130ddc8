// Results, owners, edits and meshlets.
#include "support/world.hpp"

#include <csignal>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace {

Result<Mesh> mesh_with_bad_margin(const Context& context) {
    const Result<Scene> scene = context.create_scene();
    if (!scene) return scene.failure();
    MeshDesc desc;
    desc.margin = -1;
    return scene->create_mesh(desc);
}

void a_failure_carries_its_code_and_message() {
    const World world;
    EQUAL(version(), CULLIS_VERSION);
    REFUSED(mesh_with_bad_margin(world.context), InvalidArgument, "margin");
    REFUSED(mesh_with_bad_margin(Context()), InvalidArgument, "context is null");
    REFUSED(world.scene.destroy_mesh({}), InvalidId, "mesh");
    const float one = 0;
    REFUSED(world.context.create_image(2, 2, one), InvalidArgument, "width x height");
    const Result<> fine = world.scene.commit();
    CHECK(fine && !*fine.message());
}

void insisting_on_a_failure_prints_it_and_aborts() {
    int pipe_ends[2], status = 0;
    EQUAL(pipe(pipe_ends), 0);
    if (fork() == 0) {
        dup2(pipe_ends[1], STDERR_FILENO);
        _exit(int(Scene().layout()->version));
    }
    close(pipe_ends[1]);
    wait(&status);
    char printed[256]{};
    CHECK(read(pipe_ends[0], printed, sizeof printed - 1) > 0 && strstr(printed, "scene is null"));
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

void owners_destroy_once_and_in_any_order() {
    World world;
    Scene moved = std::move(world.scene);
    CHECK(moved && !world.scene);
    world.scene = Scene(moved.release());
    Scene& same = world.scene;
    world.scene = std::move(same);
    EQUAL(world.visible(), SEEN | OCCLUDED);

    const Output output = world.lend();
    const Cull cull = world.describe(output);
    world.context.begin_frame().value();
    { const Scene last = std::move(world.scene); }
    REFUSED(cull_early(cull), InvalidState, "scene");
    world.context = {};
    REFUSED(cull_early(cull), InvalidState, "context");
}

void a_scene_moves_to_another_context() {
    World world;
    EQUAL(world.visible(), SEEN | OCCLUDED);
    world.context = {};
    world.scene.destroy_instances(world.four[3]).value();
    REFUSED(world.scene.attach(world.context), InvalidArgument, "context is null");
    world.context = Context::create().value();
    world.scene.attach(world.context).value();
    EQUAL(world.view.statistics()->frame, 0);
    EQUAL(world.visible(), SEEN);
}

void edits_change_what_is_kept() {
    const World world;
    const Scene& scene = world.scene;
    scene.reserve(100, 4).value();
    EQUAL(slot(world.four[3]), 3);

    const double flat[] = {1, 0, -10};
    InstanceData moved;
    moved.translations = flat;
    scene.patch_instances(world.four.slice(1, 1), moved).value();
    EQUAL(world.visible(), SEEN | OUTSIDE | OCCLUDED);

    struct Entity {
        char name[12];
        InstanceFlags flags;
        Instance id;
    };
    const std::vector<Entity> entities{{"", InstanceFlags::Hidden, world.four[3]},
                                       {"", InstanceFlags::NoSize | InstanceFlags::NoCone, world.four[2]}};
    InstanceData flagged;
    flagged.flags = members(entities, &Entity::flags);
    scene.patch_instance_list(members(entities, &Entity::id), flagged).value();
    EQUAL(world.visible(), SEEN | OUTSIDE | TINY);

    scene.destroy_instances(world.four[1]).value();
    scene.destroy_instance_list(members(entities, &Entity::id)).value();
    EQUAL(world.visible(), SEEN);
    REFUSED(scene.patch_instances(world.four[2], flagged), InvalidId, "");

    MeshDesc behind = world.cube;
    behind.bounds = {{-1, -1, 20}, {1, 1, 22}};
    scene.replace_mesh(world.mesh, behind).value();
    EQUAL(world.visible(), 0);
    CHECK(!scene.destroy_mesh(world.mesh));
    scene.destroy_instances(world.four[0]).value();
    scene.destroy_mesh(world.mesh).value();
}

void groups_and_maps_shape_the_draw_ranges() {
    World world;
    const Part parts[] = {{0, 30, 0, 0}, {30, 6, 0, 1}};
    const uint32_t groups[] = {skip_group, 7};
    world.scene.replace_mesh(world.mesh, world.cube.set_parts(parts)).value();
    world.scene.set_group(1, GroupFlags::TwoSided).value();
    world.scene.reserve_commands(1, RangeFlags::Mirrored, 10).value();
    CHECK(!world.scene.reserve_commands(max_groups, {}, 10));
    Output output;
    output.group_map = world.scene.create_group_map(groups).value();
    world.scene.commit().value();

    DrawRange range;
    REFUSED(world.scene.draw_ranges({}, range), InvalidArgument, "capacity is 1");
    world.scene.draw_ranges(output, range).value();
    CHECK(range.group == 7 && has(range.flags, RangeFlags::TwoSided) && !has(range.flags, RangeFlags::Mirrored));
    output = world.lend(output);
    world.cull(output);
    EQUAL(world.slots_in(output), SEEN | OCCLUDED);
    world.scene.destroy_group_map(output.group_map).value();
    REFUSED(world.scene.destroy_group_map(output.group_map), InvalidId, "");
}

void a_copy_of_the_batches_is_kept_from_their_changes() {
    const World world;
    const Scene& scene = world.scene;
    const auto add_mesh = [&](double z) {
        const Mesh mesh = scene.create_mesh(world.cube).value();
        const double place[] = {0, 0, z};
        InstanceData data;
        data.meshes = repeat(mesh);
        data.translations = place;
        scene.create_instances(1, data).value();
        scene.commit().value();
        return mesh;
    };
    for (int i = 0; i < 8; i++) add_mesh(10);
    const uint64_t since = scene.layout()->version;
    EQUAL(scene.changed_batches({}, 0).value(), 9);
    EQUAL(scene.changed_batches({}, since).value(), 0);

    const Mesh last = add_mesh(-3);
    Batch changed;
    EQUAL(scene.changed_batches({}, since, changed).value(), 1);
    CHECK(changed.mesh == last && changed.index == 9);
    REFUSED(scene.changed_batches({}, 0, changed), InvalidArgument, "capacity is 1");
    EQUAL(world.visible(), SEEN | OCCLUDED | 1 << 12);
}

void a_build_takes_a_job_system_and_enlarges_leaves() {
    std::vector<std::array<float, 3>> positions;
    std::vector<uint32_t> indices;
    for (uint32_t at = 0; at < 3 * 3000; at++) {
        positions.push_back({float(at / 3 % 50 * 4 + (at % 3 == 1)), float(at / 150 * 4 + (at % 3 == 2)), 0});
        indices.push_back(at);
    }
    BuildDesc desc;
    desc.flags = BuildFlags::Lod | BuildFlags::Foliage;
    desc.positions = positions;
    desc.position_count = uint32_t(positions.size());
    desc.set_indices(indices);
    const BuiltMeshlets alone = build_meshlets(desc).value();

    uint32_t first = 0;
    const auto two_threads = [&](uint32_t count, const auto& job) {
        const auto every_other = [&](uint32_t index) {
            for (; index < count; index += 2) job(index);
        };
        std::thread other(every_other, 1);
        every_other(first);
        other.join();
    };
    set_parallel_for(desc, two_threads);
    const BuiltMeshlets lent = build_meshlets(desc).value();
    const Span<const AddedVertex> added = lent.added_vertices().value(), expected = alone.added_vertices().value();
    CHECK(added.size() > 0 && added.size() == expected.size());
    CHECK(!memcmp(added.data(), expected.data(), added.size() * sizeof(AddedVertex)));
    first = 2;
    REFUSED(build_meshlets(desc), InvalidArgument, "skipped job 0");
}

void built_meshlets_are_imported_and_culled() {
    // A triangle ahead of the eye, and one far to its side.
    const std::vector<std::array<float, 3>> positions{{-1, -1, 0}, {1, -1, 0},   {0, 1, 0},
                                                      {99, -1, 0}, {101, -1, 0}, {100, 1, 0}};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    BuildDesc desc;
    desc.positions = positions;
    desc.position_count = 6;
    desc.max_triangles = 1;
    desc.set_indices(indices);
    const auto cancel = [](float) { return false; };
    set_progress(desc, cancel);
    REFUSED(build_meshlets(desc), Cancelled, "");
    float done = 0;
    const auto note = [&](float fraction) { return done = fraction, true; };
    set_progress(desc, note);
    const BuiltMeshlets built = build_meshlets(desc).value();
    const Meshlets arrays = built.arrays().value();
    CHECK(done == 1 && arrays.count == 2);

    World world;
    world.cube.bounds = {{-1, -1, 0}, {101, 1, 0}};
    world.cube.meshlets = &arrays;
    world.scene.replace_mesh(world.mesh, world.cube).value();
    world.scene.destroy_instances(world.four.slice(1, 3)).value();
    world.scene.commit().value();
    Output output;
    output.form = Form::MeshletList;
    output = world.lend(output);
    world.cull(output);

    MeshletDraw draw;
    MeshletEntry entry;
    world.context.read_buffer(output.commands.buffer, 0, Span<MeshletDraw>(draw)).value();
    world.context.read_buffer(output.instances.buffer, 0, Span<MeshletEntry>(entry)).value();
    CHECK(draw.entry_count == 1 && entry.instance == 0);
    CHECK(arrays.indices[arrays.meshlets[entry.meshlet].triangle_offset] < 3);
    CHECK(arrays.indices[arrays.meshlets[1 - entry.meshlet].triangle_offset] >= 3);
}

void buffers_and_transforms_can_be_read() {
    const World world;
    const Context& context = world.context;
    const Handle buffer = context.create_buffer(16)->buffer;
    std::array<uint32_t, 4> words{};
    context.write_buffer(buffer, 4, std::vector<uint32_t>{7, 8}).value();
    context.read_buffer(buffer, 0, words).value();
    CHECK((words == std::array<uint32_t, 4>{0, 7, 8, 0}));
    context.destroy_buffer(buffer).value();
    REFUSED(context.read_buffer(buffer, 0, words), InvalidId, "buffer");

    context.begin_frame().value();
    world.scene.upload().value();
    const BufferRange transforms = world.scene.buffer(Column::Transforms).value();
    float rows[4][12];
    context.read_buffer(transforms.buffer, transforms.offset, rows).value();
    CHECK(rows[1][11] == 10 && rows[3][11] == -20);
    EQUAL(world.scene.buffer(Column::LowTranslations)->size, 0);
    context.end_frame().value();

    const double far_off[] = {0x1p24 + 0.5, 0, 0};
    InstanceData moved;
    moved.translations = far_off;
    world.scene.patch_instances(world.four[1], moved).value();
    world.scene.commit().value();
    context.begin_frame().value();
    world.scene.upload().value();
    const BufferRange low = world.scene.buffer(Column::LowTranslations).value();
    float parts[4][3];
    context.read_buffer(low.buffer, low.offset, parts).value();
    CHECK(parts[0][0] == 0 && parts[1][0] == 0.5f);
    context.abandon_frame().value();
    REFUSED(context.end_frame(), InvalidState, "frame");
}

} // namespace

void run_scene_tests() {
    // First, while there is no driver's thread to be lost by the fork.
    RUN(insisting_on_a_failure_prints_it_and_aborts);
    RUN(a_failure_carries_its_code_and_message);
    RUN(owners_destroy_once_and_in_any_order);
    RUN(a_scene_moves_to_another_context);
    RUN(edits_change_what_is_kept);
    RUN(groups_and_maps_shape_the_draw_ranges);
    RUN(a_copy_of_the_batches_is_kept_from_their_changes);
    RUN(a_build_takes_a_job_system_and_enlarges_leaves);
    RUN(built_meshlets_are_imported_and_culled);
    RUN(buffers_and_transforms_can_be_read);
}
