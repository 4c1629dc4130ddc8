// Fills indirect MultiMeshes with the instances whose bits are set, in the order of their slots.

layout(local_size_x = 128) in;

struct List {
    uint first_word;
    uint words;
    // An instance is in this plane, in one of the `included`, and in none of the `excluded`.
    uint plane;
    uint included;
    uint excluded;
    uint flags;
    uint surfaces;
    // Where this frame's instances start, and the last frame's. They differ only for motion vectors.
    uint current;
    uint previous;
};

layout(binding = 0, std430) restrict readonly buffer Lists { List lists[]; };
layout(binding = 1, std430) restrict readonly buffer Records { Record records[]; };
layout(binding = 2, std430) restrict readonly buffer Previous { Record previous[]; };
layout(binding = 3, std430) restrict readonly buffer Planes { uint planes[]; };
#define DECLARE(n) \
    layout(binding = 4 + 2 * n, std430) writeonly buffer Instances##n { uvec4 instances##n[]; }; \
    layout(binding = 5 + 2 * n, std430) writeonly buffer Commands##n { uint commands##n[]; };
EACH_SEAT(DECLARE)

const uint THREADS = 128u;
const uint COMMAND_WORDS = 5u;
const uint INSTANCE_COUNT = 1u;

shared uint before;
shared uint masks[THREADS];
shared uint sums[THREADS];

uint any_of(uint mask, uint word) {
    uint found = 0u;
    for (; mask != 0u; mask &= mask - 1u) {
        found |= planes[(ALIVE + uint(findLSB(mask))) * constants.plane_words + word];
    }
    return found;
}

uint mask_of(List list, uint word) {
    word += list.first_word;
    return planes[list.plane * constants.plane_words + word] & any_of(list.included, word) & ~any_of(list.excluded, word);
}

// Of the tile's instances, the place of the one with this rank.
uint select(uint rank) {
    uint word = 0u;
    for (uint step = THREADS / 2u; step != 0u; step >>= 1) {
        word += sums[word + step - 1u] <= rank ? step : 0u;
    }
    uint mask = masks[word];
    rank -= sums[word] - uint(bitCount(mask));
    uint bit = 0u;
    for (uint step = 16u; step != 0u; step >>= 1) {
        bit += uint(bitCount(mask & ((1u << (bit + step)) - 1u))) <= rank ? step : 0u;
    }
    return 32u * word + bit;
}

void store(uint seat, uint index, uint flags, Record record) {
    switch (seat) {
#define STORE(n) case uint(n): STORE_RECORD(instances##n, index, flags, record) break;
    EACH_SEAT(STORE)
    }
}

void main() {
    Seat seat = find_seat();
    List list = lists[constants.first_job + seat.index];
    uint thread = gl_LocalInvocationID.x;
    uint share = (list.words + seat.groups - 1u) / seat.groups;
    uint begin = min(seat.group * share, list.words);
    uint end = min(begin + share, list.words);

    // Each workgroup counts all that comes before it, so none waits for another. A list has few of them.
    if (thread == 0u) {
        before = 0u;
    }
    barrier();
    uint count = 0u;
    for (uint word = thread; word < begin; word += THREADS) {
        count += uint(bitCount(mask_of(list, word)));
    }
    if (count != 0u) {
        atomicAdd(before, count);
    }
    barrier();
    count = before;

    for (uint tile = begin; tile < end; tile += THREADS) {
        masks[thread] = tile + thread < end ? mask_of(list, tile + thread) : 0u;
        uint sum = uint(bitCount(masks[thread]));
        for (uint step = 1u; step <= THREADS; step <<= 1) {
            sums[thread] = sum;
            barrier();
            sum += thread >= step ? sums[thread - step] : 0u;
            barrier();
        }
        uint total = sums[THREADS - 1u];
        for (uint rank = thread; rank < total; rank += THREADS) {
            uint slot = 32u * (list.first_word + tile) + select(rank);
            store(seat.index, list.current + count + rank, list.flags, records[slot]);
            if (list.previous != list.current) {
                store(seat.index, list.previous + count + rank, list.flags, previous[slot]);
            }
        }
        count += total;
        barrier();
    }

    if (seat.group + 1u == seat.groups) {
        for (uint surface = thread; surface < list.surfaces; surface += THREADS) {
            switch (seat.index) {
#define COUNT(n) case uint(n): commands##n[surface * COMMAND_WORDS + INSTANCE_COUNT] = count; break;
            EACH_SEAT(COUNT)
            }
        }
    }
}
