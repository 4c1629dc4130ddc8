// Holds Embree, which Godot's own occlusion culling uses, to SSE2 as the official builds do. Debian's crashes on some
// processors with AVX-512.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

void *rtcNewDevice(const char *options) {
    void *(*create)(const char *) = dlsym(RTLD_NEXT, "rtcNewDevice");
    char limited[256];
    snprintf(limited, sizeof limited, "%s,max_isa=sse2", options ? options : "");
    return create(limited);
}
