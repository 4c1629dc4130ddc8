// A host that traps float exceptions, flushes denormals or rounds another way. These tests are for x86-64.
#include "support/tour.h"

#include "../support/ball.h"
#include "../support/child.h"
#include "../support/vulkan/host.h"

#include <xmmintrin.h>

// The SSE unit's control and flags, and the x87 unit's control.
typedef struct {
    unsigned sse;
    unsigned short x87;
} Environment;

static const Environment usual = {0x1f80, 0x37f};
// All six exceptions, and so even an inexact result.
static const Environment trapping = {0x0000, 0x340};
static const Environment flushing = {0x9fc0, 0x37f};
static const Environment rounding[3] = {{0x3f80, 0x77f}, {0x5f80, 0xb7f}, {0x7f80, 0xf7f}};

static Environment wanted;

static void set(Environment environment) {
    _mm_setcsr(environment.sse);
    __asm__ volatile("fnclex; fldcw %0" : : "m"(environment.x87));
}

// Also that no flag has been raised.
static int is_as_wanted(void) {
    unsigned short control, status;
    __asm__ volatile("fnstcw %0; fnstsw %1" : "=m"(control), "=m"(status));
    return _mm_getcsr() == wanted.sse && control == wanted.x87 && (control == usual.x87 || !(status & 0x3f));
}

static void enter(void) { set(wanted); }

static void leave(const char* call) {
    const int is_restored = is_as_wanted();
    set(usual);
    check_equal(is_restored, 1, call, __FILE__, __LINE__);
}

static uint64_t tour_in(Environment environment, Device device) {
    wanted = environment;
    return tour(device, (Hooks){enter, leave});
}

static void nothing_traps_and_no_mode_changes_a_result(void) {
    const uint64_t expected = tour_in(usual, REPLAY);
    EQUAL(tour_in(flushing, REPLAY), expected);
    for (uint32_t i = 0; i < COUNT(rounding); i++) EQUAL(tour_in(rounding[i], REPLAY), expected);
    EQUAL(tour_in(trapping, REPLAY), expected);
}

// The driver's threads start inside a call, and take their environment from it.
static void nothing_traps_on_the_own_device(void) {
    const cullis_camera camera = basic_camera();
    const cullis_mesh_desc desc = cube_desc();
    cullis_output output = {sizeof output, .form = CULLIS_FORM_VISIBILITY};
    cullis_cull cull = {sizeof cull, .cameras = &camera, .outputs = &output};
    cullis_context* context;
    cullis_scene* scene;
    cullis_mesh cube;
    cullis_instance ids[4];
    uint32_t bits;
    wanted = trapping, enter();
    OK(cullis_context_create(NULL, &context));
    OK(cullis_scene_create(context, &scene));
    OK(cullis_view_create(scene, NULL, &cull.view));
    OK(cullis_mesh_create(scene, &desc, &cube));
    add_four(scene, cube, ids);
    OK(cullis_buffer_create(context, sizeof bits, &output.instances));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_cull_early(&cull, 1, NULL));
    OK(cullis_frame_end(context));
    OK(cullis_buffer_read(context, output.instances.buffer, 0, sizeof bits, &bits));
    cullis_view_destroy(cull.view), cullis_scene_destroy(scene), cullis_context_destroy(context);
    leave("the frame");
    EQUAL(bits, SEEN | OCCLUDED);
}

static cullis_vulkan watched;
static uint32_t callbacks, callbacks_as_wanted;

static void count_callback(void) { callbacks++, callbacks_as_wanted += is_as_wanted(); }

// It calls the library too, in another environment.
static uint32_t on_progress(void* user_data, float fraction) {
    (void)user_data, (void)fraction;
    count_callback();
    set(flushing), cullis_scene_destroy(NULL), set(wanted);
    return 0;
}

// A worker's environment is the host's too, and a job must neither trap in it nor change it.
static void on_jobs(void* job_system, const cullis_build_jobs* jobs, uint32_t count) {
    ++*(uint32_t*)job_system;
    for (uint32_t index = 0; index < count; index++) count_callback(), cullis_build_job_run(jobs, index);
    count_callback();
}

static int32_t on_allocate(void* user_data, const cullis_memory_request* request, cullis_allocation* allocation) {
    count_callback(), set(usual);
    const int32_t result = watched.allocate(user_data, request, allocation);
    return set(wanted), result;
}

static void on_free(void* user_data, const cullis_allocation* allocation) {
    count_callback(), set(usual), watched.free(user_data, allocation), set(wanted);
}

static void callbacks_run_in_the_hosts_environment(void) {
    cullis_build_desc build = make_ball();
    cullis_built_meshlets* built;
    cullis_context* context;
    cullis_scene* scene;
    open_host();
    const VkCommandBuffer commands = begin_commands();
    cullis_vulkan vulkan = watched = watched_vulkan();
    vulkan.allocate = on_allocate, vulkan.free = on_free, build.progress = on_progress;
    uint32_t batches = 0;
    build.flags = CULLIS_BUILD_LOD, build.max_triangles = 4, build.parallel_for = on_jobs, build.job_system = &batches;
    wanted = trapping, enter();
    OK(cullis_meshlets_build(&build, &built));
    cullis_built_meshlets_destroy(built);
    const uint32_t of_progress = callbacks;
    OK(cullis_context_create(&(cullis_context_desc){sizeof(cullis_context_desc), .vulkan = &vulkan}, &context));
    OK(cullis_scene_create(context, &scene));
    OK(cullis_frame_begin(context, NULL));
    OK(cullis_scene_upload(scene, commands));
    cullis_scene_destroy(scene), cullis_context_destroy(context);
    leave("the calls");
    CHECK(batches > 1 && of_progress > 1 && callbacks > of_progress && watch.live_allocations == 0);
    EQUAL(callbacks_as_wanted, callbacks);
    free_resources(), close_host();
}

void float_tests(void) {
    RUN_IN_CHILD(nothing_traps_and_no_mode_changes_a_result);
    RUN_IN_CHILD(nothing_traps_on_the_own_device);
    RUN_IN_CHILD(callbacks_run_in_the_hosts_environment);
}
