// Each object or group of an OBJ file is an instance, and faces are one-sided. The geometry is read here, because
// tinyobjloader reads a bad number as 0 and drops a bad face.
#include "load/formats.h"
#include "load/mesh_builder.h"
#include "load/obj_materials.h"
#include "load/obj_statement.h"
#include "load/polygon.h"
#include "text.h"

#include <algorithm>

namespace {

constexpr uint32_t no_material = UINT32_MAX;

struct Corner {
    uint32_t position, material;
};

struct Object {
    std::vector<Corner> triangles, lines, points;
};

struct Contents {
    std::vector<glm::vec3> positions;
    std::vector<Object> objects{1};
    std::vector<std::string> libraries, materials;
};

glm::vec3 position_in(const Statement& vertex) {
    if (vertex.words.size() < 3)
        fail("line ", vertex.line, ": a vertex needs 3 coordinates, and this has ", vertex.words.size());
    glm::vec3 position;
    for (int i = 0; i < 3; i++) {
        char* end = nullptr;
        position[i] = std::strtof(vertex.words[i].c_str(), &end);
        if (!std::isfinite(position[i]) || *end)
            fail("line ", vertex.line, ": the coordinate '", vertex.words[i], "' is not a finite number, such as -1.5");
    }
    return position;
}

/// Counted from 0. Texture coordinates and normals are not used.
std::vector<uint32_t> indices_in(const Statement& element, size_t least, long long vertex_count) {
    if (element.words.size() < least)
        fail("line ", element.line, ": '", element.keyword, "' needs ", least, " or more vertices, and this has ",
             element.words.size());
    std::vector<uint32_t> indices;
    for (const std::string& word : element.words) {
        char* end = nullptr;
        const long long index = std::strtoll(word.c_str(), &end, 10);
        if (end == word.c_str() || (*end && *end != '/') || word.find_first_not_of("0123456789+-/") != word.npos)
            fail("line ", element.line, ": '", word, "' is not a vertex index");
        if (index == 0 || index > vertex_count || index < -vertex_count)
            fail("line ", element.line, ": vertex index ", index, " is out of range: indices start at 1, and ",
                 vertex_count, " vertices come before this line");
        indices.push_back(uint32_t(index < 0 ? vertex_count + index : index - 1));
    }
    return indices;
}

/// Unknown statements are skipped. But one such as "v" joined to a no-break space would lose geometry unnoticed.
void check_skippable(const Statement& statement) {
    const std::string& word = statement.keyword;
    if (word == "surf" || word == "curv")
        fail("line ", statement.line, ": free-form curves and surfaces are not supported; export polygons");
    constexpr const char* letters = "abcdefghijklmnopqrstuvwxyz_";
    const size_t start = std::min(word.find_first_of(letters), word.size());
    const std::string stem = word.substr(start, word.find_first_not_of(letters, start) - start);
    if (stem.size() == 1 && std::string_view("vflpog").find(stem) != stem.npos)
        fail("line ", statement.line, ": '", word, "' is not an OBJ statement; only spaces and tabs separate words");
}

Contents parse(std::string_view text) {
    if (text.find('\0') != text.npos) fail("is not UTF-8 text, as an OBJ file must be");
    Contents file;
    std::unordered_map<std::string, uint32_t> material_of_name;
    uint32_t material = no_material;
    for (size_t line = 1; !text.empty();) {
        const Statement statement = take_statement(text, line);
        const std::string& keyword = statement.keyword;
        const auto indices = [&](size_t least) { return indices_in(statement, least, file.positions.size()); };
        Object& object = file.objects.back();

        if (keyword == "v") {
            file.positions.push_back(position_in(statement));
        } else if (keyword == "f") {
            for (const uint32_t index : triangulate(file.positions, indices(3)))
                object.triangles.push_back({index, material});
        } else if (keyword == "l") {
            const std::vector<uint32_t> strip = indices(2);
            for (size_t i = 1; i < strip.size(); i++)
                object.lines.insert(object.lines.end(), {{strip[i - 1], no_material}, {strip[i], no_material}});
        } else if (keyword == "p") {
            for (const uint32_t index : indices(1)) object.points.push_back({index, no_material});
        } else if (keyword == "o" || keyword == "g") {
            file.objects.emplace_back();
        } else if (keyword == "usemtl" && !statement.words.empty()) {
            const auto [entry, is_new] = material_of_name.try_emplace(statement.words[0], file.materials.size());
            if (is_new) file.materials.push_back(entry->first);
            material = entry->second;
        } else if (keyword == "mtllib" && !statement.words.empty()) {
            file.libraries.push_back(statement.words[0]);
        } else {
            check_skippable(statement);
        }
    }
    return file;
}

} // namespace

Scene load_obj(std::string_view text, const std::filesystem::path& path) {
    const Contents file = parse(text);
    const std::vector<std::optional<Colour>> colours = material_colours(path, file.libraries, file.materials);

    Scene scene;
    for (const Object& object : file.objects) {
        const Colour stand_in = stand_in_colour(scene.meshes.size());
        const auto add = [&](const std::vector<Corner>& corners, Group group) {
            MeshBuilder mesh;
            for (const Corner corner : corners) {
                const bool has_colour = corner.material != no_material && colours[corner.material];
                const Colour colour = has_colour ? *colours[corner.material] : stand_in;
                const auto make_vertex = [&] { return Vertex{file.positions[corner.position], colour}; };
                mesh.add(uint64_t(colour) << 32 | corner.position, make_vertex);
            }
            if (const auto added = mesh.finish(scene, group))
                scene.instances.push_back({*added, glm::mat3(1), glm::dvec3(0)});
        };
        add(object.triangles, Group::OneSided);
        add(object.lines, Group::Lines);
        add(object.points, Group::Points);
    }
    return scene;
}
