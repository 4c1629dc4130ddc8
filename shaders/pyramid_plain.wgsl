#include "lib/pyramid_base.wgsl"
#include "lib/depth.wgsl"
