// Addresses in a view's counters and queue.

// `phase` is 0 for early and 1 for late.
fn bin_counter(bin: u32, phase: u32) -> u32 {
    return constants.lists.counters + COUNT_BINS + bin * constants.lists.bin_stride + phase;
}

fn total_counter(which: u32) -> u32 {
    return constants.lists.counters + which;
}

fn tagged_rank(bin: u32, rank: u32) -> u32 {
    return bin * constants.lists.bin_scale + rank;
}

fn deferred_place(index: u32) -> u32 {
    return constants.lists.queue_size - 1u - index;
}
