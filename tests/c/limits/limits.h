// Tests that each run in a child, on the world of tests/c/own.
#ifndef LIMITS_H
#define LIMITS_H

#include "../own/support/world.h"
#include "../support/child.h"

// The context that the scene is on between these two. No device's limit is lower there than the library's.
extern cullis_context* roomy;
void leave_the_device(void);
// Lifts the cap, moves the scene back, and checks that real kernels find it as it was.
void return_to_the_device(void);

void limit_tests(void);
void exhaustion_tests(void);
void recovery_tests(void);

#endif
