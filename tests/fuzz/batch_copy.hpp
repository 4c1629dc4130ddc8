// A host's copy of one layout's batches, which is kept through cullis_scene_changed_batches() alone.
#pragma once

#include "layout.hpp"

class BatchCopy {
public:
    // Takes the changes, and requires that the copy is then the same as `layout`, which is the scene's now.
    void follow(cullis_scene* scene, const cullis_output& output, const Layout& layout);

private:
    uint64_t version = 0;
    std::vector<cullis_batch> batches;
};
