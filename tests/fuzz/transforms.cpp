#include "transforms.hpp"

Point plain_point(Input& in) {
    const Place place = in.pick({Place::ahead, Place::ahead, Place::behind, Place::aside});
    const double x = 3 * in.unit(), y = 3 * in.unit(), depth = 11 + 3 * in.unit();
    return {place == Place::aside ? 200 + 16 * x : x, y, place == Place::behind ? depth : -depth};
}

Place place_of(const Rows& rows) {
    const float x = rows[3], y = rows[7], z = rows[11];
    if (std::abs(y) > 3.5f || std::abs(std::abs(z) - 11) > 3.5f) return Place::unknown;
    if (std::abs(x) <= 3.5f) return z < 0 ? Place::ahead : Place::behind;
    return std::abs(x - 200) <= 50 ? Place::aside : Place::unknown;
}

// A quarter turn or none, and perhaps a reflection.
Rows plain_rows(Input& in) {
    const uint32_t choice = in.byte(), turn = choice & 1;
    const auto [x, y, z] = plain_point(in);
    Rows rows = {0, 0, 0, float(x), 0, 0, 0, float(y), 0, 0, 1, float(z)};
    rows[turn] = choice % 8 >= 6 ? -1 : 1;
    rows[5 - turn] = turn ? -1 : 1;
    return rows;
}

void set_rows(Instance& it, const Rows& m) {
    it.rows = m;
    it.low = {};
    const auto term = [&](int a, int b, int c) { return double(m[a]) * m[4 + b] * m[8 + c]; };
    double volume = 0, scale = 0;
    for (double value : {term(0, 1, 2), term(1, 2, 0), term(2, 0, 1), -term(2, 1, 0), -term(0, 2, 1), -term(1, 0, 2)}) {
        volume += value;
        scale += std::abs(value);
    }
    it.winding = std::abs(volume) <= 1e-4 * scale ? Winding::unknown : volume < 0 ? Winding::mirrored : Winding::usual;
    int ones = 0, zeros = 0;
    for (int at : {0, 1, 2, 4, 5, 6, 8, 9, 10}) {
        ones += std::abs(m[at]) == 1;
        zeros += m[at] == 0;
    }
    it.is_rigid = ones == 3 && zeros == 6 && volume != 0;
}

void make_wild(Input& in, Rows& rows) {
    do rows[in.below(12)] = in.wild_float();
    while (in.one_in(2));
}

bool is_valid(const Rows& rows) {
    for (size_t at = 0; at < 12; at++)
        if (!(std::abs(rows[at]) <= (at % 4 == 3 ? 1e18f : 1e12f))) return false;
    return true;
}

bool is_valid(const cullis_bounds& it) {
    for (size_t axis = 0; axis < 3; axis++)
        if (!(it.min[axis] >= -1e12f && it.min[axis] <= it.max[axis] && it.max[axis] <= 1e12f)) return false;
    return it.radius >= 0 && it.radius <= 1e12f;
}
