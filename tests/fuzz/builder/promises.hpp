// What the builder promises of its arrays.
#pragma once

#include "soup.hpp"

#include <cullis.h>

// The soup has the added points too. `originals` has the host's index for each point.
void check_promises(Input& in, const Soup& soup, const std::vector<uint32_t>& originals, const cullis_build_desc& desc,
                    const cullis_meshlets& made);
