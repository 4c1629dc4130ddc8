#pragma once

#include "camera.h"

#include <optional>
#include <string>

struct Options {
    std::optional<std::string> file;
    Size size{1280, 720};
    uint32_t frames = 16;
    std::optional<uint32_t> camera;
    std::string out = DEMO_DEFAULT_OUT;
    bool json = false;
    float min_pixels = 0;
    bool meshlets = false;
    /// In pixels. 0 is full detail.
    float lod_error = 0;
    float cone_bias = 0;
    /// The share of the pages that may be resident.
    std::optional<float> stream;
    bool shadows = false;
    bool traffic = false;
    uint32_t samples = 1;
    bool window = false;

    bool has_lod() const { return lod_error > 0 || stream; }
};

/// The options, or nothing if help was asked for and printed. Throws on a bad option.
std::optional<Options> parse_options(int argc, char** argv);
