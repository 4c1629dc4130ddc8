// Reads glTF, GLB and OBJ files.
#pragma once

#include "camera.h"
#include "scene.h"

#include <string>

struct LoadedFile {
    Scene scene;
    /// The camera that was asked for, if any.
    std::optional<Camera> camera;
};

/// The scene has at least one instance, and only finite numbers. Throws a message that names the file and the cause.
LoadedFile load_file(const std::string& path, std::optional<uint32_t> camera);
