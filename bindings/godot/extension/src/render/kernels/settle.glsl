// Makes both halves of a doubled MultiMesh equal to its records, once the frame no longer needs the older half.

layout(local_size_x = 64) in;

layout(binding = 0, std430) restrict readonly buffer Sources { Source sources[]; };
layout(binding = 1, std430) restrict readonly buffer Records { Record records[]; };
layout(binding = 2, std430) restrict readonly buffer Previous { Record previous[]; };
#define DECLARE(n) layout(binding = 3 + n, std430) buffer Instances##n { uvec4 instances##n[]; };
EACH_SEAT(DECLARE)

// Any other value than the old one is an edit that came after the read.
void settle(uint seat, uint index, uint flags, Record old, Record record) {
    Record found;
    switch (seat) {
#define SETTLE(n) case uint(n): \
        LOAD_RECORD(instances##n, index, flags, found) \
        if ((flags & SEEDED) != 0u || same(found, old)) STORE_RECORD(instances##n, index, flags, record) \
        break;
    EACH_SEAT(SETTLE)
    }
}

void main() {
    Seat seat = find_seat();
    Source source = sources[constants.first_job + seat.index];
    for (uint index = seat.group * BLOCK + gl_LocalInvocationID.x; index < source.count; index += seat.groups * BLOCK) {
        Record record = records[source.first_slot + index];
        Record old = previous[source.first_slot + index];
        if ((source.flags & SEEDED) != 0u || !same(record, old)) {
            for (uint at = index; at < 2u * source.count; at += source.count) {
                settle(seat.index, at, source.flags, old, record);
            }
        }
    }
}
