// Descriptions of meshes, each with its model.
#pragma once

#include "check.hpp"
#include "loans.hpp"
#include "model.hpp"

// Parts draw from so many groups.
constexpr uint32_t GROUPS = 5;

struct NewMesh {
    // With `is_for_meshlets`, most parts have meshlets, more of them, and often damaged. The same choices with
    // another `variant` give the same mesh in other groups.
    NewMesh(Input& in, bool is_for_meshlets, uint32_t variant = 0);

    Loans loans;
    const cullis_mesh_desc* desc;
    Verdict verdict;
    std::shared_ptr<Mesh> model = std::make_shared<Mesh>();
};

// Plain bounds with one value changed.
cullis_bounds wild_bounds(Input& in, Verdict& verdict);
