#pragma once

#include "cull/meshlets.h"
#include "options.h"

/// Shows the scene in a window until that is closed. The camera starts at the end of `path`.
void run_window(const Options& options, Scene& scene, const CameraPath& path, BuiltMeshlets meshlets);
