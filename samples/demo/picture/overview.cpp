#include "picture/overview.h"

#include "text.h"

#include <algorithm>

namespace {

constexpr uint32_t map_side = 960, close_up_side = 440, margin = 20;
constexpr double row_height = 34;
constexpr Colour panel = 0x20242b, ink = 0xe8eaee, faint_ink = 0x9aa1ac;

/// A square of the ground plan, with X to the right and Z down.
struct Map {
    glm::dvec2 centre;
    double width;
    uint32_t side;

    glm::dvec2 to_pixels(glm::dvec3 point) const {
        return ((glm::dvec2(point.x, point.z) - centre) / width + 0.5) * double(side);
    }
};

struct Mapmaker {
    const Renderer& renderer;
    const Reference& reference;
    const Scene& scene;
    const std::vector<Car>& cars;
    const std::vector<Fate>& fates;
    const Box bounds;
    const Camera& camera;
    const Size image;

    Canvas draw(const Map& map) const {
        Canvas canvas = render(map);
        add_thin_instances(canvas, map);
        add_frustum(canvas, map);
        return canvas;
    }

    Canvas render(const Map& map) const {
        const double clearance = std::max(bounds.size().y, map.width);
        const Lens lens{true, map.width / 2, 1, 0, 3 * clearance};
        const glm::dvec3 eye(map.centre.x, bounds.max.y + clearance, map.centre.y);
        Target target(renderer, {map.side, map.side});
        reference.draw(target, Camera::looking(eye, {0, -1, 0}, {0, 0, -1}, lens), Shading::Marks);
        return {target.size, target.colour.download()};
    }

    /// A post or an upright sheet covers no pixel from above, so it is marked by its footprint. Drawn ones go on top.
    void add_thin_instances(Canvas& canvas, const Map& map) const {
        for (const FateStyle& style : fate_styles) {
            if (style.fate == Fate::Absent) continue;
            for (uint32_t i = 0; i < fates.size(); i++) {
                if (fates[i] != style.fate) continue;
                const Box box = scene.bounds_of(scene.placed(i, cars));
                const glm::dvec2 min = map.to_pixels(box.min), max = map.to_pixels(box.max), middle = (min + max) / 2.0;
                const glm::bvec2 thin = glm::lessThan(max - min, glm::dvec2(1));
                if (glm::any(thin)) canvas.fill(glm::mix(min, middle, thin), glm::mix(max, middle, thin), style.colour);
            }
        }
    }

    /// The frustum's outline from above: the lines between its corners that have no corner to their right.
    void add_frustum(Canvas& canvas, const Map& map) const {
        const double reach = glm::distance(camera.eye, bounds.centre()) + glm::length(bounds.size()) + 2 * map.width;
        std::vector<glm::dvec2> corners;
        for (const glm::dvec3 corner : camera.corners(image, reach)) corners.push_back(map.to_pixels(corner));
        for (const glm::dvec2 from : corners) {
            for (const glm::dvec2 to : corners) {
                const glm::dvec2 right(from.y - to.y, to.x - from.x);
                const auto is_outside = [&](glm::dvec2 corner) {
                    return glm::dot(corner - from, right) > 0.01 * glm::length(right);
                };
                if (from != to && std::none_of(corners.begin(), corners.end(), is_outside))
                    canvas.line(from, to, 1.5, white);
            }
        }
        const glm::dvec2 eye = map.to_pixels(camera.eye);
        canvas.line(eye, eye, 14, panel);
        canvas.line(eye, eye, 10, white);
    }
};

void draw_legend(Canvas& canvas, const Fates& fates) {
    const double left = map_side + margin, right = left + close_up_side, indent = 34;
    double y = margin + 4;
    canvas.text({left, y}, "The last frame, from above", ink);
    y += row_height * 1.5;
    canvas.text({left + indent, y}, "instances", faint_ink);
    canvas.text({right, y}, with_commas(fates.instances.size()), faint_ink, Canvas::Right);
    for (const FateStyle& style : fate_styles) {
        if (!fates.worth_listing(style.fate)) continue;
        y += row_height;
        canvas.fill({left, y - 3}, {left + 20, y + 17}, style.colour);
        canvas.text({left + indent, y}, style.name, ink);
        canvas.text({right, y}, with_commas(fates.instances_that(style.fate)), ink, Canvas::Right);
    }
    y += row_height * 1.5;
    const glm::dvec2 eye(left + 5, y + 7);
    canvas.line(eye, eye, 10, white);
    for (const double spread : {-10, 10}) canvas.line(eye, eye + glm::dvec2(16, spread), 1.5, white);
    canvas.text({left + indent, y}, "the camera and its frustum", ink);
}

} // namespace

Canvas draw_overview(const Renderer& renderer, const Reference& reference, const Scene& scene,
                     const std::vector<Car>& cars, const Fates& fates, const Camera& camera, Size image) {
    std::vector<Colour> marks;
    for (const Fate fate : fates.instances) marks.push_back(style_of(fate).colour);
    renderer.buffers.set_marks(marks);
    const Mapmaker mapmaker{renderer, reference, scene, cars, fates.instances, scene.bounds(), camera, image};

    Box shown = mapmaker.bounds;
    shown.add(camera.eye);
    const double span = std::max(shown.size().x, shown.size().z);
    const Map whole{{shown.centre().x, shown.centre().z}, span > 0 ? span * 1.06 : 1, map_side};

    Canvas canvas({map_side + close_up_side + 2 * margin, map_side}, panel);
    canvas.paste({0, 0}, mapmaker.draw(whole));
    draw_legend(canvas, fates);

    // A camera within the scene sees mostly what is near it, which the whole map shows too small.
    const bool within = mapmaker.bounds.contains({camera.eye.x, mapmaker.bounds.centre().y, camera.eye.z});
    const double width = within ? whole.width / 10 : std::max(mapmaker.bounds.size().x, mapmaker.bounds.size().z) * 1.1;
    if (width > 0 && width < whole.width * close_up_side / map_side) {
        const glm::dvec3 centre = within ? camera.eye - camera.axes[2] * width * 0.4 : mapmaker.bounds.centre();
        const glm::uvec2 corner(map_side + margin, map_side - margin - close_up_side);
        canvas.text(glm::dvec2(corner) - glm::dvec2(0, row_height), "Close-up", faint_ink);
        canvas.paste(corner, mapmaker.draw({{centre.x, centre.z}, width, close_up_side}));
    }
    return canvas;
}
