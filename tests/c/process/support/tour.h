// A tour of the library: the edits and the calls of a frame, with every feature in use, and some that fail.
#ifndef TOUR_H
#define TOUR_H

#include "../../support/basics.h"

typedef enum { REPLAY, HOST_VULKAN, OWN_DEVICE } Device;

// What a test does around each call. The tour's own arithmetic is outside the two.
typedef struct {
    void (*before)(void);
    void (*after)(const char* call);
} Hooks;

// Returns a hash of the meshlets that it built, and in replay of every step too.
uint64_t tour(Device device, Hooks hooks);

void stack_tests(void);
void float_tests(void);

#endif
