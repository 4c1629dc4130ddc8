#include "check.hpp"

#include <cstdio>
#include <cstdlib>

Tally tally;

void fail(const char* what, Where where) {
    std::fprintf(stderr, "FAILED %s:%d: %s\n", where.file, where.line, what);
    std::abort();
}

bool expect(const char* call, cullis_result result, Verdict verdict, Where where) {
    static const bool traces = std::getenv("CULLIS_FUZZ_TRACE");
    const bool is_ok = result == CULLIS_OK, is_allowed = verdict.allows(result);
    if (traces || !is_allowed) std::fprintf(stderr, "%s gave %d %s\n", call, result, is_ok ? "" : cullis_last_error());
    if (!is_allowed && verdict.must_fail()) fail("the call breaks this rule", verdict.rule);
    if (!is_allowed) fail("the call breaks no rule", where);
    REQUIRE(is_ok || *cullis_last_error());
    tally.calls++;
    tally.refusals += !is_ok;
    return is_ok;
}
