// What the cars did, and how much of them shows. It is all read back from the GPU.
#pragma once

#include "scene.h"

class Culler;
struct Camera;
struct Target;

/// Counts of cars, from each frame to the next, summed over the frames.
struct Census {
    /// `before` is empty for the first frame, which counts nothing.
    void add(const std::vector<Car>& before, const std::vector<Car>& after);

    /// Present in both frames, and in another place.
    uint64_t moved = 0;
    uint64_t appeared = 0, vanished = 0, teleported = 0;
};

/// The pixels that show a car in the last frame of `culler`, whose camera this must be. It draws over `target`.
uint64_t count_car_pixels(const Culler& culler, Target& target, const Scene& scene, const Camera& camera);
