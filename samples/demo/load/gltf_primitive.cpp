#include "load/gltf_primitive.h"

#include "load/formats.h"
#include "load/gltf_accessor.h"
#include "load/mesh_builder.h"

#include <glm/gtc/type_ptr.hpp>

namespace {

/// Turns `count` elements in a glTF mode into a plain list, calling `emit` with the position of each of its entries.
template <typename Emit>
void unroll(int mode, size_t count, const std::string& name, Emit emit) {
    const auto emit_all = [&](std::initializer_list<size_t> elements) {
        for (const size_t element : elements) emit(element);
    };
    switch (mode) {
    case TINYGLTF_MODE_POINTS:
        for (size_t i = 0; i < count; i++) emit(i);
        break;
    case TINYGLTF_MODE_LINE:
        for (size_t i = 0; i + 1 < count; i += 2) emit_all({i, i + 1});
        break;
    case TINYGLTF_MODE_LINE_LOOP:
    case TINYGLTF_MODE_LINE_STRIP:
        for (size_t i = 0; i + 1 < count; i++) emit_all({i, i + 1});
        if (mode == TINYGLTF_MODE_LINE_LOOP && count > 2) emit_all({count - 1, 0});
        break;
    case TINYGLTF_MODE_TRIANGLES:
        for (size_t i = 0; i + 2 < count; i += 3) emit_all({i, i + 1, i + 2});
        break;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
        for (size_t i = 0; i + 2 < count; i++) emit_all({i, i + 1 + i % 2, i + 2 - i % 2});
        break;
    case TINYGLTF_MODE_TRIANGLE_FAN:
        for (size_t i = 0; i + 2 < count; i++) emit_all({i + 1, i + 2, 0});
        break;
    default: fail(name, " has mode ", mode, "; glTF's modes are 0 to 6");
    }
}

Group group_of(int mode, const tinygltf::Material* material) {
    if (mode == TINYGLTF_MODE_POINTS) return Group::Points;
    if (mode < TINYGLTF_MODE_TRIANGLES) return Group::Lines;
    return material && material->doubleSided ? Group::TwoSided : Group::OneSided;
}

} // namespace

std::optional<uint32_t> add_primitive(Scene& scene, const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                                      const std::string& name) {
    const auto attribute = [&](const char* key, std::initializer_list<int> types) -> std::optional<Accessor> {
        const auto found = primitive.attributes.find(key);
        if (found == primitive.attributes.end()) return std::nullopt;
        return Accessor(model, found->second, join(key, " of ", name), types);
    };
    const auto positions = attribute("POSITION", {TINYGLTF_TYPE_VEC3});
    if (!positions) return std::nullopt; // glTF says to skip it
    const auto colours = attribute("COLOR_0", {TINYGLTF_TYPE_VEC3, TINYGLTF_TYPE_VEC4});
    if (colours && colours->size() < positions->size())
        fail(name, " has ", positions->size(), " positions but ", colours->size(), " colours");

    std::optional<Accessor> indices;
    if (primitive.indices >= 0) {
        indices = Accessor(model, primitive.indices, "indices of " + name, {TINYGLTF_TYPE_SCALAR});
        if (!indices->holds_unsigned_integers()) fail(name, " has indices that are not unsigned integers");
    }

    const auto* material =
        primitive.material < 0 ? nullptr : &follow(model.materials, primitive.material, name, "material");
    glm::dvec3 base_colour(1);
    if (material && material->pbrMetallicRoughness.baseColorFactor.size() >= 3)
        base_colour = glm::make_vec3(material->pbrMetallicRoughness.baseColorFactor.data());
    const auto colour_of = [&](size_t vertex) {
        if (colours) return colour_from_linear(base_colour * glm::dvec3((*colours)[vertex]));
        return base_colour == glm::dvec3(1) ? stand_in_colour(scene.meshes.size()) : colour_from_linear(base_colour);
    };

    MeshBuilder mesh;
    unroll(primitive.mode, indices ? indices->size() : positions->size(), name, [&](size_t element) {
        const size_t vertex = indices ? size_t((*indices)[element].x) : element;
        if (vertex >= positions->size())
            fail(name, ": index ", vertex, " is out of range for its ", positions->size(), " vertices");
        mesh.add(vertex, [&] {
            const glm::dvec3 position((*positions)[vertex]);
            if (!fits_floats(position)) fail(name, ": the position of vertex ", vertex, " is not finite");
            return Vertex{position, colour_of(vertex)};
        });
    });
    return mesh.finish(scene, group_of(primitive.mode, material));
}
