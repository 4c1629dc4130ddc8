#include "load/formats.h"
#include "text.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

std::string read_bytes(const std::filesystem::path& path) {
    std::error_code ignored; // opening the file reports it
    if (std::filesystem::is_directory(path, ignored)) fail("is a directory, not a file");
    std::ifstream file(path, std::ios::binary);
    if (!file) fail("cannot be opened: ", std::strerror(errno));
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string_view checked_contents(std::string_view bytes) {
    bytes = without_byte_order_mark(bytes);
    const auto starts_with = [&](std::string_view prefix) { return bytes.substr(0, prefix.size()) == prefix; };
    if (bytes.empty()) fail("the file is empty");
    if (starts_with("\xff\xfe") || starts_with("\xfe\xff")) fail("the text is UTF-16; save it as UTF-8");
    if (starts_with("version https://git-lfs")) fail("is a Git LFS pointer, not the model; run git lfs pull");
    return bytes;
}

namespace {

LoadedFile load(const std::filesystem::path& path, std::optional<uint32_t> camera) {
    const std::string contents = read_bytes(path);
    const std::string extension = lower_case(path.extension().string());
    if (extension != ".gltf" && extension != ".glb" && extension != ".obj")
        fail("unsupported format: the name must end in .gltf, .glb or .obj");

    const std::string_view bytes = checked_contents(contents);
    if (extension != ".obj") return load_gltf(bytes, std::filesystem::absolute(path).parent_path(), camera);
    if (camera) fail("--camera ", *camera, ": an OBJ file has no cameras");
    return {load_obj(bytes, path), std::nullopt};
}

} // namespace

LoadedFile load_file(const std::string& path, std::optional<uint32_t> camera) try {
    LoadedFile file = load(path, camera);
    if (file.scene.instances.empty()) fail("the scene is empty: it has no triangles, lines or points to draw");
    const Box bounds = file.scene.bounds();
    // The camera backs off to a few times the scene's size, and shaders square such distances.
    constexpr double limit = 1e17;
    if (!Box{glm::dvec3(-limit), glm::dvec3(limit)}.contains(glm::max(-bounds.min, bounds.max)))
        fail("the scene reaches further than ", limit, " from the origin, too far to draw with 32-bit floats");
    return file;
} catch (const std::runtime_error& error) {
    fail(path, ": ", error.what());
}
