#include "window/controls.h"

#include <GLFW/glfw3.h>

#include <algorithm>

Controls::Controls(const Options& options)
    : has_meshlets(options.meshlets), has_lods(options.has_lod()), has_pages(options.stream),
      min_pixels(options.min_pixels), lod_error(options.lod_error), cone_bias(options.cone_bias) {}

void Controls::press(int key) {
    switch (key) {
    case GLFW_KEY_F: frozen = !frozen; break;
    case GLFW_KEY_B: frozen = true; break;
    case GLFW_KEY_1: frustum = !frustum; break;
    case GLFW_KEY_2: size = !size; break;
    case GLFW_KEY_3: cones = !cones || !has_meshlets; break;
    case GLFW_KEY_4: occlusion = (occlusion + 1) % int(std::size(occlusion_names)); break;
    case GLFW_KEY_0: cull_nothing = !cull_nothing; break;
    case GLFW_KEY_MINUS: lod_error = lod_error > least_lod_error ? lod_error / 2 : 0; break;
    case GLFW_KEY_EQUAL: lod_error = has_lods ? std::clamp(lod_error * 2, least_lod_error, most_lod_error) : 0; break;
    case GLFW_KEY_C: colouring = (colouring + 1) % colouring_count(); break;
    case GLFW_KEY_P: pyramid = !pyramid; break;
    case GLFW_KEY_LEFT_BRACKET: pyramid_level = std::max(pyramid_level - 1, 0); break;
    case GLFW_KEY_RIGHT_BRACKET: pyramid_level++; break;
    case GLFW_KEY_ESCAPE: selected.reset(); break;
    }
}

ViewSettings Controls::view_settings() const {
    ViewSettings settings;
    settings.min_pixels = size ? min_pixels : 0;
    settings.lod_error = lod_error;
    settings.cone_bias = cone_bias;
    settings.occlusion = cullis::Occlusion(occlusion);
    using Flags = cullis::CullFlags;
    settings.flags = Flags::Weigh | when(frozen, Flags::Freeze) | when(!frustum, Flags::NoFrustum) |
                     when(!size, Flags::NoExactSize) | when(!cones, Flags::DrawsBackFaces) |
                     when(cull_nothing, Flags::KeepAll);
    return settings;
}
