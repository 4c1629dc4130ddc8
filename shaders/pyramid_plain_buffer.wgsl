#include "lib/pyramid_base.wgsl"
#include "lib/depth_buffer.wgsl"
