// A program written for 1.0, which imports meshlets that were stored with it, and pins the words of each meshlet form.
// Never edit it to suit the library.
#include <cullis.hpp>

#include "stored_meshlets.hpp"

#include <vector>

#define REQUIRE(...) require(__VA_ARGS__, #__VA_ARGS__, __LINE__)

using namespace cullis;
using Words = std::vector<uint32_t>;

namespace {

constexpr uint32_t side = 64, first_id = 100, first_index = 300, vertex_offset = 7, corners = 24;
// The slots. Only the right half of AtTheEdge is in the frustum.
enum : uint32_t { Ahead, Behind, AtTheEdge, TurnedAway, Occluded, slots };

void require(bool condition, const char* text, int line) {
    if (condition) return;
    std::fprintf(stderr, "client.cpp:%d: %s\n", line, text);
    std::exit(1);
}

Mesh import_mesh(const Scene& scene) {
    Meshlets arrays;
    arrays.count = std::size(stored::meshlets);
    arrays.first_id = first_id;
    arrays.meshlets = stored::meshlets;
    arrays.set_vertices(stored::vertices).set_triangles(stored::triangles);
    arrays.spheres = stored::spheres;
    arrays.cones = stored::cones;
    arrays.lod_groups = stored::lod_groups;
    arrays.lod_group_count = std::size(stored::lod_groups);
    arrays.parents = stored::parents;
    arrays.sources = stored::sources;
    const Part part{first_index, std::size(stored::triangles), vertex_offset, 0};
    MeshDesc desc;
    desc.bounds = {{-4, -4, 0}, {4, 4, 0.125}};
    desc.meshlets = &arrays;
    return scene.create_mesh(desc.set_parts(part)).value();
}

void fill(const Scene& scene) {
    const Mesh mesh = import_mesh(scene);
    const float rows[slots][12] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -10},
                                   {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 10},
                                   {1, 0, 0, -13, 0, 1, 0, 0, 0, 0, 1, -10},
                                   {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -14},
                                   {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -60}};
    InstanceData data;
    data.matrix = Matrix::Rows3x4;
    data.meshes = repeat(mesh);
    data.transforms = rows;
    REQUIRE(slot(scene.create_instances(slots, data).value()[Occluded]) == Occluded);
    scene.commit().value();
}

Output lend(const Context& context, const Scene& scene, Form form) {
    Output output;
    output.form = form;
    output.flags = when(form == Form::MeshletCommands, OutputFlags::FirstInstance);
    if (form == Form::MeshletList) output.entries_per_task = 4;
    const OutputSizes sizes = scene.layout(output)->sizes;
    output.commands = context.create_buffer(sizes.commands).value();
    output.instances = context.create_buffer(sizes.instances).value();
    if (sizes.counts) output.counts = context.create_buffer(sizes.counts).value();
    if (sizes.indices) output.indices = context.create_buffer(sizes.indices).value();
    return output;
}

// Culls two frames before a wall 30 ahead, and expects these pairs of a slot and a meshlet in each form.
void expect(const Context& context, const Scene& scene, const Detail* detail,
            const std::vector<std::pair<uint32_t, uint32_t>>& kept) {
    Camera camera;
    camera.flags = CameraFlags::ReversedDepth;
    camera.view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    camera.projection = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0};
    camera.viewport = {0, 0, side, side};
    const std::vector<float> depths(side * side, 0.1f / 30);
    const Depth wall = context.create_image(side, side, depths).value();
    const Output outputs[] = {lend(context, scene, Form::MeshletList), lend(context, scene, Form::MeshletCommands),
                              lend(context, scene, Form::MeshletIndices)};
    const View view = scene.create_view().value();
    Cull cull;
    cull.flags = CullFlags::StableOrder;
    cull.view = view;
    cull.detail = detail;
    cull.set_cameras(camera).set_outputs(outputs).set_depths(wall);
    for (int frame = 0; frame < 2; frame++) {
        context.begin_frame().value();
        cull_early(cull).value();
        cull_late(cull).value();
        context.end_frame().value();
    }
    context.wait().value();

    Words entries, commands, indices;
    uint32_t count = 0;
    for (const auto& [instance, meshlet] : kept) {
        const uint32_t offset = stored::meshlets[meshlet][1];
        entries.insert(entries.end(), {instance, first_id + meshlet});
        commands.insert(commands.end(), {corners, 1, first_index + offset, vertex_offset, count});
        for (uint32_t i = 0; i < corners; i++) indices.push_back(count << 11 | stored::triangles[offset + i]);
        count++;
    }
    const auto starts_with = [&](const BufferRange& range, const Words& expected) {
        Words found(expected.size());
        context.read_buffer(range.buffer, range.offset, found).value();
        return found == expected;
    };
    for (const Output& output : outputs) REQUIRE(starts_with(output.instances, entries));
    REQUIRE(starts_with(outputs[0].commands, {corners, count, 0, 0, (count + 3) / 4, 1, 1, 0}));
    REQUIRE(starts_with(outputs[1].counts, {count}));
    REQUIRE(starts_with(outputs[1].commands, commands));
    REQUIRE(starts_with(outputs[2].commands, {corners * count, 1, 0, 0, 0}));
    REQUIRE(starts_with(outputs[2].indices, indices));

    const Statistics found = view.statistics().value();
    REQUIRE(found.meshlets_drawn_early == count && found.meshlets_rejected_cone > 0 && !found.overflowed);
    REQUIRE(found.rejected_frustum == 1 && found.rejected_occlusion == 1);
}

} // namespace

int main() {
    const Context context = Context::create().value();
    const Scene scene = context.create_scene().value();
    fill(scene);
    const Result<> refused = scene.destroy_mesh({});
    REQUIRE(!refused && refused.code() == Code::InvalidId && *refused.message());

    expect(context, scene, nullptr, {{Ahead, 0}, {Ahead, 1}, {Ahead, 2}, {Ahead, 3}, {AtTheEdge, 2}, {AtTheEdge, 3}});
    // The halves err by almost nothing, and the whole by 0.4 to 1 pixel.
    Detail detail;
    detail.pixels = 0.05f;
    expect(context, scene, &detail, {{Ahead, 4}, {Ahead, 5}, {AtTheEdge, 4}, {AtTheEdge, 5}});
    detail.pixels = 8;
    expect(context, scene, &detail, {{Ahead, 6}, {AtTheEdge, 6}});
}
