#pragma once

#include "camera.h"
#include "scene.h"

#include <string>

/// A picture in the CPU's memory. Drawing outside it is harmless.
class Canvas {
public:
    Canvas(Size size, Colour background) : size_(size), pixels_(size.pixels(), background) {}
    Canvas(Size size, std::vector<Colour> pixels) : size_(size), pixels_(std::move(pixels)) {}

    Size size() const { return size_; }

    /// Fills every pixel that the rectangle touches, so even a point fills one.
    void fill(glm::dvec2 min, glm::dvec2 max, Colour colour);
    void line(glm::dvec2 from, glm::dvec2 to, double width, Colour colour);
    /// Printable ASCII only. `anchor` is a corner of the top edge.
    enum Align { Left, Right };
    void text(glm::dvec2 anchor, std::string words, Colour colour, Align align = Left);
    void paste(glm::uvec2 corner, const Canvas& other);

    void write_png(const std::string& path) const;

private:
    Size size_;
    std::vector<Colour> pixels_;
};
