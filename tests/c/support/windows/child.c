// Windows cannot fork, so the program starts itself again with the name of the one test to run.
#include "../child.h"

#include <process.h>
#include <stdio.h>
#include <windows.h>

void run_in_child(const char* name, void (*test)(void)) {
    if (__argc > 1 && !strcmp(__argv[1], name)) run_test(name, test), exit(0);
    if (__argc > 1) return;
    fflush(stdout);
    const intptr_t status = _spawnl(_P_WAIT, __argv[0], "child", name, NULL);
    if (status) printf("  its process ended with the status %#x\nFAILED %s\n", (unsigned)status, name);
}

void* zeros(size_t bytes) {
    void* start = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    CHECK(start);
    return start;
}

void forbid(void* start, size_t bytes) { CHECK(VirtualProtect(start, bytes, PAGE_NOACCESS, &(DWORD){0})); }
