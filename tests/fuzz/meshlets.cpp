// The target that imports meshlets.
#include "meshes.hpp"
#include "sight.hpp"
#include "targets.hpp"

namespace {

class Importer {
public:
    Importer(Input& in, Device& device) : in(in), device(device) {
        MUST(cullis_scene_create(device.context, &scene));
        MUST(cullis_view_create(scene, nullptr, &view));
        upload();
    }

    ~Importer() {
        cullis_view_destroy(view);
        cullis_scene_destroy(scene);
    }

    void round() {
        cullis_mesh mesh = !model.meshes.empty() && in.one_in(2) ? in.among(model.meshes).first : 0;
        if (mesh && in.one_in(4)) {
            destroy(mesh);
        } else if (!import(mesh)) {
            require_unchanged();
        }
        MUST(cullis_scene_commit(scene));
        cull();
    }

private:
    // Creates a mesh if that one is null.
    bool import(cullis_mesh mesh) {
        const bool is_variant = !model.meshes.empty() && in.one_in(4);
        Input recipe = is_variant ? in.among(model.meshes).second->recipe : in;
        NewMesh it = is_variant ? NewMesh(recipe, true, in.below(GROUPS * GROUPS)) : NewMesh(in, true);
        it.verdict.may_fail_if(device.is_tight, CULLIS_LIMIT_EXCEEDED);
        const bool is_new = mesh == 0;
        if (is_new ? !EXPECT(it.verdict, cullis_mesh_create(scene, it.desc, &mesh))
                   : !EXPECT(it.verdict, cullis_mesh_replace(scene, mesh, it.desc))) {
            REQUIRE(is_new == (mesh == 0));
            return false;
        }
        model.meshes.set(mesh, it.model);
        for (uint32_t count = is_new + in.below(2); count != 0; count--) add_instance(mesh);
        return true;
    }

    void add_instance(cullis_mesh mesh) {
        Instance it;
        it.mesh = mesh;
        it.winding = in.one_in(4) ? Winding::mirrored : Winding::usual;
        it.rows[0] = it.winding == Winding::mirrored ? -1 : 1;
        it.place = in.one_in(4) ? Place::aside : Place::ahead;
        it.rows[3] = it.place == Place::aside ? 200 : 0;
        it.rows[11] = -10;
        cullis_instance_data data = CULLIS_INIT(cullis_instance_data);
        data.matrix = CULLIS_MATRIX_ROWS_3X4;
        data.meshes.data = &mesh;
        data.transforms.data = &it.rows;
        MUST(cullis_instances_create(scene, 1, &data, &it.id));
        it.value = CULLIS_SLOT(it.id);
        model.instances.resize(std::max<size_t>(model.instances.size(), it.value + 1));
        model.instances[it.value] = it;
    }

    void destroy(cullis_mesh mesh) {
        for (Instance& it : model.instances) {
            if (it.mesh != mesh) continue;
            MUST(cullis_instances_destroy(scene, it.id, 1));
            it = {};
        }
        MUST(cullis_mesh_destroy(scene, mesh));
        model.meshes.remove(mesh);
    }

    // Says whether there was anything to send.
    bool upload() {
        const uint64_t before = device.dispatches;
        REQUIRE(device.begin(nullptr));
        EXPECT(device.recording(), cullis_scene_upload(scene, nullptr));
        device.run();
        REQUIRE(device.end({}));
        return device.dispatches != before;
    }

    void require_unchanged() {
        cullis_output output = CULLIS_INIT(cullis_output);
        output.form = CULLIS_FORM_MESHLET_INDICES;
        const Layout before = *checked_layout(scene, model, output);
        MUST(cullis_scene_commit(scene));
        const Layout after = *checked_layout(scene, model, output);
        REQUIRE(before.version == after.version && std::memcmp(&before.sizes, &after.sizes, sizeof after.sizes) == 0);
        REQUIRE(!upload());
    }

    void cull() {
        REQUIRE(device.begin(nullptr));
        EXPECT(device.recording(), cullis_scene_upload(scene, nullptr));
        Output output = any_output(in, device, model, CULLIS_FORM_MESHLET_LIST + in.below(3));
        lend_ranges(in, device, scene, model, output);
        const cullis_camera camera = plain_camera(in, Place::ahead);
        cullis_detail detail = CULLIS_INIT(cullis_detail);
        detail.bias = 8 * in.unit();
        Sight sight = {{Place::ahead}};
        sight.flags = (in.one_in(4) ? 0 : CULLIS_CULL_KEEP_ALL) | in.bits(CULLIS_CULL_STABLE_ORDER, 8);
        sight.has_detail = in.one_in(4);
        // A small binding lowers the budget.
        sight.loses_meshlets = device.is_tight;

        cullis_cull cull = CULLIS_INIT(cullis_cull);
        cull.flags = sight.flags;
        cull.view = view;
        cull.cameras = &camera;
        cull.outputs = &output;
        cull.occlusion = CULLIS_OCCLUSION_OFF;
        cull.detail = sight.has_detail ? &detail : nullptr;
        const bool has_culled = EXPECT(device.recording(), cullis_cull_early(&cull, 1, nullptr));
        device.run();
        if (has_culled && device.runs_kernels) check_draws(model, sight, output, *read_draws(device, output), true);
        REQUIRE(device.end({}));
        device.finish(device.newest);
    }

    Input& in;
    Device& device;
    cullis_scene* scene;
    cullis_view* view;
    Model model;
};

} // namespace

void fuzz_meshlets(Input& in, const std::shared_ptr<Device>& own) {
    // It is made either way, so that the rest of the bytes mean the same on both.
    const std::shared_ptr<Device> replay = replay_device(in);
    Importer importer(in, own ? *own : *replay);
    for (int round = 0; round < 6 && !in.is_spent(); round++) importer.round();
}
