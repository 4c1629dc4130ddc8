// The city's meshes, in metres. Each stands on Y = 0 and faces +Z; what hangs on a wall has the wall at Z = 0.
#pragma once

#include "scene.h"

constexpr float lot_width = 12;
constexpr float block_width = 4 * lot_width;
constexpr float pavement_width = 4;
constexpr float kerb_height = 0.15f;
constexpr float road_width = 13;
constexpr float block_pitch = block_width + 2 * pavement_width + road_width;
// shaders/scene.frag paints windows on this grid.
constexpr float storey_height = 3.2f;
constexpr float bay_width = 3;

struct Building {
    uint32_t mesh;
    int storeys;
    float roof_height;
};

struct Kit {
    /// One lot wide, lowest first.
    std::vector<Building> houses;
    /// Two lots wide, lowest first.
    std::vector<Building> towers;
    std::vector<uint32_t> trees, cars;
    uint32_t road, pavement, lawn, dash, crossing;
    uint32_t awning, sign, balcony, water_tank, air_conditioner, aerial;
    uint32_t street_lamp, traffic_light, bench, bin, bollard, person, bus;
};

Kit make_kit(Scene& scene);
