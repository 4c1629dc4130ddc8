// One reader a format, and what they share. The files that a model names are looked for in its directory.
#pragma once

#include "load/load.h"

#include <filesystem>
#include <string_view>

LoadedFile load_gltf(std::string_view bytes, const std::string& directory, std::optional<uint32_t> camera);
Scene load_obj(std::string_view text, const std::filesystem::path& path);

/// Throws the cause, without the file's name.
std::string read_bytes(const std::filesystem::path& path);
/// A file's bytes after any byte order mark. Throws if they are none, UTF-16 or a Git LFS pointer.
std::string_view checked_contents(std::string_view bytes);

inline std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.substr(0, 3) == "\xef\xbb\xbf" ? 3 : 0);
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

/// Whether every component of `vector` stays finite as a float.
inline bool fits_floats(glm::dvec3 vector) { return glm::all(glm::lessThan(glm::abs(vector), glm::dvec3(3.4e38))); }

/// A colour for a surface whose texture or material is not read, so that neighbours can be told apart.
inline Colour stand_in_colour(size_t index) {
    constexpr Colour colours[] = {0xd9c3a0, 0x9db8c9, 0xc98f78, 0xa5bd93, 0xb9a6c4, 0xd6b56a, 0x8fb5ae, 0xbfbfb8};
    return colours[index % std::size(colours)];
}
