// Culls a row of cubes on the library's own device, and prints the slots that the camera sees.
#include <cullis.hpp>

#include <cstdio>
#include <vector>

struct Crate {
    double position[3];
    int health;
};

int main() {
    const cullis::Context context = cullis::Context::create().value();
    const cullis::Scene scene = context.create_scene().value();
    const cullis::View view = scene.create_view().value();

    cullis::Part part;
    part.index_count = 36;
    cullis::MeshDesc cube;
    cube.bounds = {{-1, -1, -1}, {1, 1, 1}};
    cube.set_parts(part);
    const cullis::Mesh mesh = scene.create_mesh(cube).value();

    // Ten in a row, 10 ahead of the eye, from x = -27 to 27.
    std::vector<Crate> crates;
    for (int i = 0; i < 10; i++) crates.push_back({{6.0 * i - 27, 0, -10}, 100});
    cullis::InstanceData data;
    data.meshes = cullis::repeat(mesh);
    data.translations = cullis::members(crates, &Crate::position);
    scene.create_instances(10, data).value();
    scene.commit().value();

    cullis::Output output;
    const cullis::Layout layout = scene.layout(output).value();
    output.commands = context.create_buffer(layout.sizes.commands).value();
    output.instances = context.create_buffer(layout.sizes.instances).value();

    // 90 degrees along -Z, with reversed depth and no far plane. A glm::mat4 can be assigned too.
    cullis::Camera camera;
    camera.flags = cullis::CameraFlags::ReversedDepth;
    camera.view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    camera.projection = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0};
    camera.viewport = {0, 0, 1024, 1024};

    cullis::Cull cull;
    cull.view = view;
    cull.set_cameras(camera).set_outputs(output);
    context.begin_frame().value();
    cullis::cull_early(cull).value();
    context.end_frame().value();

    uint32_t command[5]; // indexCount, instanceCount, firstIndex, vertexOffset, firstInstance
    context.read_buffer(output.commands.buffer, 0, command).value();
    std::vector<uint32_t> slots(command[1]);
    context.read_buffer(output.instances.buffer, 0, slots).value();
    for (const uint32_t slot : slots) std::printf("slot %u is visible\n", slot);
}
