#include "load/gltf_document.h"

#include "load/formats.h"

#include <tiny_gltf.h>

#include <cstring>

namespace {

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

std::string read_uri(const Json& uri, const std::string& directory) {
    const auto& text = uri.get_ref<const std::string&>();
    if (text.rfind("data:", 0) == 0) {
        std::vector<unsigned char> bytes;
        std::string media_type;
        if (!tinygltf::DecodeDataURI(&bytes, media_type, text, 0, false)) refuse(uri, "is not binary data in base64");
        return {bytes.begin(), bytes.end()};
    }
    const std::string name = file_of(text), path = directory + '/' + name;
    std::error_code ignored;
    if (name.find('\0') != name.npos || !std::filesystem::is_regular_file(path, ignored))
        fail("the buffer '", name, "' is not a file in ", directory, "; its URI must be a path from there");
    try {
        return read_bytes(path);
    } catch (const std::runtime_error& error) {
        fail("the buffer '", name, "' ", error.what());
    }
}

} // namespace

const Json& member(const Json& object, const char* key) {
    static const Json null;
    const auto found = object.find(key);
    return found == object.end() ? null : *found;
}

size_t whole(const Json& number) {
    const double value = number; // glTF allows 1.0 for the integer 1
    if (value < 0 || value >= 0x1p53 || value != std::floor(value))
        refuse(number, "is ", number, "; it must be a whole number, 0 or more and under 2^53");
    return size_t(value);
}

size_t whole_or_zero(const Json& object, const char* key) { return object.contains(key) ? whole(object[key]) : 0; }

Gltf::Gltf(std::string_view bytes, const std::string& directory) {
    const Chunks chunks = split(bytes);
    root_ = Json::parse(chunks.json);
    if (!member(root_, "asset").contains("version")) fail("not a glTF file: it has no asset.version");
    if (const std::string version = root_["asset"]["version"]; version.rfind("2.", 0) != 0)
        fail("glTF version ", version, " is not supported, only 2.0");
    for (const std::string extension : member(root_, "extensionsRequired"))
        if (!is_supported(extension))
            fail("requires the extension ", extension, ", which is not supported; export without it");

    for (const Json& buffer : member(root_, "buffers")) {
        const Json& uri = member(buffer, "uri");
        const bool in_glb = uri.is_null() || uri == "";
        const std::string_view data = in_glb ? chunks.binary : storage_.emplace_back(read_uri(uri, directory));
        const size_t length = whole(buffer.at("byteLength"));
        if (in_glb && data.empty()) refuse(buffer, "has no uri, and the file has no binary chunk");
        if (data.size() < length) refuse(buffer, "is truncated: it has ", data.size(), " of its ", length, " bytes");
        buffers_.push_back(data.substr(0, length));
    }
}

size_t Gltf::index(const char* list, const Json& reference) const {
    const Json& items = member(root_, list);
    const size_t index = whole(reference);
    if (index >= items.size())
        refuse(reference, "refers to ", list, "[", index, "], which is out of range: the file has ", items.size());
    if (!items.at(index).is_object()) refuse(items[index], "must be an object");
    return index;
}

std::string_view Gltf::bytes_of(const Json& view) const {
    const std::string_view buffer = buffers_[index("buffers", view.at("buffer"))];
    const size_t offset = whole_or_zero(view, "byteOffset"), length = whole(view.at("byteLength"));
    if (offset + length > buffer.size())
        refuse(view, "is out of range: it needs ", length, " bytes at offset ", offset, " of a buffer of ",
               buffer.size());
    return buffer.substr(offset, length);
}
