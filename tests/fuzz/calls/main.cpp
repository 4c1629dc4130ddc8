// The target that makes sequences of calls: the choice of each, and the lives of contexts, scenes and views.
#include "../targets.hpp"
#include "world.hpp"

// More than run side by side. As many as a call takes would only make a run slow.
constexpr uint32_t MOST_VIEWS = 36;

#include <utility>

World::World(Input& in, const std::shared_ptr<Device>& own) : in(in), own(own) {
    // It is made either way, so that the rest of the bytes mean the same on both.
    devices[0] = replay_device(in);
    if (own) devices[0] = own;
    Scene& scene = any_scene();
    if (in.one_in(8)) return;
    create_instances(scene);
    if (in.one_in(4)) set_source(scene);
    commit(scene);
}

World::~World() {
    Input order = Input(work + 1);
    for (size_t index : {0, 1})
        if (order.one_in(4)) destroy_device(index);
    for (std::shared_ptr<Scene>& scene : scenes)
        if (order.one_in(2)) destroy_scene(scene);
    for (View& view : views) cullis_view_destroy(view.handle);
    views.clear();
    for (std::shared_ptr<Scene>& scene : scenes) destroy_scene(scene);
    for (const std::shared_ptr<Device>& device : devices) {
        if (!device) continue;
        if (device->is_open()) REQUIRE(order.one_in(2) ? device->abandon() : device->end({}));
        device->require_released();
    }
}

void World::step() {
    work += 500;
    Scene& scene = any_scene();
    Device& device = scene.device ? *scene.device : any_device();
    View* view = views.empty() ? nullptr : &in.among(views);
    uint32_t choice = in.below(48);
    // Each call takes so many of the choices.
    const auto is_chosen = [&](uint32_t share) { return std::exchange(choice, choice - share) < share; };
    if (is_chosen(6)) return whole_frames(scene);
    if (is_chosen(3)) return create_instances(scene);
    if (is_chosen(4)) return patch_instances(scene);
    if (is_chosen(2)) return destroy_instances(scene);
    if (is_chosen(4)) return set_source(scene);
    if (is_chosen(1)) return rewrite_sources(scene);
    if (is_chosen(1)) return ask_accesses(scene);
    if (is_chosen(2)) return in.one_in(16) ? load_and_unload(scene) : stream(scene);
    if (is_chosen(1)) return void(create_mesh(scene));
    if (is_chosen(1)) return replace_mesh(scene);
    if (is_chosen(1)) return destroy_mesh(scene);
    if (is_chosen(2)) return set_group(scene);
    if (is_chosen(1)) return in.one_in(3) ? destroy_map(scene) : create_map(scene);
    if (is_chosen(1)) return reserve(scene);
    if (is_chosen(2)) return commit(scene);
    if (is_chosen(1)) return begin_frame(device);
    if (is_chosen(1)) return end_frame(device);
    if (is_chosen(1)) return abandon_frame(device);
    if (is_chosen(1))
        return device.finish(in.one_in(16) ? ~0ull : device.newest - std::min<uint64_t>(device.newest, in.below(3)));
    if (is_chosen(1)) return device.deliver(in, in.one_in(2));
    if (is_chosen(1)) return ask_layout(scene);
    if (is_chosen(1)) return in.one_in(4) ? check_columns(scene) : upload(scene);
    if (is_chosen(2)) return cull_early(scene);
    if (is_chosen(1)) return cull_late(scene);
    if (is_chosen(1)) return view ? build_pyramid(*view) : add_views(scene, 1);
    if (is_chosen(1)) return view ? inspect(*view) : add_views(scene, 1);
    if (is_chosen(1)) return add_views(scene, in.one_in(16) ? MOST_VIEWS : 1);
    if (is_chosen(1)) return attach(scene);
    if (is_chosen(1)) return in.one_in(8) ? self_test(device) : destroy_view();
    in.one_in(2) ? destroy_scene(scenes[in.below(2)]) : destroy_device(in.below(2));
}

Device& World::any_device() {
    std::shared_ptr<Device>& device = devices[in.one_in(3)];
    if (!device) device = replay_device(in);
    return *device;
}

Scene& World::any_scene() {
    std::shared_ptr<Scene>& scene = scenes[in.one_in(8)];
    if (scene) return *scene;
    scene = std::make_shared<Scene>();
    Device& device = any_device();
    MUST(cullis_scene_create(device.context, &scene->handle));
    scene->device = &device;
    scene->limits = device.info;
    scene->is_tight = device.is_tight;
    scene->binding_bytes = device.binding_bytes;
    return *scene;
}

void World::add_views(Scene& scene, uint32_t count) {
    cullis_view_desc desc = CULLIS_INIT(cullis_view_desc);
    const bool has_desc = in.one_in(4);
    if (has_desc) {
        desc.max_width = in.one_in(8) ? CULLIS_MAX_DEPTH_SIZE + 1 : 2 * in.byte();
        desc.max_height = in.byte();
    }
    const Verdict verdict = Verdict()
                                .fails_if(!scene.device, CULLIS_INVALID_STATE)
                                .fails_if(desc.max_width > CULLIS_MAX_DEPTH_SIZE, CULLIS_LIMIT_EXCEEDED);
    for (; count != 0 && views.size() < MOST_VIEWS; count--) {
        cullis_view* view = nullptr;
        const bool is_made = EXPECT(verdict, cullis_view_create(scene.handle, has_desc ? &desc : nullptr, &view));
        REQUIRE(is_made == bool(view));
        if (is_made) views.push_back({view, scene.shared_from_this()});
    }
}

void World::destroy_view() {
    if (views.empty()) return cullis_view_destroy(nullptr);
    const auto view = views.begin() + in.below(views.size());
    cullis_view_destroy(view->handle);
    views.erase(view);
}

void World::destroy_scene(std::shared_ptr<Scene>& scene) {
    if (!scene) return cullis_scene_destroy(nullptr);
    cullis_scene_destroy(scene->handle);
    scene->handle = nullptr;
    scene = nullptr;
}

void World::destroy_device(size_t index) {
    if (devices[index] == own) return;
    const auto orphan = [&](const std::shared_ptr<Scene>& scene) {
        if (scene && scene->device == devices[index].get()) scene->device = nullptr;
    };
    for (const std::shared_ptr<Scene>& scene : scenes) orphan(scene);
    for (View& view : views) orphan(view.scene);
    devices[index] = nullptr;
}

void World::attach(Scene& scene) {
    Device& device = any_device();
    const Verdict verdict =
        Verdict()
            .fails_if(scene.draft.instances.size() > device.info.max_instances, CULLIS_LIMIT_EXCEEDED)
            .may_fail_if(device.is_tight, CULLIS_LIMIT_EXCEEDED);
    if (!EXPECT(verdict, cullis_scene_attach(scene.handle, device.context))) return;
    work += scene.draft.instances.size();
    scene.device = &device;
    scene.limits = device.info;
    scene.is_tight = device.is_tight;
    scene.binding_bytes = device.binding_bytes;
    scene.draft.reserved = std::min(scene.draft.reserved, device.info.max_instances);
    const auto without_buffers = std::make_shared<Source>();
    for (Instance& it : scene.draft.instances)
        if (it.source) it.source = without_buffers;
    tally.trims += scene.draft.settle();
    scene.committed = std::make_shared<Model>(scene.draft);
    scene.motion = {};
    scene.seen_in = scene.uploaded_in = 0;
    for (View& view : views)
        if (view.scene.get() == &scene) view = {view.handle, view.scene};
}

void fuzz_calls(Input& in, const std::shared_ptr<Device>& own) {
    for (World world(in, own); !world.is_done();) world.step();
}
