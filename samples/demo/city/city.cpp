#include "city/city.h"

#include "city/kit.h"

#include <algorithm>
#include <random>

namespace {

/// Even, so that a street runs along X = 0.
constexpr int blocks_across = 24;
constexpr double city_radius = blocks_across * block_pitch / 2;
constexpr double drive_start = 4.9 * block_pitch, drive_end = 3.24 * block_pitch;
constexpr double lane_offset = 2.1;
constexpr int queue_length = 6;
/// From a junction's middle to that of the first car that waits for it, and from each car to the next.
constexpr double stop_line = 13, queue_spacing = 7.5;
/// In cycles of the lights. With `driving_share` of shaders/traffic.comp, a whole queue must move in half a cycle.
constexpr double reaction_time = 0.016;

constexpr Colour wall_paints[] = {0xb8664c, 0xd9b98c, 0xe6d8bd, 0xa9553f, 0xc9ccc8, 0xd99a6c, 0x9db2b8, 0xe3c579};
constexpr Colour tower_paints[] = {0xc9d3da, 0x9fb7c6, 0xd9cdb8, 0x8ea3a8};
constexpr Colour bright_paints[] = {0xc8372d, 0x2d6cb0, 0x2f8a62, 0xe8a826, 0x7a3f86, 0xe8e4da};
constexpr Colour car_paints[] = {0xe9eaec, 0x30343b, 0xb52a24, 0x2a5ca3, 0x9aa1a8, 0xf0b81e, 0x3f7560};
constexpr Colour leaf_paints[] = {0x5c9440, 0x76a844, 0x49803f, 0x9bb040};

/// A position and a heading.
struct Place {
    glm::dvec3 origin{0};
    glm::dmat3 axes{1};

    Place moved(double x, double y, double z) const { return {origin + axes * glm::dvec3(x, y, z), axes}; }
    Place scaled(double factor) const { return {origin, axes * factor}; }
    Place mirrored() const { return {origin, {-axes[0], axes[1], axes[2]}}; }
    Place turned(double degrees) const {
        const double cosine = std::cos(glm::radians(degrees)), sine = std::sin(glm::radians(degrees));
        return {origin, axes * glm::dmat3(cosine, 0, -sine, 0, 1, 0, sine, 0, cosine)};
    }
};

// No expression here draws two random numbers: C++ leaves their order open, and the city would vary by compiler.
class CityBuilder {
public:
    Scene build(bool traffic) && {
        scene_.haze = 1.0f / 900;
        for (int row = 0; row < blocks_across; row++)
            for (int column = 0; column < blocks_across; column++)
                add_block(Place().moved((column + 0.5) * block_pitch - city_radius, 0,
                                        (row + 0.5) * block_pitch - city_radius));
        if (traffic)
            add_traffic();
        else
            add_movers();
        return std::move(scene_);
    }

private:
    /// The standard distributions differ between libraries; the generator does not.
    double between(double low, double high) { return low + (high - low) * double(random_()) / 4294967296.0; }
    bool chance(double probability) { return between(0, 1) < probability; }
    template <typename List>
    auto any_of(const List& list) {
        return list[random_() % std::size(list)];
    }

    /// Buildings rise towards the middle of the city.
    const Building& building_for(const std::vector<Building>& lowest_first, const Place& place) {
        const double central = std::max(0.0, 1 - glm::length(place.origin) / city_radius);
        return lowest_first[size_t(between(0, 0.4 + 0.6 * central) * double(lowest_first.size()))];
    }

    void add(uint32_t mesh, const Place& place, Colour paint = white) {
        scene_.instances.push_back({mesh, place.axes, place.origin, paint});
    }

    void add_block(const Place& ground) {
        const Place centre = ground.moved(0, kerb_height, 0);
        add(kit_.road, ground);
        add(kit_.pavement, ground);
        if (chance(0.75 - 0.7 * glm::length(ground.origin) / city_radius)) {
            const Building& tower = building_for(kit_.towers, centre);
            add(tower.mesh, centre, any_of(tower_paints));
            add(kit_.aerial, centre.moved(0, tower.roof_height, 0).scaled(2));
        } else {
            add(kit_.lawn, centre);
            for (int i = 0; i < 4; i++) add_tree(centre.turned(90 * i).moved(5, 0, 5));
        }
        for (int side = 0; side < 4; side++) {
            const Place facing = centre.turned(90 * side);
            // The fourth lot is the next side's first.
            for (const double lot : {-1.5, -0.5, 0.5}) add_house(facing.moved(lot * lot_width, 0, 1.5 * lot_width));
            const Place kerb = facing.moved(0, 0, block_width / 2 + pavement_width);
            add_pavement(kerb);
            add_road(kerb.moved(0, -kerb_height, 0), side < 2);
        }
    }

    void add_house(const Place& lot) {
        const Place place = chance(0.3) ? lot.mirrored() : lot;
        const Building& house = building_for(kit_.houses, place);
        add(house.mesh, place, any_of(wall_paints));

        const Place front = place.moved(0, 0, lot_width / 2), roof = place.moved(0, house.roof_height, 0);
        if (chance(0.8)) add(kit_.awning, front.moved(-bay_width, 0, 0), any_of(bright_paints));
        if (chance(0.5)) add(kit_.sign, front.moved(bay_width, 0, 0), any_of(bright_paints));
        if (chance(0.5)) {
            for (int storey = 2; storey < house.storeys; storey++)
                for (const double bay : {-1.5, 1.5})
                    add(kit_.balcony, front.moved(bay * bay_width, storey * storey_height, 0));
        }
        add(kit_.air_conditioner, roof.moved(between(-3, 3), 0, -3));
        add(chance(0.5) ? kit_.water_tank : kit_.aerial, roof.moved(between(-3, 3), 0, 3));
    }

    void add_tree(const Place& place) {
        const uint32_t mesh = any_of(kit_.trees);
        const Place turned = place.turned(between(0, 360));
        const Place grown = turned.scaled(between(0.85, 1.25));
        add(mesh, grown, any_of(leaf_paints));
    }

    /// `kerb` is the middle of one side's kerb, facing the road.
    void add_pavement(const Place& kerb) {
        for (const double x : {-21, -7, 7, 21}) add_tree(kerb.moved(x, 0, -1));
        for (const double x : {-14, 14}) add(kit_.street_lamp, kerb.moved(x, 0, -0.5));
        for (const double x : {-27.5, -23.8, 23.8, 25.8}) add(kit_.bollard, kerb.moved(x, 0, -0.4));
        add(kit_.traffic_light, kerb.moved(-25.5, 0, -0.4).turned(90));
        add(kit_.bench, kerb.moved(between(-4, 2), 0, -1.2));
        add(kit_.bin, kerb.moved(between(9, 12), 0, -0.7));
        for (int i = 0; i < 4; i++) {
            const Place spot = kerb.moved(between(-26, 26), 0, -2 - 0.4 * i);
            const Place heading = spot.turned(between(0, 360));
            add(kit_.person, heading, any_of(bright_paints));
        }
    }

    /// Two blocks share each road, so only one of them paints it.
    void add_road(const Place& gutter, bool with_markings) {
        for (int bay = -3; bay <= 3; bay++) {
            if (chance(0.55)) continue;
            const uint32_t mesh = any_of(kit_.cars);
            add(mesh, gutter.moved(6.2 * bay, 0, 1.25).turned(-90), any_of(car_paints));
        }
        if (!with_markings) return;
        for (int dash = -3; dash <= 3; dash++) add(kit_.dash, gutter.moved(6.5 * dash, 0, road_width / 2));
        for (const double x : {-26, 26}) add(kit_.crossing, gutter.moved(x, 0, road_width / 2));
    }

    /// Cars on the camera's street, both ways. A lane keeps one speed, so nothing collides.
    void add_movers() {
        for (const double heading : {0, 180}) {
            for (double z = -city_radius + 20; z < city_radius - 100; z += between(16, 40)) {
                const Place start = Place().turned(heading).moved(-lane_offset, 0, z);
                scene_.movers.push_back(
                    {uint32_t(scene_.instances.size()), start.origin, start.moved(0, 0, 80).origin});
                const uint32_t mesh = chance(0.1) ? kit_.bus : any_of(kit_.cars);
                add(mesh, start, any_of(car_paints));
            }
        }
    }

    /// A lane each way in every street but the four at the edges, which are half as wide.
    void add_traffic() {
        scene_.traffic = {uint32_t(scene_.instances.size()), {}, float(2 * city_radius), block_pitch};
        for (int quarter = 0; quarter < 4; quarter++) {
            for (int street = 1; street < blocks_across; street++) {
                const double across = street * block_pitch - city_radius - lane_offset;
                const Place start = Place().turned(90 * quarter).moved(across, 0, -city_radius);
                // Streets that cross have green in different halves of the cycle, so nothing collides.
                for (int block = 1; block <= blocks_across; block++)
                    add_queue(start, block * block_pitch, quarter % 2 * 0.5);
            }
        }
    }

    /// The cars that wait for one light, `junction` along the lane. Each pulls away a little after the one ahead.
    void add_queue(const Place& start, double junction, double green) {
        for (int place = 0; place < queue_length; place++) {
            const bool mirrored = chance(0.25);
            Route route{start.origin, 0, start.axes[2], float(green + place * reaction_time), mirrored ? -1.0f : 1.0f};
            route.first_stop = float(junction - stop_line - place * queue_spacing - between(0, 1.2));
            route.absent_share = chance(0.3) ? 0.35f : 0;
            route.absent_phase = float(between(0, 1));
            scene_.traffic.routes.push_back(route);
            const uint32_t mesh = any_of(kit_.cars);
            add(mesh, mirrored ? start.mirrored() : start, any_of(car_paints));
        }
    }

    Scene scene_;
    const Kit kit_ = make_kit(scene_);
    std::mt19937 random_{1};
};

} // namespace

Scene make_city(bool traffic) { return CityBuilder().build(traffic); }

Camera city_camera(double time) {
    Lens lens;
    lens.half_height = std::tan(glm::radians(55.0) / 2);
    lens.z_near = 0.2;
    // Above the buses, and looking a little from side to side so that new ground keeps entering the view.
    const glm::dvec3 eye(glm::mix(-0.5, 1.5, time), 4.2, glm::mix(drive_start, drive_end, time));
    return Camera::looking(eye, {0.08 * std::cos(time * glm::radians(180.0)) - 0.04, 0.13, -1}, {0, 1, 0}, lens);
}
