#include "world.hpp"

World::World(Context made)
    : context(std::move(made)), scene(context.create_scene().value()), view(scene.create_view().value()) {
    const cullis_camera basic = basic_camera();
    camera.flags = CameraFlags::ReversedDepth;
    camera.view = basic.view;
    camera.projection = basic.projection;
    camera.viewport = {0, 0, SIDE, SIDE};

    static const Part part{0, 36};
    cube.bounds = {{-1, -1, -1}, {1, 1, 1}};
    mesh = scene.create_mesh(cube.set_parts(part)).value();

    std::vector<std::array<float, 12>> rows;
    for (const auto& [z, scale] : {std::pair(-3.f, 0.5f), {10.f, 1.f}, {-3.f, 0.001f}, {-20.f, 1.f}})
        rows.push_back({scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, z});
    InstanceData data;
    data.meshes = repeat(mesh);
    data.matrix = Matrix::Rows3x4;
    data.transforms = rows;
    four = scene.create_instances(4, data).value();
    scene.commit().value();
}

Output World::lend(Output output) const {
    const OutputSizes sizes = scene.layout(output)->sizes;
    output.commands = context.create_buffer(sizes.commands).value();
    output.instances = context.create_buffer(sizes.instances).value();
    return output;
}

Depth World::wall() const {
    const std::vector<float> depths(SIDE * SIDE, DEPTH_AT(5));
    return context.create_image(SIDE, SIDE, depths).value();
}

uint64_t World::slots_in(const Output& output) const {
    std::vector<Batch> batches(scene.layout(output)->batch_count);
    std::vector<VkDrawIndexedIndirectCommand> commands(batches.size());
    std::vector<uint32_t> list(output.instances.size / sizeof(uint32_t));
    scene.batches(output, batches).value();
    context.read_buffer(output.commands.buffer, 0, commands).value();
    context.read_buffer(output.instances.buffer, 0, list).value();
    uint64_t slots = 0;
    for (size_t i = 0; i < batches.size(); i++)
        slots |= bits_of(list.data() + batches[i].first_instance, commands[i].instanceCount);
    return slots;
}

Cull World::describe(Span<const Output> outputs) const {
    Cull described;
    described.view = view;
    return described.set_cameras(camera).set_outputs(outputs);
}

void World::cull(Span<const Output> outputs) const {
    Cull described = describe(outputs);
    described.occlusion = Occlusion::Off;
    context.begin_frame().value();
    cull_early(described).value();
    context.end_frame().value();
    context.wait().value();
}

uint64_t World::visible() const {
    scene.commit().value();
    const Output output = lend();
    cull(output);
    return slots_in(output);
}

void before_test() {}
void after_test() { EQUAL(validation_messages, 0); }
