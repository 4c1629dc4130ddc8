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
// calls, and any may collect work that the device has just finished. A leak changes the count at every repeat.
#undef FAILS
#define FAILS(call, result, words)                                                                                     \
    do {                                                                                                               \
        check_result(call, CULLIS_##result, words, #call, __FILE__, __LINE__);                                         \
        long blocks_kept = 1;                                                                                          \
        for (int repeats = 0; blocks_kept && repeats < 8; repeats++) {                                                 \
            const long blocks_before = live_blocks();                                                                  \
            check_result(call, CULLIS_##result, words, #call, __FILE__, __LINE__);                                     \
            blocks_kept = live_blocks() - blocks_before;                                                               \
        }                                                                                                              \
        check_equal(blocks_kept, 0, "what " #call " leaked", __FILE__, __LINE__);                                      \
    } while (0)

#endif
