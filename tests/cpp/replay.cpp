// The kernels, and steps that the sample's replayer runs.
#include "support/world.hpp"

#include <cstdlib>
#include <string>

extern "C" {
#include "../../samples/replay/gpu.h"
#include "../../samples/replay/replayer.h"
}

namespace {

void kernels_are_listed_with_their_tables_and_code() {
    CHECK(kernel_count() > 20);
    for (uint32_t kernel = 0; kernel < kernel_count(); kernel++) {
        const KernelInfo about = describe_kernel(kernel).value();
        const BindingInfo last = kernel_binding(kernel, about.binding_count - 1).value();
        CHECK(last.access == BindingUse::Uniform && last.uniform_size > 0);
        REFUSED(kernel_binding(kernel, about.binding_count), InvalidArgument, "binding is");

        std::string text(kernel_code_size(kernel, Language::Hlsl).value(), ' ');
        kernel_code(kernel, Language::Hlsl, text).value();
        CHECK(text.find("[numthreads(" + std::to_string(about.workgroup_size[0]) + ",") != text.npos);
    }
    REFUSED(describe_kernel(kernel_count()), InvalidArgument, "kernel is");

    std::vector<uint32_t> words(kernel_code_size(0, Language::Spirv).value() / 4 + 1), none;
    EQUAL(kernel_code(0, Language::Spirv, words).value(), 4 * (words.size() - 1));
    CHECK(words.front() == 0x07230203 && words.back() == 0);
    REFUSED(kernel_code(0, Language::Spirv, Span(words.data(), 5)), InvalidArgument, "capacity is 20");
    REFUSED(kernel_code(0, Language::Spirv, none), InvalidArgument, "capacity is 0");
}

void replayed_steps_hide_what_is_behind_the_wall() {
    gpu_open(!std::getenv("CULLIS_TEST_NO_LAYER"));
    Replayer* replayer = replayer_create(nullptr);
    Buffer buffer = gpu_buffer(512, BUFFER_MAPPED);
    DepthImage image = gpu_depth(SIDE, SIDE);
    const std::vector<float> depths(SIDE * SIDE, DEPTH_AT(5));
    gpu_write_depth(&image, depths.data());

    const Replay replay;
    ContextDesc desc;
    desc.replay = &replay;
    const World world(Context::create(desc).value());
    const Context& context = world.context;
    Output output;
    output.commands = {buffer.handle, 0, 256};
    output.instances = {buffer.handle, 256, 256};
    Depth wall;
    wall.image = image.view;
    wall.width = wall.height = SIDE;
    const Cull cull = world.describe(output).set_depths(wall);
    Step read_back;
    const auto run = [&](const Step& step) {
        if (step.kind == StepKind::ReadBack) read_back = step;
        replayer_run(replayer, reinterpret_cast<const cullis_step*>(&step));
    };

    for (const uint64_t kept : {SEEN | OCCLUDED, +SEEN}) {
        context.begin_frame().value();
        cull_early(cull).value();
        context.take_steps(run).value();
        cull_late(cull).value();
        context.take_steps(run).value();
        context.end_frame().value();
        context.take_steps([](const Step&) { CHECK(false); }).value();
        gpu_finish();
        const auto* words = static_cast<const uint32_t*>(buffer.mapped);
        EQUAL(bits_of(words + 64, words[1]), kept);

        std::vector<uint32_t> zeros(read_back.bytes / 4 + 1);
        REFUSED(context.deliver(read_back.ticket, zeros), InvalidArgument, "bytes were given");
        replayer_finished(replayer, context.get());
        // A second delivery is ignored.
        zeros.pop_back();
        context.deliver(read_back.ticket, zeros).value();
    }
    const Statistics found = world.view.statistics().value();
    CHECK(found.frame == 2 && found.drawn_early == 1 && found.rejected_occlusion == 1);

    replayer_destroy(replayer);
    gpu_destroy_buffer(&buffer);
    gpu_destroy_depth(&image);
    gpu_close();
}

void another_kind_of_context_has_no_steps() {
    int steps = 0;
    REFUSED(Context::create()->take_steps([&](const Step&) { steps++; }), Unsupported, "not made for replay");
    EQUAL(steps, 0);
}

} // namespace

void run_replay_tests() {
    RUN(kernels_are_listed_with_their_tables_and_code);
    RUN(replayed_steps_hide_what_is_behind_the_wall);
    RUN(another_kind_of_context_has_no_steps);
}
