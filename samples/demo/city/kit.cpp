#include "city/kit.h"

#include "city/modeller.h"

namespace {

constexpr Colour iron = 0x39424a, timber = 0x8a623d, bark = 0x66503c, glass = 0x2c3b4a, rubber = 0x1d1e21;
constexpr Colour stone = 0xe4ddd0, roofing = 0x9a9690, road_paint = 0xe8e6dc;

Building make_house(Scene& scene, int storeys) {
    const float height = float(storeys) * storey_height + 0.4f;
    Modeller house;
    house.with(white, Finish::Windows).box({0, 0, 0}, {lot_width, height, lot_width});
    house.with(stone).slab({0, height, 0}, {lot_width + 0.6f, 0.45f, lot_width + 0.6f});
    house.with(roofing).box({0, height + 0.45f, 0}, {lot_width - 0.6f, 0.8f, lot_width - 0.6f}, {0.9f, 0.9f});
    return {house.finish(scene), storeys, height + 1.25f};
}

Building make_tower(Scene& scene, int storeys) {
    const Finish walls = storeys % 3 == 0 ? Finish::Windows : Finish::GlassWall;
    const float height = float(storeys) * storey_height, setback = float(storeys * 3 / 4) * storey_height;
    Modeller tower;
    tower.with(white, walls).box({0, 0, 0}, {2 * lot_width, setback, 2 * lot_width});
    tower.box({0, setback, 0}, {6 * bay_width, height - setback, 6 * bay_width});
    tower.with(stone).box({0, height, 0}, {6 * bay_width, 3, 6 * bay_width}, {0.6f, 0.6f});
    return {tower.finish(scene), storeys, height + 3};
}

/// Drives along Z. `cabin` is the middle and the length of the glazed part.
uint32_t make_car(Scene& scene, glm::vec3 body, float cabin_height, glm::vec2 cabin) {
    const float waist = 0.28f + body.y, end = body.z / 2 + 0.01f;
    const glm::vec2 taper(0.86f, 1 - 1.1f / cabin.y);
    Modeller car;
    car.with(white, Finish::Painted).box({0, 0.28f, 0}, body);
    car.patch({0, waist + cabin_height + 0.01f, cabin.x}, glm::vec2(body.x - 0.1f, cabin.y) * taper);
    car.with(glass).box({0, waist, cabin.x}, {body.x - 0.1f, cabin_height, cabin.y}, taper);
    for (const float side : {-1.0f, 1.0f}) {
        car.with(rubber).box({0, 0, side * body.z * 0.31f}, {body.x + 0.06f, 0.56f, 0.72f}, {1, 0.65f});
        car.with(0xfff3c8, Finish::Lamp).panel({side * body.x * 0.34f, 0.7f, end}, {0.36f, 0.16f});
        car.with(0xd8281e, Finish::Lamp).panel({side * body.x * 0.34f, 0.7f, -end}, {-0.36f, 0.14f});
    }
    return car.finish(scene);
}

Modeller tree_trunk() {
    return Modeller().with(bark).lathe({}, 3, {{0.22f, 0}, {0.13f, 3.2f}}).with(white, Finish::Painted);
}

void make_ground(Scene& scene, Kit& kit) {
    const float paved = block_width + 2 * pavement_width;
    kit.road = Modeller().with(0x585a60).patch({}, {block_pitch, block_pitch}).finish(scene);
    kit.pavement = Modeller().with(0xbdb8ae, Finish::Paving).box({}, {paved, kerb_height, paved}).finish(scene);
    kit.lawn = Modeller().with(0x74a055).box({}, {2 * lot_width, 0.1f, 2 * lot_width}).finish(scene);
    kit.dash = Modeller().with(road_paint).patch({0, 0.02f, 0}, {3, 0.18f}).finish(scene);
    Modeller crossing;
    for (int stripe = -4; stripe <= 4; stripe++)
        crossing.with(road_paint).patch({0, 0.02f, 1.35f * float(stripe)}, {3, 0.65f});
    kit.crossing = crossing.finish(scene);
}

void make_fittings(Scene& scene, Kit& kit) {
    Modeller awning;
    awning.with(white, Finish::Painted);
    awning.quad({{{-2.8f, 2.6f, 1.5f}, {2.8f, 2.6f, 1.5f}, {2.8f, 3.3f, 0}, {-2.8f, 3.3f, 0}}});
    kit.awning = awning.panel({0, 2.45f, 1.5f}, {5.6f, 0.3f}).finish(scene, Group::TwoSided);

    Modeller sign;
    sign.with(white, Finish::Painted).quad({{{0, 3.8f, 0.2f}, {0, 3.8f, 1.1f}, {0, 5.9f, 1.1f}, {0, 5.9f, 0.2f}}});
    sign.with(iron).quad({{{0, 5.9f, 0}, {0, 5.9f, 1.2f}, {0, 6, 1.2f}, {0, 6, 0}}});
    kit.sign = sign.finish(scene, Group::TwoSided);

    kit.balcony = Modeller().with(stone).slab({0, 0.1f, 0.5f}, {2.4f, 0.95f, 1}).finish(scene);
    kit.air_conditioner = Modeller().with(0xc4c8cc).box({}, {2.2f, 1.3f, 1.5f}).finish(scene);
    kit.aerial = Modeller().with(iron).lathe({}, 3, {{0.2f, 0}, {0, 7}}).finish(scene);
    kit.water_tank = Modeller().with(timber).lathe({}, 6, {{1.3f, 0}, {1.3f, 3}, {0, 4}}).finish(scene);
}

void make_street_furniture(Scene& scene, Kit& kit) {
    Modeller lamp;
    lamp.with(iron).lathe({}, 3, {{0.13f, 0}, {0.07f, 6.5f}}).slab({0, 6.5f, 0.8f}, {0.26f, 0.12f, 1.8f});
    lamp.with(0xfff0c0, Finish::Lamp);
    kit.street_lamp =
        lamp.quad({{{-0.12f, 6.48f, 1}, {0.12f, 6.48f, 1}, {0.12f, 6.48f, 1.7f}, {-0.12f, 6.48f, 1.7f}}}).finish(scene);

    Modeller light;
    light.with(iron).lathe({}, 3, {{0.09f, 0}, {0.07f, 2.8f}}).slab({0, 2.8f, 0}, {0.4f, 1.1f, 0.3f});
    light.with(0x5a1a16).panel({0, 3.65f, 0.16f}, {0.24f, 0.24f});
    kit.traffic_light = light.with(0x3cf08a, Finish::Lamp).panel({0, 3.05f, 0.16f}, {0.24f, 0.24f}).finish(scene);

    Modeller bench;
    bench.with(timber).box({}, {1.8f, 0.45f, 0.5f}).box({0, 0.45f, -0.22f}, {1.8f, 0.45f, 0.07f});
    kit.bench = bench.finish(scene);
    kit.bin = Modeller().with(0x35604a).box({}, {0.45f, 0.9f, 0.45f}, {1.2f, 1.2f}).finish(scene);
    kit.bollard = Modeller().with(iron).lathe({}, 3, {{0.1f, 0}, {0.1f, 0.8f}, {0, 0.9f}}).finish(scene);

    Modeller person;
    person.with(0x303a52).box({}, {0.26f, 0.85f, 0.18f}, {1.4f, 1.3f});
    person.with(white, Finish::Painted).box({0, 0.85f, 0}, {0.42f, 0.62f, 0.26f}, {1.15f, 1});
    kit.person = person.with(0xc8946c).lathe({0, 1.44f, 0}, 4, {{0, 0}, {0.15f, 0.2f}, {0, 0.34f}}).finish(scene);
}

} // namespace

Kit make_kit(Scene& scene) {
    Kit kit{};
    for (int storeys = 3; storeys <= 10; storeys++) kit.houses.push_back(make_house(scene, storeys));
    for (int storeys = 14; storeys <= 42; storeys += 4) kit.towers.push_back(make_tower(scene, storeys));

    kit.trees = {
        tree_trunk().lathe({}, 6, {{0, 2.4f}, {1.7f, 3.4f}, {1.6f, 5}, {0, 6.1f}}).finish(scene),
        tree_trunk().lathe({}, 5, {{0, 2.2f}, {1.3f, 3.3f}, {0.9f, 5.8f}, {0, 7.2f}}).finish(scene),
    };
    kit.cars = {
        make_car(scene, {1.8f, 0.6f, 4.4f}, 0.52f, {-0.2f, 2.6f}),
        make_car(scene, {1.7f, 0.62f, 3.7f}, 0.56f, {-0.5f, 2.6f}),
        make_car(scene, {1.95f, 0.9f, 4.9f}, 0.75f, {-0.4f, 4}),
    };
    kit.bus = make_car(scene, {2.4f, 1.3f, 10}, 1.3f, {0, 10});
    make_ground(scene, kit);
    make_fittings(scene, kit);
    make_street_furniture(scene, kit);
    return kit;
}
