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

/// `node[key]`, a vector or a matrix, or `value` if it is absent.
template <typename Value>
Value numbers_at(const Json& node, const char* key, Value value) {
    if (!node.contains(key)) return value;
    const auto numbers = node[key].get<std::vector<double>>();
    constexpr size_t count = sizeof value / sizeof(double);
    if (numbers.size() != count) refuse(node[key], "must be ", count, " finite numbers, not ", numbers.size());
    std::copy(numbers.begin(), numbers.end(), glm::value_ptr(value));
    return value;
}

glm::dmat4 local_transform(const Json& node) {
    if (!node.is_object()) refuse(node, "must be an object");
    return numbers_at(node, "matrix",
                      compose(numbers_at(node, "translation", glm::dvec3(0)),
                              numbers_at(node, "rotation", glm::dvec4(0)), numbers_at(node, "scale", glm::dvec3(1))));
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
Hierarchy hierarchy_of(const Gltf& gltf) {
    const Json& nodes = gltf["nodes"];
    const int count = int(nodes.size());
    Hierarchy tree{std::vector<int>(count, no_parent), {}, std::vector<glm::dmat4>(count)};
    for (int node = 0; node < count; node++) {
        for (const Json& reference : member(nodes.at(node), "children")) {
            const size_t child = gltf.index("nodes", reference);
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
        tree.world[node] = (parent == no_parent ? glm::dmat4(1) : tree.world[parent]) * local_transform(nodes[node]);
        for (const int child : member(nodes[node], "children")) tree.order.push_back(child);
    }
    for (int node = 0; node < count; node++)
        if (!reached[node]) fail("node ", node, " has no root: its ancestors form a cycle");
    return tree;
}

/// Which nodes the default scene holds. A file with no scenes shows them all.
std::vector<bool> shown_nodes(const Gltf& gltf, const Hierarchy& tree) {
    const Json& scenes = gltf["scenes"];
    if (!scenes.is_array() || scenes.empty()) return std::vector<bool>(tree.order.size(), true);

    std::vector<bool> shown(tree.order.size());
    const Json& scene = gltf["scene"].is_null() ? scenes.at(0) : gltf.item("scenes", gltf["scene"]);
    for (const Json& root : member(scene, "nodes")) shown[gltf.index("nodes", root)] = true;
    for (const int node : tree.order)
        if (tree.parents[node] != no_parent && shown[tree.parents[node]]) shown[node] = true;
    return shown;
}

/// The transforms of a node's EXT_mesh_gpu_instancing copies, or the identity alone.
std::vector<glm::dmat4> copies_of(const Gltf& gltf, const Json& node) {
    const Json& attributes = member(member(member(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
    if (!attributes.is_object()) return {glm::dmat4(1)};

    std::optional<size_t> count;
    for (const Json& reference : attributes) {
        const size_t size = whole(gltf.item("accessors", reference).at("count"));
        if (count && *count != size) refuse(attributes, "have different counts, ", *count, " and ", size);
        count = size;
    }
    constexpr size_t limit = 1 << 24;
    if (count > limit) refuse(node, "has ", *count, " GPU instances; the limit is ", limit);
    const auto translations = accessor_at(gltf, attributes, "TRANSLATION", {"VEC3"});
    const auto rotations = accessor_at(gltf, attributes, "ROTATION", {"VEC4"});
    const auto scales = accessor_at(gltf, attributes, "SCALE", {"VEC3"});

    std::vector<glm::dmat4> copies;
    for (size_t i = 0; i < count.value_or(1); i++)
        copies.push_back(compose(translations ? (*translations)[i] : glm::dvec4(0),
                                 rotations ? (*rotations)[i] : glm::dvec4(0), scales ? (*scales)[i] : glm::dvec4(1)));
    return copies;
}

Lens lens_of(const Json& camera) {
    if (camera.at("type") == "orthographic") {
        const Json& box = camera.at("orthographic");
        const double xmag = box.at("xmag"), ymag = box.at("ymag"), znear = box.at("znear"), zfar = box.at("zfar");
        if (xmag == 0 || ymag == 0 || zfar <= znear)
            refuse(box, "sees nothing: xmag and ymag must not be 0, and zfar must exceed znear");
        return {true, std::abs(ymag), std::abs(xmag / ymag), znear, zfar};
    }
    const Json& view = camera.at("perspective");
    const double yfov = view.at("yfov"), aspect = view.value("aspectRatio", 0.0);
    const double znear = view.at("znear"), zfar = view.value("zfar", 0.0);
    if (yfov <= 0 || yfov >= glm::pi<double>())
        refuse(view, "has a yfov of ", yfov, "; it must be in radians, between 0 and pi");
    if (znear <= 0 || (zfar != 0 && zfar <= znear))
        refuse(view, "has znear ", znear, " and zfar ", zfar, "; it needs 0 < znear < zfar");
    if (aspect < 0) refuse(view, "has a negative aspectRatio");
    return {false, std::tan(yfov / 2), aspect, znear, zfar == 0 ? INFINITY : zfar};
}

/// The first node that holds the camera places it, and one in the scene comes before any other.
Camera camera_of(const Gltf& gltf, const Hierarchy& tree, const std::vector<bool>& shown, uint32_t index) {
    const Json& cameras = gltf["cameras"];
    if (cameras.empty()) fail("--camera ", index, ": the file has no cameras");
    if (index >= cameras.size())
        fail("--camera ", index, " is out of range: the file's cameras are 0 to ", cameras.size() - 1);

    std::optional<int> holder;
    for (int node = 0; node < int(shown.size()); node++)
        if (member(gltf["nodes"][node], "camera") == index && (!holder || (shown[node] && !shown[*holder])))
            holder = node;
    if (!holder) fail("--camera ", index, ": no node holds that camera, so it has no position");

    const glm::dmat4& world = tree.world[*holder];
    check_transform(world, *holder);
    const Camera camera = Camera::looking(world[3], -world[2], world[1], lens_of(cameras.at(index)));
    if (!fits_floats(camera.axes[0])) fail("node ", *holder, " scales camera ", index, " to nothing");
    return camera;
}

} // namespace

LoadedFile load_gltf(std::string_view bytes, const std::string& directory, std::optional<uint32_t> camera) try {
    const Gltf gltf(bytes, directory);
    const Hierarchy tree = hierarchy_of(gltf);
    const std::vector<bool> shown = shown_nodes(gltf, tree);

    LoadedFile file;
    std::unordered_map<const Json*, std::vector<uint32_t>> primitives_of_mesh;
    for (int node = 0; node < int(shown.size()); node++) {
        const Json& holder = gltf["nodes"][node];
        if (!shown[node] || !holder.contains("mesh")) continue;

        const Json& mesh = gltf.item("meshes", holder["mesh"]);
        const auto [entry, is_new] = primitives_of_mesh.try_emplace(&mesh);
        if (is_new) {
            for (const Json& primitive : member(mesh, "primitives"))
                if (const auto added = add_primitive(file.scene, gltf, primitive)) entry->second.push_back(*added);
        }
        for (const glm::dmat4& copy : copies_of(gltf, holder)) {
            const glm::dmat4 world = tree.world[node] * copy;
            check_transform(world, node);
            for (const uint32_t primitive : entry->second)
                file.scene.instances.push_back({primitive, glm::dmat3(world), world[3], white, uint32_t(node)});
        }
    }
    if (camera) file.camera = camera_of(gltf, tree, shown, *camera);
    return file;
} catch (const Json::exception& error) {
    // The message starts with an id in brackets, and can quote a whole data URI.
    const std::string_view message = error.what();
    fail("not valid glTF: ", message.substr(message.find(']') + 2, 300));
}
