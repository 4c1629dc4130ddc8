// Pyramids, the late stage, and what the outputs must hold after each stage.
#include "world.hpp"

static uint32_t ascending_runs(const std::vector<Draw>& draws) {
    uint32_t runs = 1;
    for (size_t at = 1; at < draws.size(); at++) runs += draws[at].value <= draws[at - 1].value;
    return runs;
}

// Mostly as it was cleared. Otherwise it is a wall before everything.
cullis_depth World::any_depth(Device& device, const Run& run, uint32_t camera, Verdict& verdict, bool& is_wall) {
    const cullis_camera it = camera < run.cameras.size() ? run.cameras[camera] : cullis_camera{};
    const bool is_near = in.one_in(3);
    is_wall |= is_near || run.is_wild();
    cullis_depth depth = device.depth(is_near == bool(it.flags & CULLIS_CAMERA_REVERSED_DEPTH));
    depth.camera_index = camera;
    const uint32_t choice = in.byte();
    if (!device.runs_kernels) {
        depth.format = choice % 4;
        if (choice & 4 && !run.is_wild()) depth.samples = it.samples;
        if (run.is_wild()) depth.width = depth.height = CULLIS_MAX_DEPTH_SIZE;
    }
    const bool is_small = in.one_in(64), is_wrong = is_small || camera >= run.cameras.size();
    if (is_small) depth.width = 32;
    verdict.fails_if(is_wrong && run.reads_depth() && !run.is_wild()).may_fail_if(is_wrong || run.is_wild());
    verdict.may_fail_if(run.is_wild(), CULLIS_LIMIT_EXCEEDED);
    return depth;
}

void World::build_pyramid(View& view) {
    Scene& scene = *view.scene;
    Verdict verdict = scene.recording().fails_if(!view.open_run(), CULLIS_INVALID_STATE);
    const uint32_t camera = in.below(view.last.cameras.size() + 1) * in.one_in(2);
    bool is_wall = false;
    const cullis_depth depth =
        any_depth(scene.device ? *scene.device : any_device(), view.last, camera, verdict, is_wall);
    if (!EXPECT(verdict, cullis_view_build_pyramid(view.handle, &depth, nullptr))) return;
    recorded(scene);
    view.last.pyramids |= 1u << camera;
    view.last.may_hide |= is_wall && view.last.occlusion == CULLIS_OCCLUSION_TWO_PHASE;
    view.has_had_pyramid = true;
    view.has_had_wall |= is_wall;
}

void World::cull_late(Scene& given) {
    std::vector<View*> chosen;
    for (View& view : views)
        if (view.scene.get() == &given && view.open_run() && !view.last.had_late)
            chosen.push_back(&view);
    Verdict verdict;
    if (chosen.empty() || in.one_in(16))
        chosen = some_views(given, verdict);
    else
        verdict = given.recording();

    Loans loans;
    std::vector<cullis_cull> culls(chosen.size(), CULLIS_INIT(cullis_cull));
    std::vector<char> walls;
    for (size_t at = 0; at < chosen.size(); at++) {
        View& view = *chosen[at];
        const Run& run = view.last;
        culls[at].view = view.handle;
        verdict.fails_if(!view.open_run() || run.had_late, CULLIS_INVALID_STATE);
        if (verdict.must_fail()) continue;
        if (at < 4 && in.one_in(8)) build_pyramid(view);
        std::vector<cullis_depth> depths;
        bool is_wall = false;
        for (uint32_t camera = 0; camera < run.cameras.size(); camera++) {
            const bool is_built = run.pyramids >> camera & 1,
                       is_needed = !is_built && run.reads_depth() && run.occlusion == CULLIS_OCCLUSION_TWO_PHASE;
            if (!in.one_in(is_needed ? 64 : 3))
                depths.push_back(any_depth(*view.scene->device, run, camera, verdict, is_wall));
            else
                verdict.fails_if(is_needed && !run.is_wild(), CULLIS_INVALID_STATE)
                    .may_fail_if(is_needed, CULLIS_INVALID_STATE);
        }
        culls[at].depths = loans.all(depths);
        culls[at].depth_count = uint32_t(depths.size());
        walls.push_back(is_wall);
    }
    if (!EXPECT(verdict, cullis_cull_late(loans.all(culls), uint32_t(culls.size()), nullptr))) return;
    recorded(*chosen[0]->scene);
    for (size_t at = 0; at < chosen.size(); at++) {
        View& view = *chosen[at];
        view.last.had_late = true;
        view.last.may_hide |= walls[at] && view.last.occlusion == CULLIS_OCCLUSION_TWO_PHASE;
        view.has_had_pyramid |= culls[at].depth_count != 0;
        view.has_had_wall |= walls[at];
        check_outputs(view);
    }
}

void World::check_outputs(const View& view) {
    Device& device = *view.scene->device;
    const Run& run = view.last;
    if (!device.runs_kernels) return;
    for (size_t at = 0; at < run.outputs.size(); at++) {
        const Output& output = run.outputs[at];
        if (!run.had_late && (output.list == CULLIS_LIST_LATE || output.form == CULLIS_FORM_BACK_TO_FRONT)) continue;
        std::optional<std::vector<Draw>> draws = read_draws(device, output);
        if (!draws) continue;
        if (output.form == CULLIS_FORM_VISIBLE_LIST && !run.model->options.values)
            REQUIRE(ascending_runs(*draws) <= (output.list == CULLIS_LIST_ALL && run.had_late ? 2 : 1));
        view.scene->motion.check_gathered(*draws, run.origin, view.previous_origin.value_or(run.origin));
        const bool has_all_early = output.list != CULLIS_LIST_LATE && run.needs_late == Answer::no;
        bool is_whole = has_all_early || (run.had_late && output.list == CULLIS_LIST_ALL);
        if (const auto early = output.is_twin ? read_draws(device, run.outputs[at - 1]) : std::nullopt) {
            draws->insert(draws->end(), early->begin(), early->end());
            is_whole = !run.outputs[at - 1].is_short;
        }
        check_draws(*run.model, run.sight, output, *draws, is_whole && !run.may_hide);
    }
}
