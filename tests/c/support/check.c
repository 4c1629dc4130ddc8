#include "check.h"

#include <setjmp.h>
#include <stdio.h>

static jmp_buf leave;

static int passes(void (*step)(void)) {
    if (setjmp(leave)) return 0;
    step();
    return 1;
}

void run_test(const char* name, void (*test)(void)) {
    int passed = passes(before_test) && passes(test);
    passed = passes(after_test) && passed;
    printf("%s %s\n", passed ? "ok" : "FAILED", name);
    fflush(stdout);
}

void check_equal(uint64_t actual, uint64_t expected, const char* text, const char* file, int line) {
    if (actual == expected) return;
    printf("  %s:%d: %s is %#llx, not %#llx\n", file, line, text, (unsigned long long)actual,
           (unsigned long long)expected);
    longjmp(leave, 1);
}

void check_result(cullis_result actual, cullis_result expected, const char* words, const char* call, const char* file,
                  int line) {
    const char* message = cullis_last_error();
    size_t name = strcspn(call, "(");
    int named = strncmp(message, call, name) == 0 && message[name] == ':' && strstr(message + name, words);
    if (actual == expected && (expected == CULLIS_OK || named)) return;
    printf("  %s:%d: %s gave %d \"%s\", not %d \"%s\"\n", file, line, call, actual, actual ? message : "", expected,
           words);
    longjmp(leave, 1);
}

int all_bytes(const void* data, size_t from, size_t to, unsigned char value) {
    while (from < to && ((const unsigned char*)data)[from] == value) from++;
    return from == to;
}
