// Assertions. One that fails prints where, and leaves its test.
#ifndef CHECK_H
#define CHECK_H

#include <cullis.h>
#include <stddef.h>
#include <string.h>

#define RUN(test) run_test(#test, test)
#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof(array)[0]))

#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define EQUAL(actual, expected) check_equal((uint64_t)(actual), (uint64_t)(expected), #actual, __FILE__, __LINE__)
#define OK(call) check_result(call, CULLIS_OK, "", #call, __FILE__, __LINE__)
// The message must start with the function's name, and have `words` after it.
#define FAILS(call, result, words) check_result(call, CULLIS_##result, words, #call, __FILE__, __LINE__)

// Changes a field of `value` for one call.
#define WITH(value, change, call, result, words)                                                                       \
    do {                                                                                                               \
        unsigned char saved[sizeof(value)];                                                                            \
        memcpy(saved, &(value), sizeof saved);                                                                         \
        (value).change;                                                                                                \
        FAILS(call, result, words);                                                                                    \
        memcpy(&(value), saved, sizeof saved);                                                                         \
    } while (0)

// Fills a result with a pattern, past its `size` if it has one, so that a write to it shows.
#define POISON(value) memset(&(value), 0xA5, sizeof(value))
#define POISON_SIZED(value) (POISON(value), (value).size = sizeof(value))
#define UNWRITTEN(value) CHECK(all_bytes(&(value), 0, sizeof(value), 0xA5))
#define UNWRITTEN_SIZED(value) CHECK(all_bytes(&(value), 4, sizeof(value), 0xA5))

void run_test(const char* name, void (*test)(void));
void check_equal(uint64_t actual, uint64_t expected, const char* text, const char* file, int line);
void check_result(cullis_result actual, cullis_result expected, const char* words, const char* call, const char* file,
                  int line);
int all_bytes(const void* data, size_t from, size_t to, unsigned char value);

// Each program supplies these.
void before_test(void);
void after_test(void);

#endif
