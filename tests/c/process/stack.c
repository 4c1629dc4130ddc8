// The stack that each call takes, measured by painting it. CULLIS_TEST_STACK=1 prints the most for each function.
#include "support/tour.h"

#include "../support/ball.h"

#include <stdio.h>
#include <stdlib.h>

enum { KIB = 1024, PAINTED = 128 * KIB, PAINT = 0xA5 };

static uintptr_t painted;
static int calls_over;
static struct {
    const char* name;
    size_t length, most;
} functions[128];

static void paint(void) {
    unsigned char below[PAINTED];
    void* (*volatile fill)(void*, int, size_t) = memset;
    painted = (uintptr_t)fill(below, PAINT, sizeof below);
}

static void note(const char* call) {
    static unsigned char clean[KIB / 4];
    size_t taken = PAINTED, at = 0;
    memset(clean, PAINT, sizeof clean);
    while (taken && !memcmp((const void*)(painted + PAINTED - taken), clean, sizeof clean)) taken -= sizeof clean;
    const size_t length = strcspn(call, "(");
    while (functions[at].name && strncmp(functions[at].name, call, length + 1)) at++;
    functions[at].name = call, functions[at].length = length;
    if (taken > functions[at].most) functions[at].most = taken;
}

static void measure(Device device) {
    memset(functions, 0, sizeof functions), calls_over = 0;
    tour(device, (Hooks){paint, note});
    for (size_t at = 0; functions[at].name; at++) {
        const int opens_device = device == OWN_DEVICE && strstr(functions[at].name, "cullis_context_create(");
        const int is_over = functions[at].most >= (opens_device ? 64u : 32u) * KIB;
        calls_over += is_over;
        if (is_over || getenv("CULLIS_TEST_STACK"))
            printf("  %.*s: %.1f KiB\n", (int)functions[at].length, functions[at].name, functions[at].most / 1024.0);
    }
    // The control: the measure sees the library at all.
    CHECK(functions[0].most > KIB);
    EQUAL(calls_over, 0);
}

static void run_painted(void* job_system, const cullis_build_jobs* jobs, uint32_t count) {
    (void)job_system;
    for (uint32_t index = 0; index < count; index++) paint(), cullis_build_job_run(jobs, index), note("job(");
}

static void each_job_of_a_build_fits_a_fiber(void) {
    cullis_build_desc desc = make_ball();
    cullis_built_meshlets* built;
    desc.flags = CULLIS_BUILD_LOD, desc.max_triangles = 4, desc.parallel_for = run_painted;
    memset(functions, 0, sizeof functions);
    OK(cullis_meshlets_build(&desc, &built));
    cullis_built_meshlets_destroy(built);
    if (getenv("CULLIS_TEST_STACK")) printf("  cullis_build_job_run: %.1f KiB\n", functions[0].most / 1024.0);
    CHECK(functions[0].most > KIB && functions[0].most < 32 * KIB);
}

static void each_call_fits_a_fiber_in_replay(void) { measure(REPLAY); }

// These count the driver's stack too, which is known to be small only for Mesa's software Vulkan on Linux.
#ifndef _WIN32
static void each_call_fits_a_fiber_on_vulkan(void) { measure(HOST_VULKAN); }

static void each_call_fits_a_fiber_on_the_own_device(void) { measure(OWN_DEVICE); }
#endif

void stack_tests(void) {
    RUN(each_job_of_a_build_fits_a_fiber);
    RUN(each_call_fits_a_fiber_in_replay);
#ifndef _WIN32
    RUN(each_call_fits_a_fiber_on_vulkan);
    RUN(each_call_fits_a_fiber_on_the_own_device);
#endif
}
