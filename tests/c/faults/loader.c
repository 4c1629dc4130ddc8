// A get_instance_proc_addr that lacks a function.
#include "support/rig.h"

static struct {
    char name[80];
    int is_needed;
} asked[512];
static uint32_t count, lacking;

static uint32_t index_of(const char* name) {
    uint32_t index = 0;
    while (index < count && strcmp(asked[index].name, name)) index++;
    return index;
}

static int note(const char* name) {
    if (index_of(name) == count && count < COUNT(asked)) strncpy(asked[count++].name, name, sizeof asked[0].name - 1);
    return 0;
}

static int is_the_one(const char* name) { return !strcmp(name, asked[lacking].name); }

static int is_spare(const char* name) { return index_of(name) == count || !asked[index_of(name)].is_needed; }

static int must_be_wrapped(const char* name) {
    const char* const starts[] = {"vkCreate", "vkAllocate", "vkMap", "vkBind", "vkCmd", "vkDestroy", "vkFree"};
    for (uint32_t i = 0; i < COUNT(starts); i++)
        if (strstr(name, starts[i])) return 1;
    return 0;
}

static void a_function_is_named_if_it_is_lacking_or_else_never_called(void) {
    driver.lacks = note;
    OK(cullis_context_create(&context_desc, &context));
    CHECK(count > 30 && count < COUNT(asked));
    driver.lacks = is_the_one;
    for (lacking = 0; lacking < count; lacking++) {
        const char* name = asked[lacking].name;
        cullis_context_destroy(context), context = NULL;
        asked[lacking].is_needed = cullis_context_create(&context_desc, &context) != CULLIS_OK;
        if (!asked[lacking].is_needed) continue;
        if (!strcmp(name, "vkGetPhysicalDeviceProperties2"))
            FAILS(cullis_context_create(&context_desc, &context), UNSUPPORTED, "Vulkan 1.0");
        else FAILS(cullis_context_create(&context_desc, &context), INVALID_ARGUMENT, name);
        CHECK(!context && (is_wrapped(name) || !must_be_wrapped(name))); // so that the other tests miss none
    }

    cullis_context_destroy(context), context = NULL, driver.lacks = is_spare;
    WITH(vulkan, enabled = CULLIS_VULKAN_DEBUG_UTILS, cullis_context_create(&context_desc, &context), INVALID_ARGUMENT,
         "VK_EXT_debug_utils");
    OK(cullis_context_create(&context_desc, &context));
    fill_scene();
    EQUAL(frame(), SEEN | OCCLUDED);
    OK(cullis_scene_reserve(scene, 100000, 0));
    EQUAL(frame(), SEEN);
    EQUAL(frame(), SEEN);
}

void loader_tests(void) { RUN(a_function_is_named_if_it_is_lacking_or_else_never_called); }
