// These take the place of the heap functions that cullis.dll imports.
#include "../heap.h"
#include "../child.h"

#include <windows.h>

static __thread struct {
    long live;
    uint32_t countdown;
    size_t least;
    int refused;
} heap;
// The bytes that a cap leaves, for all threads.
static LONG64 room = INT64_MAX / 2;

long live_blocks(void) { return heap.live; }

void refuse_block(uint32_t nth, size_t bytes) { heap.countdown = nth, heap.least = bytes, heap.refused = 0; }

int block_was_refused(void) { return heap.refused; }

void cap_memory(size_t bytes) { room = (LONG64)bytes; }

void lift_memory_cap(void) { room = INT64_MAX / 2; }

static int refuses(size_t bytes, size_t freed) {
    if (heap.countdown && bytes >= heap.least && !--heap.countdown) return heap.refused = 1;
    return (LONG64)(bytes - freed) > room;
}

static void* counted(void* block, size_t bytes, size_t freed) {
    if (block) InterlockedAdd64(&room, (LONG64)(freed - bytes));
    return block;
}

static void* WINAPI allocate(HANDLE from, DWORD flags, SIZE_T bytes) {
    void* block = refuses(bytes, 0) ? NULL : counted(HeapAlloc(from, flags, bytes), bytes, 0);
    return heap.live += block != NULL, block;
}

static void* WINAPI reallocate(HANDLE from, DWORD flags, void* block, SIZE_T bytes) {
    const size_t had = HeapSize(from, 0, block);
    return refuses(bytes, had) ? NULL : counted(HeapReAlloc(from, flags, block, bytes), bytes, had);
}

static BOOL WINAPI release(HANDLE from, DWORD flags, void* block) {
    if (block) heap.live--, counted(block, 0, HeapSize(from, 0, block));
    return HeapFree(from, flags, block);
}

static int replace_import(const char* name, uintptr_t function) {
    char* base = (char*)GetModuleHandleA("cullis.dll");
    const IMAGE_NT_HEADERS* headers = (void*)(base + ((IMAGE_DOS_HEADER*)base)->e_lfanew);
    const IMAGE_IMPORT_DESCRIPTOR* library =
        (void*)(base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    int count = 0;
    for (; library->Name; library++) {
        uintptr_t *entry = (void*)(base + library->OriginalFirstThunk), *slot = (void*)(base + library->FirstThunk);
        for (DWORD old; *entry; entry++, slot++) {
            if (IMAGE_SNAP_BY_ORDINAL(*entry) || strcmp(((IMAGE_IMPORT_BY_NAME*)(base + *entry))->Name, name)) continue;
            if (VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &old)) *slot = function, count++;
        }
    }
    return count;
}

__attribute__((constructor)) static void watch_the_heap(void) {
    if (!replace_import("HeapAlloc", (uintptr_t)allocate) || !replace_import("HeapReAlloc", (uintptr_t)reallocate) ||
        !replace_import("HeapFree", (uintptr_t)release))
        abort();
}
