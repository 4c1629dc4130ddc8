// For each growable struct that the library reads: a good value, and a call that reads it and undoes what it did.
#ifndef READERS_H
#define READERS_H

#include "world.h"

typedef struct reader {
    const char *type, *function, *argument;
    const void* good;
    cullis_result (*call)(const void* value);
    // What the call gives for the good value.
    cullis_result result;
} reader;

// They last for the test, and end with one that has no type.
const reader* readers(void);

#endif
