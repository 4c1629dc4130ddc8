// The contexts, scenes and views of one sequence of calls, each beside its model.
#pragma once

#include "../loans.hpp"
#include "../sight.hpp"

struct Scene : std::enable_shared_from_this<Scene> {
    // The commit that a call would see now.
    const std::shared_ptr<const Model>& visible() const {
        return device && device->is_open() && seen_in == device->newest ? seen : committed;
    }

    // A call that asked for the layout or recorded has succeeded.
    void pin() {
        if (!device->is_open()) return;
        seen = visible();
        seen_in = device->newest;
    }

    Verdict recording() const {
        return handle && device ? device->recording() : Verdict().fails_if(true, CULLIS_INVALID_STATE);
    }

    // Each is null once it has been destroyed.
    cullis_scene* handle = nullptr;
    Device* device = nullptr;
    // Those of its last device, which outlast that.
    cullis_device_info limits = {};
    bool is_tight = false;

    Model draft;
    std::shared_ptr<const Model> committed = std::make_shared<Model>(), seen;
    uint64_t seen_in = 0, uploaded_in = 0;
};

// A cull, from its early stage on.
struct Run {
    uint64_t frame = 0;
    std::shared_ptr<const Model> model;
    Sight sight;
    std::vector<cullis_camera> cameras;
    std::vector<Output> outputs;
    cullis_occlusion occlusion = CULLIS_OCCLUSION_OFF;
    bool is_frozen = false;
    Answer needs_late = Answer::no;
    // A bit for each camera whose pyramid has been built.
    uint32_t pyramids = 0;
    bool had_late = false;
    // A depth that it used may hide what is in sight.
    bool may_hide = false;

    bool is_wild() const { return std::count(sight.cameras.begin(), sight.cameras.end(), Place::unknown) != 0; }
    bool reads_depth() const { return occlusion != CULLIS_OCCLUSION_OFF && !is_frozen; }
};

struct View {
    // Its cull in the open frame, if it has had one.
    Run* open_run() {
        const bool is_open = scene->handle && scene->device && scene->device->is_open();
        return is_open && last.frame == scene->device->newest ? &last : nullptr;
    }

    Answer owes_late() { return open_run() && !last.had_late ? last.needs_late : Answer::no; }

    cullis_view* handle;
    std::shared_ptr<Scene> scene;
    // A frozen cull takes its cameras.
    Run last = {};
    bool has_had_pyramid = false, has_had_wall = false;
};

class World {
public:
    World(Input& in, const std::shared_ptr<Device>& own);
    ~World();

    // Makes the next call, or the next few.
    void step();

    bool is_done() const { return in.is_spent() || work > 200000; }

private:
    // main.cpp
    Scene& any_scene();
    void add_views(Scene& scene, uint32_t count);
    void destroy_view();
    void destroy_scene(std::shared_ptr<Scene>& scene);
    void destroy_device(size_t index);
    Device& any_device();
    void attach(Scene& scene);

    // edits.cpp
    uint64_t wrong_id();
    cullis_mesh any_mesh(Scene& scene);
    void create_mesh(Scene& scene);
    void replace_mesh(Scene& scene);
    void destroy_mesh(Scene& scene);
    void set_group(Scene& scene);
    void create_map(Scene& scene);
    void destroy_map(Scene& scene);
    void reserve(Scene& scene);
    void commit(Scene& scene);

    // instances.cpp
    struct Change;
    struct Selection;
    cullis_instance any_instance(Scene& scene);
    Change any_change(Scene& scene, uint32_t count, bool is_new);
    Selection any_selection(Scene& scene);
    void create_instances(Scene& scene);
    void patch_instances(Scene& scene);
    void destroy_instances(Scene& scene);

    // frames.cpp
    void begin_frame(Device& device);
    void end_frame(Device& device);
    void abandon_frame(Device& device);
    void whole_frames(Scene& scene);
    void ask_layout(Scene& scene);
    void upload(Scene& scene);
    void recorded(Scene& scene);
    void check_transforms(Scene& scene);
    void self_test(Device& device);
    void inspect(View& view);

    // early.cpp
    std::vector<View*> some_views(Scene& scene, Verdict& verdict);
    void add_cameras(Run& run, Verdict& verdict);
    void add_outputs(Scene& scene, Run& run, Verdict& verdict);
    cullis_cull any_cull(View& view, Run& run, Loans& loans, Verdict& verdict);
    void cull_early(Scene& scene);

    // late.cpp
    cullis_depth any_depth(Device& device, const Run& run, uint32_t camera, Verdict& verdict, bool& is_wall);
    void build_pyramid(View& view);
    void cull_late(Scene& scene);
    void check_outputs(const View& view);

    Input& in;
    // If there is one, it is the first of the devices, and is never destroyed.
    const std::shared_ptr<Device> own;
    std::shared_ptr<Device> devices[2];
    std::shared_ptr<Scene> scenes[2];
    std::vector<View> views;
    // Some of the ids of every kind that either scene has had.
    std::vector<uint64_t> old_ids = {0};
    // About the instances that have been visited, which bounds the time of a run.
    uint64_t work = 0;
};
