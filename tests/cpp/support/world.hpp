// What the C++ tests share. The assertions and the Vulkan host are the C tests'.
#pragma once

#include <cullis.hpp>
#include <vulkan/vulkan.h>

#include <vector>

extern "C" {
#include "../../c/support/vulkan/host.h"
}

#define REFUSED(call, expected, words)                                                                                 \
    do {                                                                                                               \
        const auto refused = call;                                                                                     \
        EQUAL(refused.code(), cullis::Code::expected);                                                                 \
        CHECK(!refused && strstr(refused.message(), words));                                                           \
    } while (0)

using namespace cullis;

/// The C tests' camera and four cubes, of which SEEN, OUTSIDE, TINY and OCCLUDED tell the fates.
struct World {
    explicit World(Context made = Context::create().value());

    /// With buffers of the library's own device.
    Output lend(Output output = {}) const;
    /// A wall 5 ahead, likewise.
    Depth wall() const;
    /// A bit for each slot in an output of batches.
    uint64_t slots_in(const Output& output) const;
    /// Of the view, with the camera.
    Cull describe(Span<const Output> outputs) const;
    /// Runs a frame without occlusion.
    void cull(Span<const Output> outputs) const;
    uint64_t visible() const;

    Context context;
    Scene scene;
    View view;
    Camera camera;
    MeshDesc cube;
    Mesh mesh;
    Instances four;
};

void run_scene_tests();
void run_instance_tests();
void run_view_tests();
void run_streaming_tests();
void run_replay_tests();
void run_vulkan_tests();
/// The one test that needs neither cargo feature.
void stages_are_recorded_on_the_hosts_device();
