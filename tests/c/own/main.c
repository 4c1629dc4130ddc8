#include "support/world.h"

int main(void) {
    constant_tests();
    output_tests();
    source_tests();
    motion_tests();
    visible_tests();
    streaming_tests();
    lod_tests();
    meshlet_tests();
    page_tests();
    builder_tests();
    view_tests();
    sorted_tests();
    inspect_tests();
    replay_tests();
    array_tests();
    null_tests();
    size_tests();
    error_tests();
    zero_tests();
    growable_tests();
    unknown_tests();
    overflow_tests();
    context_tests();
    order_tests();
    cullis_context_destroy(context);
    return 0;
}
