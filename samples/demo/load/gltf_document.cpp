// tinygltf ignores a value of the wrong type, and fails over images that the demo never uses. So the JSON is checked
// and pruned first, and handed over in a fresh GLB container.
#include "load/gltf_document.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>

namespace {

using Json = nlohmann::json;

constexpr uint32_t glb_magic = 0x46546c67, json_chunk = 0x4e4f534a, binary_chunk = 0x004e4942;
constexpr size_t glb_header_size = 12, chunk_header_size = 8;

struct Chunks {
    std::string_view json, binary;
};

uint32_t word_at(std::string_view bytes, size_t offset) {
    uint32_t word = 0;
    if (bytes.size() < offset + sizeof word) fail("the GLB file is truncated inside a header, at byte ", bytes.size());
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

Chunks split(std::string_view bytes) {
    if (bytes.size() < 4 || word_at(bytes, 0) != glb_magic) return {bytes, {}};
    if (const uint32_t version = word_at(bytes, 4); version != 2)
        fail("GLB version ", version, " is not supported, only version 2");
    const size_t length = word_at(bytes, 8);
    if (length > bytes.size()) fail("the GLB file is truncated: it has ", bytes.size(), " of its ", length, " bytes");

    Chunks chunks;
    for (size_t offset = glb_header_size; offset < length;) {
        const size_t size = word_at(bytes, offset);
        const uint32_t type = word_at(bytes, offset + 4);
        if (offset + chunk_header_size + size > length)
            fail("the GLB chunk at byte ", offset, " is truncated: its ", size, " bytes run past the end of the file");
        if (type == json_chunk) chunks.json = bytes.substr(offset + chunk_header_size, size);
        if (type == binary_chunk) chunks.binary = bytes.substr(offset + chunk_header_size, size);
        offset += chunk_header_size + size;
    }
    if (chunks.json.empty()) fail("the GLB file has no JSON chunk");
    return chunks;
}

std::string wrap(const Chunks& chunks) {
    const auto padded = [](std::string_view data) { return (data.size() + 3) / 4 * 4; };
    const size_t length = glb_header_size + chunk_header_size + padded(chunks.json) +
                          (chunks.binary.empty() ? 0 : chunk_header_size + padded(chunks.binary));
    if (length > UINT32_MAX) fail("files of more than 4 GiB are not supported");

    std::string glb;
    const auto add_word = [&](uint32_t word) { glb.append(reinterpret_cast<const char*>(&word), sizeof word); };
    const auto add_chunk = [&](uint32_t type, std::string_view data) {
        add_word(uint32_t(padded(data)));
        add_word(type);
        glb.append(data).append(padded(data) - data.size(), ' ');
    };
    for (const uint32_t word : {glb_magic, 2u, uint32_t(length)}) add_word(word);
    add_chunk(json_chunk, chunks.json);
    if (!chunks.binary.empty()) add_chunk(binary_chunk, chunks.binary);
    return glb;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

bool is_index(const Json& value) { return value.is_number_integer() && value >= 0 && value <= INT32_MAX; }

/// Checks the type of a value that places geometry. In glTF a key has one meaning at every depth, but for the
/// exceptions below.
void check_type(const std::string& key, const Json& value, const std::string& path) {
    const auto require = [&](bool holds, const std::string& expected) {
        if (!holds) fail(path, " is ", value.dump(-1, ' ', true).substr(0, 80), "; it must be ", expected);
    };
    const auto is_list_of = [&](auto test) {
        return value.is_array() && std::all_of(value.begin(), value.end(), test);
    };
    const auto require_numbers = [&](size_t count) {
        require(is_list_of([](const Json& item) { return item.is_number(); }) && value.size() == count,
                join(count, " finite numbers"));
    };
    const bool in_node = path.rfind("nodes[", 0) == 0 && path.find('.') == path.rfind('.');

    if (in_node && (key == "translation" || key == "scale")) require_numbers(3);
    if (in_node && key == "rotation") require_numbers(4);
    if (in_node && key == "matrix") require_numbers(16);
    if (key == "children" || (key == "nodes" && path != "nodes")) require(is_list_of(is_index), "a list of indices");
    if (key == "doubleSided" || key == "normalized") require(value.is_boolean(), "true or false");
    if (key == "zfar" || key == "aspectRatio") require(value.is_number(), "a finite number");
    if (key == "byteOffset" || key == "byteStride") require(value.is_number_integer() && value >= 0, "0 or more");
    if (is_one_of(key, {"scene", "mesh", "camera", "material", "mode", "bufferView", "POSITION", "TRANSLATION",
                        "ROTATION", "SCALE"}) ||
        (key == "indices" && path.rfind("meshes[", 0) == 0))
        require(is_index(value), "a whole number, 0 or more");
    if (key == "primitives")
        require(is_list_of([](const Json& item) { return item.contains("attributes"); }), "a list with attributes");
}

/// Removes what the demo does not read, and checks the rest.
void prune_and_check(Json& value, const std::string& path, int depth) {
    if (depth > 16) fail(path, " is nested more deeply than anything in glTF");
    if (value.is_number_float()) {
        // glTF allows 1.0 for the integer 1.
        const double number = value;
        if (std::abs(number) < 1e15 && number == std::floor(number))
            value = number < 0 ? Json(int64_t(number)) : Json(uint64_t(number));
    } else if (value.is_array()) {
        for (size_t i = 0; i < value.size(); i++)
            prune_and_check(value[i], path + '[' + std::to_string(i) + ']', depth + 1);
    } else if (value.is_object()) {
        for (auto member = value.begin(); member != value.end();) {
            const std::string& key = member.key();
            const bool is_extension = path.size() >= 10 && path.substr(path.size() - 10) == "extensions";
            if (is_extension ? key != "EXT_mesh_gpu_instancing"
                             : is_one_of(key, {"extras", "images", "textures", "samplers", "animations", "skins"})) {
                member = value.erase(member);
                continue;
            }
            const std::string member_path = path.empty() ? key : path + '.' + key;
            prune_and_check(*member, member_path, depth + 1);
            check_type(key, *member, member_path);
            ++member;
        }
    }
}

bool is_supported(const std::string& extension) {
    // These change only the shading.
    for (const char* family : {"KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_"})
        if (extension.rfind(family, 0) == 0) return true;
    return extension == "EXT_mesh_gpu_instancing" || extension == "KHR_mesh_quantization";
}

/// Exporters also write a file's name as it is, so a percent sign that starts no escape stands for itself, and a
/// backslash is Windows' separator.
std::string file_of(const std::string& uri) {
    std::string name;
    for (size_t i = 0; i < uri.size(); i++) {
        const auto is_digit = [&](size_t at) { return std::isxdigit(static_cast<unsigned char>(uri[at])); };
        if (uri[i] == '%' && is_digit(i + 1) && is_digit(i + 2)) {
            name += char(std::stoi(uri.substr(i + 1, 2), nullptr, 16));
            i += 2;
        } else {
            name += uri[i] == '\\' ? '/' : uri[i];
        }
    }
    return name;
}

/// A buffer's URI in a form that tinygltf cannot misread. It takes a plus for a space, and where a file is missing it
/// takes one of that name from the current directory.
std::string checked_uri(const std::string& uri, const std::string& directory) {
    const std::string name = file_of(uri);
    std::error_code ignored;
    if (name.find('\0') != name.npos || !std::filesystem::is_regular_file(directory + '/' + name, ignored))
        fail("the buffer '", name, "' is not a file in ", directory, "; its URI must be a path from there");
    std::string encoded;
    for (const char byte : name) encoded += '%' + hex_digits(byte);
    return encoded;
}

std::string checked_json(std::string_view text, const std::string& directory) try {
    Json root = Json::parse(text);
    if (!root.contains("asset") || !root["asset"].contains("version")) fail("not a glTF file: it has no asset.version");
    prune_and_check(root, "", 0);
    if (const std::string version = root["asset"]["version"]; version.rfind("2.", 0) != 0)
        fail("glTF version ", version, " is not supported, only 2.0");
    for (const Json& extension : root.value("extensionsRequired", Json::array()))
        if (!is_supported(extension.get<std::string>()))
            fail("requires the extension ", extension.get<std::string>(),
                 ", which is not supported; export without it");

    for (Json& buffer : root["buffers"])
        if (const std::string uri = buffer.value("uri", ""); !uri.empty() && uri.rfind("data:", 0) != 0)
            buffer["uri"] = checked_uri(uri, directory);
    return root.dump(-1, ' ', true);
} catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail("not valid glTF JSON: ", message.substr(message.find(']') + 2, 300));
}

} // namespace

tinygltf::Model parse_gltf(std::string_view bytes, const std::string& directory) {
    const Chunks chunks = split(bytes);
    const std::string glb = wrap({checked_json(chunks.json, directory), chunks.binary});

    tinygltf::Model model;
    std::string error, warnings;
    bool loaded = false;
    try {
        loaded = tinygltf::TinyGLTF().LoadBinaryFromMemory(&model, &error, &warnings,
                                                           reinterpret_cast<const unsigned char*>(glb.data()),
                                                           unsigned(glb.size()), directory);
    } catch (const std::out_of_range&) {
        error = "a buffer has a byteLength of 0";
    }
    if (!loaded) {
        std::replace(error.begin(), error.end(), '\n', ' ');
        // The message can quote a whole data URI.
        fail("not a valid glTF file: ", error.substr(0, std::min<size_t>(error.find_last_not_of(' ') + 1, 300)));
    }
    return model;
}
