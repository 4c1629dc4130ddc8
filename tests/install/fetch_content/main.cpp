// An engine with a Vulkan device of its own, on the smallest build of the library.
#include "cpp/support/world.hpp"

static void what_was_left_out_is_unsupported() {
    REFUSED(Context::create(), Unsupported, "wgpu feature");
    REFUSED(Context().create_buffer(4), Unsupported, "wgpu feature");
    REFUSED(Context().objects(), Unsupported, "wgpu feature");
    REFUSED(build_meshlets({}), Unsupported, "feature `builder`");
    const BuiltMeshlets none;
    REFUSED(none.arrays(), Unsupported, "feature `builder`");
}

int main() {
    RUN(stages_are_recorded_on_the_hosts_device);
    RUN(what_was_left_out_is_unsupported);
}
