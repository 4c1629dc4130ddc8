// A glTF scene's nodes as instances: one for each primitive of each node, times its GPU instances.
#include "load/formats.h"
#include "load/gltf_accessor.h"
#include "load/gltf_primitive.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace {

constexpr int no_parent = -1;

/// `rotation` is x, y, z, w. Files round and quantize it, so it is normalised.
glm::dmat4 compose(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
    const glm::dvec4 unit = rotation == glm::dvec4(0) ? glm::dvec4(0, 0, 0, 1) : glm::normalize(rotation);
    const glm::dmat4 identity(1);
    return glm::translate(identity, translation) * glm::mat4_cast(glm::dquat(unit.w, glm::dvec3(unit))) *
           glm::scale(identity, scale);
}

glm::dmat4 local_transform(const tinygltf::Node& node) {
    if (!node.matrix.empty()) return glm::make_mat4(node.matrix.data());
    return compose(node.translation.empty() ? glm::dvec3(0) : glm::make_vec3(node.translation.data()),
                   node.rotation.empty() ? glm::dvec4(0) : glm::make_vec4(node.rotation.data()),
                   node.scale.empty() ? glm::dvec3(1) : glm::make_vec3(node.scale.data()));
}

void check_transform(const glm::dmat4& transform, int node) {
    for (int column = 0; column < 4; column++) {
        if (!fits_floats(transform[column])) fail("node ", node, " has a transform that is not finite as floats");
        if (std::abs(transform[column].w - (column == 3)) > 1e-5)
            fail("node ", node, " has a matrix whose last row is not 0, 0, 0, 1; glTF matrices are column-major");
    }
}

struct Hierarchy {
    std::vector<int> parents;
    /// Every node, each after its parent.
    std::vector<int> order;
    std::vector<glm::dmat4> world;
};

/// Walks with a queue, since a chain of nodes can be deeper than the stack.
Hierarchy hierarchy_of(const tinygltf::Model& model) {
    const int count = int(model.nodes.size());
    Hierarchy tree{std::vector<int>(count, no_parent), {}, std::vector<glm::dmat4>(count)};
    for (int node = 0; node < count; node++) {
        for (const int child : model.nodes[node].children) {
            follow(model.nodes, child, join("node ", node), "child node");
            if (tree.parents[child] != no_parent)
                fail("node ", child, " is a child of both node ", tree.parents[child], " and node ", node,
                     ": nodes must form trees, with no cycle and no shared child");
            tree.parents[child] = node;
        }
    }
    for (int node = 0; node < count; node++)
        if (tree.parents[node] == no_parent) tree.order.push_back(node);

    std::vector<bool> reached(count);
    for (size_t next = 0; next < tree.order.size(); next++) {
        const int node = tree.order[next], parent = tree.parents[node];
        reached[node] = true;
        tree.world[node] =
            (parent == no_parent ? glm::dmat4(1) : tree.world[parent]) * local_transform(model.nodes[node]);
        tree.order.insert(tree.order.end(), model.nodes[node].children.begin(), model.nodes[node].children.end());
    }
    for (int node = 0; node < count; node++)
        if (!reached[node]) fail("node ", node, " has no root: its ancestors form a cycle");
    return tree;
}

/// Which nodes the default scene holds. A file with no scenes shows them all.
std::vector<bool> shown_nodes(const tinygltf::Model& model, const Hierarchy& tree) {
    std::vector<bool> shown(model.nodes.size(), model.scenes.empty());
    if (model.scenes.empty()) return shown;

    const int scene = std::max(model.defaultScene, 0);
    for (const int root : follow(model.scenes, scene, "\"scene\"", "scene").nodes) {
        follow(model.nodes, root, join("scene ", scene), "node");
        shown[root] = true;
    }
    for (const int node : tree.order)
        if (tree.parents[node] != no_parent && shown[tree.parents[node]]) shown[node] = true;
    return shown;
}

/// The transforms of a node's EXT_mesh_gpu_instancing copies, or the identity alone.
std::vector<glm::dmat4> copies_of(const tinygltf::Model& model, int node) {
    const auto& extensions = model.nodes[node].extensions;
    const auto extension = extensions.find("EXT_mesh_gpu_instancing");
    if (extension == extensions.end() || !extension->second.Has("attributes")) return {glm::dmat4(1)};
    const tinygltf::Value& attributes = extension->second.Get("attributes");

    std::optional<size_t> count;
    for (const std::string& key : attributes.Keys()) {
        const size_t size =
            follow(model.accessors, attributes.Get(key).GetNumberAsInt(), join("node ", node), "accessor").count;
        if (count && *count != size)
            fail("node ", node, " has instancing attributes of different counts, ", *count, " and ", size);
        count = size;
    }
    constexpr size_t limit = 1 << 24;
    if (count > limit) fail("node ", node, " has ", *count, " GPU instances; the limit is ", limit);

    const auto attribute = [&](const char* key, int type) -> std::optional<Accessor> {
        if (!attributes.Has(key)) return std::nullopt;
        return Accessor(model, attributes.Get(key).GetNumberAsInt(), join(key, " of node ", node), {type});
    };
    const auto translations = attribute("TRANSLATION", TINYGLTF_TYPE_VEC3);
    const auto rotations = attribute("ROTATION", TINYGLTF_TYPE_VEC4);
    const auto scales = attribute("SCALE", TINYGLTF_TYPE_VEC3);

    std::vector<glm::dmat4> copies;
    for (size_t i = 0; i < count.value_or(1); i++)
        copies.push_back(compose(translations ? (*translations)[i] : glm::dvec4(0),
                                 rotations ? (*rotations)[i] : glm::dvec4(0), scales ? (*scales)[i] : glm::dvec4(1)));
    return copies;
}

Lens lens_of(const tinygltf::Camera& camera, uint32_t index) {
    if (camera.type == "orthographic") {
        const tinygltf::OrthographicCamera& box = camera.orthographic;
        if (box.xmag == 0 || box.ymag == 0 || box.zfar <= box.znear)
            fail("camera ", index, " sees nothing: xmag and ymag must not be 0, and zfar must exceed znear");
        return {true, std::abs(box.ymag), std::abs(box.xmag / box.ymag), box.znear, box.zfar};
    }
    // tinygltf gives 0 for a zfar or an aspectRatio that is absent.
    const tinygltf::PerspectiveCamera& view = camera.perspective;
    if (view.yfov <= 0 || view.yfov >= glm::pi<double>())
        fail("camera ", index, " has a yfov of ", view.yfov, "; it must be in radians, between 0 and pi");
    if (view.znear <= 0 || (view.zfar != 0 && view.zfar <= view.znear))
        fail("camera ", index, " has znear ", view.znear, " and zfar ", view.zfar, "; it needs 0 < znear < zfar");
    if (view.aspectRatio < 0) fail("camera ", index, " has a negative aspectRatio");
    return {false, std::tan(view.yfov / 2), view.aspectRatio, view.znear, view.zfar == 0 ? INFINITY : view.zfar};
}

/// The first node that holds the camera places it, and one in the scene comes before any other.
Camera camera_of(const tinygltf::Model& model, const Hierarchy& tree, const std::vector<bool>& shown, uint32_t index) {
    if (model.cameras.empty()) fail("--camera ", index, ": the file has no cameras");
    if (index >= model.cameras.size())
        fail("--camera ", index, " is out of range: the file's cameras are 0 to ", model.cameras.size() - 1);

    std::optional<int> holder;
    for (int node = 0; node < int(model.nodes.size()); node++)
        if (model.nodes[node].camera == int(index) && (!holder || (shown[node] && !shown[*holder]))) holder = node;
    if (!holder) fail("--camera ", index, ": no node holds that camera, so it has no position");

    const glm::dmat4& world = tree.world[*holder];
    check_transform(world, *holder);
    const Camera camera = Camera::looking(world[3], -world[2], world[1], lens_of(model.cameras[index], index));
    if (!fits_floats(camera.axes[0])) fail("node ", *holder, " scales camera ", index, " to nothing");
    return camera;
}

} // namespace

LoadedFile load_gltf(std::string_view bytes, const std::string& directory, std::optional<uint32_t> camera) {
    const tinygltf::Model model = parse_gltf(bytes, directory);
    const Hierarchy tree = hierarchy_of(model);
    const std::vector<bool> shown = shown_nodes(model, tree);

    LoadedFile file;
    std::unordered_map<int, std::vector<uint32_t>> primitives_of_mesh;
    for (int node = 0; node < int(model.nodes.size()); node++) {
        const int mesh = model.nodes[node].mesh;
        if (!shown[node] || mesh < 0) continue;

        const auto [entry, is_new] = primitives_of_mesh.try_emplace(mesh);
        if (is_new) {
            const auto& primitives = follow(model.meshes, mesh, join("node ", node), "mesh").primitives;
            for (size_t i = 0; i < primitives.size(); i++)
                if (const auto added =
                        add_primitive(file.scene, model, primitives[i], join("mesh ", mesh, " primitive ", i)))
                    entry->second.push_back(*added);
        }
        for (const glm::dmat4& copy : copies_of(model, node)) {
            const glm::dmat4 world = tree.world[node] * copy;
            check_transform(world, node);
            for (const uint32_t primitive : entry->second)
                file.scene.instances.push_back({primitive, glm::dmat3(world), world[3], white, uint32_t(node)});
        }
    }
    if (camera) file.camera = camera_of(model, tree, shown, *camera);
    return file;
}
