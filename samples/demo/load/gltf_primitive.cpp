#include "load/gltf_primitive.h"

#include "load/formats.h"
#include "load/gltf_accessor.h"
#include "load/mesh_builder.h"

#include <tiny_gltf.h>

namespace {

/// Turns `count` elements in a glTF mode into a plain list, calling `emit` with the position of each of its entries.
template <typename Emit>
void unroll(size_t mode, size_t count, Emit emit) {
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
    }
}

Group group_of(size_t mode, const Json& material) {
    if (mode == TINYGLTF_MODE_POINTS) return Group::Points;
    if (mode < TINYGLTF_MODE_TRIANGLES) return Group::Lines;
    return material.value("doubleSided", false) ? Group::TwoSided : Group::OneSided;
}

/// A damaged colour is white, as it places no geometry.
glm::dvec3 base_colour_of(const Json& material) {
    const Json& rgba = member(member(material, "pbrMetallicRoughness"), "baseColorFactor");
    const auto is_number = [](const Json& value) { return value.is_number(); };
    if (!rgba.is_array() || rgba.size() != 4 || !std::all_of(rgba.begin(), rgba.end(), is_number)) return glm::dvec3(1);
    return {rgba[0], rgba[1], rgba[2]};
}

} // namespace

std::optional<uint32_t> add_primitive(Scene& scene, const Gltf& gltf, const Json& primitive) {
    const Json& attributes = primitive.at("attributes");
    const auto positions = accessor_at(gltf, attributes, "POSITION", {"VEC3"});
    if (!positions) return std::nullopt; // glTF says to skip it
    const auto colours = accessor_at(gltf, attributes, "COLOR_0", {"VEC3", "VEC4"});
    if (colours && colours->size() < positions->size())
        refuse(primitive, "has ", positions->size(), " positions but ", colours->size(), " colours");
    const auto indices = accessor_at(gltf, primitive, "indices", {"SCALAR"});
    if (indices && !indices->holds_unsigned_integers()) refuse(primitive, "has indices that are not unsigned integers");
    const size_t mode = primitive.contains("mode") ? whole(primitive["mode"]) : TINYGLTF_MODE_TRIANGLES;
    if (mode > TINYGLTF_MODE_TRIANGLE_FAN) refuse(primitive, "has mode ", mode, "; glTF's modes are 0 to 6");

    const Json plain = Json::object();
    const Json& material = primitive.contains("material") ? gltf.item("materials", primitive["material"]) : plain;
    const glm::dvec3 base_colour = base_colour_of(material);
    const auto colour_of = [&](size_t vertex) {
        if (colours) return colour_from_linear(base_colour * glm::dvec3((*colours)[vertex]));
        return base_colour == glm::dvec3(1) ? stand_in_colour(scene.meshes.size()) : colour_from_linear(base_colour);
    };

    MeshBuilder mesh;
    unroll(mode, indices ? indices->size() : positions->size(), [&](size_t element) {
        const size_t vertex = indices ? size_t((*indices)[element].x) : element;
        if (vertex >= positions->size())
            refuse(primitive, "index ", vertex, " is out of range for its ", positions->size(), " vertices");
        mesh.add(vertex, [&] {
            const glm::dvec3 position((*positions)[vertex]);
            if (!fits_floats(position)) refuse(primitive, "the position of vertex ", vertex, " is not finite");
            return Vertex{position, colour_of(vertex)};
        });
    });
    return mesh.finish(scene, group_of(mode, material));
}
