#include "lib/pyramid_tiles.wgsl"
#include "lib/depth_msaa.wgsl"
