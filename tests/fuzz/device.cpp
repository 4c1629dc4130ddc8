// The model of a context's frames.
#include "device.hpp"

#include <algorithm>

void Device::open(const cullis_context_desc& desc) {
    MUST(cullis_context_create(&desc, &context));
    MUST(cullis_context_info(context, &info));
    is_tight = desc.max_binding_bytes != 0;
    if (is_tight) binding_bytes = desc.max_binding_bytes;
}

bool Device::begin(const cullis_frame* frame) {
    run();
    const uint64_t asked = frame ? frame->number : 0, latency = frame ? frame->latency : 0;
    const uint64_t number = asked ? asked : newest + 1;
    const Verdict verdict = Verdict().fails_if(is_open(), CULLIS_INVALID_STATE).fails_if(number <= newest);
    if (!EXPECT(verdict, cullis_frame_begin(context, frame))) return false;
    if (latency != 0 && latency <= submitted.size()) finished = std::max(finished, submitted.end()[-long(latency)]);
    submitted.push_back(newest = number);
    state = State::open;
    on_begin();
    return true;
}

bool Device::end(Verdict owed) {
    if (!EXPECT(owed.fails_if(!is_open(), CULLIS_INVALID_STATE), cullis_frame_end(context))) return false;
    state = State::ended;
    return true;
}

bool Device::abandon() {
    // A host that has delivered a frame's read-back has submitted it.
    if (state == State::ended && finished >= newest) return false;
    if (!EXPECT(Verdict().fails_if(state == State::gone, CULLIS_INVALID_STATE), cullis_frame_abandon(context)))
        return false;
    submitted.pop_back();
    state = State::gone;
    on_abandon();
    return true;
}

void Device::finish(uint64_t frame) {
    run();
    if (!EXPECT(Verdict().fails_if(is_open() && frame >= newest), cullis_frames_finished(context, frame))) return;
    finished = std::max(finished, std::min(frame, newest));
    if (frame >= newest) state = State::gone;
}
