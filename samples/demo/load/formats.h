// One reader a format. `directory` is where the files that `bytes` names are looked for.
#pragma once

#include "load/load.h"

#include <string_view>

LoadedFile load_gltf(std::string_view bytes, const std::string& directory, std::optional<uint32_t> camera);
Scene load_obj(std::string_view text, const std::string& directory);

/// Whether every component of `vector` stays finite as a float.
inline bool fits_floats(glm::dvec3 vector) { return glm::all(glm::lessThan(glm::abs(vector), glm::dvec3(3.4e38))); }

/// A colour for a surface whose texture or material is not read, so that neighbours can be told apart.
inline Colour stand_in_colour(size_t index) {
    constexpr Colour colours[] = {0xd9c3a0, 0x9db8c9, 0xc98f78, 0xa5bd93, 0xb9a6c4, 0xd6b56a, 0x8fb5ae, 0xbfbfb8};
    return colours[index % std::size(colours)];
}
