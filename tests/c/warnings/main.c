// The library's own device with a shader compiler that warns at length before it fails. That is in compiler/.
#include "../support/check.h"

static cullis_context* context;

void before_test(void) {
    const cullis_context_desc desc = {sizeof desc, .flags = CULLIS_CONTEXT_OWN_D3D12};
    OK(cullis_context_create(&desc, &context));
}

void after_test(void) { cullis_context_destroy(context); }

static void a_message_shows_the_cause_after_a_page_of_warnings(void) {
    FAILS(cullis_context_prewarm(context, CULLIS_FEATURE_OCCLUSION), DEVICE_FAILED, "the_real_cause");
}

int main(void) {
    RUN(a_message_shows_the_cause_after_a_page_of_warnings);
    return 0;
}
