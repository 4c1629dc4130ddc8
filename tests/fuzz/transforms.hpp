// Transforms of instances, and what the model can tell from one.
#pragma once

#include "model.hpp"

// In one of the known places.
Point plain_point(Input& in);
Rows plain_rows(Input& in);
void make_wild(Input& in, Rows& rows);

Place place_of(const Rows& rows);
// Also sets the winding and whether it is rigid, but not the place.
void set_rows(Instance& it, const Rows& rows);

// Within the header's limits.
bool is_valid(const Rows& rows);
bool is_valid(const cullis_bounds& bounds);

inline bool is_plain(const cullis_bounds& bounds) { return std::memcmp(&bounds, &PLAIN_BOUNDS, sizeof bounds) == 0; }

// Where an element of the rows is among the floats of a matrix.
inline size_t index_in(cullis_matrix matrix, size_t at) {
    if (matrix == CULLIS_MATRIX_ROWS_3X4 || matrix == CULLIS_MATRIX_ROWS_4X4) return at;
    return at % 4 * (matrix == CULLIS_MATRIX_COLUMNS_4X4 ? 4 : 3) + at / 4;
}
