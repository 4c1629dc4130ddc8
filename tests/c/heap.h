// A watch on the C heap, which the library allocates from. It counts, and fails, only for the calling thread.
#ifndef HEAP_H
#define HEAP_H

#include "check.h"

// Blocks allocated less blocks freed.
long live_blocks(void);
// Fails the nth allocation from now of at least `bytes`. Zero fails none.
void refuse_block(uint32_t nth, size_t bytes);
// Whether that has happened.
int block_was_refused(void);

// A call that fails changes nothing, so it fails alike when it is made again. The first may keep storage for later
// calls, but the second must keep none.
#undef FAILS
#define FAILS(call, result, words)                                                                                     \
    do {                                                                                                               \
        check_result(call, CULLIS_##result, words, #call, __FILE__, __LINE__);                                         \
        const long blocks_before = live_blocks();                                                                      \
        check_result(call, CULLIS_##result, words, #call, __FILE__, __LINE__);                                         \
        check_equal(live_blocks() - blocks_before, 0, "what " #call " leaked", __FILE__, __LINE__);                    \
    } while (0)

#endif
