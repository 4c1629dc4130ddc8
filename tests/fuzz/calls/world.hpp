// The contexts, scenes and views of one sequence of calls, each beside its model.
#pragma once

#include "../batch_copy.hpp"
#include "../loans.hpp"
#include "../meshes.hpp"
#include "../motion.hpp"
#include "../sight.hpp"
#include "../source.hpp"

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

    // Whether a storage binding holds the optional arrays, with so many more instances and those arrays too.
    Verdict fits(uint32_t more_slots, Options options) const {
        options.add(draft.options);
        // Each slot has two words besides, and slots come by the 64.
        const uint64_t most = binding_bytes / (8 + options.bytes_per_slot()) / 64 * 64;
        return Verdict()
            .fails_if(draft.instances.size() > most, CULLIS_LIMIT_EXCEEDED)
            .may_fail_if(draft.instances.size() + more_slots > most, CULLIS_LIMIT_EXCEEDED);
    }

    // Each is null once it has been destroyed.
    cullis_scene* handle = nullptr;
    Device* device = nullptr;
    // Those of its last device, which outlast that.
    cullis_device_info limits = {};
    bool is_tight = false;
    uint64_t binding_bytes = 0;

    Model draft;
    std::shared_ptr<const Model> committed = std::make_shared<Model>(), seen;
    uint64_t seen_in = 0, uploaded_in = 0;
    Motion motion;
    std::vector<std::weak_ptr<Source>> sources;
    // By form and group map.
    std::map<std::pair<cullis_form, cullis_group_map>, BatchCopy> batch_copies;
};

// A cull, from its early stage on.
struct Run {
    uint64_t frame = 0;
    std::shared_ptr<const Model> model;
    Sight sight;
    std::vector<cullis_camera> cameras;
    // That of the first camera that was given, even if the cull is frozen.
    Point origin = {};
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
    // In its newest frame, and in the last before that one. Abandoned frames do not count.
    std::optional<Point> origin = {}, previous_origin = {};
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
    NewMesh any_new_mesh(Scene& scene);
    cullis_mesh create_mesh(Scene& scene);
    void replace_mesh(Scene& scene);
    void destroy_mesh(Scene& scene);
    void destroy_mesh(Scene& scene, cullis_mesh mesh, bool with_users);
    void set_group(Scene& scene);
    void create_map(Scene& scene);
    void destroy_map(Scene& scene);
    void reserve(Scene& scene);
    void commit(Scene& scene);

    // instances.cpp
    struct Change;
    struct Selection {
        bool is_list;
        cullis_instance first;
        std::vector<cullis_instance> ids = {};
        Verdict verdict = {};
    };
    cullis_instance any_instance(Scene& scene);
    Change any_change(Scene& scene, uint32_t count, bool is_new);
    Selection any_selection(Scene& scene, bool may_be_list = true);
    void create_instances(Scene& scene);
    cullis_instance create_instances(Scene& scene, cullis_mesh mesh, uint32_t count);
    cullis_instance create_instances(Scene& scene, Change change, uint32_t count);
    void patch_instances(Scene& scene);
    void destroy_instances(Scene& scene);

    // sources.cpp
    void set_source(Scene& scene);
    void rewrite_sources(Scene& scene);
    void ask_accesses(Scene& scene);

    // streaming.cpp
    void edit(Scene& scene);
    void stream(Scene& scene);
    void load_and_unload(Scene& scene);
    void plain_frame(Scene& scene);

    // columns.cpp
    void check_columns(Scene& scene);

    // frames.cpp
    void begin_frame(Device& device);
    void end_frame(Device& device);
    void abandon_frame(Device& device);
    void whole_frames(Scene& scene);
    void ask_layout(Scene& scene);
    void follow_batches(Scene& scene, const Output& output);
    void upload(Scene& scene);
    void recorded(Scene& scene, bool asks_for_previous = false);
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
