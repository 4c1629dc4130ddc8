#define _DEFAULT_SOURCE
#include "../child.h"

#include <malloc.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CPU_SECONDS = 60 };

static int set_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit)) return 0;
    limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
    return setrlimit(resource, &limit) == 0;
}

void run_in_child(const char* name, void (*test)(void)) {
    int status = -1;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        if (!set_limit(RLIMIT_CPU, CPU_SECONDS) || !set_limit(RLIMIT_CORE, 0)) _exit(1);
        mallopt(M_ARENA_MAX, 1); // other threads' arenas would be room that a cap does not count
        run_test(name, test);
        _exit(0);
    }
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0) return;
    printf("  its process ended with the status %#x\nFAILED %s\n", (unsigned)status, name);
}

void cap_memory(size_t bytes) {
    size_t pages;
    lift_memory_cap(), malloc_trim(0);
    FILE* file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%zu", &pages) == 1);
    fclose(file);
    CHECK(set_limit(RLIMIT_AS, pages * (size_t)sysconf(_SC_PAGESIZE) + bytes));
}

void lift_memory_cap(void) { CHECK(set_limit(RLIMIT_AS, RLIM_INFINITY)); }

void* zeros(size_t bytes) {
    void* start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(start != MAP_FAILED);
    return start;
}

void forbid(void* start, size_t bytes) { CHECK(mprotect(start, bytes, PROT_NONE) == 0); }
