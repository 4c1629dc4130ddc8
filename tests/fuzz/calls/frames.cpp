// Frames, uploads, and the calls that only ask.
#include "world.hpp"

void World::begin_frame(Device& device) {
    if (!in.one_in(2)) return void(device.begin(nullptr));
    cullis_frame frame = CULLIS_INIT(cullis_frame);
    frame.flags = in.bits(CULLIS_FRAME_TIMED, 4);
    frame.latency = in.below(4);
    if (in.one_in(4)) frame.number = device.newest + in.pick<uint64_t>({1, 2, 0, 100, 1ull << 32});
    device.begin(&frame);
}

void World::end_frame(Device& device) {
    Verdict owed;
    for (View& view : views) {
        const Answer owes = view.scene->device == &device ? view.owes_late() : Answer::no;
        owed.fails_if(owes == Answer::yes, CULLIS_INVALID_STATE)
            .may_fail_if(owes == Answer::maybe, CULLIS_INVALID_STATE);
    }
    device.end(owed);
}

void World::abandon_frame(Device& device) {
    if (!device.abandon()) return;
    for (const std::shared_ptr<Scene>& scene : scenes)
        if (scene && scene->device == &device && scene->uploaded_in == device.newest)
            scene->motion.abandon(device.runs_kernels);
    for (View& view : views) {
        if (view.scene->device != &device || view.last.frame != device.newest) continue;
        view.last.frame = 0;
        view.origin = view.previous_origin;
    }
}

// As a host's loop has them. Each repeats the bytes of the first, so that views have a history and results are reused.
void World::whole_frames(Scene& scene) {
    if (!scene.device) return attach(scene);
    Device& device = *scene.device;
    if (device.is_open()) end_frame(device);
    if (device.is_open()) abandon_frame(device);
    if (!in.one_in(8)) commit(scene);
    const uint32_t frames = in.pick({1u, 1u, 2u, 2u, 3u, 5u}), abandoned = in.bits(31, 8) & ((1u << frames) - 1);
    const bool moves = in.one_in(2), inspects = in.one_in(3);
    if (views.empty()) add_views(scene, 1);
    Input start = in, moving = in.fork();
    for (uint32_t frame = 0; frame < frames; frame++) {
        if (moves && frame != 0) {
            std::swap(in, moving);
            patch_instances(scene);
            rewrite_sources(scene);
            if (in.one_in(4)) edit(scene);
            std::swap(in, moving);
            commit(scene);
        }
        in = start;
        begin_frame(device);
        cull_early(scene);
        cull_late(scene);
        if (device.is_open()) end_frame(device);
        if (device.is_open() || abandoned >> frame & 1) abandon_frame(device);
        if (!inspects || views.empty()) continue;
        device.deliver(in, true);
        inspect(in.among(views));
    }
}

void World::ask_layout(Scene& scene) {
    const Model& model = *scene.visible();
    Output output = any_output(in, any_device(), model, in.below(CULLIS_FORM_VISIBLE_LIST + 2));
    if (in.one_in(8)) output.group_map = wrong_id();
    if (in.one_in(16)) *in.pick({&output.flags, &output.list, &output.payload_size}) = in.wild_word();
    work += scene.draft.instances.size();
    const Verdict verdict = Verdict().fails_if(!scene.device, CULLIS_INVALID_STATE);
    const std::optional<Layout> layout = checked_layout(scene.handle, model, output, verdict);
    if (!layout) return;
    scene.pin();
    output.layout = *layout;
    follow_batches(scene, output);
}

void World::follow_batches(Scene& scene, const Output& output) {
    scene.batch_copies[{output.form, output.group_map}].follow(scene.handle, output, output.layout);
}

void World::upload(Scene& scene) {
    if (scene.device && !scene.device->is_open() && !in.one_in(8)) begin_frame(*scene.device);
    if (EXPECT(scene.recording(), cullis_scene_upload(scene.handle, nullptr))) recorded(scene);
}

// Follows each call that has recorded a stage.
void World::recorded(Scene& scene, bool asks_for_previous) {
    scene.pin();
    const bool has_uploaded = scene.uploaded_in != scene.device->newest;
    scene.uploaded_in = scene.device->newest;
    scene.motion.is_kept |= asks_for_previous;
    if (has_uploaded) scene.motion.upload(*scene.seen);
    // Steps that are left for later can be dropped with their frame.
    if (in.one_in(8)) return;
    scene.device->run();
    if (has_uploaded) check_columns(scene);
}

void World::self_test(Device& device) {
    const cullis_feature_flags features =
        in.one_in(8) ? CULLIS_FEATURE_ALL : in.bits(2 * CULLIS_FEATURE_STREAMING - 1, 4);
    // It would compile kernels that nothing else here uses.
    if (device.runs_kernels) return;
    if (in.one_in(2)) MUST(cullis_context_prewarm(device.context, features));
    if (!device.is_open() && !in.one_in(8)) begin_frame(device);
    cullis_device_info info = CULLIS_INIT(cullis_device_info);
    MUST(cullis_context_info(device.context, &info));
    const Verdict verdict =
        device.recording().fails_if(info.self_test == CULLIS_SELF_TEST_PENDING, CULLIS_INVALID_STATE);
    EXPECT(verdict, cullis_context_self_test(device.context, features, nullptr));
    work += 100000;
}

void World::inspect(View& view) {
    Scene& scene = *view.scene;
    const Verdict is_alive = Verdict().fails_if(!scene.device, CULLIS_INVALID_STATE);
    cullis_statistics it = CULLIS_INIT(cullis_statistics);
    if (EXPECT(is_alive, cullis_view_statistics(view.handle, &it))) {
        REQUIRE(it.frame <= scene.device->newest);
        if (it.frame != 0 && it.frame == view.last.frame && !scene.device->is_open()) {
            REQUIRE(it.instances == view.last.model->instance_count());
            const uint32_t rejected = it.rejected_layers + it.rejected_distance + it.rejected_frustum +
                                      it.rejected_size + it.rejected_occlusion;
            REQUIRE(!scene.device->runs_kernels || !scene.handle ||
                    rejected + it.drawn_early + it.drawn_late == it.instances);
        }
    }
    Words bits(1 + in.below(12));
    uint64_t frame = 0;
    EXPECT(is_alive, cullis_view_visibility(view.handle, bits.data(), uint32_t(bits.size()), &frame));

    const cullis_instance watched = in.one_in(2) ? any_instance(scene) : 0;
    cullis_explanation explanation = CULLIS_INIT(cullis_explanation);
    Verdict verdict = is_alive;
    verdict.fails_if(watched && !scene.handle, CULLIS_INVALID_STATE)
        .fails_if(watched && !scene.draft.holds(watched), CULLIS_INVALID_ID);
    EXPECT(verdict, cullis_view_explain(view.handle, watched, &explanation));
    REQUIRE(explanation.fate <= CULLIS_FATE_OCCLUSION);

    const uint32_t camera = in.below(3), level = in.below(8);
    cullis_pyramid_level image = CULLIS_INIT(cullis_pyramid_level);
    verdict = scene.recording()
                  .fails_if(!view.has_had_pyramid, CULLIS_INVALID_STATE)
                  .may_fail_if(true, CULLIS_INVALID_STATE)
                  .may_fail_if(level != 0);
    if (!EXPECT(verdict, cullis_view_copy_pyramid(view.handle, camera, level, nullptr, &image, nullptr))) return;
    recorded(scene);
    cullis_buffer_range range = {0, 4, 4ull * image.width * image.height};
    scene.device->lend(range.size + 4, {&range});
    EXPECT(scene.recording(), cullis_view_copy_pyramid(view.handle, camera, level, &range, &image, nullptr));
}
