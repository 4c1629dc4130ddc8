#pragma once

#include "scene.h"

#include <filesystem>
#include <string>

/// The colour of each of `names` in the MTL files of the OBJ file at `path`, whose mtllib statements are `libraries`.
/// What cannot be found gets no colour, and a warning.
std::vector<std::optional<Colour>> material_colours(const std::filesystem::path& path,
                                                    const std::vector<std::string>& libraries,
                                                    const std::vector<std::string>& names);
