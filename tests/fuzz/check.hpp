// Holds results to what the model expects. A mismatch aborts, which is how a fuzzer learns of it.
#pragma once

#include <cullis.h>

// By default, the caller's line.
struct Where {
    Where(const char* file = __builtin_FILE(), int line = __builtin_LINE()) : file(file), line(line) {}

    const char* file;
    int line;
};

// The results that a call may give. It starts as success alone.
class Verdict {
public:
    // Where a call has several faults, the library may name any of them.
    Verdict& fails_if(bool condition, cullis_result result = CULLIS_INVALID_ARGUMENT, Where where = {}) {
        if (condition) rule = where;
        certain |= uint32_t(condition) << result;
        return *this;
    }

    // For what the model is too simple to know.
    Verdict& may_fail_if(bool condition, cullis_result result = CULLIS_INVALID_ARGUMENT) {
        possible |= uint32_t(condition) << result;
        return *this;
    }

    Verdict& add(Verdict other) {
        if (other.must_fail()) rule = other.rule;
        certain |= other.certain;
        possible |= other.possible;
        return *this;
    }

    bool must_fail() const { return certain != 0; }

    bool allows(cullis_result result) const {
        return result == CULLIS_OK ? !must_fail() : result > 0 && result < 32 && ((certain | possible) >> result & 1);
    }

    // One of those by which it must fail.
    Where rule;

private:
    uint32_t certain = 0, possible = 0;
};

// What has been checked so far, to show that a run was not empty.
struct Tally {
    uint64_t calls, refusals, dispatches, transforms, lists, kept, culled, meshlets;
    // Instances that a source gave and that it left out, those with motion, and those that were gathered.
    uint64_t sourced, absent, moved, gathered;
    // Copies of the batches that were kept with only some of them, and scenes that gave slots back.
    uint64_t patches, trims;
};
extern Tally tally;

[[noreturn]] void fail(const char* what, Where where = {});

// Says whether the call succeeded. With CULLIS_FUZZ_TRACE set, it prints every call.
bool expect(const char* call, cullis_result result, Verdict verdict, Where where = {});

#define REQUIRE(...) ((__VA_ARGS__) ? void() : fail(#__VA_ARGS__))
#define EXPECT(verdict, call) expect(#call, call, verdict)
#define MUST(call) EXPECT(Verdict(), call)
