// Every growable struct at every size. tests/c/run holds the tables to the header.
#include "../support/ball.h"
#include "../support/child.h"
#include "support/readers.h"

#include <stdio.h>

enum { ROOM = 1 << 16, MOST = 4096 };

// `bytes` of a struct that states `size`, with `tail` past its own. A read or a write after them crashes.
static void* at_the_edge(const void* value, uint32_t bytes, uint32_t size, int tail) {
    static char* edge;
    if (!edge) forbid(edge = (char*)zeros(2 * ROOM) + ROOM, ROOM);
    uint32_t known = *(const uint32_t*)value;
    memset(edge - bytes, tail, bytes);
    memcpy(edge - bytes, value, bytes < known ? bytes : known);
    return memcpy(edge - bytes, &size, 4);
}

static const uint32_t garbage[] = {0, 1, 4, 7, 9, 18, MOST + 8, 1u << 31, 0xA5A5A5A0, 0xCDCDCDCD, UINT32_MAX};

static const char* size_is(const char* argument, uint32_t size) {
    static char words[64];
    snprintf(words, sizeof words, "%s.size is %u", argument, size);
    return words;
}

static void input_of_a_garbage_size_is_not_read(void) {
    frame();
    for (const reader* it = readers(); it->type; it++)
        for (uint32_t i = 0; i < COUNT(garbage); i++)
            check_result(it->call(at_the_edge(it->good, 4, garbage[i], 0)), CULLIS_INVALID_ARGUMENT,
                         size_is(it->argument, garbage[i]), it->function, it->type, __LINE__);
    check_unchanged();
}

static void input_may_be_longer_only_with_zeros(void) {
    for (const reader* it = readers(); it->type; it++) {
        const uint32_t sizes[2] = {*(const uint32_t*)it->good + 8, MOST};
        for (int i = 0; i < 2; i++) {
            char* value = at_the_edge(it->good, sizes[i], sizes[i], 0);
            check_result(it->call(value), it->result, "", it->function, it->type, __LINE__);
            value[sizes[i] - 1] = 1;
            check_result(it->call(value), CULLIS_UNSUPPORTED, size_is(it->argument, sizes[i]), it->function, it->type,
                         __LINE__);
        }
    }
    EQUAL(settled(), SEEN);
}

static void short_input_fares_as_if_the_rest_were_zeros(void) {
    for (const reader* it = readers(); it->type; it++) {
        const uint32_t known = *(const uint32_t*)it->good;
        for (uint32_t size = 8; size < known; size += 8) {
            char message[1024];
            char* whole = at_the_edge(it->good, known, known, 0);
            memset(whole + size, 0, known - size);
            cullis_result expected = it->call(whole);
            CHECK(expected != CULLIS_INTERNAL_ERROR);
            strcpy(message, expected ? strchr(cullis_last_error(), ':') : "");
            check_result(it->call(at_the_edge(it->good, size, size, 0)), expected, message, it->function, it->type,
                         __LINE__);
        }
    }
    EQUAL(settled(), SEEN);
}

// `call` fills a `type` through `it`. Its first `steady` bytes are the same in every call.
#define FILLS(type, steady, call, argument)                                                                            \
    do {                                                                                                               \
        type whole, poison, *it = &whole;                                                                              \
        POISON_SIZED(whole), POISON_SIZED(poison);                                                                     \
        OK(call);                                                                                                      \
        CHECK(!all_bytes(&whole, sizeof whole - 4, sizeof whole, 0xA5));                                               \
        for (uint32_t i = 0; i < COUNT(garbage); i++) {                                                                \
            it = at_the_edge(&poison, sizeof whole, garbage[i], 0);                                                    \
            FAILS(call, INVALID_ARGUMENT, size_is(argument, garbage[i]));                                              \
            UNWRITTEN_SIZED(*it);                                                                                      \
        }                                                                                                              \
        for (uint32_t size = 8; size <= sizeof whole + 16; size += 8) {                                                \
            it = at_the_edge(&poison, size, size, 0xA5);                                                               \
            OK(call);                                                                                                  \
            CHECK(it->size == size && !memcmp((char*)it + 4, (char*)&whole + 4, (size < steady ? size : steady) - 4)); \
            CHECK(size <= sizeof whole || all_bytes(it, sizeof whole, size, 0));                                       \
        }                                                                                                              \
    } while (0)
#define FILLS_ALIKE(type, call, argument) FILLS(type, sizeof(type), call, argument)

static void results_are_filled_as_far_as_their_size(void) {
    const float texel = 0;
    cullis_build_desc ball = make_ball();
    cullis_built_meshlets* built;
    cullis_context* replayed = replay_context(0);
    OK(cullis_meshlets_build(&ball, &built));
    OK(cullis_view_explain(view, ids[0], &(cullis_explanation)CULLIS_INIT(cullis_explanation)));
    frame(), statistics();
    FILLS_ALIKE(cullis_device_info, cullis_context_info(context, it), "info");
    if (ON_D3D12) FILLS_ALIKE(cullis_device_objects, cullis_context_objects(context, it), "objects");
    else FILLS_ALIKE(cullis_native_device, cullis_context_native(context, it), "native");
    FILLS_ALIKE(cullis_layout, cullis_scene_layout(scene, NULL, it), "layout");
    FILLS_ALIKE(cullis_statistics, cullis_view_statistics(view, it), "statistics");
    FILLS_ALIKE(cullis_explanation, cullis_view_explain(view, ids[0], it), "explanation");
    FILLS_ALIKE(cullis_meshlets, cullis_built_meshlets_get(built, it), "meshlets");
    FILLS_ALIKE(cullis_kernel_info, cullis_kernel_describe(0, it), "info");
    FILLS_ALIKE(cullis_binding_info, cullis_kernel_binding(0, 0, it), "info");
    FILLS_ALIKE(cullis_step, cullis_replay_next(replayed, it), "step");
    FILLS(cullis_depth, offsetof(cullis_depth, image), cullis_image_create(context, 1, 1, &texel, it), "depth");
    OK(cullis_frame_begin(context, NULL));
    FILLS_ALIKE(cullis_pyramid_level, cullis_view_copy_pyramid(view, 0, 0, NULL, it, NULL), "image");
    OK(cullis_frame_end(context));
    cullis_built_meshlets_destroy(built), cullis_context_destroy(replayed);
    check_unchanged();
}

static void the_objects_of_other_apis_are_left_unwritten(void) {
    cullis_device_objects objects;
    cullis_native_device native;
    POISON_SIZED(objects), POISON_SIZED(native);
    if (ON_D3D12) FAILS(cullis_context_native(context, &native), UNSUPPORTED, "Vulkan");
    else FAILS(cullis_context_objects(context, &objects), UNSUPPORTED, "neither Direct3D 12 nor Metal");
    UNWRITTEN_SIZED(objects), UNWRITTEN_SIZED(native);
}

void growable_tests(void) {
    RUN(input_of_a_garbage_size_is_not_read);
    RUN(input_may_be_longer_only_with_zeros);
    RUN(short_input_fares_as_if_the_rest_were_zeros);
    RUN(results_are_filled_as_far_as_their_size);
    RUN(the_objects_of_other_apis_are_left_unwritten);
}
