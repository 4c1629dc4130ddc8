// MTL through tinyobjloader. The files are opened here, as it splits their names at spaces and directories at colons.
#include "load/obj_materials.h"

#include "load/formats.h"
#include "load/obj_statement.h"
#include "text.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <iostream>
#include <set>

namespace {

/// The files in an mtllib statement. Their names can hold spaces, so only ".mtl" or the statement's end ends one.
std::vector<std::string> files_in(std::string list) {
    for (size_t at; (at = list.find("\\ ")) != list.npos;) list.erase(at, 1);
    std::replace(list.begin(), list.end(), '\\', '/');
    std::replace(list.begin(), list.end(), '\t', ' ');

    std::vector<std::string> files;
    const std::string lower = lower_case(list);
    for (size_t start = 0, end; (start = list.find_first_not_of(' ', start)) != list.npos; start = end + 1) {
        if (list[start] == '"' && (end = list.find('"', start + 1)) != list.npos)
            start++;
        else
            end = std::min(lower.find(".mtl ", start), list.size()) + 4;
        files.push_back(list.substr(start, end - start));
    }
    return files;
}

void read_colours(const std::filesystem::path& path, std::map<std::string, Colour>& colours) {
    const std::string bytes = read_bytes(path);
    std::istringstream text{std::string(checked_contents(bytes))};
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> materials;
    std::string warnings, error;
    tinyobj::LoadMtl(&indices, &materials, &text, &warnings, &error);
    for (const tinyobj::material_t& material : materials) {
        const tinyobj::real_t* rgb = material.diffuse;
        if (!material.name.empty())
            colours.emplace(name_in(material.name), colour_from_linear({rgb[0], rgb[1], rgb[2]}));
    }
}

} // namespace

std::vector<std::optional<Colour>> material_colours(const std::filesystem::path& path,
                                                    const std::vector<std::string>& libraries,
                                                    const std::vector<std::string>& names) {
    const auto warn = [&](const auto&... pieces) {
        std::cerr << printable(join("warning: ", path.string(), ": ", pieces..., "; using stand-in colours")) << '\n';
    };
    std::set<std::string> files;
    std::map<std::string, Colour> known;
    bool all_read = true;
    for (const std::string& library : libraries) {
        for (const std::string& file : files_in(library)) {
            try {
                if (files.insert(file).second) read_colours(path.parent_path() / file, known);
            } catch (const std::runtime_error& error) {
                warn(file, ": ", error.what());
                all_read = false;
            }
        }
    }

    std::vector<std::optional<Colour>> colours;
    for (const std::string& name : names) {
        const auto found = known.find(name);
        colours.push_back(found == known.end() ? std::nullopt : std::optional(found->second));
        if (!colours.back() && all_read && !files.empty()) warn("the material '", name, "' is in no MTL file");
    }
    return colours;
}
