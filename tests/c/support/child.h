// Tests in a process of their own, where they can be given less.
#ifndef CHILD_H
#define CHILD_H

#include "check.h"

#define MIB ((size_t)1 << 20)

// The program must not have loaded a driver yet, since its threads would not be in the child.
#define RUN_IN_CHILD(test) run_in_child(#test, test)

// A child that aborts, or runs out of CPU time, fails its test.
void run_in_child(const char* name, void (*test)(void));
// From now on the child may take only this much more.
void cap_memory(size_t bytes);
void lift_memory_cap(void);
// Zeros that take no memory until they are written. Get them before a cap.
void* zeros(size_t bytes);
// From now on, any use of these whole pages from zeros() crashes.
void forbid(void* start, size_t bytes);

#endif
