#include "lib/pyramid_tiles.wgsl"
#include "lib/depth_buffer.wgsl"
