// Takes the place of the rest of this folder in the executable that needs neither GLFW nor Dear ImGui.
#include "window/window.h"

void run_window(const Options&, Scene&, const CameraPath&, BuiltMeshlets) {
    fail("this executable has no window; run scripts/demo --window, which builds cullis-viewer");
}
