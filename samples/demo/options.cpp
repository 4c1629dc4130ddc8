#include "options.h"

#include "text.h"

#include <CLI/CLI.hpp>

#include <charconv>
#include <iostream>

namespace {

/// Stricter than CLI11, which reads "010" as octal and wraps "-1".
std::optional<uint32_t> whole_number(std::string_view text) {
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

uint32_t parse_count(const char* option, const std::string& text, uint32_t least) {
    const auto number = whole_number(text);
    if (!number || *number < least) fail(option, " is '", text, "'; it takes a whole number, ", least, " or more");
    return *number;
}

Size parse_size(const std::string& text) {
    const size_t cross = text.find_first_of("xX");
    const uint32_t width = whole_number(text.substr(0, cross)).value_or(0);
    const uint32_t height = cross == text.npos ? 0 : whole_number(text.substr(cross + 1)).value_or(0);
    if (width == 0 || height == 0) fail("--size is '", text, "'; it takes a width and a height, such as 1280x720");
    return {width, height};
}

uint32_t parse_samples(const std::string& text) {
    if (text != "1" && text != "4") fail("--msaa is '", text, "'; it takes 1 or 4 samples a pixel");
    return *whole_number(text);
}

float parse_number(const char* option, const std::string& text, float most = INFINITY) {
    char* end = nullptr;
    const float number = std::strtof(text.c_str(), &end);
    if (text.empty() || *end || !std::isfinite(number) || number < 0 || number > most)
        fail(option, " is '", text, "'; it takes a number, 0 ", std::isfinite(most) ? join("to ", most) : "or more");
    return number;
}

} // namespace

std::optional<Options> parse_options(int argc, char** argv) {
    Options options;
    CLI::App app("Draws a scene through Cullis, draws it again unculled, and compares the depth of every frame.",
                 "scripts/demo");
    app.footer("Exit status: 0 if no pixel differs, 1 if one does or LOD leaves a hole, 2 on an error.");
    const auto add = [&](const char* name, const char* value, const std::string& help,
                         std::function<void(const std::string&)> set) {
        app.add_option_function<std::string>(name, std::move(set), help)
            ->type_name(value)
            ->multi_option_policy(name[0] == '-' ? CLI::MultiOptionPolicy::TakeLast : CLI::MultiOptionPolicy::Throw);
    };
    add("FILE", "", "A glTF, GLB or OBJ file (default: a generated city)", [&](auto& text) { options.file = text; });
    add("--size", "WxH", join("The image's size (default: ", options.size.width, "x", options.size.height, ")"),
        [&](auto& text) { options.size = parse_size(text); });
    add("--frames", "N", join("The frames that the camera's path spans (default: ", options.frames, ")"),
        [&](auto& text) { options.frames = parse_count("--frames", text, 1); });
    add("--camera", "N", "Hold the file's camera N still; the first is 0",
        [&](auto& text) { options.camera = parse_count("--camera", text, 0); });
    add("--out", "DIR", "Where the pictures go (default: target/demo-out)", [&](auto& text) { options.out = text; });
    add("--min-pixels", "PIXELS", "Lossy: also cull instances smaller than this on screen",
        [&](auto& text) { options.min_pixels = parse_number("--min-pixels", text); });
    app.add_flag("--meshlets", options.meshlets, "Split every mesh into meshlets, and cull those too");
    add("--lod-error", "PIXELS", "Lossy: draw meshlets at the least detail that errs by no more than this",
        [&](auto& text) { options.lod_error = parse_number("--lod-error", text); });
    add("--cone-bias", "B", "0 to 1: forgive this share of the LOD error along the line of sight",
        [&](auto& text) { options.cone_bias = parse_number("--cone-bias", text, 1); });
    add("--stream", "FRACTION", "0 to 1: stream the LODs, and keep at most this share of their pages",
        [&](auto& text) { options.stream = parse_number("--stream", text, 1); });
    app.add_flag("--shadows", options.shadows, "Add a sun with four shadow cascades, and compare the shadows too");
    app.add_flag("--traffic", options.traffic, "Drive cars through the city with a compute shader");
    add("--msaa", "N", "Draw and compare N samples a pixel, 1 or 4 (default: 1)",
        [&](auto& text) { options.samples = parse_samples(text); });
    app.add_flag("--window", options.window, "Open a window to fly through the scene and look into the culling");
    app.add_flag("--json", options.json, "Print one JSON object in place of the table");

    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        std::cout << app.help();
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        fail(error.what(), " (see --help)");
    }
    if (options.camera && !options.file) fail("--camera needs a FILE: the generated city has no cameras");
    if (options.traffic && options.file) fail("--traffic needs the generated city: a FILE has no streets to drive on");
    if (options.stream && app.count("--lod-error") == 0) options.lod_error = 1;
    const bool has_lod_error = app.count("--lod-error") > 0 || options.stream;
    if (app.count("--cone-bias") > 0 && !has_lod_error) fail("--cone-bias needs --lod-error, whose error it forgives");
    options.meshlets |= has_lod_error;
    if (options.out.empty()) fail("--out is empty; it takes a directory");
    return options;
}
