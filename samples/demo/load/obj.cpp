// OBJ through tinyobjloader. Each object or group is an instance, and faces are one-sided.
#include "load/formats.h"
#include "load/mesh_builder.h"
#include "text.h"

#include <tiny_obj_loader.h>

#include <algorithm>

namespace {

/// The words of the statement that `text` starts with, which is then removed. A backslash continues a line.
std::vector<std::string> take_statement(std::string_view& text, size_t& line_number) {
    std::vector<std::string> words;
    for (bool continued = true; continued && !text.empty(); line_number++) {
        const size_t end = std::min(text.find_first_of("\r\n"), text.size());
        std::string_view line = text.substr(0, end);
        text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));

        line = line.substr(0, line.find('#'));
        line = line.substr(0, line.find_last_not_of(" \t") + 1);
        continued = !line.empty() && line.back() == '\\';
        line.remove_suffix(continued);
        for (size_t start = 0; (start = line.find_first_not_of(" \t", start)) != line.npos;
             start += words.back().size())
            words.emplace_back(line.substr(start, line.find_first_of(" \t", start) - start));
    }
    return words;
}

void check_vertex(const std::vector<std::string>& words, size_t line) {
    if (words.size() < 4) fail("line ", line, ": a vertex needs 3 coordinates, and this has ", words.size() - 1);
    for (size_t i = 1; i < 4; i++) {
        char* end = nullptr;
        if (!std::isfinite(std::strtof(words[i].c_str(), &end)) || *end)
            fail("line ", line, ": the coordinate '", words[i], "' is not a finite number, such as -1.5");
    }
}

void check_element(const std::vector<std::string>& words, size_t line, long long vertex_count) {
    const size_t least = words[0] == "f" ? 3 : words[0] == "l" ? 2 : 1;
    if (words.size() <= least)
        fail("line ", line, ": '", words[0], "' needs ", least, " or more vertices, and this has ", words.size() - 1);
    for (size_t i = 1; i < words.size(); i++) {
        char* end = nullptr;
        const long long index = std::strtoll(words[i].c_str(), &end, 10);
        if (end == words[i].c_str() || (*end && *end != '/'))
            fail("line ", line, ": '", words[i], "' is not a vertex index");
        if (index == 0 || index > vertex_count || index < -vertex_count)
            fail("line ", line, ": vertex index ", index, " is out of range: indices start at 1, and ", vertex_count,
                 " vertices come before this line");
    }
}

/// The statements that the demo uses, one a line. tinyobjloader reads a bad number as 0 and drops a bad face, so
/// they are checked here, where the line is known.
std::string checked_statements(std::string_view text) {
    if (text.find('\0') != text.npos) fail("is not UTF-8 text, as an OBJ file must be");
    std::string checked;
    long long vertex_count = 0;
    for (size_t next_line = 1; !text.empty();) {
        const size_t line = next_line;
        std::vector<std::string> words = take_statement(text, next_line);
        if (words.empty()) continue;

        const std::string keyword = words[0];
        if (keyword == "v") {
            check_vertex(words, line);
            vertex_count++;
        } else if (keyword == "f" || keyword == "l" || keyword == "p") {
            check_element(words, line, vertex_count);
            for (std::string& word : words) word = word.substr(0, word.find('/')); // only positions are used
        } else if (keyword == "g" || keyword == "o") {
            words = {"o", "unnamed"}; // at a "g", tinyobjloader drops a group that has only lines or points
        } else if (keyword == "surf" || keyword == "curv") {
            fail("line ", line, ": free-form curves and surfaces are not supported; export polygons");
        } else if (keyword != "mtllib" && keyword != "usemtl") {
            continue;
        }
        for (const std::string& word : words) checked.append(word).push_back(' ');
        checked.back() = '\n';
    }
    return checked;
}

} // namespace

Scene load_obj(std::string_view text, const std::string& directory) {
    std::istringstream statements(checked_statements(text));
    tinyobj::MaterialFileReader material_reader(directory);
    tinyobj::attrib_t pool;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::string warnings, error; // after the checks above, a warning can only be about materials
    if (!tinyobj::LoadObj(&pool, &shapes, &materials, &warnings, &error, &statements, &material_reader))
        fail("not a valid OBJ file: ", error);

    Scene scene;
    for (const tinyobj::shape_t& shape : shapes) {
        const auto add = [&](MeshBuilder& mesh, tinyobj::index_t index, int material) {
            mesh.add(uint64_t(material + 1) << 32 | uint32_t(index.vertex_index), [&] {
                const tinyobj::real_t* xyz = &pool.vertices[size_t(index.vertex_index) * 3];
                const tinyobj::real_t* rgb = material < 0 ? nullptr : materials[material].diffuse;
                return Vertex{{xyz[0], xyz[1], xyz[2]},
                              rgb ? colour_from_linear({rgb[0], rgb[1], rgb[2]})
                                  : stand_in_colour(scene.meshes.size())};
            });
        };
        MeshBuilder faces, lines, points;
        for (size_t i = 0; i < shape.mesh.indices.size(); i++)
            add(faces, shape.mesh.indices[i], shape.mesh.material_ids[i / 3]);
        size_t first = 0;
        for (const size_t length : shape.lines.num_line_vertices) {
            for (size_t i = 1; i < length; i++) {
                add(lines, shape.lines.indices[first + i - 1], -1);
                add(lines, shape.lines.indices[first + i], -1);
            }
            first += length;
        }
        for (const tinyobj::index_t index : shape.points.indices) add(points, index, -1);

        for (const auto mesh : {faces.finish(scene, Group::OneSided), lines.finish(scene, Group::Lines),
                                points.finish(scene, Group::Points)})
            if (mesh) scene.instances.push_back({*mesh, glm::mat3(1), glm::dvec3(0)});
    }
    return scene;
}
