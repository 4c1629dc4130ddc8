#include "lib/pyramid_tiles.wgsl"
#include "lib/depth.wgsl"
