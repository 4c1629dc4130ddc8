#include "census.h"

#include "cull/culler.h"

#include <algorithm>

void Census::add(const std::vector<Car>& before, const std::vector<Car>& after) {
    for (size_t i = 0; i < before.size(); i++) {
        moved += before[i].present && after[i].present && before[i].position != after[i].position;
        appeared += !before[i].present && after[i].present;
        vanished += before[i].present && !after[i].present;
        teleported += after[i].teleported;
    }
}

uint64_t count_car_pixels(const Culler& culler, Target& target, const Scene& scene, const Camera& camera) {
    // Green on black stays pure under any light, and when samples are blended. The sky is never pure.
    constexpr Colour green = 0x00ff00;
    std::vector<Colour> marks(scene.instances.size(), 0);
    std::fill_n(marks.begin() + scene.traffic.first_instance, scene.traffic.count(), green);
    target.renderer.buffers.set_marks(marks);
    culler.redraw(target, camera, Shading::Marks);
    const std::vector<Colour> pixels = target.colour.download();
    return std::count_if(pixels.begin(), pixels.end(),
                         [](Colour pixel) { return (pixel & green) != 0 && (pixel & white & ~green) == 0; });
}
