#include "support/world.hpp"

int main() {
    run_scene_tests();
    run_instance_tests();
    run_view_tests();
    run_streaming_tests();
    run_replay_tests();
    run_vulkan_tests();
}
