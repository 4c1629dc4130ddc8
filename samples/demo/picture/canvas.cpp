#include "picture/canvas.h"

#include "text.h"

#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace {

glm::dvec3 channels_of(Colour colour) { return glm::dvec3(colour >> 16 & 255, colour >> 8 & 255, colour & 255); }

/// Visits each pixel of an image of `size` that the rectangle touches.
template <typename Visit>
void for_each_pixel(Size size, glm::dvec2 min, glm::dvec2 max, Visit visit) {
    const glm::dvec2 limit(size.width, size.height);
    const glm::dvec2 first = glm::clamp(glm::floor(min), glm::dvec2(0), limit);
    const glm::dvec2 end = glm::min(glm::max(glm::ceil(max), glm::floor(min) + 1.0), limit);
    for (double y = first.y; y < end.y; y++)
        for (double x = first.x; x < end.x; x++) visit(size_t(y * limit.x + x), glm::dvec2(x, y) + 0.5);
}

} // namespace

void Canvas::fill(glm::dvec2 min, glm::dvec2 max, Colour colour) {
    for_each_pixel(size_, min, max, [&](size_t pixel, glm::dvec2) { pixels_[pixel] = colour; });
}

void Canvas::line(glm::dvec2 from, glm::dvec2 to, double width, Colour colour) {
    const glm::dvec2 along = to - from;
    for_each_pixel(size_, glm::min(from, to) - width, glm::max(from, to) + width, [&](size_t pixel, glm::dvec2 centre) {
        const double nearest =
            from == to ? 0 : std::clamp(glm::dot(centre - from, along) / glm::dot(along, along), 0.0, 1.0);
        const double coverage = std::min(width / 2 + 0.5 - glm::distance(centre, from + along * nearest), 1.0);
        if (coverage > 0)
            pixels_[pixel] =
                colour_from_srgb(glm::mix(channels_of(pixels_[pixel]), channels_of(colour), coverage) / 255.0);
    });
}

void Canvas::text(glm::dvec2 anchor, std::string words, Colour colour, Align align) {
    struct Corner {
        glm::vec3 position;
        uint32_t colour;
    };
    constexpr double scale = 2;
    constexpr size_t max_strokes_per_letter = 16;
    std::vector<Corner> corners(words.size() * max_strokes_per_letter * 4);
    const int strokes =
        stb_easy_font_print(0, 0, words.data(), nullptr, corners.data(), int(corners.size() * sizeof(Corner)));
    if (align == Right) anchor.x -= stb_easy_font_width(words.data()) * scale;
    for (int stroke = 0; stroke < strokes; stroke++)
        fill(anchor + glm::dvec2(corners[stroke * 4].position) * scale,
             anchor + glm::dvec2(corners[stroke * 4 + 2].position) * scale, colour);
}

void Canvas::paste(glm::uvec2 corner, const Canvas& other) {
    const glm::dvec2 min(corner);
    for_each_pixel(size_, min, min + glm::dvec2(other.size_.width, other.size_.height),
                   [&](size_t pixel, glm::dvec2 centre) {
                       const glm::uvec2 source(centre - min);
                       pixels_[pixel] = other.pixels_[size_t(source.y) * other.size_.width + source.x];
                   });
}

void Canvas::write_png(const std::string& path) const {
    std::vector<uint8_t> rgb;
    for (const Colour pixel : pixels_)
        rgb.insert(rgb.end(), {uint8_t(pixel >> 16), uint8_t(pixel >> 8), uint8_t(pixel)});

    // Trying all five filters on each row takes longer than drawing a small scene.
    stbi_write_force_png_filter = 1;
    // stb's own file writing does not notice a full disk.
    std::ofstream file(path, std::ios::binary);
    const auto write = [](void* stream, void* bytes, int count) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    const bool encoded =
        file && stbi_write_png_to_func(write, &file, int(size_.width), int(size_.height), 3, rgb.data(), 0);
    if (!encoded || !file.flush()) fail("cannot write ", path, ": ", std::strerror(errno));
}
