// These take the place of glibc's functions throughout the process.
#include "../heap.h"

#include <errno.h>

void* __libc_malloc(size_t bytes);
void* __libc_calloc(size_t count, size_t bytes);
void* __libc_realloc(void* block, size_t bytes);
void* __libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void* block);

static __thread struct {
    long live;
    uint32_t countdown;
    size_t least;
    int refused;
} heap;

long live_blocks(void) { return heap.live; }

void refuse_block(uint32_t nth, size_t bytes) { heap.countdown = nth, heap.least = bytes, heap.refused = 0; }

int block_was_refused(void) { return heap.refused; }

static int refuses(size_t bytes) {
    if (!heap.countdown || bytes < heap.least || --heap.countdown) return 0;
    return heap.refused = 1;
}

static void* counted(void* block) { return heap.live += block != NULL, block; }

void* malloc(size_t bytes) { return refuses(bytes) ? NULL : counted(__libc_malloc(bytes)); }

void* calloc(size_t count, size_t bytes) {
    return refuses(count * bytes) ? NULL : counted(__libc_calloc(count, bytes));
}

void* realloc(void* block, size_t bytes) {
    if (!block) return malloc(bytes);
    heap.live -= bytes == 0;
    return refuses(bytes) ? NULL : __libc_realloc(block, bytes);
}

void* aligned_alloc(size_t alignment, size_t bytes) {
    return refuses(bytes) ? NULL : counted(__libc_memalign(alignment, bytes));
}

int posix_memalign(void** block, size_t alignment, size_t bytes) {
    return (*block = aligned_alloc(alignment, bytes)) ? 0 : ENOMEM;
}

void free(void* block) { heap.live -= block != NULL, __libc_free(block); }
