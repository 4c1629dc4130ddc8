// A dispatch serves a bank of MultiMeshes. Each has a seat: its bindings, a job, and a range of the workgroups.

layout(push_constant, std430) uniform Constants {
    uint first_job;
    uint plane_words;
    uvec2 padding;
    uvec4 ends[4];
} constants;

struct Seat {
    uint index;
    // This workgroup's place among the seat's, and how many those are.
    uint group;
    uint groups;
};

Seat find_seat() {
    Seat seat = Seat(0u, 0u, 0u);
    uint start = 0u;
    for (uint at = 0u; at < SEAT_COUNT; at++) {
        uint end = constants.ends[at >> 2][at & 3u];
        if (start <= gl_WorkGroupID.x && gl_WorkGroupID.x < end) {
            seat = Seat(at, gl_WorkGroupID.x - start, end - start);
        }
        start = end;
    }
    return seat;
}
